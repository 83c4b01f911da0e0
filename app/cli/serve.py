"""`hushmark serve`."""

import logging
from contextlib import suppress
from typing import Annotated

import typer

from app.cli.console import say
from app.cli.sanitize import PolicyOption


def serve(
    bind: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="The default is PII_BIND, then 127.0.0.1:8091."),
    ] = None,
    policy: PolicyOption = None,
) -> None:
    """Run the PII service, so that a team can share this machine's model."""
    from pii.base.policy import Policy, load_policy
    from pii.service import server

    logging.basicConfig(format="%(asctime)s %(message)s")
    server.log.setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        server.serve(server.bind_address(bind), load_policy(policy) if policy else Policy(), say)
