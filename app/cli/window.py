"""`hushmark open` and `hushmark sample`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import say
from app.cli.sanitize import run_plan
from app.display import has_display
from pii.base.errors import InputError
from pii.base.jobs import Mode

_SHOWN_FILE = "hr/offer_letter_InesVogt.txt"
_SHOWN_LINES = 12


def open_window(
    path: Annotated[
        str | None, typer.Argument(help="A folder, file, manifest, corpus or earlier output.")
    ] = None,
) -> None:
    """Open the window."""
    _launch(path, sample=False)


def sample() -> None:
    """Try the bundled sample: in the window, or here where there is no display."""
    if has_display():
        _launch(None, sample=True)
    else:
        _sample_in_terminal()


def _launch(path: str | None, sample: bool) -> None:
    if not has_display():
        raise InputError(
            "There is no display for the window. `hushmark --help` lists the commands."
        )
    try:
        from app.window.launch import launch
    except ImportError as error:
        raise InputError(f"Qt does not load ({error}). The README lists its libraries.") from None
    raise typer.Exit(launch(path, sample))


def _sample_in_terminal() -> None:
    from contextlib import closing

    from app.sample import FOLDER, NO_MODEL, sample_request
    from pii.front.runs import plan
    from pii.front.stores import Workspace

    request = sample_request()
    say("There is no display, so the sample runs here.")
    if request.mode is Mode.FLAG:
        say(NO_MODEL)
    job = run_plan(plan(request)).job
    with closing(Workspace(job.id)) as store:
        item = next(item for item in store.items() if item.path == _SHOWN_FILE)
    _excerpt(f"Before: {item.path}", FOLDER / item.path)
    if (copy := Path(job.out, "files", item.name)).is_file():
        _excerpt(f"After: {item.name}", copy)


def _excerpt(title: str, file: Path) -> None:
    typer.echo(f"\n{title}\n")
    for line in file.read_text(encoding="utf-8").splitlines()[:_SHOWN_LINES]:
        typer.echo(textwrap.indent(textwrap.fill(line, 76), "    "))
