"""Deleting what is stored about a job, after asking."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from app.window.kit.background import in_background
from app.window.kit.dialogs import Message, confirm
from app.window.review.working import when_free
from pii.base.progress import Monitor
from pii.front.stores import consequences, forget_job, require_job


def confirm_forget(
    parent: QWidget, job_id: str, close_job: Callable[[], object], forgotten: Callable[[], object]
) -> Message:
    """`close_job` comes first: a workspace that is open cannot be deleted everywhere."""
    listed = require_job(job_id)

    def agreed() -> None:
        close_job()
        in_background(
            parent,
            lambda: when_free(lambda _: forget_job(listed), Monitor()),
            lambda _: forgotten(),
        )

    return confirm(parent, "Forget this job?", consequences(listed), "Forget", agreed, risky=True)
