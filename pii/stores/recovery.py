"""The key of the stores, written so that a person can keep it on paper and type it back."""

import base64
import binascii
import hashlib
import re
from pathlib import Path

from pii.base.errors import InputError, StoreError
from pii.base.files import PRIVATE, create
from pii.base.paths import state_dir
from pii.stores.database import Database
from pii.stores.keys import KEY_BYTES, save_store_key, store_key

_CHECK_BYTES = 3
_GROUP = 7
# Base 32 has no such digits, so they are misread letters.
_MISREAD = str.maketrans("018", "OIB")


def recovery_key() -> str:
    key = store_key()
    written = base64.b32encode(key + _check(key)).decode()
    return "-".join(written[at : at + _GROUP] for at in range(0, len(written), _GROUP))


def save_recovery_key(path: Path) -> None:
    written = f"{recovery_key()}\n".encode()
    try:
        with create(path, PRIVATE) as file:
            file.write(written)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def recover(written: str) -> None:
    """Make a recovery key the key of the stores, but only if it opens them."""
    key = _parse(written)
    stores = [*state_dir().glob("*.db"), *state_dir().glob("workspaces/*.db")]
    stores = [path for path in stores if path.stat().st_size]
    if stores and not any(_opens(path, key) for path in stores):
        raise InputError(
            f"This recovery key does not open the stores in {state_dir()}. Nothing was changed."
        )
    save_store_key(key)


def _parse(written: str) -> bytes:
    try:
        decoded = base64.b32decode(re.sub(r"[\W_]", "", written).upper().translate(_MISREAD))
    except (binascii.Error, ValueError):
        decoded = b""
    key, check = decoded[:KEY_BYTES], decoded[KEY_BYTES:]
    if check != _check(key):
        raise InputError("This is no recovery key, or it is mistyped. Nothing was changed.")
    return key


def _check(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()[:_CHECK_BYTES]


def _opens(path: Path, key: bytes) -> bool:
    try:
        Database(path, key, ()).close()
    except StoreError:
        return False
    return True
