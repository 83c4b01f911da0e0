"""What Windows and network drives do to files, played on any system."""

import os
import stat
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from pii.base import platforms
from pii.base.errors import OutputError
from pii.base.files import write_atomically
from pii.sources.folder import Files
from tests.support.jobs import sanitize, write_files


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(platforms, "_WINDOWS", True)
    monkeypatch.setattr(platforms, "_PAUSES", (0, 0))


@pytest.mark.parametrize(
    ("given", "literal"),
    [
        ("C:/Users/ines/../in", r"\\?\C:\Users\in"),
        ("D:/", "\\\\?\\D:\\"),
        (r"\\files\hr\2026", r"\\?\UNC\files\hr\2026"),
        (r"\\?\C:\in\aux.txt", r"\\?\C:\in\aux.txt"),
    ],
)
def test_windows_paths_get_the_form_that_has_no_limit(windows, given, literal):
    assert platforms.literal_path(PureWindowsPath(given)) == literal


def test_a_file_that_is_open_for_a_moment_is_still_replaced(windows, monkeypatch, tmp_path):
    replace, refusals = Path.replace, [PermissionError(), PermissionError()]

    def scanned(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", scanned)
    write_atomically(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"

    refusals += [PermissionError()] * 3
    with pytest.raises(PermissionError):
        write_atomically(tmp_path / "a", b"newer")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]


def test_an_open_copy_keeps_no_other_stale_file_and_goes_once_closed(monkeypatch, tmp_path):
    names = [f"{letter}.txt" for letter in "abcdef"]
    source = write_files(tmp_path / "in", {name: f"Note {name}" for name in names})
    copies, unlink = tmp_path / "out" / "files", Path.unlink
    sanitize(source, copies.parent)
    for name in names[1:]:
        (source / name).unlink()

    def held_open(file, missing_ok=False):
        if file == copies / "c.txt":
            raise PermissionError(13, "It is in use")
        unlink(file, missing_ok)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", held_open)
        with pytest.raises(OutputError, match=r"It is in use\. If another program"):
            sanitize(source, copies.parent)
    assert sorted(file.name for file in copies.iterdir()) == ["a.txt", "c.txt"]
    sanitize(source, copies.parent)
    assert [file.name for file in copies.iterdir()] == ["a.txt"]


def test_a_drive_that_numbers_no_file_is_walked_whole(monkeypatch, tmp_path):
    top = write_files(tmp_path, {"a/b/c.txt": "x", "out/d.txt": "x"})
    real = os.stat

    def unnumbered(*arguments, **options):
        mode, _, *rest = real(*arguments, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(os, "stat", unnumbered)
    assert top.stat().st_ino == 0
    assert [entry.path for entry in Files([top], [top / "out"]).entries()] == ["a/b/c.txt"]
    assert platforms.is_same(top / "a", top / "a/b/..")
    assert not platforms.is_same(top / "a", top / "out")


def test_a_junction_is_a_link_and_a_cloud_folder_is_not():
    assert platforms.is_link(SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=0xA0000003))
    assert not platforms.is_link(SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=0x9000001A))
