"""The pictures of a page: all that is neither readable text nor a plain path."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pii.formats.image import paint
from pii.formats.image.models import Pixels
from pii.formats.image.ocr import read_words
from pii.formats.image.words import Rect, Word, overlap, union
from pii.formats.pdf.drawings import clusters, path_points
from pii.formats.pdf.layout import Region
from pii.formats.pdf.page import IMAGE, PATH, Page, Shape, matrix_of, window

_DPI = 216
_GAP = 5  # points between the parts of one picture
_LETTER = 30  # a plain path up to this size may be an "l" or an "o" among other outlines


@dataclass(frozen=True)
class Found:
    region: Region
    words: list[Word]
    doubtful: int
    blank: bool  # nothing but paper


def read_pictures(
    page: Page, plain: set[int], others: list[Shape], texts: list[Shape]
) -> list[Found]:
    """Group `others` and read them. Small paths beside a drawing are taken out of `plain`."""
    if not others:
        return []
    groups = _groups(page, plain, others)
    plain -= {shape.index for group in groups for shape in group}
    scale = page.scale_for(_DPI)
    # Without the page's own text, which is read already, but under the boxes that lie on top.
    pixels = page.render(plain | {shape.index for group in groups for shape in group}, scale)
    change = cv2.absdiff(pixels, page.render(plain, scale))
    return [
        _read(page, group, rect, pixels, scale, texts)
        for group in groups
        if (rect := _extent(union([shape.rect for shape in group]), change, scale))
    ]


def has_broken_image(page: Page, found: list[Found]) -> bool:
    """An image that cannot be decoded leaves no trace on the page."""
    shown = {number for picture in found for number in picture.region.shapes}
    for shape in page.shapes:
        if shape.kind == IMAGE and shape.index not in shown:
            if not (bitmap := raw.FPDFImageObj_GetBitmap(shape.handle)):
                return True
            raw.FPDFBitmap_Destroy(bitmap)
    return False


def _groups(page: Page, plain: set[int], others: list[Shape]) -> list[list[Shape]]:
    shapes = others + [page.shapes[i] for i in sorted(plain) if max(page.shapes[i].sides) < _LETTER]
    groups = [
        [shapes[index] for index in members]
        for members in clusters([shape.rect for shape in shapes], _GAP, page.size)
        if members[0] < len(others)
    ]
    # Groups whose bounds overlap would be read twice.
    while len(merged := clusters([_bounds(group) for group in groups], 0, page.size)) < len(groups):
        groups = [[shape for index in members for shape in groups[index]] for members in merged]
    return [sorted(group, key=lambda shape: shape.index) for group in groups]


def _bounds(group: Iterable[Shape]) -> Rect:
    return union([shape.rect for shape in group])


def _extent(rect: Rect, change: Pixels, scale: float) -> Rect | None:
    """The part of a rectangle in which something shows."""
    rows, columns = window((rect[0] - 1, rect[1] - 1, rect[2] + 1, rect[3] + 1), scale)
    part = change[rows, columns]
    if not part.any():
        return None
    x, y, width, height = cv2.boundingRect(part[..., 0] | part[..., 1] | part[..., 2])
    left, top = columns.start + x, rows.start + y
    return left / scale, top / scale, (left + width) / scale, (top + height) / scale


def _read(
    page: Page, group: list[Shape], rect: Rect, pixels: Pixels, scale: float, texts: list[Shape]
) -> Found:
    rows, columns = window((rect[0] - 2, rect[1] - 2, rect[2] + 2, rect[3] + 2), scale)
    crop = pixels[rows, columns]
    reading = read_words(crop)
    for word in reading.words:
        word.quad = word.quad.moved(1 / scale, columns.start / scale, rows.start / scale)
    paper = paint.paper_colour(crop)
    colour = _blank(paper, bool(reading.words), [t for t in texts if overlap(rect, t.rect)])
    shapes = [shape.index for shape in group]
    region = Region(_identify(page, group, crop), rect, shapes, colour)
    marked = abs(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.int16) - sum(paper) // 3) > 60
    return Found(region, reading.words, reading.doubtful, blank=marked.mean() < 0.0005)


def _blank(paper: paint.Colour, has_words: bool, texts: list[Shape]) -> paint.Colour:
    """Grey shows that something was there, but words need the background that they were set on."""
    light = [text.grey > 170 for text in texts]
    if sum(paper) < 3 * 170:
        return paper if all(light) and (has_words or texts) else paint.BLANK
    return paper if has_words else paint.BLANK


def _identify(page: Page, group: list[Shape], crop: Pixels) -> str:
    """A hash that does not depend on where the picture is placed, so that a logo is kept once."""
    digest = hashlib.sha256()
    for shape in group:
        if shape.kind == IMAGE:
            digest.update(_image_bytes(page, shape))
        elif shape.kind == PATH and (outline := _outline(shape, group[0])):
            digest.update(outline)
        else:
            digest.update(crop.tobytes())
            break
    return digest.hexdigest()[:32]


def _image_bytes(page: Page, shape: Shape) -> bytes:
    image = pdfium.PdfObject(shape.handle, page=page.handle, pdf=page.pdf)
    # Signatures are often one black image with different masks, which only rendering shows.
    placed = matrix_of(shape.handle)
    image.set_matrix(pdfium.PdfMatrix().scale(96, 96))
    handle = raw.FPDFImageObj_GetRenderedBitmap(page.pdf, page.handle, shape.handle)
    image.set_matrix(placed)
    rendered = bytes(pdfium.PdfBitmap.from_raw(handle).buffer) if handle else b""
    return bytes(image.get_data()) + rendered


def _outline(shape: Shape, first: Shape) -> bytes:
    """Empty for a shape whose outline says little of its look, such as a patterned rectangle."""
    if raw.FPDFPath_CountSegments(shape.handle) <= 5 and min(shape.sides) > _LETTER:
        return b""
    x, y = first.rect[:2]
    return repr([(round(px - x), round(py - y)) for _, (px, py) in path_points(shape)]).encode()
