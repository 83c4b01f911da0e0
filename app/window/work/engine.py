"""Runs, and the rewriting of the output after decisions: one at a time."""

from enum import Enum, auto

from PySide6.QtCore import QObject, QTimer, Signal

from app.window.work.child import Done, Failed, publish_job, run_plan
from app.window.work.worker import Worker
from pii.base.progress import Phase, Progress
from pii.front.runs import Plan

_QUIET_MS = 700  # after a decision, since another often follows
_BUSY_MS = 5_000
_BEFORE_ANY_ITEM = (None, Phase.SCANNING, Phase.STARTING)


class Activity(Enum):
    IDLE = auto()
    RUNNING = auto()
    STOPPING = auto()  # it examines no more, and writes the items that it finished
    UPDATING = auto()  # the output does not show all decisions yet


class Engine(QObject):
    changed = Signal()  # its activity or its progress
    noticed = Signal(str)
    run_ended = Signal(object)  # Done, Failed, or None when it was stopped before any item
    updated = Signal(str, str)  # a job's id, and why its output could not be rewritten, if so

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.progress: Progress | None = None
        self._plan: Plan | None = None
        self._is_stopping = False
        self._runner: Worker | None = None
        self._publisher: Worker | None = None
        self._outdated: list[str] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

    @property
    def activity(self) -> Activity:
        if self._plan:
            return Activity.STOPPING if self._is_stopping else Activity.RUNNING
        return Activity.UPDATING if self._publisher or self._outdated else Activity.IDLE

    @property
    def is_running(self) -> bool:
        return self._plan is not None

    @property
    def is_waiting(self) -> bool:
        """For more decisions, before it rewrites the output."""
        return self._timer.isActive() and self._timer.interval() == _QUIET_MS

    def run(self, plan: Plan) -> None:
        self._plan, self._is_stopping, self.progress = plan, False, None
        self._advance()

    def stop(self) -> None:
        if self._plan is None:
            return
        self._is_stopping = True
        if self._runner is None:
            self._run_ended(None)
        elif (self.progress and self.progress.phase) in _BEFORE_ANY_ITEM:
            self._runner.kill()  # a model that is loading does not listen
        else:
            self._runner.ask_to_stop()
        self.changed.emit()

    def update_output(self, job_id: str) -> None:
        if job_id not in self._outdated:
            self._outdated.append(job_id)
        self._timer.start(_QUIET_MS)
        self.changed.emit()

    def hurry(self) -> None:
        self._timer.stop()
        self._advance()

    def abandon(self) -> None:
        """The output is brought up to date when its job is next opened."""
        self._outdated.clear()
        for worker in filter(None, (self._runner, self._publisher)):
            worker.kill()
        self.changed.emit()

    def _advance(self) -> None:
        if self._runner or self._publisher:
            pass
        elif self._plan:
            self._runner = Worker(self, run_plan, self._plan)
            self._runner.progressed.connect(self._progressed)
            self._runner.noticed.connect(self.noticed)
            self._runner.ended.connect(self._run_ended)
        elif self._outdated and not self._timer.isActive():
            job_id = self._outdated.pop(0)
            self._publisher = Worker(self, publish_job, job_id)
            self._publisher.ended.connect(lambda ending: self._published(job_id, ending))
        self.changed.emit()

    def _progressed(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _run_ended(self, ending: Done | Failed | None) -> None:
        self._plan = self._runner = self.progress = None
        self.run_ended.emit(ending)
        self._advance()

    def _published(self, job_id: str, ending: Done | Failed | None) -> None:
        self._publisher = None
        if ending == Done(None):
            # The run that holds the output applies the decisions, unless it is killed first.
            self._outdated = list(dict.fromkeys([*self._outdated, job_id]))
            self._timer.start(_BUSY_MS)
        elif ending is not None:
            self.updated.emit(job_id, ending.message if isinstance(ending, Failed) else "")
        self._advance()
