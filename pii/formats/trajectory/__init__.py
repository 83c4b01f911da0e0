"""Agent trajectories, read as conversations. The copy keeps every other byte."""

from collections.abc import Iterator
from typing import BinaryIO

from pii.base.decoding import decode
from pii.base.errors import ItemError, NoTextError
from pii.base.segments import Replacement, Segment
from pii.formats import json_leaves, json_text, sniffing, stream
from pii.formats import text as plain
from pii.formats.document import Budget, Document, Edits
from pii.formats.trajectory.reading import Part, parts

FORMAT = "trajectory"
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj")


def read(data: bytes, name: str, budget: Budget) -> Document:
    if kind := sniffing.binary_kind(data[:4096]) or sniffing.unsupported_kind(data[:4096]):
        raise NoTextError(f"not a session file: {kind}")
    text, encoding = decode(data)
    if not text.strip():
        raise NoTextError("empty")
    is_json = plain.starts_like_json(text) or sniffing.suffix_of(name) in _SUFFIXES
    return parse(text, encoding) if is_json else plain.parse(text, encoding)


def parse(text: str, encoding: str, first_line: int = 1) -> Document:
    segments = [part.segment for part in parts(text, first_line)]
    return Document(FORMAT, segments, text.encode(), encoding=encoding)


def documents(file: BinaryIO, name: str) -> Iterator[Document] | None:
    """A long file in pieces, as `stream.documents` cuts it."""
    pieces = stream.documents(file, name)
    return None if pieces is None else _as_conversations(pieces)


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    text = document.layout.decode()
    if edits.replacements:
        read = parts_of(document)
        text = json_leaves.rewrite(
            text,
            (
                (field.leaf(), in_field(read[index], replacements))
                for index, replacements in edits.replacements.items()
                for field in read[index].fields
            ),
        )
    return text.encode(document.encoding, errors="replace")


def read_back(copy: bytes, document: Document) -> list[Segment]:
    return parse(copy.decode(document.encoding), document.encoding).segments


def parts_of(document: Document) -> list[Part]:
    """One for each segment."""
    read = parts(document.layout.decode())
    if [part.segment.text for part in read] != [segment.text for segment in document.segments]:
        raise ItemError("it was read by another version of Hushmark; run the job again")
    return read


def in_field(part: Part, replacements: list[Replacement]) -> list[Replacement]:
    """A segment's replacements, in the offsets of its fields."""
    if part.is_picture:
        return [Replacement(0, len(part.fields[0].text), replacements[0].token)]
    return replacements


def _as_conversations(pieces: Iterator[Document]) -> Iterator[Document]:
    line = 1
    for piece in pieces:
        if piece.format == json_text.FORMAT:
            yield parse(piece.layout.decode(), piece.encoding, line)
            line += piece.layout.count(b"\n")
        else:
            yield piece
