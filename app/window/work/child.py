"""What the child process does. It imports no Qt, so that it starts quickly."""

import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from app.faults import explain
from pii.base.errors import HushmarkError
from pii.base.progress import Monitor
from pii.front.runs import (
    BusyError,
    Plan,
    Survey,
    Totals,
    die_with_parent,
    examiner_for,
    republish,
    run,
    survey,
)

Work = Callable[[Any, Monitor], object]


class Notice(NamedTuple):
    text: str


class Done(NamedTuple):
    result: object


class Failed(NamedTuple):
    message: str


def serve(connection: Connection, work: Work, subject: object) -> None:
    """Sends Progress and Notices, then Done or Failed. Anything that it receives means stop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
    stop = threading.Event()

    def listen() -> None:
        with suppress(EOFError, OSError):
            connection.recv()
        stop.set()

    threading.Thread(target=listen, daemon=True).start()
    monitor = Monitor(connection.send, stop.is_set, lambda text: connection.send(Notice(text)))
    try:
        connection.send(Done(work(subject, monitor)))
    except Exception as error:
        connection.send(Failed(explain(error)))


def survey_plan(plan: Plan, monitor: Monitor) -> Survey:
    try:
        examiner = examiner_for(plan.job)
    except HushmarkError:
        examiner = None  # the window says so, and still shows what was found
    return survey(plan, examiner, monitor)


def run_plan(plan: Plan, monitor: Monitor) -> Totals:
    return run(plan, monitor)


def publish_job(job_id: str, monitor: Monitor) -> Totals | None:
    """None while someone else's run holds the output."""
    try:
        return republish(job_id, monitor)
    except BusyError:
        return None
