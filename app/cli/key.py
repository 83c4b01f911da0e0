"""`hushmark key`: the recovery key of the stores, and the keys of servers."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import server_keys
from app.cli.console import say
from pii.base.errors import InputError, ItemError

app = typer.Typer(
    help="The recovery key of the stores, and the keys of servers.",
    rich_markup_mode=None,
    no_args_is_help=True,
)


@app.command()
def export(
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it to a new private file instead.")
    ] = None,
) -> None:
    """Print the recovery key, which opens the vault and every workspace."""
    from pii.front.stores import recovery_key, save_recovery_key

    if to:
        save_recovery_key(to)
    else:
        typer.echo(recovery_key())
    say("With this key, the stores give up every original. Keep it away from this machine.")


@app.command("import")
def import_(
    file: Annotated[
        str, typer.Argument(help="A file that holds it. Default: ask, or read standard input.")
    ] = "-",
) -> None:
    """Bring the key of the stores back from a recovery key. A wrong one changes nothing."""
    from pii.front.stores import decode, key_place, recover

    if file == "-" and sys.stdin.isatty():
        written = typer.prompt("Recovery key", hide_input=True, err=True)
    else:
        try:
            written, _ = decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
        except (OSError, ItemError):
            # The argument is not repeated, in case it is the key itself.
            raise InputError(
                "Name a text file that holds the recovery key, or pipe it in."
            ) from None
    recover(written)
    say(f"The stores open again: {key_place()}.")


app.command("set")(server_keys.set_key)
app.command("delete")(server_keys.delete_key)
