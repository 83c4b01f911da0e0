"""`hushmark models`: the models that find names in prose."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from pii.base.errors import HushmarkError, NoModelError

app = typer.Typer(help="List, install and choose the model that reads.", no_args_is_help=True)


@app.command("list")
def list_models() -> None:
    """Show the catalog, what is installed, and which model a run would use."""
    from pii.front.models import about_languages, catalog, chosen_model

    try:
        chosen = chosen_model()
        note = "" if chosen else "Runs use an LLM or the PII service, and none of these."
    except HushmarkError as error:
        chosen, note = None, str(error)
    models = {model.name: model for model in catalog()} | ({chosen.name: chosen} if chosen else {})
    for model in models.values():
        state = "installed" if model.installed else "not installed"
        typer.echo(f"{model.name}  ({'in use' if model is chosen else state})")
        typer.echo(f"    {model.summary}")
        typer.echo(f"    {model.megabytes:,} MB; {about_languages(model.languages)}")
    if note:
        typer.echo(note, err=True)


@app.command()
def install(
    name: Annotated[
        str | None, typer.Argument(help="A hub name. Default: the best of the catalog.")
    ] = None,
    if_none: Annotated[
        bool, typer.Option("--if-none", help="Do nothing if runs already have a backend.")
    ] = False,
) -> None:
    """Download a model."""
    from pii.front.models import install as download

    if if_none and _has_backend():
        return
    with _progress() as progress:
        installed = download(name, progress)
    for refusal in installed.refused:
        typer.echo(refusal, err=True)
    _announce(installed.model.name)


@app.command()
def use(
    name_or_folder: Annotated[str, typer.Argument(help="An installed model, or a model's folder.")],
) -> None:
    """Choose the model that runs."""
    from pii.front.models import use as choose

    model = choose(name_or_folder)
    if _in_use(model.name):
        typer.echo(f"Runs now use {model.name}.", err=True)
    else:
        typer.echo(f"Chose {model.name}, but PII_RECALL or PII_ADDR overrides it here.", err=True)


@app.command()
def export(
    name_or_folder: Annotated[str, typer.Argument(help="An installed model, or a model's folder.")],
    to: Annotated[Path, typer.Option(help="The file to write.")],
) -> None:
    """Write a model as one file, for a machine without a network."""
    from pii.front.models import export_model

    with _progress() as progress:
        model = export_model(name_or_folder, to, progress)
    typer.echo(f"Wrote {model.name} to {to}.", err=True)


@app.command("import")
def import_(file: Annotated[Path, typer.Argument(help="A file from `models export`.")]) -> None:
    """Install a model from one file."""
    from pii.front.models import import_model

    with _progress() as progress:
        name = import_model(file, progress)
    _announce(name)


def _announce(name: str) -> None:
    hint = "" if _in_use(name) else f" To run it: hushmark models use {name}"
    typer.echo(f"{name} is installed.{hint}", err=True)


def _has_backend() -> bool:
    from pii.front.models import chosen_model

    try:
        chosen_model()
    except NoModelError:
        return False
    return True


def _in_use(name: str) -> bool:
    from pii.front.models import chosen_model

    with contextlib.suppress(HushmarkError):
        chosen = chosen_model()
        return chosen is not None and chosen.name == name
    return False


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
    )
    hidden = not console.is_terminal
    with progress.Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task("", total=None)
        yield lambda name, done, total: bar.update(
            task, description=name, completed=done, total=total or None
        )
