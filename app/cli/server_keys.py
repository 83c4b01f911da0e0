"""`hushmark key set` and `hushmark key delete`: the keys of the PII service and the LLM server."""

import sys
from typing import Annotated

import typer

from app.cli.console import say
from pii.base.settings import Remote

Which = Annotated[Remote, typer.Argument(metavar="service|llm", case_sensitive=False)]


def set_key(which: Which) -> None:
    """Keep a server's key in the OS keyring. It is asked for, or read from standard input."""
    from pii.front.models import save_key, variable

    # Never an argument, which the shell's history and the process list would show.
    if sys.stdin.isatty():
        key = typer.prompt(f"Key of the {which.noun}", hide_input=True, err=True)
    else:
        key = sys.stdin.read()
    save_key(which, key)
    say(f"The key of the {which.noun} is in the keyring.")
    if variable(which.key_variable):
        say(f"{which.key_variable} is set, and overrides it.")


def delete_key(which: Which) -> None:
    """Take a server's key out of the OS keyring."""
    from pii.front.models import keychain

    if keychain.read_secret(which) is None:
        say(f"The keyring holds no key of the {which.noun}.")
        return
    keychain.delete_secret(which)
    say(f"The key of the {which.noun} is deleted.")
