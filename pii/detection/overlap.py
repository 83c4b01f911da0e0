"""Looking across the cuts of a long text and past colour codes, so that neither hides a value."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from pii.base.controls import Shown, shown
from pii.base.findings import Drop, Finding, Hold
from pii.base.segments import Segment

Placed = TypeVar("Placed", Finding, Drop, Hold)


class Overlap:
    """Segments as they read, with the text around them, and the way back to their own offsets."""

    def __init__(self, segments: Sequence[Segment], context_chars: int | None = None) -> None:
        self.segments = list(segments)
        self._own: dict[int, tuple[int, int]] = {}
        self._shown: dict[int, Shown] = {}
        for index, segment in enumerate(segments):
            if segment.before or segment.after:
                before = segment.before[-context_chars:] if context_chars else segment.before
                text = before + segment.text + segment.after[:context_chars]
                self.segments[index] = replace(segment, text=text, before="", after="")
                self._own[index] = len(before), len(segment.text)
            if view := shown(self.segments[index].text):
                self.segments[index] = replace(self.segments[index], text=view.text)
                self._shown[index] = view

    def clip_span(self, segment: int, start: int, end: int) -> tuple[int, int] | None:
        if segment in self._shown and start < end:
            start, end = self._shown[segment].written_span(start, end)
        if segment not in self._own:
            return start, end
        offset, length = self._own[segment]
        if start == end:  # a doubt about the segment as a whole
            return 0, 0
        start, end = start - offset, end - offset
        if start < 0 or end > length:
            start, end = max(start, 0), min(end, length)
        return (start, end) if start < end else None

    def clip(self, found: Iterable[Placed]) -> list[Placed]:
        """A value that straddles a cut is hidden in two halves, one in each segment."""
        if not (self._own or self._shown):
            return list(found)
        return [
            replace(one, start=span[0], end=span[1])
            for one in found
            if (span := self.clip_span(one.segment, one.start, one.end))
        ]
