"""Shapes with an outline of their own, which may be a signature. Their text and place stay."""

import re
from collections.abc import Iterator

from pii.formats.office.package import Element, attribute, descendants, keys, local, sibling_tag
from pii.formats.walk import Walk

# An arrow or a bracket has fewer points, and a slide fewer such shapes than a traced signature.
_MOST_POINTS = 12
_MOST_SHAPES = 30
_OUTLINES = ("path", "points", "d", "enhanced-path")
_OWN_OUTLINE = re.compile(r"(?:ooxml-)?non-primitive|mso-spt(?:0|100)|")


def blank(root: Element, walk: Walk) -> None:
    outlines = list(_outlines(root))
    for element, key, points in outlines:
        if points > _MOST_POINTS or len(outlines) > _MOST_SHAPES:
            walk.note("Freehand shapes are blanked.")
            if key:
                element.set(key, "")
            _drop_guides(element)


def _drop_guides(geometry: Element) -> None:
    """Guides and connection sites repeat the points of an outline."""
    if local(geometry.tag) == "custGeom":
        geometry[:] = [geometry.makeelement(sibling_tag(geometry, "pathLst"))]
    elif local(geometry.tag) == "enhanced-geometry":
        del geometry[:]
    for key in keys(geometry):
        if local(key) in ("text-areas", "glue-points", "connectlocs"):
            del geometry.attrib[key]


def _outlines(root: Element) -> Iterator[tuple[Element, str, int]]:
    """Each with the attribute that holds it, if one does, and its number of points."""
    for geometry in descendants(root, "custGeom"):
        if points := len(list(descendants(geometry, "pt"))):
            yield geometry, "", points
    for shape in descendants(root, "shape", "path", "polyline", "polygon", "enhanced-geometry"):
        is_preset = not _OWN_OUTLINE.fullmatch(attribute(shape, "type"))
        if is_preset and local(shape.tag) == "enhanced-geometry":
            continue
        for key in keys(shape):
            if local(key) in (*_OUTLINES, "v") and (outline := shape.get(key)):
                yield shape, key, len(re.findall(r"\d*\.?\d+", outline)) // 2
