"""Agent trajectories, read as conversations. The copy keeps every other byte."""

from collections.abc import Iterator
from typing import BinaryIO

from msgspec.structs import replace

from pii.base.decoding import decode
from pii.base.errors import NoTextError
from pii.base.segments import Segment
from pii.formats import json_text, stream
from pii.formats import text as plain
from pii.formats.shared import deltas, json_leaves, model_data, sniffing
from pii.formats.shared.document import Budget, Document, Edits, Format
from pii.formats.trajectory.fields import fields
from pii.formats.trajectory.layout import Layout
from pii.formats.trajectory.reading import parts
from pii.formats.trajectory.structure import says_nothing

NAME = "trajectory"
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj")


def read(data: bytes, name: str, budget: Budget) -> Document:
    head = data[: sniffing.HEAD_BYTES]
    if kind := sniffing.binary_kind(head) or sniffing.unsupported_kind(head):
        raise NoTextError(f"not a session file: {kind}")
    text, encoding = decode(data)
    if not text.strip():
        raise NoTextError("empty")
    is_json = plain.starts_like_json(text) or sniffing.suffix_of(name) in _SUFFIXES
    return (parse if is_json or deltas.is_streamed(text) else plain.parse)(text, encoding)


def parse(text: str, encoding: str, first_line: int = 1) -> Document:
    return model_data.parsed_without(text, lambda rest: _parse(rest, encoding, first_line))


def _parse(text: str, encoding: str, first_line: int) -> Document:
    read = parts(text, first_line)
    return Document(
        NAME, [part.segment for part in read], Layout.pack(text, read), encoding=encoding
    )


def documents(file: BinaryIO, name: str) -> Iterator[Document] | None:
    """A long file in pieces, as `stream.documents` cuts it."""
    pieces = stream.documents(file, name)
    return None if pieces is None else _as_conversations(pieces)


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    layout = Layout.of(document)
    changes = []
    for index, replacements in edits.replacements.items():
        text = document.segments[index].text
        for spot, own in layout.in_fields(index, text, replacements):
            leaf = json_leaves.Leaf(text, spot.role, "", "", 0, spot.quotes, spot.offset)
            changes.append((leaf, own))
    return json_leaves.rewrite(layout.text, changes).encode(document.encoding, errors="replace")


def read_back(copy: bytes, document: Document) -> list[Segment]:
    read = fields(copy.decode(document.encoding))
    return [Segment(field.text) for field in read if not says_nothing(field)]


def _as_conversations(pieces: Iterator[Document]) -> Iterator[Document]:
    line = 1
    for piece in pieces:
        if piece.format == json_text.NAME:
            yield replace(_parse(piece.layout.decode(), piece.encoding, line), notes=piece.notes)
            line += piece.layout.count(b"\n")
        else:
            yield piece


FORMAT = Format(read, write, read_back=read_back, documents=documents)
