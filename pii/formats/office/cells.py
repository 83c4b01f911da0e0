"""What the cells of an Excel workbook show, and which formula each has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pii.formats.office.origins import Formula, Origins
from pii.formats.office.package import Element, Package, attribute, descendants, local, unescaped
from pii.formats.office.references import SheetColumn, areas, column_number
from pii.formats.office.relations import Relations
from pii.formats.shared.numbers import DATE, shown

_DATE_FORMATS = (*range(14, 23), *range(27, 37), *range(50, 59))
_MOST_SPILLED = 1 << 20
_LONG_NUMBER = re.compile(r"\d{16,}")  # more digits than a float holds

# A row's cells that are not empty, by column, each with its text.
Row = dict[int, tuple[str, tuple[Element, SheetColumn]]]


class Sheet(NamedTuple):
    name: str
    part: str  # empty if it is not in the package
    rows: list[Row]


class Cells:
    def __init__(self, package: Package, relations: Relations, main: str) -> None:
        self._package = package
        self._book, self._parts = package.trees[main], relations.targets(main)
        roots = {local(root.tag): root for root in package.trees.values()}
        self.strings = list(descendants(roots["sst"], "si")) if "sst" in roots else []
        self._string_texts = [_text(string) for string in self.strings]
        self._formats = _formats(roots["styleSheet"]) if "styleSheet" in roots else {}
        settings = self._book.find("{*}workbookPr")
        self._from_1904 = settings is not None and settings.get("date1904") in ("1", "true")

    def read(self, origins: Origins) -> list[Sheet]:
        """All sheets. `origins` is told their cells and formulas."""
        sheets = []
        for sheet in descendants(self._book, "sheet"):
            name, part = sheet.get("name", ""), self._parts.get(attribute(sheet, "id"), "")
            if (root := self._package.trees.get(part)) is None:
                sheets.append(Sheet(name, "", []))
            else:
                sheets.append(Sheet(name, part, list(self._rows(root, name.casefold(), origins))))
        return sheets

    def _rows(self, root: Element, sheet: str, origins: Origins) -> Iterator[Row]:
        row_number, formulas = 0, _Formulas()
        for row in root.iterfind("{*}sheetData/{*}row"):
            row_number = int(row.get("r") or row_number + 1)
            cells: Row = {}
            column = -1
            for cell in row:
                name = cell.get("r")
                column = column_number(name.rstrip("0123456789")) if name else column + 1
                if not len(cell):
                    continue
                while column in cells:  # Only in a damaged row, but no cell may be lost.
                    column += 1
                place = SheetColumn(sheet, column, row_number)
                if formula := formulas.of(cell, place):
                    origins.add_formula(place, formula)
                text, number = self._value(cell)
                if text:
                    cells[column] = text, (cell, place)
                    origins.add_cell(place, text, number)
            yield cells

    def _value(self, cell: Element) -> tuple[str, str]:
        """Its text, and its number in plain digits if it has one."""
        kind, text = cell.get("t", "n"), ""
        for child in cell:
            name = local(child.tag)
            if name == "is":
                self._package.owned.update(descendants(child, "t"))
                return _text(child), ""
            if name == "v":
                self._package.owned.add(child)
                text = child.text or ""
        if kind == "s" and text:
            return self._string_texts[int(text)], ""
        if kind == "b" and text in ("0", "1"):
            return "TRUE" if text == "1" else "FALSE", ""
        if kind != "n":
            return unescaped(text), ""
        return spelled(text, self._formats.get(cell.get("s", "0"), ""), self._from_1904)


class _Formulas:
    """A formula that fills several cells is written in the first of them alone."""

    def __init__(self) -> None:
        self._shared: dict[str | None, tuple[str, SheetColumn]] = {}
        self._spilled: dict[SheetColumn, Formula] = {}

    def of(self, cell: Element, place: SheetColumn) -> Formula | None:
        written = cell[0]
        if local(written.tag) != "f":
            return self._spilled.get(place)
        code = written.text or ""
        if written.get("t") == "shared":
            code, first = self._shared.setdefault(written.get("si"), (code, place))
            return Formula(code, place.column - first.column, place.row - first.row)
        for area in areas(written.get("ref", ""), place.sheet):
            if len(self._spilled) + area.size <= _MOST_SPILLED:
                self._spilled |= dict.fromkeys(area.places(), Formula(code))
        return Formula(code)


def spelled(text: str, format_code: str = "", from_1904: bool = False) -> tuple[str, str]:
    """A number as its format shows it, and in plain digits. Other text has no digits."""
    if _LONG_NUMBER.fullmatch(text):
        return text, text
    try:
        number = float(text)
    except ValueError:
        return unescaped(text), ""
    plain = shown(number, "")
    return shown(number, format_code, from_1904=from_1904) if format_code else plain, plain


def _text(string: Element) -> str:
    return "".join(unescaped(run.text or "") for run in descendants(string, "t"))


def _formats(styles: Element) -> dict[str, str]:
    """The number format of each cell style."""
    codes = dict.fromkeys(map(str, _DATE_FORMATS), DATE)
    for entry in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[entry.get("numFmtId", "")] = entry.get("formatCode", "")
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in used}
