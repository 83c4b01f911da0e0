"""Records as the compact bytes that the workspace holds and that worker processes exchange."""

from functools import cache
from typing import Any, TypeVar

import msgspec
import zstandard

T = TypeVar("T")
_COMPRESS_FROM = 2_000
_PLAIN, _COMPRESSED = b"\0", b"\1"


def pack(record: object) -> bytes:
    encoded = msgspec.msgpack.encode(record)
    if len(encoded) < _COMPRESS_FROM:
        return _PLAIN + encoded
    return _COMPRESSED + zstandard.compress(encoded, 1)


def unpack(packed: bytes, type: type[T]) -> T:
    body = memoryview(packed)[1:]
    record: T = _decoder(type).decode(  # type: ignore[arg-type]
        zstandard.decompress(body) if packed.startswith(_COMPRESSED) else body
    )
    return record


@cache
def _decoder(type: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(type)
