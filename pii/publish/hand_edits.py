"""These functions tell whether someone else has changed a file that Hushmark wrote."""

import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from pii.base.errors import OutputError
from pii.base.platforms import literal_path
from pii.stores.ledger import Written

_NAMED_FILES = 5


class ChangedCopyError(OutputError):
    def __init__(self, files: Iterable[Path]) -> None:
        self.files = sorted(files)
        lines = [str(file) for file in self.files[:_NAMED_FILES]]
        if more := len(self.files) - len(lines):
            lines.append(f"and {more:,} more")
        subject, it = ("This file was", "it") if len(self.files) == 1 else ("These were", "them")
        super().__init__(
            "\n".join(
                [
                    f"{subject} changed after Hushmark wrote {it}:",
                    *lines,
                    f"Hushmark will not overwrite, delete or release {it}. To keep a correction, "
                    f"hide that text in the review. Then delete {it} or move {it} out of the "
                    "output, and Hushmark writes what belongs there afresh.",
                ]
            )
        )


def discard_changes(files: Iterable[Path]) -> None:
    """Only at the user's word. The next publication writes what belongs there."""
    for file in files:
        try:
            Path(literal_path(file)).unlink(missing_ok=True)
        except OSError as error:
            raise OutputError(f"{file} cannot be deleted: {error.strerror}.") from None


def as_written(file: str | Path, edition: str, digest: str) -> Written:
    info = os.lstat(file)
    return Written(edition, info.st_size, digest, _stamp(info))


def is_untouched(file: str | Path, written: Written) -> bool:
    """A quick look that reads nothing. False only means that the file has to be compared."""
    try:
        info = os.lstat(file)
    except OSError:
        return False
    return (info.st_size, _stamp(info)) == (written.size, written.stamp)


def is_changed(file: str | Path, written: Written) -> bool:
    """Whether someone edited the file. A missing or half-written file does not count as edited."""
    try:
        info = os.lstat(file)
    except (FileNotFoundError, NotADirectoryError):
        return False
    if stat.S_ISDIR(info.st_mode) or not (written.digest or written.edition):
        return False
    if not stat.S_ISREG(info.st_mode) or written.size not in (-1, info.st_size):
        return True
    return bool(written.digest) and digest_of(file) != written.digest


def digest_of(file: str | Path) -> str:
    with Path(file).open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _stamp(info: os.stat_result) -> str:
    # An editor may put the first time back, but not the second.
    return f"{info.st_mtime_ns}/{info.st_ctime_ns}"
