"""CSV and TSV. The copy is the original text with tokens spliced in, so its dialect stays."""

import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO

from msgspec import Struct, msgpack

from pii.base.decoding import decode, without_mark
from pii.base.errors import NoTextError
from pii.base.segments import Replacement, Segment, splice
from pii.formats import registry
from pii.formats.document import Budget, Document, Edits
from pii.formats.pieces import PIECE_CHARS
from pii.formats.sniffing import suffix_of
from pii.formats.stream import MAX_HELD_BYTES
from pii.formats.tables import ROWS_TO_JUDGE, cell_segments

# Where two fit equally well, the comma is the likelier to be part of a value.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?[\r\n]', re.IGNORECASE)
_LABEL = r'"?[^\W\d][\w./#()-]{0,29}+(?: [\w./#()-]{1,20}+){0,3}+"?'
# Up to two lines of title, and a header: short labels with no space after their separator.
_HEADER = re.compile(
    rf"(?:[^\r\n]*+[\r\n]++){{0,2}}?({_LABEL}([{_SEPARATORS}]){_LABEL}(?:\2{_LABEL})*+\2?)[\r\n]"
)
_WHOLE_NUMBER = re.compile(r"(\d{5,})[.,]00?")
_SAMPLE_CHARS = 200_000

_Row = dict[int, tuple[str, re.Match[str]]]


class _Layout(Struct, array_like=True):
    separator: str
    packed_text: bytes


def read(data: bytes, name: str, budget: Budget) -> Document:
    text, encoding = decode(data)
    if not _is_delimited(text, name):
        return registry.by_name(registry.TEXT).read(data, name, budget)
    separator = _separator(text[:_SAMPLE_CHARS])
    segments = _segments(text, separator)
    if not segments and budget.depth <= 1:
        raise NoTextError("empty")
    return _document(text, separator, segments, encoding)


def documents(file: BinaryIO, name: str) -> Iterator[Document] | None:
    """A large table, some rows at a time: its cells take many times the memory of its text."""
    if os.fstat(file.fileno()).st_size > MAX_HELD_BYTES:
        return None
    text, encoding = decode(file.read())
    return _pieces(text, encoding) if _is_delimited(text, name) else None


def write(data: bytes, document: Document, edits: Edits) -> bytes:
    layout = msgpack.decode(document.layout, type=_Layout)
    text = zlib.decompress(layout.packed_text).decode()
    fields = (field for row in _rows(text, layout.separator) for _, field in row.values())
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


def is_table(text: str) -> bool:
    """For a file that is not named as one. Prose or a log, read as cells, would have values cut."""
    header = _HEADER.match(text)
    if header is None:
        return False
    separator, body = header[2], text[header.end() :]
    labels = [label.strip('"') for label in header[1].split(separator)]
    widths = Counter(_widths(body, separator))
    if set(widths) != {len(labels)} or widths.total() < 2 or len(set(labels)) < len(labels):
        return False
    # In a log, the first line is one like any other.
    rows = islice(_rows(body, separator), ROWS_TO_JUDGE)
    return not any(labels[column] == cell for row in rows for column, (cell, _) in row.items())


def _is_delimited(text: str, name: str) -> bool:
    # Without such a name, its start looked like a table, but all of it has to.
    return suffix_of(name) in (*registry.SUFFIXES["delimited"], ".xls") or is_table(text)


def _document(text: str, separator: str, segments: list[Segment], encoding: str) -> Document:
    layout = _Layout(separator, zlib.compress(text.encode(), 1))
    return Document("delimited", segments, msgpack.encode(layout), encoding=encoding)


def _pieces(text: str, encoding: str) -> Iterator[Document]:
    separator = _separator(text[:_SAMPLE_CHARS])
    segments: list[Segment] = []
    start = 0
    for segment, field in cell_segments(_rows(text, separator), "Table"):
        if segment.lead == "\n" and (end := field.start()) - start >= PIECE_CHARS:
            yield _document(text[start:end], separator, segments, encoding)
            segments, start, encoding = [], end, without_mark(encoding)
        segments.append(segment)
    yield _document(text[start:], separator, segments, encoding)


def _segments(text: str, separator: str) -> list[Segment]:
    # Equal cells share one segment, which saves much of a large file's memory.
    shared: dict[Segment, Segment] = {}
    segments = []
    for segment, _ in cell_segments(_rows(text, separator), "Table"):
        if len(shared) > 100_000:
            shared.clear()
        segments.append(shared.setdefault(segment, segment))
    return segments


def _fields(text: str, separator: str) -> Iterator[re.Match[str]]:
    """Every field. One with broken quotes is taken as it stands, so that no text is passed over."""
    mark = re.escape(separator)
    quoted = r' *+"(?P<quoted>[^"]*+(?:""[^"]*+)*+)" *+'
    pattern = rf"(?:{quoted}|(?P<plain>[^{mark}\r\n]*+))(?:(?P<more>{mark})|\r\n?|\n|\Z)"
    return re.finditer(pattern, text)


def _rows(text: str, separator: str) -> Iterator[_Row]:
    row: _Row = {}
    column = 0
    for field in _fields(text, separator):
        quoted, plain, more = field.groups()
        if value := (plain if quoted is None else quoted.replace('""', '"')).strip():
            # Data tools write a column of ids that has gaps as fractions: `536904399.0`.
            whole = _WHOLE_NUMBER.fullmatch(value) if value[-1] == "0" else None
            row[column] = whole[1] if whole else value, field
        column += 1
        if not more:
            if row:
                yield row
            row, column = {}, 0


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


def _separator(sample: str) -> str:
    if declared := _DECLARED.match(sample):
        return declared[1]

    def even_rows(separator: str) -> int:
        widths = islice(_widths(sample, separator), 200)
        counts = Counter(width for width in widths if width > 1)
        # Rows that are cut short count too, but less than those that agree.
        return 2 * max(counts.values(), default=0) + counts.total()

    best = max(_SEPARATORS, key=even_rows)
    return best if even_rows(best) else ","


def _widths(text: str, separator: str) -> Iterator[int]:
    """The number of fields in each row that holds anything."""
    width, is_filled = 0, False
    for field in _fields(text, separator):
        width += 1
        is_filled = is_filled or bool((field["plain"] or field["quoted"] or "").strip())
        if not field["more"]:
            if is_filled:
                yield width
            width, is_filled = 0, False
