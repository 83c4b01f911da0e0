"""`hushmark restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import say
from pii.base.errors import InputError


def restore(
    file: Annotated[str, typer.Argument(help="Text that holds tokens; - for standard input.")],
    output: Annotated[
        str, typer.Option("--from", metavar="OUT", help="The output folder, or the job id.")
    ],
) -> None:
    """Print a file with the values of an output's scope put back."""
    from pii.front.stores import log_restore, restore_file

    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    restored = restore_file(data, file, output)
    log_restore(output, restored)
    sys.stdout.buffer.write(restored.data)
    sys.stdout.buffer.flush()
    if unknown := restored.unknown:
        listed = ", ".join(unknown[:10]) + (", …" if len(unknown) > 10 else "")
        say(f"Left in place, as not in this scope: {listed}")
    if restored.note:
        say(restored.note)
