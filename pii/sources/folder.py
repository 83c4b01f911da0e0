"""Folders and single files."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from pii.base.errors import InputError
from pii.base.jobs import Status
from pii.base.platforms import identity, is_link, literal_path
from pii.sources.entry import SourceItem


@dataclass(frozen=True)
class Files:
    """Every file below the roots. A root may itself be a file."""

    roots: Sequence[Path]
    left_out: Sequence[Path] = ()  # the output and Hushmark's own folders
    exclude: Sequence[str] = ()  # patterns as in .gitignore
    follow_symlinks: bool = False
    max_file_bytes: int | None = None

    def entries(self) -> Iterator[SourceItem]:
        for number, root in enumerate(self.roots):
            if root.is_dir():
                yield from sorted(self._walk(number, root), key=lambda entry: entry.path)
            else:
                yield self._file(number, root.name, literal_path(root), root.stat())

    def _walk(self, root: int, top: Path) -> Iterator[SourceItem]:
        excluded = GitIgnoreSpec.from_lines(self.exclude).match_file
        left_out = {identity(path, path.stat()) for path in self.left_out if path.exists()}
        pending = [(literal_path(top), "", frozenset({identity(top, top.stat())}))]
        while pending:
            folder, prefix, ancestors = pending.pop()
            try:
                names = os.listdir(folder)  # noqa: PTH208 - Path objects triple the time of a walk
            except OSError as error:
                if not prefix:  # like a missing root, it must not empty the output
                    raise InputError(f"{top} cannot be read: {error.strerror}.") from None
                yield _unreadable(root, prefix.rstrip("/"), error)
                continue
            for name in names:
                path, file = prefix + name, f"{folder.removesuffix(os.sep)}{os.sep}{name}"
                if self.exclude and excluded(path):
                    continue
                try:
                    info = os.stat(file, follow_symlinks=self.follow_symlinks)  # noqa: PTH116
                except OSError as error:
                    yield _unreadable(root, path, error)
                    continue
                if is_link(info) or not stat.S_ISDIR(info.st_mode):
                    yield self._file(root, path, file, info)
                elif (known_as := identity(file, info)) in ancestors:
                    yield _skipped(root, path, "a link back to a folder above it")
                elif known_as not in left_out and not excluded(f"{path}/"):
                    pending.append((file, f"{path}/", ancestors | {known_as}))

    def _file(self, root: int, path: str, file: str, info: os.stat_result) -> SourceItem:
        if is_link(info):
            return _skipped(root, path, "a link, which is not followed")
        if not stat.S_ISREG(info.st_mode):
            return _skipped(root, path, "unsupported: not a regular file")
        if self.max_file_bytes is not None and info.st_size > self.max_file_bytes:
            return _skipped(root, path, f"too large: more than {self.max_file_bytes:,} bytes")
        return SourceItem(root, path, file, info.st_size)


def _skipped(root: int, path: str, why: str) -> SourceItem:
    return SourceItem(root, path, status=Status.SKIPPED, error=why)


def _unreadable(root: int, path: str, error: OSError) -> SourceItem:
    return SourceItem(root, path, status=Status.ERROR, error=f"it cannot be read: {error.strerror}")
