"""Getting an item ready to show. All of this runs off the GUI thread."""

from collections.abc import Collection
from typing import NamedTuple

from app.window.job.focus import Hidden, Showing
from app.window.viewer.arrange import arrange
from app.window.viewer.sheet import Sheet, Spot
from pii.base.progress import Monitor
from pii.front.review import Desk, ItemView, Outline


class Loaded(NamedTuple):
    sheet: Sheet
    outline: Outline

    @property
    def view(self) -> ItemView:
        return self.sheet.view

    def target_at(self, spot: Spot) -> Hidden | Showing:
        view, place = self.view, self.view.place(*spot)
        if (number := self.sheet.span_at(spot)) is not None:
            span = view.outcome.spans[number]
            return Hidden(place, span, view.outcome.values[span.value])
        doubts = (
            hold
            for block, hold in view.holds
            if block == view.block and (hold.segment, hold.start, hold.end) == spot
        )
        text = view.segments[spot.segment].text[spot.start : spot.end]
        return Showing(place, text, next(doubts, None))

    def looks_like(self, other: "Loaded") -> bool:
        new, old = self.view, other.view
        ours = new.content.digest, new.block, new.outcome, new.holds, self.outline
        return ours == (old.content.digest, old.block, old.outcome, old.holds, other.outline)


def load(desk: Desk, item_id: str, block: int | None, toggled: Collection[int] = ()) -> Loaded:
    """Without a block, the one that caused the item's quarantine."""
    if block:
        # A run may have found the file shorter than it was.
        block = min(block, desk.content(desk.item(item_id)).blocks - 1)
    view = desk.view(item_id, block)
    return Loaded(Sheet(view, arrange(view), toggled), desk.outline(item_id))


def load_next_with_findings(desk: Desk, view: ItemView, by: int, monitor: Monitor) -> Loaded | None:
    now = desk.current().of(desk.content(view.item))
    for block in range(view.block + by, now.content.blocks if by > 0 else -1, by):
        monitor.check()
        if now.spans(block):
            return load(desk, view.item.id, block)
    return None
