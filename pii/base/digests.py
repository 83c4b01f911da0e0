"""Short, stable names for settings and results, to tell when they have changed."""

import hashlib

import msgspec


def fingerprint(*parts: object) -> str:
    encoded = msgspec.msgpack.encode(parts, order="deterministic")
    return hashlib.sha256(encoded).hexdigest()[:32]
