"""The window opens on a real display server, and drives its child process."""

import shutil
import subprocess
import time

import pytest

from tests.support.builds import LINUX, OFFLINE
from tests.support.jobs import Output


@pytest.fixture
def display():
    """The settings that lead to a screen."""
    if not LINUX:
        yield {}
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def is_visible(display):
    search = [shutil.which("xdotool"), "search", "--onlyvisible", "--name", "Hushmark"]
    return subprocess.run(search, env=display, capture_output=True).returncode == 0


def test_the_window_runs_the_sample(user, display):
    output = Output(user.state / "sample-output")
    with user.running([*OFFLINE, user.build.window, "sample"], **display) as wait_for:
        wait_for((output.folder / "sanitize.summary.json").exists)
        assert not LINUX or is_visible(display)
    assert output.summary["counts"]["ok"] >= 10
    assert output.summary["counts"]["error"] == 0
    assert user.faults() == ""
    assert "Traceback" not in user.log()


@pytest.mark.skipif(not LINUX, reason="it asks the X server")
def test_the_window_opens_and_the_time_is_reported(user, display, capsys):
    seconds = []
    for _ in range(5):
        started = time.monotonic()
        with user.running([user.build.window], **display) as wait_for:
            wait_for(lambda: is_visible(display))
            seconds.append(time.monotonic() - started)
    assert user.faults() == ""
    with capsys.disabled():
        print("\nSeconds to a visible window:", *(f"{one:.2f}" for one in seconds))
