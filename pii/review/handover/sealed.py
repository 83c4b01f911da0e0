"""Frames are encrypted with a passphrase, so that none can be changed, moved or cut unnoticed."""

import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from pii.base.errors import InputError

SHORTEST_PASSPHRASE = 8
SCRYPT_COST = 1 << 17
_MAGIC, _VERSION = b"Hushmark job\n", b"\1"
_SALT_BYTES, _NONCE_BYTES, _LENGTH_BYTES = 16, 12, 4
_DAMAGED = "The hand-over file is damaged or incomplete. Ask for it again."


class WrongPassphraseError(InputError):
    def __init__(self) -> None:
        super().__init__("The passphrase is wrong, or the hand-over file is damaged.")


def check_passphrase(passphrase: str) -> None:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise InputError(f"A passphrase has at least {SHORTEST_PASSPHRASE} characters.")


def seal(file: BinaryIO, passphrase: str, frames: Iterable[bytes]) -> None:
    """No frame is empty: an empty one marks the end."""
    salt = secrets.token_bytes(_SALT_BYTES)
    cipher = _cipher(passphrase, salt)
    file.write(_MAGIC + _VERSION + salt)
    for number, frame in enumerate(chain(frames, [b""])):
        sealed = cipher.encrypt(number.to_bytes(_NONCE_BYTES), frame, _VERSION)
        file.write(len(sealed).to_bytes(_LENGTH_BYTES))
        file.write(sealed)


def unseal(file: BinaryIO, passphrase: str) -> Iterator[bytes]:
    size = file.seek(0, 2)
    file.seek(0)
    if file.read(len(_MAGIC)) != _MAGIC:
        raise InputError("This is no hand-over file of Hushmark.")
    if file.read(1) > _VERSION:
        raise InputError("This hand-over file was written by a newer Hushmark. Update this one.")
    cipher = _cipher(passphrase, file.read(_SALT_BYTES))
    for number in count():
        length = int.from_bytes(file.read(_LENGTH_BYTES))
        if not 0 < length <= size - file.tell():
            raise InputError(_DAMAGED)
        try:
            frame = cipher.decrypt(number.to_bytes(_NONCE_BYTES), file.read(length), _VERSION)
        except InvalidTag:
            raise (InputError(_DAMAGED) if number else WrongPassphraseError()) from None
        if not frame:
            return
        yield frame


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    # Two machines may compose the same accented letter differently.
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")
    return AESGCM(Scrypt(salt, 32, SCRYPT_COST, 8, 1).derive(typed))
