"""The Linux archive and its install script, around a stand-in for the program."""

import os
import shutil
import subprocess
import sys

import pytest
from downloads import linux_archive

from tests.support.jobs import snapshot, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is for Linux")


@pytest.fixture
def install(tmp_path):
    folder = write_files(tmp_path / "built", {"_internal/library": "1"})
    shutil.copy(shutil.which("cat"), folder / "hushmark")
    linux_archive(folder, tmp_path / "download.tar.gz")
    subprocess.run(["tar", "-xf", "download.tar.gz"], cwd=tmp_path, check=True)

    def run(home, *arguments, script=tmp_path / "hushmark/install.sh"):
        environment = {"HOME": str(home), "PATH": os.defpath}
        return subprocess.run([script, *arguments], env=environment, capture_output=True, text=True)

    return run


def test_an_update_and_a_removal_leave_the_user_s_data(install, tmp_path):
    data = {".local/share/hushmark/models/m": b"model", ".local/state/hushmark/vault.db": b"vault"}
    home = write_files(tmp_path / "Zoë & $co 100%", data)
    folder = home / ".local/lib/hushmark"
    assert install(home).returncode == 0
    (folder / "_internal/outdated").touch()
    assert install(home).returncode == 0
    assert snapshot(folder / "_internal") == {"library": b"1"}
    assert subprocess.check_output([home / ".local/bin/hushmark"], input=b"runs") == b"runs"
    entry = (home / ".local/share/applications/hushmark.desktop").read_text(encoding="utf-8")
    assert f'Exec="{tmp_path}/Zoë & \\\\$co 100%%/.local/lib/hushmark/hushmark" open %f' in entry

    assert install(home, "--remove", script=folder / "install.sh").returncode == 0
    assert snapshot(home) == data
    assert not os.path.lexists(home / ".local/bin/hushmark")


@pytest.mark.parametrize("theirs", [".local/bin/hushmark", ".local/lib/hushmark/notes"])
def test_someone_else_s_file_is_neither_replaced_nor_removed(install, tmp_path, theirs):
    home = write_files(tmp_path / "home", {theirs: "theirs"})
    assert "was not made by this script" in install(home).stderr
    install(home, "--remove")
    assert snapshot(home) == {theirs: b"theirs"}


def test_a_running_copy_is_not_replaced(install, tmp_path):
    home = tmp_path / "home"
    install(home)
    with subprocess.Popen([home / ".local/bin/hushmark"], stdin=subprocess.PIPE):
        refused = install(home)
    assert (refused.returncode, refused.stderr[:20]) == (1, "Hushmark is running.")
