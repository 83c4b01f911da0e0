"""In an output folder, Hushmark replaces and deletes only the files that it recorded writing."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from pii.base.errors import OutputError
from pii.base.files import SHARED, create
from pii.base.platforms import literal_path, patiently
from pii.publish.hand_edits import as_written, is_changed, is_untouched
from pii.stores.ledger import Ledger, Written

# Holds the lock, and files until they are whole. It is there only while a run is.
WORK_FOLDER = ".hushmark-run"
_RECORDED_AT_ONCE = 500
_IN_USE = " If another program has one of its files open, close it. If not, check its permissions."


class BusyError(OutputError):
    def __init__(self, out: Path) -> None:
        super().__init__(f"Another Hushmark run is writing to {out}. Wait for it, or stop it.")


@contextlib.contextmanager
def writing(out: Path) -> Iterator[None]:
    """Turns a failure of the disk into a message. It names no file, since names hold values."""
    try:
        yield
    except OSError as error:
        advice = _IN_USE if isinstance(error, PermissionError) else ""
        raise OutputError(f"Cannot write to {out}: {error.strerror}.{advice}") from None


@contextlib.contextmanager
def locked(out: Path, work: Path) -> Iterator[None]:
    """Keep other runs away from an output, whoever starts them. `work` is made, then removed."""
    is_new = not work.parent.exists()
    lock = FileLock(work / "lock", timeout=0)
    with writing(out):
        work.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise BusyError(out) from None
    try:
        _clear(work)
        yield
    finally:
        # The lock file goes while it is held, so that no run locks one that is about to go.
        # Windows refuses that, and deletes it on release.
        with contextlib.suppress(OSError):
            _clear(work)
            (work / "lock").unlink()
        lock.release()
        with contextlib.suppress(OSError):
            work.rmdir()
            if is_new:
                work.parent.rmdir()


def _clear(work: Path) -> None:
    for leftover in work.glob("*.part"):
        leftover.unlink()


class OutputFolder:
    """Paths are relative to the folder, with `/`. Use it while holding the folder's lock."""

    def __init__(self, out: Path, ledger: Ledger) -> None:
        self._out, self._ledger = out, ledger
        self._top = literal_path(out).removesuffix(os.sep)
        self._written = ledger.read()
        self._numbers = count()
        self._folders: set[str] = set()
        self._finished: dict[str, Written] = {}
        self.changed: set[str] = set()  # by someone else, and therefore left in place

    def is_current(self, path: str, edition: str) -> bool:
        written, file = self._written.get(path), self._full(path)
        if written is None or written.edition != edition:
            return False
        if is_untouched(file, written):
            return True
        try:
            if is_changed(file, written) or not Path(file).is_file():
                return False
            self._finished[path] = as_written(file, edition, written.digest)
        except OSError:
            return False
        return True

    def by_edition(self) -> dict[str, dict[str, Written]]:
        editions: dict[str, dict[str, Written]] = {}
        for path, written in self._written.items():
            editions.setdefault(written.edition, {})[path] = written
        return editions

    def text_of(self, path: str) -> str:
        return Path(self._full(path)).read_bytes().decode()

    def stage_from(self, path: str) -> BinaryIO:
        with self.stage() as staged, Path(self._full(path)).open("rb") as file:
            shutil.copyfileobj(file, staged)
        return staged

    def holds_only(self, paths: Iterable[str]) -> bool:
        return self._written.keys() <= set(paths)

    def keep_only(self, paths: Iterable[str]) -> None:
        self.delete(self._written.keys() - set(paths))

    def delete(self, paths: Iterable[str]) -> None:
        """Delete those that are as they were recorded, and the folders that this leaves empty."""
        gone = self._written.keys() & set(paths)
        # A file that cannot go, as an open one on Windows, must not keep the others in place.
        refused = {path: error for path in gone if (error := self._delete(path))}
        gone -= refused.keys() | self.changed
        for path in gone:
            del self._written[path]
            self._finished.pop(path, None)
        folders = {folder for path in gone for folder in Path(path).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):
                Path(self._full(folder.as_posix())).rmdir()
        self._folders.clear()
        self._ledger.strike(gone)
        if refused:
            raise refused[min(refused)]

    def refuse_if_foreign(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path not in self._written and os.path.lexists(self._full(path)):
                raise OutputError(
                    f"{self._out / path} was not written by this job, and would be overwritten. "
                    "Move it away, or choose another output folder."
                )

    def claim(self, paths: Iterable[str]) -> None:
        """Record files before they are written, so that a crash leaves none unaccounted for."""
        claimed = dict.fromkeys((path for path in paths if path not in self._written), Written())
        self._ledger.record(claimed)
        self._written |= claimed

    def stage(self) -> BinaryIO:
        return create(self._out / WORK_FOLDER / f"{next(self._numbers)}.part", SHARED)

    def place(self, staged: BinaryIO, paths: Iterable[str], edition: str, digest: str) -> None:
        """Put a staged file at each of these claimed paths, but over none that was changed."""
        staged.close()
        free = [path for path in paths if path not in self.changed]
        for number, path in enumerate(free, 1):
            source = staged.name
            if number < len(free):
                source = shutil.copyfile(source, f"{source}.part")
            target = self._full(path)
            if (folder := os.path.dirname(target)) not in self._folders:  # noqa: PTH120
                Path(folder).mkdir(parents=True, exist_ok=True)
                self._folders.add(folder)
            patiently(partial(os.replace, source, target))
            self._finished[path] = as_written(target, edition, digest)
        if not free:
            Path(staged.name).unlink()
        if len(self._finished) >= _RECORDED_AT_ONCE:
            self.record_finished()

    def write(self, path: str, data: bytes) -> None:
        """For a report, which is written anew each time whatever became of it."""
        self.claim([path])
        with self.stage() as staged:
            staged.write(data)
            self.place(staged, [path], "", "")

    def record_finished(self) -> None:
        self._ledger.record(self._finished)
        self._written |= self._finished
        self._finished.clear()

    def _delete(self, path: str) -> OSError | None:
        file = Path(self._full(path))
        try:
            if is_changed(file, self._written[path]):
                self.changed.add(path)
            else:
                patiently(file.unlink)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            return None if file.is_dir() else error  # someone's folder has taken its place
        return None

    def _full(self, path: str) -> str:
        return f"{self._top}{os.sep}{path.replace('/', os.sep)}"
