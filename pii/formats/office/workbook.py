"""The cells of an Excel workbook, and the formulas and table columns that depend on them."""

import copy
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from lxml import etree

from pii.base.segments import Replacement, Segment, splice
from pii.formats.numbers import DATE, shown
from pii.formats.office.formulas import Formulas
from pii.formats.office.package import (
    XML_SPACE,
    Element,
    Package,
    attribute,
    descendants,
    local,
    remove,
    sibling_tag,
)
from pii.formats.office.relations import Relations
from pii.formats.office.slots import Slot, cut
from pii.formats.tables import cell_segments

_DATE_FORMATS = (*range(14, 23), *range(27, 37), *range(50, 59))
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_CELL = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)")

# By column and row: a cell's text, and what it becomes.
_Headers = dict[tuple[int, int], tuple[str, str]]


class Workbook:
    def __init__(self, package: Package, relations: Relations, main: str, formulas: Formulas):
        self._package, self._relations, self._formulas = package, relations, formulas
        self._book = package.trees[main]
        self._parts = relations.targets(main)
        roots = {local(root.tag): root for root in package.trees.values()}
        self._strings = list(descendants(roots["sst"], "si")) if "sst" in roots else []
        self._string_texts = [_text(string) for string in self._strings]
        self._kept_strings: set[int] = set()
        self._formats = _formats(roots["styleSheet"]) if "styleSheet" in roots else {}
        settings = self._book.find("{*}workbookPr")
        self._from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self._formula_cells: list[tuple[Element, Element, str, bool]] = []

    def visit(self) -> dict[str, str]:
        """Offer all cells. Gives each sheet's part with its place for the reviewer."""
        package = self._package
        for string in self._strings:
            package.owned.update(descendants(string, "t"))
        places = {}
        for sheet in descendants(self._book, "sheet"):
            name, part = sheet.get("name", ""), self._parts.get(attribute(sheet, "id"), "")
            package.names.sheet(name)
            if part in package.trees:
                places[part] = f"Sheet {name}"
                self._sheet(part, places[part])
        self._cell_formulas()
        package.later(self._empty_unused_strings)
        return places

    def _sheet(self, part: str, where: str) -> None:
        package = self._package
        linked = (package.trees.get(name) for name in self._relations.targets(part).values())
        tables = [root for root in linked if root is not None and local(root.tag) == "table"]
        header_rows = {_corner(table)[1] for table in tables}
        headers: _Headers = {}
        replaced = set()
        root = package.trees[part]
        for segment, (cell, column, row) in cell_segments(self._rows(root), where):
            found = package.walk.edit(segment)
            if row in header_rows:
                headers[column, row] = segment.text, splice(segment.text, found)
            if found:
                replaced.add(cell)
                package.later(partial(self._replace, cell, segment.text, found))
            elif cell.get("t") == "s":
                self._kept_strings.add(int(cell.findtext("{*}v") or 0))
        for formula in root.iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
            if (owner := formula.getparent()) is not None:
                self._formula_cells.append((owner, formula, where, owner in replaced))
        for table in tables:
            self._table(table, headers, where)

    def _rows(self, root: Element) -> Iterator[dict[int, tuple[str, tuple[Element, int, int]]]]:
        number = 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r") or number + 1)
            cells, column = {}, -1
            for cell in row:
                place = cell.get("r")
                column = _column(place.rstrip("0123456789")) if place else column + 1
                if len(cell) and (text := self._value(cell)):
                    while column in cells:  # Only in a damaged row, but no cell may be lost.
                        column += 1
                    cells[column] = text, (cell, column, number)
            yield cells

    def _value(self, cell: Element) -> str:
        kind, text = cell.get("t", "n"), ""
        for child in cell:
            name = local(child.tag)
            if name == "is":
                self._package.owned.update(descendants(child, "t"))
                return _text(child)
            if name == "v":
                self._package.owned.add(child)
                text = child.text or ""
        if kind == "s" and text:
            return self._string_texts[int(text)]
        if kind == "b" and text in ("0", "1"):
            return "TRUE" if text == "1" else "FALSE"
        try:
            number = float(text if kind == "n" else "")
        except ValueError:
            return unescaped(text)
        if len(text) > 15 and text.isdecimal():  # More digits than a float holds.
            return text
        return shown(number, self._formats.get(cell.get("s", "0"), ""), from_1904=self._from_1904)

    def _replace(self, cell: Element, text: str, found: Sequence[Replacement]) -> None:
        """The cell gets a text of its own, since other cells may share the one that it has."""
        rich = cell.find("{*}is")
        if cell.get("t") == "s":
            rich = self._strings[int(cell.findtext("{*}v") or 0)]
        if rich is None:
            _make_text(cell, splice(text, found))
            return
        rich = copy.deepcopy(rich)
        slots = [Slot(unescaped(run.text or ""), run) for run in descendants(rich, "t")]
        cut(slots, found)
        for slot in slots:
            if slot.cuts and slot.element is not None:
                _set_text(slot.element, splice(slot.text, slot.cuts))
        rich.tag = sibling_tag(cell, "is")
        _make_inline(cell, rich)

    def _cell_formulas(self) -> None:
        """A formula that holds or yields a hidden value gives way to its result."""
        package = self._package
        lost_groups = set()
        for cell, formula, where, is_replaced in self._formula_cells:
            package.owned.add(formula)
            new, hid_value = self._formulas.rewritten(formula.text or "", where)
            if not (is_replaced or hid_value):
                package.set(formula, None, new)
                continue
            package.walk.note("A formula with a hidden value is replaced by its result.")
            if formula.get("t") == "shared" and formula.text:
                lost_groups.add((where, formula.get("si")))
            if is_replaced or cell.findtext("{*}v"):
                package.later(partial(_keep_result, cell, formula))
            else:
                package.later(partial(_make_text, cell, f"={new}"))
        for cell, formula, where, _ in self._formula_cells if lost_groups else ():
            if formula.get("t") == "shared" and (where, formula.get("si")) in lost_groups:
                package.later(partial(_keep_result, cell, formula))

    def _table(self, table: Element, headers: _Headers, where: str) -> None:
        """Excel wants each column named exactly as its header cell reads."""
        first, row = _corner(table)
        has_header = table.get("headerRowCount") != "0"
        columns = {}
        for offset, column in enumerate(descendants(table, "tableColumn")):
            old = unescaped(column.get("name", ""))
            cell = headers.get((first + offset, row)) if has_header else None
            if cell and cell[0] == old:
                new = cell[1]
            else:
                new = self._package.walk.text_once(Segment(old, f"{where}, table column"))
            columns[old] = new
            if new != old:
                self._package.set(column, "name", _escaped(new).replace("\n", "_x000a_"))
        self._formulas.rename_columns(columns)

    def _empty_unused_strings(self) -> None:
        for index, string in enumerate(self._strings):
            if index not in self._kept_strings:
                string.clear()
                etree.SubElement(string, sibling_tag(string, "t"))


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _text(string: Element) -> str:
    return "".join(unescaped(run.text or "") for run in descendants(string, "t"))


def _set_text(run: Element, text: str) -> None:
    run.text = _escaped(text)
    run.set(XML_SPACE, "preserve")


def _make_text(cell: Element, text: str) -> None:
    rich = cell.makeelement(sibling_tag(cell, "is"))
    _set_text(etree.SubElement(rich, sibling_tag(cell, "t")), text)
    _make_inline(cell, rich)


def _make_inline(cell: Element, rich: Element) -> None:
    cell[:] = [rich]
    cell.set("t", "inlineStr")
    for key in ("cm", "vm"):
        cell.attrib.pop(key, "")


def _keep_result(cell: Element, formula: Element) -> None:
    remove(formula)
    cell.attrib.pop("cm", "")
    if cell.get("t") == "str":
        _make_text(cell, unescaped(cell.findtext("{*}v") or ""))


def _formats(styles: Element) -> dict[str, str]:
    """The number format of each cell style."""
    codes = dict.fromkeys(map(str, _DATE_FORMATS), DATE)
    for entry in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[entry.get("numFmtId", "")] = entry.get("formatCode", "")
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in used}


def _corner(table: Element) -> tuple[int, int]:
    match = _CELL.match(table.get("ref", ""))
    return (_column(match[1]), int(match[2])) if match else (-1, -1)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
