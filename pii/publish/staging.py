"""Output is first written beside its target. What a killed run left there is cleared later.

The caller must have the output's lock.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pii.base.files import create
from pii.base.platforms import literal_path, patiently
from pii.stores.workspace import Workspace


@contextmanager
def staging(store: Workspace, target: Path) -> Iterator[Path]:
    """A free name in the target's folder. Whatever still has it in the end is deleted."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staged = literal_path(target.with_name(f".hushmark-{secrets.token_hex(6)}.part"))
    store.facts.staged.save([*leftovers(store), os.fsencode(staged)])
    try:
        yield Path(staged)
    finally:
        _delete(store, os.fsencode(staged))


@contextmanager
def staged_file(store: Workspace, target: Path, mode: int) -> Iterator[BinaryIO]:
    """A file that replaces the target once the block ends without an error."""
    with staging(store, target) as staged:
        with create(staged, mode) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: staged.replace(target))


def leftovers(store: Workspace) -> list[bytes]:
    return store.facts.staged.get()


def clear_leftovers(store: Workspace) -> None:
    for staged in leftovers(store):
        with suppress(OSError):  # it stays on the list, for the next time
            _delete(store, staged)


def _delete(store: Workspace, staged: bytes) -> None:
    path = Path(os.fsdecode(staged))
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    store.facts.staged.save([other for other in leftovers(store) if other != staged])
