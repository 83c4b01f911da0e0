"""Installing the download that `make dist` made, and using it as someone without Python."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.jobs import PROJECT

LINUX = sys.platform == "linux"
# A network namespace of its own, with nothing in it.
OFFLINE = [shutil.which("unshare"), "--map-current-user", "--net"] if LINUX else []
PATIENCE = 600


@dataclass(frozen=True)
class Build:
    command: Path
    window: Path
    resources: Path


def download(pattern):
    found = list((PROJECT / "dist").glob(f"hushmark-{pattern}"))
    if len(found) != 1:
        pytest.fail("dist/ holds no download to test. Run `make dist` first.", pytrace=False)
    return found[0]


def install(folder):
    """As this platform's users do, into `folder`."""
    if sys.platform == "win32":
        # NSIS takes the rest of the line for the folder, and allows no quotes there.
        subprocess.run(f'"{download("*-setup.exe")}" /S /D={folder}', check=True)
        inside = folder / "_internal" / "resources"
        return Build(folder / "hushmark.exe", folder / "hushmark-window.exe", inside)
    if sys.platform == "darwin":
        volume, bundle = folder / "volume", folder / "Hushmark.app"
        attach = ["hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume]
        subprocess.run([*attach, download("*.dmg")], check=True)
        subprocess.run(["ditto", volume / bundle.name, bundle], check=True)
        subprocess.run(["hdiutil", "detach", "-force", volume], check=True)
        subprocess.run(["codesign", "--verify", "--deep", bundle], check=True)
        program = bundle / "Contents/MacOS/hushmark"
        return Build(program, program, bundle / "Contents/Resources/resources")
    subprocess.run(["tar", "-xf", download("*.tar.gz"), "-C", folder], check=True)
    home = {"HOME": str(folder), "PATH": os.defpath}
    subprocess.run([folder / "hushmark/install.sh"], env=home, check=True)
    shutil.rmtree(folder / "hushmark")
    link = folder / ".local/bin/hushmark"
    return Build(link, link, link.resolve().parent / "_internal/resources")


class User:
    """An empty home, an empty PATH, no locale, no keyring and, on Linux, no network."""

    def __init__(self, build, home):
        self.build, self.home = build, home
        for name in ("bin", "temp", "run"):
            (home / name).mkdir(mode=0o700, parents=True)
        self.state = home / "state" / "hushmark"
        self.environment = {"HOME": home, "PATH": home / "bin", "TMPDIR": home / "temp"}
        self.environment |= {"XDG_STATE_HOME": self.state.parent, "XDG_RUNTIME_DIR": home / "run"}
        if not LINUX:
            # There the keyring belongs to the account, and a test must not write to a real one.
            self.environment["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        if sys.platform == "win32":
            self.environment |= {name: os.environ[name] for name in ("SYSTEMROOT", "USERNAME")}
            self.environment |= {"USERPROFILE": home, "TEMP": home / "temp"}
            self.environment["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = self.state.parent

    def run(self, *arguments, under=OFFLINE, codes=(0,), **settings):
        """What a command printed on standard output."""
        done = subprocess.run(
            [*under, self.build.command, *arguments],
            env=self._with(settings),
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE,
        )
        assert done.returncode in codes, done.stderr.decode(errors="replace") + self.faults()
        assert b"Traceback" not in done.stderr
        return done.stdout.decode()

    @contextmanager
    def running(self, command, **settings):
        """Gives `wait_for(condition)`, which fails as soon as the program has ended."""
        with (self.home / "log").open("wb") as log:
            process = subprocess.Popen(
                command, env=self._with(settings), cwd=self.home, stdout=log, stderr=log
            )

        def wait_for(condition):
            deadline = time.monotonic() + PATIENCE
            while not (found := condition()):
                is_working = process.poll() is None and not self.faults()
                assert is_working and time.monotonic() < deadline, self.log() + self.faults()
                time.sleep(0.02)
            return found

        try:
            yield wait_for
        finally:
            process.kill()
            process.wait()

    def log(self):
        return (self.home / "log").read_text(encoding="utf-8", errors="replace")

    def faults(self):
        log = self.state / "faults.log"
        return log.read_text(encoding="utf-8") if log.exists() else ""

    def _with(self, settings):
        return {name: str(value) for name, value in (self.environment | settings).items()}
