"""What reading a PDF leaves for writing its copy."""

import zlib

from msgspec import Struct, msgpack

from pii.formats.image.paint import Colour
from pii.formats.image.words import Point, Rect, Word
from pii.formats.shared.nested import Child


class Region(Struct, frozen=True, array_like=True):
    """A picture on a page."""

    id: str
    rect: Rect
    shapes: list[int]
    blank: Colour


class Note(Struct, frozen=True, array_like=True):
    """A comment."""

    segment: int
    rect: Rect


class PageLayout(Struct, frozen=True, array_like=True):
    size: Point
    shape_count: int
    examined: list[int]  # the shapes that are drawn as they are
    regions: list[Region]
    words: list[Word]
    redactions: list[Rect]
    notes: list[Note]

    def packed(self) -> bytes:
        return zlib.compress(msgpack.encode(self))


class Bookmark(Struct, frozen=True, array_like=True):
    segment: int
    level: int
    page: int | None


class Pin(Struct, frozen=True, array_like=True):
    """The annotation that holds an attached file."""

    page: int
    annotation: int


class Attachment(Struct, frozen=True, array_like=True):
    place: int | Pin  # a number is one in the PDF's list of attachments
    name_segment: int
    child: Child


class Layout(Struct, frozen=True, array_like=True):
    pages: list[bytes]  # packed, so that only one page's words are in memory at a time
    title_segment: int | None
    bookmarks: list[Bookmark]
    attachments: list[Attachment]

    def page(self, index: int) -> PageLayout:
        return msgpack.decode(zlib.decompress(self.pages[index]), type=PageLayout)
