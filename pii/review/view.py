"""One block of an item as the reviewer sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pii.base.findings import Hold
from pii.base.segments import Replacement, Segment
from pii.run.decide import Outcome
from pii.stores.decisions import Place, Subject
from pii.stores.records import Content, Item


@dataclass(frozen=True)
class ItemView:
    item: Item
    content: Content  # a long item has `content.blocks` views
    block: int
    segments: Sequence[Segment]
    outcome: Outcome  # its values have their tokens
    holds: list[tuple[int, Hold]]  # of the whole item, each with its block

    def replacements(self) -> dict[int, list[Replacement]]:
        """By segment, in the order of `outcome.spans`."""
        by_segment: dict[int, list[Replacement]] = {}
        for span in self.outcome.spans:
            replacement = Replacement(span.start, span.end, self.outcome.values[span.value].token)
            by_segment.setdefault(span.segment, []).append(replacement)
        return by_segment

    def place(self, segment: int, start: int, end: int) -> Place:
        return Place(Subject(self.item.id, self.content.digest), self.block, segment, start, end)
