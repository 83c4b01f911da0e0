"""A session file in gzip or Zstandard. The same text always gives the same bytes."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import BinaryIO, cast

import zstandard
from msgspec.structs import replace

from pii.base.errors import ItemError, NoTextError
from pii.base.segments import Segment
from pii.formats import trajectory
from pii.formats.shared.document import MAX_IN_MEMORY_BYTES, Budget, Document, Edits, Format

NAME = "trajectory.packed"
SUFFIXES = (".gz", ".zst")
SIGNATURES = (b"\x1f\x8b", zstandard.FRAME_HEADER)
DAMAGED = (gzip.BadGzipFile, EOFError, zlib.error, zstandard.ZstdError)
# Zstandard unpacks all that it is given at once, and this much can become 32 MiB.
_STEP_BYTES = 1 << 10


def read(data: bytes, name: str, budget: Budget) -> Document:
    try:
        unpacked = unpacking(io.BytesIO(data), data).read(MAX_IN_MEMORY_BYTES + 1)
    except DAMAGED:
        raise ItemError("its packed data is damaged or cut off") from None
    if len(unpacked) > MAX_IN_MEMORY_BYTES:
        raise ItemError(
            f"too large: it unpacks to more than {MAX_IN_MEMORY_BYTES >> 20} MiB; "
            "unpack it, or use `hushmark corpus`"
        )
    inner_name = name.rpartition(".")[0] if name.endswith(SUFFIXES) else name
    inner = trajectory.read(unpacked, inner_name, budget)
    if inner.format != trajectory.NAME:
        raise NoTextError("not a session file: packed text that is not JSON")
    return replace(inner, format=NAME)


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    text = trajectory.write(data, document, edits)
    if data.startswith(zstandard.FRAME_HEADER):
        return zstandard.compress(text)
    copy = io.BytesIO()
    with packing(copy) as file:
        file.write(text)
    return copy.getvalue()


def read_back(copy: bytes, document: Document) -> list[Segment]:
    return trajectory.read_back(unpacking(io.BytesIO(copy), copy).read(), document)


def packing(file: BinaryIO) -> gzip.GzipFile:
    """Its header holds neither a name nor a time."""
    return gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)


def unpacking(file: BinaryIO, head: bytes) -> BinaryIO:
    """What a file that starts with one of the signatures holds."""
    if head.startswith(zstandard.FRAME_HEADER):
        return joined(_unpacked_frames(file))
    return cast(BinaryIO, gzip.GzipFile(fileobj=file))


def joined(chunks: Iterator[bytes]) -> BinaryIO:
    return io.BufferedReader(_Joined(chunks))


def _unpacked_frames(file: BinaryIO) -> Iterator[bytes]:
    """The library's own reader would take a file that is cut off for a whole one."""
    frame, data = None, b""
    while data := data or file.read(_STEP_BYTES):
        frame = frame or zstandard.ZstdDecompressor().decompressobj()
        yield frame.decompress(data)
        frame, data = (None, frame.unused_data) if frame.eof else (frame, b"")
    if frame:
        raise EOFError


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = filter(None, chunks), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        if count := self._chunk.readinto(buffer):
            return count
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)


FORMAT = Format(read, write, read_back=read_back)
