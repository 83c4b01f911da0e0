"""One open page: its shapes in painting order, and pictures of any selection of them.

Places are in points from the top left of the page as it is shown, turned and cropped.
"""

import ctypes
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pii.base.errors import ItemError
from pii.formats.image.models import Pixels
from pii.formats.image.paint import Colour
from pii.formats.image.words import Point, Rect, bounds
from pii.formats.pdf.annotations import merge_appearances

MAX_SHAPES = 500_000
MAX_PIXELS = 24_000_000  # a larger page is rendered at a lower resolution

TEXT, PATH, IMAGE, SHADING = (
    raw.FPDF_PAGEOBJ_TEXT,
    raw.FPDF_PAGEOBJ_PATH,
    raw.FPDF_PAGEOBJ_IMAGE,
    raw.FPDF_PAGEOBJ_SHADING,
)


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """A run of text, a path, an image or a shading, however deep in forms it lies."""

    index: int
    kind: int
    handle: Any
    rect: Rect
    matrix: Any  # from the coordinates of the form that holds it
    layer: int  # the place among the page's own objects of the outermost form, or its own

    @property
    def sides(self) -> Point:
        return self.rect[2] - self.rect[0], self.rect[3] - self.rect[1]

    @property
    def grey(self) -> float:
        """The lightness of its fill, from 0 to 255."""
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        raw.FPDFPageObj_GetFillColor(self.handle, red, green, blue, alpha)
        return 0.299 * red.value + 0.587 * green.value + 0.114 * blue.value


@contextmanager
def open_page(pdf: Any, index: int) -> Iterator["Page"]:
    handle = pdf[index]
    try:
        merge_appearances(pdf, handle, index)
        yield Page(pdf, handle)
    finally:
        handle.close()


class Page:
    def __init__(self, pdf: Any, handle: Any) -> None:
        self.pdf, self.handle = pdf, handle
        self.size: Point = handle.get_size()
        self.matrix = _shown_matrix(handle)
        self.shapes: list[Shape] = []
        for layer in range(raw.FPDFPage_CountObjects(handle)):
            self._collect(raw.FPDFPage_GetObject(handle, layer), self.matrix, layer)

    def scale_for(self, dpi: float) -> float:
        width, height = self.size
        return min(dpi / 72, math.sqrt(MAX_PIXELS / (width * height)), 30_000 / max(self.size))

    def shown(self, rect: Rect) -> Rect:
        """From the PDF's own coordinates."""
        return transformed(self.matrix, rect)

    def render(self, shapes: Collection[int], scale: float) -> Pixels:
        """The page with only these shapes on it."""
        self._activate(shapes)
        width, height = (max(1, math.ceil(side * scale)) for side in self.size)
        pixels = np.full((height, width, 3), 255, np.uint8)
        bitmap = raw.FPDFBitmap_CreateEx(
            width, height, raw.FPDFBitmap_BGR, pixels.ctypes.data, width * 3
        )
        matrix = raw.FS_MATRIX(scale, 0, 0, scale, 0, 0)
        clip = raw.FS_RECTF(0, 0, width, height)
        flags = raw.FPDF_REVERSE_BYTE_ORDER
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self.handle, matrix, clip, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels

    def tint(self, rect: Rect, colour: Colour, layer: int) -> None:
        """Add a wash of colour below a layer. What was painted before shows through it."""
        left, bottom, right, top = transformed(_inverse(self.matrix), rect)
        wash = raw.FPDFPageObj_CreateNewRect(left, bottom, right - left, top - bottom)
        raw.FPDFPageObj_SetFillColor(wash, *colour, 255)
        raw.FPDFPath_SetDrawMode(wash, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPageObj_SetBlendMode(wash, b"Darken")
        raw.FPDFPage_InsertObjectAtIndex(self.handle, wash, layer)

    def text_page(self) -> Any:
        self._activate(range(len(self.shapes)))  # PDFium extracts only what it would draw
        return self.handle.get_textpage()

    def _activate(self, shapes: Collection[int]) -> None:
        for shape in self.shapes:
            raw.FPDFPageObj_SetIsActive(shape.handle, shape.index in shapes)

    def _collect(self, handle: Any, matrix: Any, layer: int) -> None:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = matrix_of(handle).multiply(matrix)
            for index in range(raw.FPDFFormObj_CountObjects(handle)):
                self._collect(raw.FPDFFormObj_GetObject(handle, index), inner, layer)
            return
        if len(self.shapes) == MAX_SHAPES:
            raise ItemError(f"a page of the PDF has more than {MAX_SHAPES:,} objects")
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
        rect = transformed(matrix, (left.value, bottom.value, right.value, top.value))
        self.shapes.append(Shape(len(self.shapes), kind, handle, rect, matrix, layer))


def matrix_of(handle: Any) -> Any:
    matrix = raw.FS_MATRIX(1, 0, 0, 1, 0, 0)
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def transformed(matrix: Any, rect: Rect) -> Rect:
    return bounds(matrix.on_point(x, y) for x in rect[::2] for y in rect[1::2])


def window(rect: Rect, scale: float) -> tuple[slice, slice]:
    """The rows and columns of a rendering that a rectangle touches."""
    left, top, right, bottom = (max(0.0, value * scale) for value in rect)
    return slice(int(top), math.ceil(bottom)), slice(int(left), math.ceil(right))


def _shown_matrix(page: Any) -> Any:
    left, bottom, right, top = page.get_bbox()
    turns = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return pdfium.PdfMatrix(*turns[page.get_rotation()])


def _inverse(matrix: Any) -> Any:
    a, b, c, d, e, f = matrix.get()
    inverse = np.linalg.inv([[a, b, 0], [c, d, 0], [e, f, 1]])
    return pdfium.PdfMatrix(*inverse[:, :2].ravel().tolist())
