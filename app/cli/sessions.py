"""`hushmark sessions`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.sanitize import ModeOption, PolicyOption, run_plan


def sessions(
    source: Annotated[
        Path,
        typer.Option("--input", metavar="DIR", help="Session files, or one.", readable=False),
    ],
    out: Annotated[Path, typer.Option("--output", metavar="DIR", help="Where the copies go.")],
    policy: PolicyOption = None,
    mode: ModeOption = None,
) -> None:
    """Write sanitized copies of an agent's session files. The default mode is sterilize."""
    from pii.base.jobs import JobKind
    from pii.front.runs import Request, plan

    totals = run_plan(plan(Request(source, out, mode, policy=policy, kind=JobKind.SESSIONS)))
    raise typer.Exit(totals.exit_code)
