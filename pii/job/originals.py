"""An original is read again only if it still has the bytes that the scan saw."""

import hashlib
import os

from pii.base.errors import ItemError

CHANGED = "it changed or went after it was listed; run again"


def read_unchanged(file: bytes, digest: str) -> bytes:
    try:
        with open(os.fsdecode(file), "rb") as original:  # noqa: PTH123 - this runs for each file
            data = original.read()
    except FileNotFoundError:
        raise ItemError(CHANGED) from None
    if hashlib.sha256(data).hexdigest() != digest:
        raise ItemError(CHANGED)
    return data
