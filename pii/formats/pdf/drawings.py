"""Which paths are plain: rules, fills, frames and ticks. All others may be a signature, a code or
text drawn as outlines, and count as pictures.
"""

import ctypes
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import pypdfium2.raw as raw

from pii.formats.image.models import Pixels
from pii.formats.image.words import Point, Rect, bounds, holds, union
from pii.formats.pdf.page import PATH, SHADING, Page, Shape, matrix_of, window

_MAX_PATHS = 30_000  # beyond this, a page is a map or a plot
_MAX_SEGMENTS = 4000
_SPECK, _STROKE = 4, 60  # points
_CROWD = 8
_DPI = 144
_CODE_DPI = 216
_CODE_PIECES = 15
_WINDOW = 44  # pixels


@dataclass(frozen=True)
class _Figure:
    """One subpath. Curves are given by a few points on them."""

    points: list[Point]
    curved: bool

    @property
    def square_cut(self) -> bool:
        steps = pairwise(self.points)
        return all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.2 for a, b in steps)


def plain_paths(page: Page) -> set[int]:
    paths = [shape for shape in page.shapes if shape.kind == PATH]
    if len(paths) > _MAX_PATHS:
        return set()
    plain = {shape: figures for shape in paths if (figures := _plain_figures(page, shape))}
    plain |= {shape: [] for shape in page.shapes if shape.kind == SHADING}
    drawings = {*_crowded(page, plain), *_textured(page, plain), *_coded(page, plain)}
    return {shape.index for shape in plain.keys() - drawings}


def clusters(rects: Sequence[Rect], gap: float, size: Point) -> list[list[int]]:
    """Groups of the rectangles on the page that lie within `gap` of one another."""
    scale = min(2.0, 2000 / max(size))
    canvas = np.zeros((math.ceil(size[1] * scale), math.ceil(size[0] * scale)), np.uint8)
    margin = gap / 2
    places = [
        window((left - margin, top - margin, right + margin, bottom + margin), scale)
        for left, top, right, bottom in rects
    ]
    for place in places:
        canvas[place] = 1
    labels = cv2.connectedComponents(canvas)[1]
    groups = defaultdict(list)
    for index, place in enumerate(places):
        if labels[place].size:
            groups[labels[place][0, 0]].append(index)
    return list(groups.values())


def _plain_figures(page: Page, shape: Shape) -> list[_Figure]:
    if raw.FPDFPath_CountSegments(shape.handle) > _MAX_SEGMENTS or _is_tiled(page, shape):
        return []
    filled = _is_filled(shape)
    figures = []
    for figure in _figures(shape):
        if not _is_plain(figure, filled):
            return []
        figures.append(figure)
    return figures


def _is_plain(figure: _Figure, filled: bool) -> bool:
    points = figure.points
    if not figure.curved and len(points) <= (12 if figure.square_cut else 3):
        return True
    if not filled and math.dist(points[0], points[-1]) > 0.5:
        return False
    # A convex figure is as long around as its hull.
    outline = np.array(points, np.float32)
    return cv2.arcLength(outline, True) <= 1.01 * cv2.arcLength(cv2.convexHull(outline), True)


def _is_filled(shape: Shape) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(shape.handle, fill, stroke)
    return shape.kind == SHADING or bool(fill.value)


def _is_tiled(page: Page, shape: Shape) -> bool:
    for pattern in (
        raw.FPDFPageObj_GetRenderedFillPattern,
        raw.FPDFPageObj_GetRenderedStrokePattern,
    ):
        if bitmap := pattern(page.pdf, shape.handle):
            raw.FPDFBitmap_Destroy(bitmap)
            return True
    return False


def path_points(shape: Shape) -> Iterator[tuple[int, Point]]:
    matrix = matrix_of(shape.handle).multiply(shape.matrix)
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(shape.handle)):
        segment = raw.FPDFPath_GetPathSegment(shape.handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield raw.FPDFPathSegment_GetType(segment), matrix.on_point(x.value, y.value)


def _figures(shape: Shape) -> Iterator[_Figure]:
    points: list[Point] = []
    controls: list[Point] = []
    curved = False
    for kind, point in path_points(shape):
        if kind == raw.FPDF_SEGMENT_MOVETO and points:
            yield _Figure(points, curved)
            points, curved = [], False
        if kind != raw.FPDF_SEGMENT_BEZIERTO or not points:
            points.append(point)
            continue
        controls.append(point)
        if len(controls) == 3:
            points += _curve([points[-1], *controls])
            controls, curved = [], True
    if points:
        yield _Figure(points, curved)


def _curve(controls: list[Point]) -> list[Point]:
    t = np.linspace(1 / 8, 1, 8)[:, np.newaxis]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return [(x, y) for x, y in (weights @ controls).tolist()]


def _crowded(page: Page, plain: dict[Shape, list[_Figure]]) -> Iterator[Shape]:
    """A signature may be drawn as many dots or short lines, each of them plain."""
    pieces = []
    for shape, figures in plain.items():
        for figure in figures:
            left, top, right, bottom = rect = bounds(figure.points)
            if max(right - left, bottom - top) < (_SPECK if figure.square_cut else _STROKE):
                pieces.append((shape, rect))
    if len(pieces) < _CROWD:
        return
    for group in clusters([rect for _, rect in pieces], 1, page.size):
        if len(group) >= _CROWD and _is_scattered([pieces[index][1] for index in group]):
            yield from (pieces[index][0] for index in group)


def _is_scattered(rects: list[Rect]) -> bool:
    """Unlike the dots of a dotted rule, which line up, or the joints of a frame, which pile up."""
    middles = [(round(r[0] + r[2]), round(r[1] + r[3])) for r in rects]
    columns, rows = (Counter(values) for values in zip(*middles, strict=True))
    astray = sum(max(columns[x], rows[y]) < _CROWD for x, y in middles)
    left, top, right, bottom = union(rects)
    sides = right - left, bottom - top
    return astray >= _CROWD and min(sides) > _SPECK and max(sides) > 3 * _SPECK


def _textured(page: Page, plain: dict[Shape, list[_Figure]]) -> list[Shape]:
    """Fills that show more than their outline, through a clip, a mask or a shading."""
    fills = [shape for shape in plain if min(shape.sides) >= 3 and _is_filled(shape)]
    if not fills:
        return []
    scale = page.scale_for(_DPI)
    pixels = page.render({shape.index for shape in fills}, scale)
    contrast = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    edges = (cv2.cvtColor(contrast, cv2.COLOR_RGB2GRAY) > 16).astype(np.uint8)
    for kernel in ((1, 40), (40, 1)):  # a fill that is merely cropped
        edges -= cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(kernel, np.uint8)) & edges
    for shape in fills:
        outlines = [(np.array(f.points) * scale).round().astype(np.int32) for f in plain[shape]]
        cv2.polylines(edges, outlines, True, 0, thickness=6)
    textured = []
    for shape in sorted(fills, key=lambda shape: math.prod(shape.sides)):
        inside = edges[window(shape.rect, scale)]
        if np.count_nonzero(inside) > min(120, inside.size / 20):
            textured.append(shape)
            inside[:] = 0
    return textured


def _coded(page: Page, plain: dict[Shape, list[_Figure]]) -> set[Shape]:
    """Rectangles that together make a QR code or a bar code."""
    pieces = [(shape, bounds(f.points)) for shape, figures in plain.items() for f in figures]
    if len(pieces) < _CODE_PIECES:
        return set()
    scale = page.scale_for(_CODE_DPI)
    grey = cv2.cvtColor(page.render({shape.index for shape in plain}, scale), cv2.COLOR_RGB2GRAY)
    coded: set[Shape] = set()
    for level in (100, 190):
        for square in _busy_places((grey < level).view(np.uint8) * 255):
            margin = max(square[2] - square[0], square[3] - square[1]) / 2
            left, top = ((value - margin) / scale for value in square[:2])
            right, bottom = ((value + margin) / scale for value in square[2:])
            near = left, top, right, bottom
            parts = [s for s, rect in pieces if holds(near, rect[:2]) and holds(near, rect[2:])]
            if len(parts) >= _CODE_PIECES:
                coded.update(parts)
    return coded


def _busy_places(dark: Pixels) -> Iterator[Rect]:
    """Places that are half dark and change colour again and again, at any size.

    The page is shrunk step by step, which makes the thin rules of a table vanish.
    """
    for step in range(9):
        shrink = 2 ** (step / 2)
        size = round(dark.shape[1] / shrink), round(dark.shape[0] / shrink)
        if min(size) < _WINDOW:
            return
        small = cv2.resize(dark, size, interpolation=cv2.INTER_AREA) > 127
        layers = small, small != np.roll(small, 1, axis=1), small != np.roll(small, 1, axis=0)
        share, across, down = (
            cv2.boxFilter(layer.view(np.uint8), cv2.CV_32F, (_WINDOW, _WINDOW)) for layer in layers
        )
        busy = np.minimum(across, down) * _WINDOW >= 5.5
        if step < 4:  # Wider stripes are no bar code, but a table or a chart.
            busy |= np.maximum(across, down) * _WINDOW >= 9
        busy &= (share > 0.3) & (share < 0.8)
        if not busy.any():
            continue
        places = cv2.dilate(busy.view(np.uint8), np.ones((_WINDOW, _WINDOW), np.uint8))
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(places)[2][1:].tolist():
            yield x * shrink, y * shrink, (x + width) * shrink, (y + height) * shrink
