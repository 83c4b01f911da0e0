"""How the segments of a block are arranged for reading: their order, headings and labels."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from pii.front.review import ItemView, Role, Segment


class SectionLink(NamedTuple):
    segment: int
    lead: str = "\n"  # what separates it from the entry before
    label: str = ""  # shown in front of it, and no part of the text


class Section(NamedTuple):
    heading: str
    entries: Sequence[SectionLink]
    folded: bool | None = None  # at first; None for a section that does not fold


# An arrangement shows every segment once, or gives None for an item that is not of its kind.
Arrangement = Callable[[ItemView], list[Section] | None]

_CELL_GAP = "  │  "
_JSON = "json_text"
_MAIL_HEADER = re.compile(r"(.*\b[Hh]eader) ([A-Za-z][\w-]*)")


def by_origin(view: ItemView) -> list[Section]:
    """A section for each page, sheet, comment or line of JSON."""
    is_json = view.content.format == _JSON
    placed = [
        (_json_entry if is_json else _entry)(number, segment)
        for number, segment in enumerate(view.segments)
    ]
    return [
        Section(heading, [entry for _, entry in group])
        for heading, group in groupby(placed, key=lambda pair: pair[0])
    ]


def _entry(number: int, segment: Segment) -> tuple[str, SectionLink]:
    if segment.lead == "\t":
        return segment.where, SectionLink(number, _CELL_GAP)
    begins_line = segment.lead.endswith("\n")
    if header := _MAIL_HEADER.fullmatch(segment.where):
        return f"{header[1]}s", SectionLink(number, segment.lead, header[2] if begins_line else "")
    if begins_line and segment.role is Role.CELL:
        return segment.where, SectionLink(number, "\n\n")  # rows wrap, and would run together
    return segment.where, SectionLink(number, segment.lead, segment.hint if begins_line else "")


def _json_entry(number: int, segment: Segment) -> tuple[str, SectionLink]:
    if segment.role is Role.KEY:
        return segment.where, SectionLink(number, _CELL_GAP)
    line, _, path = segment.where.partition(": ")
    if not line.startswith("Line "):
        line, path = "", segment.where
    # The path is that of what holds the value. In an array, the hint is already part of it.
    is_in_path = path.rpartition(".")[2].partition("[")[0] == segment.hint
    label = path if is_in_path else ".".join(filter(None, (path, segment.hint)))
    return line, SectionLink(number, segment.lead, label)
