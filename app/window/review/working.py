"""A dialog whose work takes a while."""

import time
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QProgressBar, QWidget

from app.window.kit.background import Task
from app.window.kit.dialogs import Dialog
from pii.base.progress import Monitor, Progress
from pii.front.runs import BusyError

T = TypeVar("T")
_WAIT_SECONDS, _RETRY_SECONDS = 30, 0.2
_STEPS = 1_000


class WorkingDialog(Dialog):
    """Closing it stops the work. An error shows in the dialog, which stays open."""

    def __init__(self, parent: QWidget | None, title: str, intro: str = "") -> None:
        super().__init__(parent, title, intro)
        self.setMinimumWidth(560)
        self._bar = QProgressBar()
        self._bar.hide()
        self._task: Task | None = None
        self.layout().insertWidget(1, self._bar)  # type: ignore[union-attr]
        self.finished.connect(self.stop)

    @property
    def is_working(self) -> bool:
        return self._task is not None

    def work(self, work: Callable[[Monitor], T], done: Callable[[T], object]) -> None:
        """It takes the place of any work that is under way."""
        self.stop()
        self.problem.say("")
        task = self._task = Task(self)
        monitor = Monitor(lambda progress: task.post(self._advance, progress), task.is_cancelled)

        def succeeded(result: T) -> None:
            self.stop()
            done(result)
            self._make_room()

        def failed(error: Exception) -> None:
            self.stop()
            self.show_problem(error)
            self._make_room()

        self._bar.setRange(0, 0)
        self._bar.show()
        task.start(lambda: when_free(work, monitor), succeeded, failed)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self._bar.hide()

    def _make_room(self) -> None:
        """Qt does not grow a window for wrapped text that appears in it."""
        if layout := self.layout():
            layout.activate()
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _advance(self, progress: Progress) -> None:
        self._bar.setRange(0, _STEPS if progress.total else 0)
        self._bar.setValue(round(progress.share * _STEPS))


def when_free(work: Callable[[Monitor], T], monitor: Monitor) -> T:
    """The window may still be writing the last decision to the output."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            return work(monitor)
        except BusyError:
            if time.monotonic() > deadline:
                raise
        monitor.check()
        time.sleep(_RETRY_SECONDS)
