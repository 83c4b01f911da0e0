"""Writing a file so that nobody ever sees half of it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pii.base.platforms import patiently

PRIVATE = 0o600
SHARED = 0o666  # before the umask


@contextmanager
def atomic_file(path: Path, mode: int = PRIVATE) -> Iterator[BinaryIO]:
    """A file that replaces `path` once the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".hushmark-{secrets.token_hex(6)}.part")
    try:
        with create(temporary, mode) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: temporary.replace(path))
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes, mode: int = PRIVATE) -> None:
    with atomic_file(path, mode) as file:
        file.write(data)


def create(path: Path, mode: int) -> BinaryIO:
    """Open a file that must not exist yet."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))
