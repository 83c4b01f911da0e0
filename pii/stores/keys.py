"""The key of the stores: in the OS keyring, or in a private file where there is none."""

import secrets
from enum import StrEnum
from pathlib import Path

from filelock import FileLock

from pii.base.errors import StoreError
from pii.base.files import write_atomically
from pii.base.keychain import NoKeychainError, read_secret, write_secret
from pii.base.paths import config_dir, state_dir

STORES = "stores"
KEY_BYTES = 32


class KeyPlace(StrEnum):
    KEYRING = "key in keyring"
    FILE = "key in a file (no keyring)"


def store_key() -> bytes:
    """The key of every store. A new one is made only while there is no store to lose."""
    if key := _existing_key():
        return key
    with FileLock(state_dir() / "key.lock"):
        if key := _existing_key():
            return key
        if any(state_dir().glob("*.db")):
            raise StoreError(
                f"The key of the stores in {state_dir()} is neither in the keyring nor at "
                f"{key_file()}. Start or unlock the keyring that holds it, or bring it back with "
                "`hushmark key import`."
            )
        key = secrets.token_bytes(KEY_BYTES)
        save_store_key(key)
        return key


def save_store_key(key: bytes) -> None:
    try:
        write_secret(STORES, key.hex())
    except NoKeychainError:
        write_atomically(key_file(), key.hex().encode())
    else:
        key_file().unlink(missing_ok=True)


def key_place() -> KeyPlace:
    store_key()
    return KeyPlace.FILE if key_file().exists() else KeyPlace.KEYRING


def key_file() -> Path:
    return config_dir() / "stores.key"


def _existing_key() -> bytes | None:
    try:
        written = key_file().read_text("ascii") if key_file().exists() else read_secret(STORES)
        return bytes.fromhex(written) if written else None
    except (OSError, ValueError):
        raise StoreError(
            "The key of the stores is damaged or unreadable. "
            "Bring it back with `hushmark key import`."
        ) from None
