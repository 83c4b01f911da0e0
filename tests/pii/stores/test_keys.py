import os
import shlex
import stat
import subprocess
import sys

import keyring
import keyring.backends.fail
import keyring.backends.null
import pytest

from pii.base.errors import StoreError
from pii.stores.keys import KeyPlace, key_file, key_place, store_key
from pii.stores.vault import Vault
from tests.support.jobs import COMMAND, PROJECT, write_files


class LockedKeyring(keyring.backends.fail.Keyring):
    def get_password(self, service, username, password=None):
        raise keyring.errors.KeyringLocked


@pytest.mark.parametrize("backend", [keyring.backends.fail.Keyring, keyring.backends.null.Keyring])
def test_without_a_keyring_the_key_is_a_private_file(backend):
    keyring.set_keyring(backend())
    assert store_key() == store_key() == bytes.fromhex(key_file().read_text())
    assert key_place() is KeyPlace.FILE
    assert stat.S_IMODE(key_file().stat().st_mode) == 0o600


def test_a_locked_keyring_never_leads_to_a_new_key():
    keyring.set_keyring(LockedKeyring())
    with pytest.raises(StoreError, match="keyring is locked"):
        store_key()
    assert not key_file().exists()


def test_a_lost_key_never_leads_to_a_new_key():
    Vault().close()
    key_file().unlink()
    with pytest.raises(StoreError, match="hushmark key import"):
        Vault()
    assert not key_file().exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Secret Service is Linux's keyring")
def test_a_real_secret_service_holds_the_key_across_restarts(tmp_path, home):
    source = write_files(tmp_path / "in", {"a.txt": "Write to ines@example.org."})
    out = tmp_path / "out"
    runtime = tmp_path / "runtime"
    runtime.mkdir(mode=0o700)
    env = os.environ | {"HOME": str(home), "XDG_RUNTIME_DIR": str(runtime)}
    del env["PYTHON_KEYRING_BACKEND"]

    def session(*arguments):
        unlock = "printf invented | gnome-keyring-daemon --unlock --components=secrets >/dev/null"
        script = f"{unlock} && {shlex.join([*COMMAND, *map(str, arguments)])}"
        command = ["dbus-run-session", "--", "sh", "-c", script]
        done = subprocess.run(command, env=env, cwd=PROJECT, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    session("sanitize", source, "--out", out, "--mode", "flag")
    assert session("restore", out / "files/a.txt", "--from", out) == "Write to ines@example.org."
    assert not key_file().exists()
    with pytest.raises(StoreError, match="neither in the keyring"):
        Vault()
