"""The worker thread, which drives one child process and relays what it says."""

import multiprocessing
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from PySide6.QtCore import QObject, Signal

from app.faults import explain
from app.window.kit.background import Task
from app.window.work.child import Done, Failed, Notice, Work, serve
from pii.base.progress import Progress

_DIED = (
    "The process that did the work ended without warning, perhaps for lack of memory. "
    "What it had finished is saved: run again to go on from there."
)
_SECONDS_TO_EXIT = 5


class Worker(QObject):
    """It does one piece of work, which starts at once."""

    progressed = Signal(Progress)
    noticed = Signal(str)
    ended = Signal(object)  # Done or Failed, or None when it was killed

    def __init__(self, owner: QObject, work: Work, subject: object) -> None:
        super().__init__(owner)
        context = multiprocessing.get_context("spawn")
        self._connection, far_end = context.Pipe()
        # Not a daemon, since it starts processes of its own.
        self._process: BaseProcess = context.Process(target=serve, args=(far_end, work, subject))
        self._killed = threading.Event()
        self._task = Task(self)
        self._task.start(lambda: self._drive(far_end), self._end, self._fail)

    def ask_to_stop(self) -> None:
        with suppress(OSError):  # it has ended already
            self._connection.send(None)

    def kill(self) -> None:
        """The stores and the output are safe against this at any moment."""
        self._killed.set()
        if self._process.pid is not None:
            self._process.kill()

    def _drive(self, far_end: Connection) -> Done | Failed | None:
        with far_end:
            self._process.start()
        try:
            return self._relay()
        finally:
            self._process.join(0 if self._killed.is_set() else _SECONDS_TO_EXIT)
            self._process.kill()
            self._process.join()

    def _relay(self) -> Done | Failed | None:
        with suppress(EOFError, OSError):
            while not self._killed.is_set():
                if self._task.is_cancelled():
                    self._killed.set()
                elif self._connection.poll(0.1):
                    message = self._connection.recv()
                    if isinstance(message, Done | Failed):
                        return message
                    self._task.post(self._announce, message)
        return None if self._killed.is_set() else Failed(_DIED)

    def _announce(self, message: Notice | Progress) -> None:
        if isinstance(message, Notice):
            self.noticed.emit(message.text)
        else:
            self.progressed.emit(message)

    def _fail(self, error: Exception) -> None:
        self._end(Failed(explain(error)))

    def _end(self, ending: Done | Failed | None) -> None:
        self._connection.close()
        self.ended.emit(ending)
        self.deleteLater()
