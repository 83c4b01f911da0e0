"""A block as the plain text that the service takes, and the way back to its segments."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from pii.base.chunks import cut, cut_point
from pii.base.segments import Role, Segment
from pii.detection.examiner import Segments
from pii.detection.recall.passages import SegmentRange, is_for_model

_LABELLED = 80  # a longer value explains itself without its hint
_SEAM = 300


class Chunk(NamedTuple):
    start: int
    text: str


class JoinedBlock:
    """A text file's block is its text, unchanged. Other segments stand apart, each only once."""

    def __init__(self, block: Segments) -> None:
        self._block = block
        self._starts: list[int] = []
        self._copies: list[list[int]] = []
        seen: dict[tuple[str, str], list[int]] = {}
        parts: list[str] = []
        length = 0
        for number, segment in enumerate(block):
            if not (is_for_model(segment) and segment.text.strip()):
                continue
            is_prose = segment.role is Role.TEXT and not segment.hint
            label = _label(segment)
            # A line of prose stays where it is, since a sentence may run through it.
            if not is_prose and (label, segment.text) in seen:
                seen[label, segment.text].append(number)
                continue
            lead = segment.lead if is_prose and segment.lead.isspace() else "\n\n"
            parts += [lead if parts else "", label, segment.text]
            length += sum(map(len, parts[-3:]))
            self._starts.append(length - len(segment.text))
            self._copies.append([number])
            if not is_prose:
                seen[label, segment.text] = self._copies[-1]
        self.text = "".join(parts)

    def chunks(self) -> Iterator[Chunk]:
        """They join back to the text. Where a cut may run through a name, one more spans it."""
        start = 0
        for text in cut(self.text):
            if start and not self.text[max(0, start - 4) : start].endswith(
                ("\n\n", "\n\r\n", ".\n")
            ):
                yield self._seam(start)
            if text.strip():
                yield Chunk(start, text)
            start += len(text)

    def places(self, start: int, end: int) -> Iterator[SegmentRange]:
        """Where a span of the text stands in the block. One across segments has a part in each."""
        for index in range(max(0, bisect_right(self._starts, start) - 1), len(self._starts)):
            at, copies = self._starts[index], self._copies[index]
            if at >= end:
                break
            first, last = max(start - at, 0), min(end - at, len(self._block[copies[0]].text))
            if first < last:
                yield from (SegmentRange(segment, first, last) for segment in copies)

    def _seam(self, at: int) -> Chunk:
        start = cut_point(self.text, max(0, at - 2 * _SEAM), max(0, at - _SEAM))
        is_last = at + 2 * _SEAM >= len(self.text)
        end = None if is_last else cut_point(self.text, at + _SEAM, at + 2 * _SEAM)
        return Chunk(start, self.text[start:end])


def _label(segment: Segment) -> str:
    return f"{segment.hint[:40]}: " if segment.hint and len(segment.text) <= _LABELLED else ""
