"""Running a function off the GUI thread, and getting its result back on it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from app.window.kit.dialogs import show_error
from pii.base.errors import CancelledError
from pii.base.progress import Monitor

T = TypeVar("T")

_running: set["Task"] = set()


class _Question(NamedTuple):
    work: Callable[[Monitor], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]


class Task(QObject):
    """Its callbacks run on the GUI thread, unless it was cancelled or its owner is gone."""

    _posted = Signal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__()
        self.owner = owner
        self._cancelled = threading.Event()
        self._thread: threading.Thread | None = None
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> "Task":
        """Without `failed`, an error is shown in a dialog."""
        arguments = work, done, failed or partial(_show, self.owner)
        self._thread = threading.Thread(target=self._run, args=arguments, daemon=True)
        _running.add(self)
        self._thread.start()
        return self

    def post(self, function: Callable[..., object], *arguments: object) -> None:
        """From the work: call a function on the GUI thread, to show progress."""
        self._posted.emit(lambda: self.is_cancelled() or function(*arguments))

    def cancel(self) -> None:
        self._cancelled.set()

    def is_cancelled(self) -> bool:
        return self._cancelled.is_set() or not isValid(self.owner)

    def check(self) -> None:
        """From the work: end it if nobody waits for it any more."""
        if self.is_cancelled():
            raise CancelledError

    @property
    def is_running(self) -> bool:
        return self in _running

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[Exception], object],
    ) -> None:
        try:
            callback, outcome = done, work()
        except Exception as error:
            callback, outcome = failed, error
        self._posted.emit(lambda: self._finish(callback, outcome))

    def _finish(self, callback: Callable[[Any], object] | None, outcome: object) -> None:
        self.wait()  # so that the last reference to a Qt object is not the other thread's
        _running.discard(self)
        if callback and not self.is_cancelled():
            callback(outcome)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


class Latest:
    """For a question that is asked again before it is answered. One is worked on at a time, and
    only the answer to the last is delivered. Its monitor ends a scan that is no longer wanted."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        self._wanted: _Question | None = None
        self._task: Task | None = None

    @property
    def is_waiting(self) -> bool:
        return self._wanted is not None

    def ask(
        self,
        work: Callable[[Monitor], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        self._wanted = _Question(work, done, failed or partial(_show, self._owner))
        self._start()

    def repeat(self) -> None:
        """Work on the open question again, since what it is about has changed."""
        if self._wanted:
            self.ask(*self._wanted)

    def cancel(self) -> None:
        self._wanted = None

    def _start(self) -> None:
        if self._task or (question := self._wanted) is None:
            return
        task = self._task = Task(self._owner)
        monitor = Monitor(should_stop=lambda: self._wanted is not question or task.is_cancelled())
        task.start(
            lambda: question.work(monitor),
            partial(self._answer, question, question.done),
            partial(self._answer, question, question.failed),
        )

    def _answer(self, question: _Question, callback: Callable[[Any], object], answer: Any) -> None:
        self._task = None
        if question is self._wanted:
            self._wanted = None
            callback(answer)
        self._start()


def _show(owner: QObject | None, error: Exception) -> None:
    while owner is not None and not isinstance(owner, QWidget):
        owner = owner.parent()
    if not isinstance(error, CancelledError):
        show_error(owner, error)


def in_background(
    owner: QObject,
    work: Callable[[], T],
    done: Callable[[T], object] | None = None,
    failed: Callable[[Exception], object] | None = None,
) -> Task:
    return Task(owner).start(work, done, failed)


def running_tasks() -> list[Task]:
    return list(_running)


def is_idle() -> bool:
    return not _running


def finish_tasks() -> None:
    """Before the application ends: no thread may outlive the objects that it reports to."""
    while _running:
        for task in running_tasks():
            task.cancel()
        for task in running_tasks():
            task.wait()
        QCoreApplication.sendPostedEvents()
