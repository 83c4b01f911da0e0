"""CSV and TSV. The copy is the original text with tokens spliced in, so its dialect stays."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from msgspec import Struct, msgpack

from pii.base.decoding import decode, without_mark
from pii.base.errors import NoTextError
from pii.base.segments import Replacement, Segment, splice
from pii.formats.shared import registry
from pii.formats.shared.csv_dialect import is_table, rows_of, separator_of
from pii.formats.shared.document import MAX_IN_MEMORY_BYTES, Budget, Document, Edits, Format
from pii.formats.shared.pieces import PIECE_CHARS
from pii.formats.shared.sniffing import suffix_of
from pii.formats.shared.tables import cell_segments

_SAMPLE_CHARS = 200_000


class _Layout(Struct, array_like=True):
    separator: str
    packed_text: bytes


def read(data: bytes, name: str, budget: Budget) -> Document:
    text, encoding = decode(data)
    if not _is_delimited(text, name):
        return registry.by_name(registry.TEXT).read(data, name, budget)
    separator = separator_of(text[:_SAMPLE_CHARS])
    segments = _segments(text, separator)
    if not segments and budget.depth <= 1:
        raise NoTextError("empty")
    return _document(text, separator, segments, encoding)


def documents(file: BinaryIO, name: str) -> Iterator[Document] | None:
    """A large table, some rows at a time: its cells take many times the memory of its text."""
    if os.fstat(file.fileno()).st_size > MAX_IN_MEMORY_BYTES:
        return None
    text, encoding = decode(file.read())
    return _pieces(text, encoding) if _is_delimited(text, name) else None


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    layout = msgpack.decode(document.layout, type=_Layout)
    text = zlib.decompress(layout.packed_text).decode()
    fields = (field for row in rows_of(text, layout.separator) for _, field in row.values())
    in_file = (
        replacement
        for index, field in enumerate(fields)
        if index in edits.replacements
        for replacement in _in_file(field, edits.replacements[index])
    )
    return splice(text, in_file).encode(document.encoding, errors="replace")


def read_back(copy: bytes, document: Document) -> list[Segment]:
    """All of it as one text, so that nothing depends on where its fields were taken to be."""
    return [Segment(copy.decode(document.encoding, errors="replace").replace('""', '"'))]


def _is_delimited(text: str, name: str) -> bool:
    # Without such a name, its start looked like a table, but all of it has to.
    return suffix_of(name) in (*registry.SUFFIXES["delimited"], ".xls") or is_table(text)


def _document(text: str, separator: str, segments: list[Segment], encoding: str) -> Document:
    layout = _Layout(separator, zlib.compress(text.encode(), 1))
    return Document("delimited", segments, msgpack.encode(layout), encoding=encoding)


def _pieces(text: str, encoding: str) -> Iterator[Document]:
    separator = separator_of(text[:_SAMPLE_CHARS])
    segments: list[Segment] = []
    start = 0
    for segment, field in cell_segments(rows_of(text, separator), "Table"):
        if segment.lead == "\n" and (end := field.start()) - start >= PIECE_CHARS:
            yield _document(text[start:end], separator, segments, encoding)
            segments, start, encoding = [], end, without_mark(encoding)
        segments.append(segment)
    yield _document(text[start:], separator, segments, encoding)


def _segments(text: str, separator: str) -> list[Segment]:
    # Equal cells share one segment, which saves much of a large file's memory.
    shared: dict[Segment, Segment] = {}
    segments = []
    for segment, _ in cell_segments(rows_of(text, separator), "Table"):
        if len(shared) > 100_000:
            shared.clear()
        segments.append(shared.setdefault(segment, segment))
    return segments


def _in_file(field: re.Match[str], replacements: Sequence[Replacement]) -> Iterator[Replacement]:
    group = "plain" if field["quoted"] is None else "quoted"
    raw = field[group]
    position = field.start(group) + len(raw) - len(raw.lstrip())
    value = raw.lstrip().replace('""', '"') if group == "quoted" else ""
    done = 0
    for replacement in replacements:
        start = position + replacement.start - done + value.count('"', done, replacement.start)
        done = replacement.end
        position = start + done - replacement.start + value.count('"', replacement.start, done)
        yield Replacement(start, position, replacement.token)


FORMAT = Format(read, write, read_back=read_back, documents=documents)
