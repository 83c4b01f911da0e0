"""These types describe the pictures of a document and the boxes on its pages."""

from msgspec import Struct


class Box(Struct, frozen=True, array_like=True):
    """A rectangle on a page, in fractions of the page's width and height as it is shown."""

    page: int  # an index into `Document.pages`
    left: float
    top: float
    right: float
    bottom: float


class Picture(Struct, frozen=True, array_like=True):
    """Pixels that are blanked, but for the words that OCR read, unless a reviewer keeps them."""

    id: str  # a hash of the picture, the same in every file that holds it
    where: str
    box: Box | None = None
