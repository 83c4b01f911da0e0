"""A session file in gzip. The same text always gives the same bytes."""

import gzip
import io
import zlib
from typing import BinaryIO

from msgspec.structs import replace

from pii.base.errors import ItemError, NoTextError
from pii.base.segments import Segment
from pii.formats import trajectory
from pii.formats.document import Budget, Document, Edits
from pii.formats.stream import MAX_HELD_BYTES

FORMAT = "trajectory.packed"
SIGNATURE = b"\x1f\x8b"
DAMAGED = (gzip.BadGzipFile, EOFError, zlib.error)


def read(data: bytes, name: str, budget: Budget) -> Document:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            unpacked = file.read(MAX_HELD_BYTES + 1)
    except DAMAGED:
        raise ItemError("its gzip data is damaged or cut off") from None
    if len(unpacked) > MAX_HELD_BYTES:
        raise NoTextError(
            f"too large: it unpacks to more than {MAX_HELD_BYTES >> 20} MiB; "
            "unpack it, or use `hushmark corpus`"
        )
    inner = trajectory.read(unpacked, name.removesuffix(".gz"), budget)
    if inner.format != trajectory.FORMAT:
        raise NoTextError("not a session file: packed text that is not JSON")
    return replace(inner, format=FORMAT)


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    copy = io.BytesIO()
    with packing(copy) as file:
        file.write(trajectory.write(data, document, edits))
    return copy.getvalue()


def read_back(copy: bytes, document: Document) -> list[Segment]:
    return trajectory.read_back(gzip.decompress(copy), document)


def packing(file: BinaryIO) -> gzip.GzipFile:
    """Its header holds neither a name nor a time."""
    return gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
