"""Driving the window in tests, and looking at it."""

from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from app.window.kit.background import finish_tasks, is_idle
from app.window.kit.theme import apply_theme


@pytest.fixture
def themed(qapp):
    """The application in its light theme. No task or dialog outlives the test."""
    if not qapp.styleSheet():
        apply_theme("light")
    yield qapp
    finish_tasks()
    for widget in qapp.topLevelWidgets():
        if isinstance(widget, QDialog):
            widget.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def settle(qtbot, timeout=20_000):
    """Wait until all background work has been delivered."""
    QApplication.processEvents()
    qtbot.waitUntil(is_idle, timeout=timeout)


def open_dialog(kind=QDialog):
    """The dialog that is showing, or None."""
    shown = [w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()]
    modal = QApplication.activeModalWidget()
    return modal if modal in shown else next(iter(shown), None)


def screenshot(widget, path, themes=("light", "dark")):
    """Write `<path>-light.png` and `<path>-dark.png`."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    widget.show()
    for theme in themes:
        apply_theme(theme)
        for _ in range(3):
            QApplication.processEvents()
        widget.grab().save(f"{path}-{theme}.png")
    apply_theme("light")
