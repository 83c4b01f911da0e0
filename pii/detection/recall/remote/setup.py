"""Which server to use, and its key: the environment decides, then the settings and the keyring."""

import math
import os
import re
from dataclasses import dataclass, replace

from pii.base import keychain
from pii.base.errors import InputError
from pii.base.settings import Remote, load_settings
from pii.detection.recall.remote.address import Address, parse_address


@dataclass(frozen=True)
class Setup:
    remote: Remote
    address: Address
    model: str = ""
    key: str | None = None  # None leaves it to the environment and the keyring

    def __repr__(self) -> str:
        return f"the {self.remote.noun} at {self.address}"


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def number_variable(name: str, default: float) -> float:
    try:
        value = float(variable(name) or default)
    except ValueError:
        value = 0.0
    if not 0 < value < math.inf:
        raise InputError(f"{name} must be a number above zero, such as {default}.")
    return value


def configured(remote: Remote) -> Setup:
    settings, name = load_settings(), remote.address_variable
    saved = settings.service_address if remote is Remote.SERVICE else settings.llm_url
    if not (variable(name) or saved):
        raise InputError(f"The {remote.noun} has no address. Set {name}, or enter it in Settings.")
    what = name if variable(name) else f"The address of the {remote.noun} in the settings"
    model = (variable("LLM_MODEL") or settings.llm_model) if remote is Remote.LLM else ""
    return Setup(remote, server_address(remote, variable(name) or saved, what), model)


def server_address(remote: Remote, written: str, what: str) -> Address:
    address = parse_address(written, what)
    if remote is Remote.LLM:
        # Servers print their address with the route's start, and people paste that.
        return replace(address, path=re.sub(r"/v1(/chat/completions)?\Z", "", address.path))
    return address


def find_key(remote: Remote) -> str:
    """Empty if there is none."""
    key = variable(remote.key_variable) or keychain.read_secret(remote)
    return checked_key(key) if key else ""


def save_key(remote: Remote, key: str) -> None:
    try:
        keychain.write_secret(remote, checked_key(key))
    except keychain.NoKeychainError as error:
        raise InputError(
            f"{error} It is never written to a file: set {remote.key_variable} instead."
        ) from None


def checked_key(key: str) -> str:
    key = key.strip()
    if not key:
        raise InputError("The key is empty.")
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key holds a line break or a character that is not ASCII.")
    return key
