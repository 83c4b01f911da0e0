"""How the segments of a block are arranged for reading: their order, headings and labels."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from pii.base.segments import Role, Segment
from pii.review.view import ItemView


class Entry(NamedTuple):
    segment: int
    lead: str = "\n"  # what separates it from the entry before
    label: str = ""  # shown in front of it, and no part of the text


class Section(NamedTuple):
    heading: str
    entries: Sequence[Entry]
    folded: bool | None = None  # at first; None for a section that does not fold


# An arrangement shows every segment once, or gives None for an item that is not of its kind.
Arrangement = Callable[[ItemView], list[Section] | None]

_CELL_GAP = "  │  "
_JSON = "json_text"


def by_origin(view: ItemView) -> list[Section]:
    """A section for each page, sheet, comment or line of JSON."""
    is_json = view.content.format == _JSON
    placed = [
        _json_entry(number, segment) if is_json else (segment.where, _entry(number, segment))
        for number, segment in enumerate(view.segments)
    ]
    return [
        Section(heading, [entry for _, entry in group])
        for heading, group in groupby(placed, key=lambda pair: pair[0])
    ]


def _entry(number: int, segment: Segment) -> Entry:
    if segment.lead == "\t":
        return Entry(number, _CELL_GAP)
    is_named = segment.role is not Role.CELL and segment.lead.endswith("\n")
    return Entry(number, segment.lead, segment.hint if is_named else "")


def _json_entry(number: int, segment: Segment) -> tuple[str, Entry]:
    if segment.role is Role.KEY:
        return segment.where, Entry(number, _CELL_GAP)
    line, _, path = segment.where.partition(": ")
    if not line.startswith("Line "):
        line, path = "", segment.where
    return line, Entry(number, segment.lead, path)
