"""Lines, arcs, dots and short curves that touch. Each is harmless, but together they may be a
signature.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from pii.formats.office.package import Element, ancestors, attribute, descendants, local

# Beyond this many, comparing each with each would be slow, and they are a drawing anyway.
_MOST_STROKES = 600
_SPECK = 4  # points
_STRAIGHT = 0.3  # a line that rises less is a rule, or the side of a frame
_EMU = 12_700  # in a point
_UNITS = {"pt": 1, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "": 0.75}
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z]*)")
_LINES = re.compile(r"line|lineInv|straightConnector1|mso-spt(?:20|32)|#_x0000_t(?:20|32)")
_CURVES = re.compile(r"arc|curve|curvedConnector\d|mso-spt(?:19|3[789]|40)|#_x0000_t(?:19|3[789])")
_CURVE_POINTS = 3
_VML = "{urn:schemas-microsoft-com:vml}*"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}*"


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def is_near(self, other: "_Box") -> bool:
        """Letters stand apart by less than the strokes that they are made of."""
        gap = max(min(max(self[2:]), max(other[2:])) / 2, _SPECK / 2)
        return (
            self.left - gap <= other.left + other.width
            and other.left - gap <= self.left + self.width
            and self.top - gap <= other.top + other.height
            and other.top - gap <= self.top + self.height
        )

    def holds(self, other: "_Box") -> bool:
        return (
            self.left - _SPECK <= other.left
            and self.top - _SPECK <= other.top
            and other.left + other.width <= self.left + self.width + _SPECK
            and other.top + other.height <= self.top + self.height + _SPECK
        )


class _Shape(NamedTuple):
    element: Element
    kind: str
    box: _Box  # in points
    space: Element | None  # what the box is measured from; None for the page


def drawn_together(root: Element, own_points: Mapping[Element, int], most: int) -> list[Element]:
    """The strokes of each drawing of more than `most` points. `own_points` are those of the
    freehand shapes."""
    spaces: dict[Element | None, list[tuple[_Shape, int]]] = defaultdict(list)
    for shape in (*_in_drawingml(root), *_in_vml(root), *_in_opendocument(root)):
        points = own_points.get(shape.element) or _points(shape)
        if (points or _LINES.fullmatch(shape.kind)) and not _has_text(shape.element):
            spaces[shape.space].append((shape, points))
    return [shape.element for shapes in spaces.values() for shape in _drawings(shapes, most)]


def _drawings(shapes: list[tuple[_Shape, int]], most: int) -> Iterator[_Shape]:
    """Level and upright lines make no drawing, but go with one that they lie in."""
    for group in _touching([(shape, points) for shape, points in shapes if points]):
        if sum(points for _, points in group) > most:
            boxes = [shape.box for shape, _ in group]
            corners = ((b.left, b.top, b.left + b.width, b.top + b.height) for b in boxes)
            whole = _around([number for corner in corners for number in corner])
            yield from (shape for shape, _ in group)
            yield from (shape for shape, points in shapes if not points and whole.holds(shape.box))


def _points(shape: _Shape) -> int:
    sides = shape.box[2:]
    if _LINES.fullmatch(shape.kind):
        return int(min(sides) > _STRAIGHT or max(sides) < 2 * _SPECK)
    return _CURVE_POINTS if _CURVES.fullmatch(shape.kind) else int(0 < max(sides) < _SPECK)


def _has_text(shape: Element) -> bool:
    return any(str(text).strip() for line in descendants(shape, "p") for text in line.itertext())


def _touching(strokes: list[tuple[_Shape, int]]) -> list[list[tuple[_Shape, int]]]:
    if len(strokes) > _MOST_STROKES:
        return [strokes]
    groups = [{index} for index in range(len(strokes))]
    for one, other in combinations(range(len(strokes)), 2):
        if groups[one] is not groups[other] and strokes[one][0].box.is_near(strokes[other][0].box):
            groups[one] |= groups[other]
            for index in groups[other]:
                groups[index] = groups[one]
    distinct = {id(group): group for group in groups}.values()
    return [[strokes[index] for index in sorted(group)] for group in distinct]


def _in_drawingml(root: Element) -> Iterator[_Shape]:
    for shape in descendants(root, "sp", "cxnSp", "wsp"):
        frame = shape.find("{*}spPr/{*}xfrm")
        heads = (end.get("type", "none") for end in descendants(shape, "headEnd", "tailEnd"))
        is_attached = next(descendants(shape, "stCxn", "endCxn"), None) is not None
        if frame is None or is_attached or any(head != "none" for head in heads):
            continue
        box = _Box(*_pair(frame, "off"), *_pair(frame, "ext"))
        for group in ancestors(shape, "grpSp", "wgp"):
            box = _out_of(group.find("{*}grpSpPr/{*}xfrm"), box)
        preset = shape.find("{*}spPr/{*}prstGeom")
        yield _anchored(_Shape(shape, "" if preset is None else preset.get("prst", ""), box, None))


def _pair(frame: Element, name: str) -> tuple[float, float]:
    found = frame.find(f"{{*}}{name}")
    keys = ("x", "y") if name.lower().endswith("off") else ("cx", "cy")
    x, y = (0 if found is None else _number(found.get(key)) / _EMU for key in keys)
    return x, y


def _out_of(frame: Element | None, box: _Box) -> _Box:
    """A group moves and scales its members."""
    if frame is None:
        return box
    (x, y), (inner_x, inner_y) = _pair(frame, "off"), _pair(frame, "chOff")
    sides = zip(_pair(frame, "ext"), _pair(frame, "chExt"), strict=True)
    across, down = (outer / inner if inner else 1 for outer, inner in sides)
    left, top = x + (box.left - inner_x) * across, y + (box.top - inner_y) * down
    return _Box(left, top, box.width * across, box.height * down)


def _anchored(shape: _Shape) -> _Shape:
    """Word places a drawing from its paragraph or its page."""
    for anchor in ancestors(shape.element, "anchor", "inline"):
        x, y = (_number(anchor.findtext(f"{{*}}position{way}/{{*}}posOffset")) for way in "HV")
        box = shape.box._replace(left=shape.box.left + x / _EMU, top=shape.box.top + y / _EMU)
        start = anchor.find("{*}positionV")
        on_page = start is not None and start.get("relativeFrom") not in ("paragraph", "line")
        return shape._replace(
            box=box, space=None if on_page else next(ancestors(anchor, "p"), None)
        )
    return shape


def _in_vml(root: Element) -> Iterator[_Shape]:
    for shape in root.iter(_VML):
        style = dict(re.findall(r"([\w-]+):([^;]*)", shape.get("style", "")))
        stroke = shape.find("{*}stroke")
        has_head = stroke is not None and bool(stroke.get("endarrow") or stroke.get("startarrow"))
        if has_head or not (style or shape.get("to") or shape.get("points")):
            continue
        left, top = (
            _length(style.get(side, "")) + _length(style.get(f"margin-{side}", ""))
            for side in ("left", "top")
        )
        box = _Box(left, top, _length(style.get("width", "")), _length(style.get("height", "")))
        line = f"{shape.get('from', '0,0')},{shape.get('to')}" if shape.get("to") else ""
        if ends := shape.get("points", line):
            box = _around([_length(end) for end in re.split(r"[,\s]+", ends.strip())])
        space = next(ancestors(shape, "group", "p"), None)
        if local(shape.tag) != "group":
            yield _Shape(shape, shape.get("type") or local(shape.tag), box, space)


def _in_opendocument(root: Element) -> Iterator[_Shape]:
    with_heads = {
        attribute(style, "name")
        for style in descendants(root, "style")
        if any(attribute(own, "marker-end") or attribute(own, "marker-start") for own in style)
    }
    for shape in root.iter(_DRAW):
        kind = local(shape.tag).replace("connector", "line")
        is_attached = attribute(shape, "start-shape") or attribute(shape, "end-shape")
        if kind == "frame" or is_attached or attribute(shape, "style-name") in with_heads:
            continue
        if kind == "line":
            box = _around([_length(attribute(shape, key)) for key in ("x1", "y1", "x2", "y2")])
        elif attribute(shape, "width"):
            box = _Box(*(_length(attribute(shape, key)) for key in ("x", "y", "width", "height")))
            if moved := re.search(r"translate ?\((\S+) (\S+)\)", attribute(shape, "transform")):
                box = box._replace(left=_length(moved[1]), top=_length(moved[2]))
        else:
            continue
        for geometry in shape.iterfind("{*}enhanced-geometry"):
            kind = attribute(geometry, "type").removeprefix("ooxml-")
        space = next((outer for outer in shape.iterancestors() if local(outer.tag) != "g"), None)
        yield _Shape(shape, attribute(shape, "kind") or kind, box, space)


def _around(numbers: list[float]) -> _Box:
    xs, ys = numbers[::2], numbers[1::2] or [0]
    return _Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _length(text: str) -> float:
    match = _LENGTH.search(text)
    return _number(match[1]) * _UNITS.get(match[2], 1) if match else 0


def _number(text: str | None) -> float:
    try:
        return number if math.isfinite(number := float(text or 0)) else 0
    except ValueError:
        return 0
