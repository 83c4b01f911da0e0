"""Which paths are plain: rules, fills, frames and ticks. All others may be a signature, a code or
text drawn as outlines, and count as pictures.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import pypdfium2.raw as raw

from pii.formats.image.models import Pixels
from pii.formats.image.words import Point, Rect, bounds, overlap
from pii.formats.pdf.page import PATH, SHADING, Page, Shape, matrix_of, window

_MAX_PATHS = 30_000  # beyond this, a page is a map or a plot
_MAX_SEGMENTS = 4000
_SPECK = 4  # points
_CROWD = 8
_DPI = 144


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
    for shape in _crowded(page, plain):
        plain.pop(shape, None)
    plain |= {shape: [] for shape in page.shapes if shape.kind == SHADING}
    for shape in _textured(page, plain):
        del plain[shape]
    return {shape.index for shape in plain} - _coded(page, plain)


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


def union(rects: Sequence[Rect]) -> Rect:
    return bounds(corner for rect in rects for corner in (rect[:2], rect[2:]))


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
            rect = bounds(figure.points)
            if not figure.square_cut or max(rect[2] - rect[0], rect[3] - rect[1]) < _SPECK:
                pieces.append((shape, rect))
    if len(pieces) < _CROWD:
        return
    for group in clusters([rect for _, rect in pieces], 1, page.size):
        left, top, right, bottom = union([pieces[index][1] for index in group])
        if len(group) >= _CROWD and min(right - left, bottom - top) > _SPECK:
            yield from (pieces[index][0] for index in group)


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


def _coded(page: Page, plain: dict[Shape, list[_Figure]]) -> set[int]:
    """Rectangles that together make a QR code or a bar code."""
    if sum(len(figures) for figures in plain.values()) < 12:
        return set()
    scale = page.scale_for(_DPI)
    grey = cv2.cvtColor(page.render({shape.index for shape in plain}, scale), cv2.COLOR_RGB2GRAY)
    busy = _busy(grey < 100) | _busy(grey < 190)
    coded = set()
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(busy)[2][1:].tolist():
        margin = max(width, height) / 4
        corners = x - margin, y - margin, x + width + margin, y + height + margin
        left, top, right, bottom = (value * 4 / scale for value in corners)
        coded |= {
            shape.index
            for shape, figures in plain.items()
            if overlap(shape.rect, (left, top, right, bottom))
            and (len(figures) >= 12 or max(shape.sides) < max(right - left, bottom - top))
        }
    return coded


def _busy(dark: Pixels) -> Pixels:
    """At a quarter of the size: squares that are half dark, and change colour again and again."""
    size = max(1, dark.shape[1] // 4), max(1, dark.shape[0] // 4)
    layers = dark, dark != np.roll(dark, 1, axis=1), dark != np.roll(dark, 1, axis=0)
    small = [cv2.resize(a.astype(np.float32), size, interpolation=cv2.INTER_AREA) for a in layers]
    busy = np.zeros(size[::-1], np.uint8)
    for side in (7, 10, 14, 20, 28, 40, 56, 80, 112):
        share, across, down = (cv2.blur(layer, (side, side)) for layer in small)
        # Stripes are a bar code only while they are narrow; wide ones are a table or a chart.
        changes = np.maximum(across, down) if side <= 20 else np.minimum(across, down)
        middles = (changes * side * 4 >= (9 if side <= 20 else 6)) & (abs(share - 0.52) < 0.24)
        if middles.any():
            busy |= cv2.dilate(middles.astype(np.uint8), np.ones((side, side), np.uint8))
    return busy
