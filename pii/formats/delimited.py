"""CSV and TSV. The copy is the original text with tokens spliced in, so its dialect stays."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct, msgpack

from pii.base.decoding import decode
from pii.base.errors import NoTextError
from pii.base.segments import Replacement, Segment, splice
from pii.formats.document import Budget, Document, Edits
from pii.formats.tables import ROWS_TO_JUDGE, cell_segments, header_index

# Where two fit equally well, the comma is the likelier to be part of a value.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?[\r\n]', re.IGNORECASE)
_LABEL = r'"?\w[\w ./#()-]{0,29}+"?'
_LABELS = re.compile(
    rf"(?:^|(?<=\r)){_LABEL}(?:[{_SEPARATORS}] ?{_LABEL})++[{_SEPARATORS}]?(?=[\r\n])", re.MULTILINE
)
_SAMPLE_CHARS = 200_000

_Row = dict[int, tuple[str, re.Match[str]]]


class _Layout(Struct, array_like=True):
    separator: str
    packed_text: bytes


def read(data: bytes, name: str, budget: Budget) -> Document:
    text, encoding = decode(data)
    separator = _separator(text[:_SAMPLE_CHARS])
    segments = _segments(text, separator)
    if not segments and budget.depth <= 1:
        raise NoTextError("empty")
    layout = _Layout(separator, zlib.compress(text.encode(), 1))
    return Document("delimited", segments, msgpack.encode(layout), encoding=encoding)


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


def is_table(head: str) -> bool:
    """Whether the start of a file that is not named as a table has a header and even rows."""
    lines = head[: max(head.rfind("\n"), head.rfind("\r")) + 1]
    if not _LABELS.search(lines):  # Most text is turned away here, at little cost.
        return False
    separator = _separator(lines)
    widths = _widths(lines, separator)
    rows = [{column: cell[0] for column, cell in row.items()} for row in _rows(lines, separator)]
    header = header_index(rows[:ROWS_TO_JUDGE])
    if header < 0 or len(widths) - header < 3 or len(set(widths[header:])) > 1:
        return False
    labels = rows[header].values()
    return len(labels) > 1 and all(re.fullmatch(_LABEL, text) for text in labels)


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
            row[column] = value, field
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
        widths = _widths(sample, separator)
        counts = Counter(width for width in widths if width > 1)
        # Rows that are cut short count too, but less than those that agree.
        return 2 * max(counts.values(), default=0) + counts.total()

    best = max(_SEPARATORS, key=even_rows)
    return best if even_rows(best) else ","


def _widths(sample: str, separator: str) -> list[int]:
    """The number of fields in each of the first rows that hold anything."""
    widths = []
    width, is_filled = 0, False
    for field in islice(_fields(sample, separator), 20_000):
        width += 1
        is_filled = is_filled or bool((field["plain"] or field["quoted"] or "").strip())
        if not field["more"]:
            if is_filled:
                widths.append(width)
            width, is_filled = 0, False
    return widths
