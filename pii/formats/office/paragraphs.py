"""Paragraphs of Word and of drawings, whose text is split over runs."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from pii.base.segments import Replacement, Role, Segment
from pii.formats.office.package import Element, Package, ancestors, descendants, local, with_breaks
from pii.formats.office.slots import Slot, cut, fill_later, joined
from pii.formats.shared.stock import is_stock
from pii.formats.shared.tables import cell_segments

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# `rt` is a reading aid above the line; `text` is a comment on a cell.
_PARAGRAPHS = ("p", "rt", "text")
_TEXT, _CODE = ("t", "delText"), ("instrText", "delInstrText")
_ASIDES = {
    "txbxContent": "text box",
    "text-box": "text box",
    "annotation": "comment",
    "note": "note",
    "deletion": "tracked deletion",
}
_BOOKMARK = re.compile(r'(?:\b(?:PAGE|NOTE)?REF|HYPERLINK\s+\\l)\s+"?([\w.]+)"?')
_PLAIN_FIELD = re.compile(
    r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES|TOC|DATE|TIME|SEQ|FORM[A-Z]+|(?:PAGE|NOTE)?REF|HYPERLINK|)"
    r"(?:\s++|\\[\w*@#]|MERGEFORMAT|ARABIC|Figure|Table"
    r'|"[\dMdyHhms ,.:/-]{0,4}"|"[MdyHhms ,.:/-]*")*+'
)
# Fields that hold people's words: an entry of an index, a prompt, the text of a button.
_WORDY_FIELD = re.compile(
    r"^ *+(?:XE|TA|TC|FILLIN|ASK|SET|QUOTE|IF|AUTHOR|USER[A-Z]+|TITLE|SUBJECT|COMMENTS|KEYWORDS"
    r"|AUTOTEXTLIST|(?:MACRO|GOTO)BUTTON\s++\S++)\s",
    re.MULTILINE,
)
_SWITCH = re.compile(r"(?<=\s)\\(?:\*\s*+\w++|[a-z](?!\S))|\b(?:MERGEFIELD|DOCPROPERTY)\b")


def visit(package: Package, root: Element, where: str, *, is_template: bool = False) -> None:
    """A template's paragraphs are prompts, which layout after layout repeats."""
    cells = table_cells(descendants(root, "tbl"), where)
    in_choices: dict[str, Sequence[Replacement]] = {}
    for paragraph in descendants(root, *_PARAGRAPHS):
        found = list(_slots(paragraph, ""))
        package.owned.update(slot.element for slot, _ in found if slot.element is not None)
        current = [slot for slot, state in found if state in ("", "inserted")]
        text = joined(current)
        segment = package.origins.for_copy(placed(paragraph, text, cells, where))
        if is_template:
            cut(current, () if is_stock(text) else package.walk.edit_once(segment))
        elif next(ancestors(paragraph, "AlternateContent"), None) is not None:
            # A text box is there twice, for new and for old programs.
            if text not in in_choices:
                in_choices[text] = package.walk.edit(segment)
            cut(current, in_choices[text])
        else:
            cut(current, package.walk.edit(segment))
        if any(state == "deleted" for _, state in found):
            # The paragraph as it was is read whole, since a value may be only partly deleted.
            earlier = [slot for slot, state in found if state in ("", "deleted")]
            before = replace(segment, where=f"{where}, before tracked changes", lead="\n")
            cut(earlier, package.walk.edit(replace(before, text=joined(earlier))))
        code = [slot for slot, state in found if state == "code"]
        cut(code, field_replacements(package, joined(code)))
        fill_later(package, [slot for slot, _ in found])


def table_cells(
    tables: Iterable[Element], where: str, row_name: str = "tr", cell_name: str = "tc"
) -> dict[Element, Segment]:
    """For each cell, a segment that says how to offer its paragraphs."""
    cells: dict[Element, Segment] = {}
    for number, table in enumerate(tables, 1):
        name = local(table.tag)
        rows = (
            dict(_columns(row, row_name, cell_name))
            for row in descendants(table, row_name)
            if next(ancestors(row, name)) is table
        )
        for segment, cell in cell_segments(rows, f"{where}, table {number}"):
            cells[cell] = segment
    return cells


def placed(paragraph: Element, text: str, cells: dict[Element, Segment], where: str) -> Segment:
    for outer in paragraph.iterancestors():
        if (cell := cells.get(outer)) is not None:
            cells[outer] = replace(cell, lead="\n") if text.strip() else cell
            return replace(cell, text=text)
        if local(outer.tag) in _ASIDES:
            return Segment(text, f"{where}, {_ASIDES[local(outer.tag)]}")
    return Segment(text, where)


def field_replacements(package: Package, code: str) -> Sequence[Replacement]:
    """For the code of a Word field: bookmarks follow their names, and the rest is examined."""
    renames = [
        Replacement(*match.span(1), new)
        for match in _BOOKMARK.finditer(code)
        if (new := package.names.identifier(match[1], "Bookmark", Role.NAME)) != match[1]
    ]
    rest = _without(_BOOKMARK, code)
    if all(_PLAIN_FIELD.fullmatch(field) for field in rest.split("\n")):
        return renames
    segment = Segment(rest, "Field", role=Role.DATA)
    if _WORDY_FIELD.search(rest):
        segment = Segment(_without(_SWITCH, _without(_WORDY_FIELD, rest)), "Field")
    return [*renames, *package.walk.edit_once(segment)]


def _without(pattern: re.Pattern[str], code: str) -> str:
    """With spaces for the pattern, so that offsets stay."""
    return pattern.sub(lambda match: " " * len(match[0]), code)


def _columns(
    row: Element, row_name: str, cell_name: str
) -> Iterator[tuple[int, tuple[str, Element]]]:
    column = 0
    for cell in descendants(row, cell_name, "covered-table-cell"):
        if next(ancestors(cell, row_name)) is not row:
            continue
        lines = ("".join(map(str, line.itertext())) for line in cell.iterfind(".//{*}p"))
        if text := " ".join(lines).strip():
            yield column, (text, cell)
        span = cell.find("{*}tcPr/{*}gridSpan")
        width = "" if span is None else "".join(map(str, span.values()))
        column += int(width) if width.isdecimal() else 1


def _slots(element: Element, state: str) -> Iterator[tuple[Slot, str]]:
    """Each with its state: "", "inserted", "deleted" or "code"."""
    for child in element:
        name = local(child.tag)
        if name in _TEXT:
            yield (
                Slot(with_breaks(child.text or ""), child),
                "deleted" if name == "delText" else state,
            )
        elif name in _CODE:
            yield Slot(child.text or "", child), "code"
        elif name == "fldChar":
            yield Slot("\n"), "code"
        elif name in _CHARACTERS:
            yield Slot(_CHARACTERS[name]), state
        elif name in ("del", "moveFrom"):
            yield from _slots(child, "deleted")
        elif name in ("ins", "moveTo"):
            yield from _slots(child, state or "inserted")
        elif name not in _PARAGRAPHS and name not in ("pPr", "rPr"):
            yield from _slots(child, state)
