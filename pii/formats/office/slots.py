"""The places in a tree that hold the pieces of a paragraph's text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pii.base.segments import Replacement, splice
from pii.formats.office.package import XML_SPACE, Element, Package, xml_text
from pii.formats.shared.runs import merged, spread


@dataclass(slots=True)
class Slot:
    text: str
    element: Element | None = None  # None for a tab or a break, which stays
    is_tail: bool = False
    cuts: list[Replacement] = field(default_factory=list)


def joined(slots: Iterable[Slot]) -> str:
    return "".join(slot.text for slot in slots)


def cut(slots: Sequence[Slot], replacements: Sequence[Replacement]) -> None:
    for index, replacement in spread([slot.text for slot in slots], replacements):
        slots[index].cuts.append(replacement)


def fill_later(package: Package, slots: Sequence[Slot]) -> None:
    if any(slot.cuts for slot in slots):
        package.later(lambda: _fill(slots))


def _fill(slots: Sequence[Slot]) -> None:
    for slot in slots:
        if slot.cuts and (element := slot.element) is not None:
            text = xml_text(splice(slot.text, merged(slot.cuts)))
            if slot.is_tail:
                element.tail = text
                continue
            element.text = text
            if "wordprocessingml" in element.tag or "spreadsheetml" in element.tag:
                element.set(XML_SPACE, "preserve")
