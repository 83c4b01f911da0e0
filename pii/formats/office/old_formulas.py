"""The formulas of an Excel 97 workbook, which xlrd can spell out but does not hand over."""

import struct
from collections.abc import Iterator

import xlrd
from xlrd.formula import FMLA_TYPE_CELL, FMLA_TYPE_SHARED, decompile_formula

from pii.formats.office.references import SheetColumn

_START, _FORMULA, _SHARED, _ARRAY = 0x809, 0x6, 0x4BC, 0x221
_WORKSHEET = b"\x10\0"
_SAME_AS = b"\1"  # the code of a cell that shares a formula, before the first cell's place
# For a formula that xlrd cannot spell: it may join anything to anything.
_UNKNOWN = "&"


def formulas(book: xlrd.Book) -> Iterator[tuple[SheetColumn, str]]:
    """The book must have been opened on demand, so that it still holds its records."""
    names = iter(book.sheet_names())
    sheet, cell = "", b""
    cells: list[tuple[str, bytes, bytes]] = []
    shared: dict[tuple[str, bytes], tuple[bytes, int]] = {}
    for kind, data in _records(book):
        if kind == _START and data[2:4] == _WORKSHEET:
            sheet = next(names, "").casefold()
        elif kind == _FORMULA:
            cells.append((sheet, cell := data[:4], _code(data[20:])))
        elif kind == _SHARED:
            shared[sheet, cell] = _code(data[8:]), FMLA_TYPE_SHARED
        elif kind == _ARRAY:
            shared[sheet, cell] = _code(data[12:]), FMLA_TYPE_CELL
    for sheet, cell, own in cells:
        row, column = struct.unpack("<2H", cell)
        code, type = own, FMLA_TYPE_CELL
        if own.startswith(_SAME_AS):
            code, type = shared.get((sheet, own[1:5]), (b"", type))
        yield SheetColumn(sheet, column, row + 1), _spelled(book, code, type, row, column)


def _records(book: xlrd.Book) -> Iterator[tuple[int, bytes]]:
    stream = book.mem[book.base : book.base + book.stream_len] if book.mem else b""
    position = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<2H", stream, position)
        position += 4 + size
        yield kind, stream[position - size : position]


def _code(data: bytes) -> bytes:
    return data[2 : 2 + int.from_bytes(data[:2], "little")]


def _spelled(book: xlrd.Book, code: bytes, type: int, row: int, column: int) -> str:
    try:
        return decompile_formula(book, code, len(code), type, row, column) or _UNKNOWN
    except Exception:  # It raises all kinds for the codes that it does not know.
        return _UNKNOWN
