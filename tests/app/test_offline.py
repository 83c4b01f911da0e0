"""Nothing calls home: not the command, its children, the window or the Python functions."""

import os
import shutil
import subprocess
import sys

import pytest
from huggingface_hub import constants

from pii.base.paths import RESOURCES, cache_dir
from tests.support.jobs import COMMAND, PROJECT, write_files
from tests.support.models import gliner_environment, own_model
from tests.support.offline import connections, needs_linux, watched

pytestmark = [needs_linux, pytest.mark.model]

PROSE = "The form was signed by Marisol Thackerby."
LIBRARY = """
import sys
from pii.api import sanitize_sessions
assert sanitize_sessions(sys.argv[1], sys.argv[2]).copies
"""
WINDOW = """
import sys
from PySide6.QtWidgets import QApplication
from app.window.kit.background import finish_tasks
from app.window.main_window import MainWindow
application = QApplication([])
window = MainWindow()
window.stage.open_path(sys.argv[1])
def run():
    if window.stage.setup and window.stage.setup.is_sound and not window.engine.is_running:
        window.stage.changed.disconnect(run)
        window.runs.run()
window.stage.changed.connect(run)
window.engine.run_ended.connect(lambda ending: application.exit(ending.result.exit_code))
code = application.exec()
finish_tasks()
window.engine.abandon()
sys.exit(code)
"""


@pytest.fixture
def source(tmp_path):
    folder = write_files(tmp_path / "in", {"note.txt": PROSE})
    shutil.copy(RESOURCES / "sample" / "ops" / "delivery-receipt-scan.jpg", folder)
    return folder


@pytest.fixture
def attempts(tmp_path):
    """Runs a command as a user who has set no switch. Gives its connections and stray files."""
    own_model()
    (cache := tmp_path / "cache").mkdir()
    (cache / cache_dir().name).symlink_to(cache_dir())

    def run(*command, **variables):
        env = {k: v for k, v in os.environ.items() if "TELEMETRY" not in k and k != "CI"}
        # The models are there, but not the list that the hub's client fetches once a day.
        env |= {"XDG_CACHE_HOME": str(cache), "HF_HUB_CACHE": constants.HF_HUB_CACHE, **variables}
        log = tmp_path / "calls"
        done = subprocess.run(
            [*watched(log), *map(str, command)], env=env, cwd=PROJECT, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return connections(log) + [path.name for path in cache.glob("Microsoft*")]

    return run


def test_the_watch_sees_a_native_child_connect(attempts):
    assert attempts("bash", "-c", "(: > /dev/tcp/127.0.0.1/9); true")


def test_a_run_with_ocr_and_the_model(attempts, source, tmp_path):
    assert attempts(*COMMAND, "sanitize", source, "--out", tmp_path / "out") == []


def test_a_run_with_gliner(attempts, source, tmp_path):
    arguments = "sanitize", source / "note.txt", "--out", tmp_path / "out"
    assert attempts(*COMMAND, *arguments, **gliner_environment()) == []


def test_the_python_functions(attempts, source, tmp_path):
    assert attempts(sys.executable, "-c", LIBRARY, source, tmp_path / "out") == []


def test_the_window(attempts, source):
    assert attempts(sys.executable, "-c", WINDOW, source) == []
    assert list(source.parent.glob("sanitized-*/files/note.txt"))
