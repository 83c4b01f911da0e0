"""`FileText` gives the stored text of one file, which is either a content or nested in one."""

import hashlib
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from pii.base.segments import Nested, Role, Segment
from pii.stores.records import Content

WORD = re.compile(r"\d+|[^\W\d_]+")
_SURROUNDING_CHARS = 40

SegmentsOf = Callable[[Content, int], Sequence[Segment]]  # those of one block


class Spot(NamedTuple):
    block: int
    segment: int
    start: int
    end: int


@dataclass
class _Stretch:
    """The file's segments in one block. Formats differ in their white space and in where they
    begin a segment, so searching goes by the other characters alone."""

    block: int
    in_block: int  # the number of its first segment in the block
    in_file: int  # and in the file
    texts: list[str]

    @cached_property
    def squeezed(self) -> str:
        return _squeeze("".join(self.texts))

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(_squeeze(text)) for text in self.texts)]

    def spots(self, start: int, end: int) -> Iterator[Spot]:
        for index in range(bisect_right(self.starts, start) - 1, len(self.texts)):
            first, last = max(start, self.starts[index]), min(end, self.starts[index + 1])
            if first >= end:
                return
            if first < last:
                offsets, shift = self._offsets(index), self.starts[index]
                span = offsets[first - shift], offsets[last - shift - 1] + 1
                yield Spot(self.block, self.in_block + index, *span)

    def _offsets(self, index: int) -> list[int]:
        if index not in self._known_offsets:
            self._known_offsets[index] = [m.start() for m in re.finditer(r"\S", self.texts[index])]
        return self._known_offsets[index]

    @cached_property
    def _known_offsets(self) -> dict[int, list[int]]:
        return {}


class Occurrence(NamedTuple):
    stretch: _Stretch
    start: int  # in its squeezed text
    end: int

    def spots(self) -> list[Spot]:
        """One for each segment that it runs through."""
        return list(self.stretch.spots(self.start, self.end))

    def surroundings(self) -> tuple[str, str, str]:
        """What stands around it: in the file, in its own segment, and nothing at all."""
        text, starts = self.stretch.squeezed, self.stretch.starts
        first, last = max(0, self.start - _SURROUNDING_CHARS), self.end + _SURROUNDING_CHARS
        own_first = starts[bisect_right(starts, self.start) - 1]
        own_last = starts[bisect_right(starts, self.end - 1)]
        before, after = text[first : self.start], text[self.end : last]
        near = text[max(first, own_first) : self.start], text[self.end : min(last, own_last)]
        return f"{before} {after}", " ".join(near), ""


@dataclass(frozen=True)
class FileText:
    segments_of: SegmentsOf
    content: Content
    block: int = 0  # from which a nested file's segments are counted
    nested: Nested | None = None

    @property
    def digest(self) -> str:
        return self.nested.digest if self.nested else self.content.digest

    def reading(self) -> str:
        """A digest that changes whenever the segments do."""
        digest = hashlib.sha256()
        for stretch in self._stretches():
            digest.update("".join(f"{len(text)}:{text}" for text in stretch.texts).encode())
        return digest.hexdigest()

    def number_of(self, spot: Spot) -> int | None:
        """The number of a spot's segment in this file, if it is one of its own."""
        stretch = self._stretch_at(spot)
        return stretch.in_file + spot.segment - stretch.in_block if stretch else None

    def spot_in(self, number: int, start: int, end: int) -> Spot:
        stretch = next(one for one in self._stretches() if number < one.in_file + len(one.texts))
        return Spot(stretch.block, stretch.in_block + number - stretch.in_file, start, end)

    def occurrence_at(self, spot: Spot) -> Occurrence:
        stretch = self._stretch_at(spot)
        assert stretch, "the spot is one of this file"
        index = spot.segment - stretch.in_block
        start, end = (len(_squeeze(stretch.texts[index][:at])) for at in (spot.start, spot.end))
        return Occurrence(stretch, stretch.starts[index] + start, stretch.starts[index] + end)

    def occurrences(self, text: str) -> Iterator[Occurrence]:
        """With any white space, and across segments."""
        wanted = _squeeze(text)
        for stretch in self._stretches():
            start = -1
            while (start := stretch.squeezed.find(wanted, start + 1)) >= 0:
                yield Occurrence(stretch, start, start + len(wanted))

    def words_of(self, text: str) -> Iterator[Spot]:
        """Wherever one of a text's words stands."""
        wanted = {word for word in WORD.findall(text) if len(word) > 1}
        for stretch in self._stretches():
            for index, own in enumerate(stretch.texts, stretch.in_block):
                found = (word for word in WORD.finditer(own) if word[0] in wanted)
                yield from (Spot(stretch.block, index, *word.span()) for word in found)

    def _stretch_at(self, spot: Spot) -> _Stretch | None:
        stretch = next((one for one in self._stretches() if one.block >= spot.block), None)
        if stretch is None or stretch.block != spot.block:
            return None
        return stretch if 0 <= spot.segment - stretch.in_block < len(stretch.texts) else None

    def _stretches(self) -> Iterator[_Stretch]:
        to_skip, done = self.nested.first_segment if self.nested else 0, 0
        for block in range(self.block, self.content.blocks):
            segments = self.segments_of(self.content, block)
            stop = to_skip + self.nested.segments - done if self.nested else None
            if texts := [segment.text for segment in segments[to_skip:stop]]:
                yield _Stretch(block, to_skip, done, texts)
            to_skip, done = max(0, to_skip - len(segments)), done + len(texts)
            if self.nested and done == self.nested.segments:
                return


class Words(NamedTuple):
    hidden: Counter[str]
    shown: Counter[str]
    in_prose: set[str]  # the words of letters that show where a reader reads


def count_words(
    segments_of: SegmentsOf, content: Content, hidden: Sequence[Sequence[tuple[int, int, int]]]
) -> Words:
    """`hidden` has the segment, start and end of each hidden place, in order, for each block."""
    words = Words(Counter(), Counter(), set())
    for block, places in enumerate(hidden):
        segments = segments_of(content, block)
        for index, start, end in places:
            words.hidden.update(WORD.findall(segments[index].text, start, end))
    for block, places in enumerate(hidden):
        for segment, shown in _shown(segments_of(content, block), places):
            found = WORD.findall(shown)
            # A log has numbers without end, and only those that are hidden somewhere matter.
            words.shown.update(one for one in found if not one.isdigit() or one in words.hidden)
            if segment.role is not Role.DATA:
                words.in_prose.update(one for one in found if not one.isdigit())
    return words


def _shown(
    segments: Sequence[Segment], places: Sequence[tuple[int, int, int]]
) -> Iterator[tuple[Segment, str]]:
    shown_from = [0] * len(segments)
    for index, start, end in places:
        yield segments[index], segments[index].text[shown_from[index] : start]
        shown_from[index] = end
    yield from ((one, one.text[at:]) for one, at in zip(segments, shown_from, strict=True))


def _squeeze(text: str) -> str:
    return "".join(text.split())
