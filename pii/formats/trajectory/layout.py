"""What a read trajectory keeps for its copy: its text, and where each segment is written."""

from collections.abc import Sequence

from msgspec import Raw, Struct, msgpack

from pii.base.segments import Replacement
from pii.formats.document import Document
from pii.formats.trajectory.fields import Spot
from pii.formats.trajectory.reading import Part


class Layout(Struct, array_like=True):
    text: str
    packed_spots: list[Raw]  # by segment; few are ever needed
    pictures: dict[int, int]  # the length of each, by the segment that is its label

    @staticmethod
    def pack(text: str, parts: Sequence[Part]) -> bytes:
        spots = [[field.spot() for field in part.fields] for part in parts]
        pictures = {n: len(part.fields[0].text) for n, part in enumerate(parts) if part.is_picture}
        return msgpack.encode((text, spots, pictures))

    @staticmethod
    def of(document: Document) -> "Layout":
        return _LAYOUT.decode(document.layout)

    def spots(self, segment: int) -> list[Spot]:
        return _SPOTS.decode(self.packed_spots[segment])

    def in_field(self, segment: int, replacements: list[Replacement]) -> list[Replacement]:
        """A segment's replacements, in the offsets of its fields."""
        if segment in self.pictures:
            return [Replacement(0, self.pictures[segment], replacements[0].token)]
        return replacements


_LAYOUT = msgpack.Decoder(Layout)
_SPOTS = msgpack.Decoder(list[Spot])
