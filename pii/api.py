"""Hushmark for Python programs, such as a task that exports sessions before training.

These functions start no child process, so a script needs no `__main__` guard. Their failures are
`HushmarkError`s, whose messages hold no found value.
"""

import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pii.base.errors import HushmarkError
from pii.base.jobs import JobKind, Mode, Status
from pii.base.policy import Policy, load_policy
from pii.run import pipeline
from pii.run.one_string import sanitize_string
from pii.run.plan import Request, plan
from pii.stores.workspace import Workspace

__all__ = ["HushmarkError", "LeftOut", "SanitizedSessions", "sanitize_sessions", "sanitize_text"]

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class LeftOut:
    """A file of the input that has no copy."""

    path: str  # relative to the input; it may hold a user's name
    status: Status  # skipped, quarantined or error
    reason: str


@dataclass(frozen=True)
class SanitizedSessions:
    job: str  # for `hushmark review`, `hushmark release` and `hushmark open`
    copies: list[Path]
    left_out: list[LeftOut]
    complete: bool  # no file is in error or waits in quarantine


def sanitize_sessions(
    input: AnyPath, output: AnyPath, *, policy: AnyPath | None = None, mode: str = "sterilize"
) -> SanitizedSessions:
    """Write a sanitized copy of each session file, as `hushmark sessions` does.

    Args:
        input: A folder of session files, or one file. It is only read.
        output: The folder for the copies. A later call brings it up to date.
        policy: A policy file with declared terms and allowed values.
        mode: "sterilize" uses rules and the installed model. "flag" uses rules alone, and does
            not find names in prose.

    Raises:
        HushmarkError: A path or the policy cannot be used, or the model is missing or failed.
        ValueError: `mode` is neither of the two.
    """
    request = Request(
        Path(input).expanduser(),
        Path(output).expanduser(),
        Mode(mode),
        policy=Path(policy).expanduser() if policy else None,
        kind=JobKind.SESSIONS,
    )
    totals = pipeline.run(plan(request), parallel=False)
    job = totals.job
    if job.stopped:
        raise HushmarkError(f"The run stopped: {job.stopped}")
    with closing(Workspace(job.id)) as store:
        items = store.items()
    return SanitizedSessions(
        job.id,
        [Path(job.out, item.name) for item in items if item.status is Status.OK],
        [
            LeftOut(item.path, item.status, item.reason or item.error)
            for item in items
            if item.status is not Status.OK
        ],
        complete=totals.exit_code == 0,
    )


def sanitize_text(text: str, *, policy: AnyPath | None = None) -> str:
    """The text with what the rules and the policy find replaced, as in a trajectory.

    Placeholders such as `<EMAIL_1>` are numbered within this text, home folders become `~/`, and
    JSON stays JSON. No model runs, so names in prose stay. The text is not stored.

    Raises:
        HushmarkError: The policy cannot be used, or a value could not be removed.
    """
    return sanitize_string(text, load_policy(Path(policy).expanduser()) if policy else Policy())
