"""Starting the service: the key, the port, the model and the vault, and then the routes."""

import errno
import socket
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import uvicorn

from pii.base.errors import InputError
from pii.base.policy import Policy
from pii.base.settings import Remote
from pii.detection.recall.choose import choose_examiner
from pii.detection.recall.remote.address import Address, parse_address
from pii.detection.recall.remote.examiner import RemoteExaminer
from pii.detection.recall.remote.setup import find_key, variable
from pii.detection.recall.service import NO_KEY
from pii.service.engine import Engine
from pii.service.routes import create_app, log
from pii.stores.vault import Vault, shared_vault_dir

__all__ = ["bind_address", "log", "serve"]

DEFAULT_BIND = "127.0.0.1:8091"
# Whoever has the service's key must not reach the scopes of this user's own jobs.
_NAMESPACE = "served/"
_LLM_WORKERS = 4


def bind_address(written: str | None) -> Address:
    what = "--bind" if written else "PII_BIND"
    written = written or variable("PII_BIND") or DEFAULT_BIND
    # A port alone stays on loopback. Listening to the network has to be spelled out.
    if (port := written.removeprefix(":")).isdecimal():
        written = f"127.0.0.1:{port}"
    address = parse_address(written, what)
    if address.port is None or address.is_encrypted or address.path:
        raise InputError(f"{what} must be a host and a port, such as {DEFAULT_BIND}.")
    return address


def serve(address: Address, policy: Policy, notice: Callable[[str], None]) -> None:
    """Until the process is told to stop."""
    key = find_key(Remote.SERVICE)
    if not key:
        raise InputError(f"The service does not start without a key. {NO_KEY}")
    examiner = choose_examiner(serving=True, verify=True)
    shared = shared_vault_dir()
    with closing(_bound(address)) as listener, closing(Vault(shared)) as vault:
        examiner.start()
        # In the bastion's vault, sharing its scopes is the point.
        engine = Engine(examiner, vault, policy, "" if shared else _NAMESPACE)
        workers = _LLM_WORKERS if isinstance(examiner, RemoteExaminer) else 1
        config = uvicorn.Config(
            create_app(engine, key, workers),
            # Named, so that a frozen build need not hold the alternatives.
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
        )
        listener.listen()
        if not address.is_loopback:
            notice("Other machines can connect, by plain HTTP. Put a TLS proxy in front.")
        notice(f"Serving {engine.recall} on {replace(address, port=listener.getsockname()[1])}")
        uvicorn.Server(config).run([listener])


def _bound(address: Address) -> socket.socket:
    """Before the model loads, so that a port in use is told at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    # Lets the service restart at once. On Windows, SO_REUSEADDR would share the port instead.
    option = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
    try:
        listener.setsockopt(socket.SOL_SOCKET, option, 1)
        listener.bind((address.host, address.port))
    except OSError as error:
        listener.close()
        cause = "the port is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(f"The service cannot listen on {address}: {cause}.") from None
    return listener
