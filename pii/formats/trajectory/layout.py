"""What a read trajectory keeps for its copy: its text, and where each segment is written."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from msgspec import Raw, Struct, msgpack

from pii.base.segments import Replacement
from pii.formats.shared.document import Document
from pii.formats.shared.runs import spread
from pii.formats.trajectory.fields import Spot
from pii.formats.trajectory.reading import SegmentFields


class Layout(Struct, array_like=True):
    text: str
    packed_spots: list[Raw]  # by segment; few are ever needed
    pictures: dict[int, int]  # the length of each, by the segment that is its label
    streams: dict[int, list[int]] = {}  # the bounds of the fields that a segment joins

    @staticmethod
    def pack(text: str, parts: Sequence[SegmentFields]) -> bytes:
        spots = [[field.spot() for field in part.fields] for part in parts]
        pictures = {n: len(part.fields[0].text) for n, part in enumerate(parts) if part.is_picture}
        streams = {
            n: [0, *accumulate(len(field.text) for field in part.fields)]
            for n, part in enumerate(parts)
            if part.is_streamed
        }
        return msgpack.encode((text, spots, pictures, streams))

    @staticmethod
    def of(document: Document) -> "Layout":
        return _LAYOUT.decode(document.layout)

    def in_fields(
        self, segment: int, text: str, replacements: list[Replacement]
    ) -> Iterator[tuple[Spot, list[Replacement]]]:
        """A segment's replacements, in the offsets of each of its fields."""
        spots = _SPOTS.decode(self.packed_spots[segment])
        if segment in self.streams:
            pieces = [text[start:end] for start, end in pairwise(self.streams[segment])]
            return ((spots[index], [part]) for index, part in spread(pieces, replacements))
        if segment in self.pictures:
            replacements = [Replacement(0, self.pictures[segment], replacements[0].token)]
        return ((spot, replacements) for spot in spots)


_LAYOUT = msgpack.Decoder(Layout)
_SPOTS = msgpack.Decoder(list[Spot])
