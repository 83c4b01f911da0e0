"""SVG is a picture: its shapes may be a signature or a QR code, so only its text stays."""

import re
from collections.abc import Iterable

from pii.formats.markup.source import Attribute, Source

NOTE = "The shapes of SVG pictures are blanked."
# For each kind of shape, the values with which it draws nothing.
_NOTHING = {
    "path": {"d": ""},
    "polyline": {"points": ""},
    "polygon": {"points": ""},
    "line": dict.fromkeys(("x1", "y1", "x2", "y2"), "0"),
    "rect": dict.fromkeys(("x", "y", "width", "height"), "0"),
    "circle": dict.fromkeys(("cx", "cy", "r"), "0"),
    "ellipse": dict.fromkeys(("cx", "cy", "rx", "ry"), "0"),
}
# One in base64 is a nested file.
_AS_TEXT = re.compile(r"\s*data:image/svg\+xml(?![^,]*base64)", re.IGNORECASE)


def blank_shape(source: Source, tag: str, attributes: Iterable[Attribute]) -> list[Attribute]:
    """Gives the attributes that are left to examine."""
    nothing = _NOTHING.get(tag.rpartition(":")[2], {})
    rest = []
    for attribute in attributes:
        if attribute.value and attribute.name.lower() in nothing:
            source.change(attribute.start, attribute.end, nothing[attribute.name.lower()])
            source.walk.note(NOTE)
        else:
            rest.append(attribute)
    return rest


def blank_link(source: Source, attribute: Attribute) -> bool:
    """Whether the attribute held a whole picture, written out as text."""
    if not _AS_TEXT.match(attribute.value or ""):
        return False
    source.change(attribute.start, attribute.end, "data:,")
    source.walk.note(NOTE)
    return True
