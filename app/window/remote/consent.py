"""Asking before text first leaves the machine."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from app.window.kit.dialogs import confirm, show_error
from pii.base.errors import HushmarkError
from pii.base.jobs import Mode
from pii.base.settings import Remote, change_settings, load_settings
from pii.front.models import Setup, backend_name, configured

PLAIN_HTTP = (
    "This address is plain HTTP: anyone on the network in between can read the text and the key."
)


def ask_before_run(parent: QWidget, mode: Mode, proceed: Callable[[], object]) -> None:
    """Call `proceed`: at once, or when the user has agreed to the server that the run would use."""
    try:
        backend = backend_name() if mode is Mode.STERILIZE else ""
        setup = configured(Remote(backend)) if backend in tuple(Remote) else None
    except HushmarkError as error:
        show_error(parent, error)
        return
    if setup:
        ask_before_sending(parent, setup, proceed)
    else:
        proceed()


def ask_before_sending(parent: QWidget, setup: Setup, proceed: Callable[[], object]) -> None:
    # The scheme is part of what was agreed to, so going from https to http asks again.
    address, origin = setup.address, setup.address.origin
    if address.is_loopback or origin in load_settings().trusted_addresses:
        proceed()
        return

    def agreed() -> None:
        change_settings(trusted_addresses=(*load_settings().trusted_addresses, origin))
        proceed()

    paragraphs = [
        f"The {setup.remote.noun} at {origin} gets the text and the names of your files as they "
        "are, with all personal data and secrets still in them.",
        *([] if address.is_encrypted else [PLAIN_HTTP]),
        "Your answer is remembered for this address.",
    ]
    title = "Send text to another machine?"
    verb = "Send" if address.is_encrypted else "Send unencrypted"
    confirm(parent, title, "\n\n".join(paragraphs), verb, agreed, risky=True)
