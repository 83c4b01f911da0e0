"""An error in one of Hushmark's own folders names that folder."""

import errno
import os

import pytest

from app.cli.root import execute
from app.faults import explain
from pii.base import files, paths
from pii.base.errors import StoreError
from pii.base.settings import load_settings
from tests.support.jobs import write_files


def refused(path):
    return PermissionError(errno.EACCES, "Permission denied", str(path))


@pytest.fixture
def sanitize(tmp_path, capsys):
    def run():
        source = write_files(tmp_path / "in", {"a.txt": "Text"})
        assert (
            execute(["sanitize", str(source), "--out", str(tmp_path / "out"), "--mode=flag"]) == 1
        )
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("kind", ["STATE", "CONFIG"])
def test_a_folder_that_cannot_be_made_is_named(sanitize, tmp_path, monkeypatch, kind):
    (tmp_path / "file").touch()
    monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "file"))
    assert str(tmp_path / "file" / "hushmark") in sanitize()


def test_a_read_only_state_folder_is_named_and_read_only_settings_are_read(monkeypatch):
    folder = paths.state_dir()
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode would stop the root user.
    with pytest.raises(StoreError, match="read-only") as error:
        paths.state_dir()
    assert str(folder) in str(error.value)
    assert load_settings().theme == "system"


def test_a_key_that_cannot_be_written_names_the_settings_folder(sanitize, monkeypatch):
    def create(path, mode):
        raise refused(path)

    monkeypatch.setattr(files, "create", create)
    assert f"{paths.config_dir()}, and cannot use that folder: Permission denied" in sanitize()


@pytest.mark.parametrize("folder", [paths.state_dir, paths.config_dir, paths.cache_dir])
def test_the_window_names_the_folder_but_no_file_in_it(folder):
    message = explain(refused(folder() / "Ines Vogt" / "a.txt"))
    assert str(folder()) in message and "Vogt" not in message


def test_no_other_path_is_named(tmp_path):
    assert paths.own_folder_refusal(refused(tmp_path / "Ines Vogt.txt")) is None
