"""The characters of a page as PDFium extracts them, and the words that they make."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2.raw as raw

from pii.formats.image.words import Point, Quad, Rect, Word, bounds
from pii.formats.pdf.page import TEXT, Page, Shape

UNKNOWN = "\ufffd"
_LINE_END_HYPHEN = 2  # PDFium's own code for it
_CODE_BLOCKS = "\u2580\u2584"  # the half blocks of a QR code that was printed as text


@dataclass(eq=False, slots=True)
class Glyph:
    text: str  # UNKNOWN if its font does not say
    shape: Shape
    rect: Rect
    origin: Point
    angle: float
    em: float
    spaced: bool  # white space comes before it
    hidden: bool = False  # it leaves no trace on the page
    concealed: bool = False  # someone has blacked it out


def read_glyphs(page: Page) -> list[Glyph]:
    shapes = {_address(shape.handle): shape for shape in page.shapes if _is_lettering(shape)}
    if not shapes:
        return []
    text_page = page.text_page()
    handle = text_page.raw
    glyphs: list[Glyph] = []
    styles: dict[Shape, tuple[float, float]] = {}
    x, y = ctypes.c_double(), ctypes.c_double()
    spaced = True
    for index, text in _characters(handle):
        shape = shapes.get(_address(raw.FPDFText_GetTextObject(handle, index)))
        if text.isspace() or shape is None:
            spaced = True
            continue
        if shape not in styles:
            styles[shape] = _style(page, handle, index)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        origin = page.matrix.on_point(x.value, y.value)
        glyphs.append(
            Glyph(text, shape, _rect(page, handle, index), origin, *styles[shape], spaced)
        )
        spaced = False
    text_page.close()
    return glyphs


def group_words(glyphs: Sequence[Glyph]) -> list[list[Glyph]]:
    groups: list[list[Glyph]] = []
    for glyph in glyphs:
        if glyph.spaced or not groups or not _adjacent(groups[-1][-1], glyph):
            groups.append([])
        groups[-1].append(glyph)
    return _mend_embedded(groups) if any(is_right_to_left(g[0].text) for g in groups) else groups


def _mend_embedded(words: list[list[Glyph]]) -> list[list[Glyph]]:
    """In a Hebrew or Arabic line, PDFium gives even the words of a Latin name backwards."""
    runs: list[list[list[Glyph]]] = []
    for word in words:
        if runs and _runs_backwards(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [word for run in runs for word in reversed(run)]


def _runs_backwards(before: list[Glyph], word: list[Glyph]) -> bool:
    latin = all(any(unicodedata.bidirectional(g.text) == "L" for g in w) for w in (before, word))
    behind = Quad(*before[0].origin, 0, 0, before[0].angle).locate(word[-1].origin)[0] < 0
    return latin and behind and _adjacent(word[-1], before[0])


def make_word(glyphs: Sequence[Glyph]) -> Word:
    first = glyphs[0]
    baseline = Quad(*first.origin, 0, 0, first.angle)
    boxes = [_along(baseline, glyph.rect) for glyph in glyphs]
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    top, bottom = min(box[1] for box in boxes), max(box[3] for box in boxes)
    # Boxes of one height tell nothing of the letters below, and leave the next line free.
    em = min(first.em, 2.2 * max(bottom - top, (right - left) / len(glyphs)))
    quad = baseline.part(left, min(top, -0.74 * em), right, max(bottom, 0.2 * em))
    cuts = [(a[2] + b[0]) / 2 for a, b in pairwise(boxes)]
    forwards = all(a[0] <= b[2] for a, b in pairwise(boxes)) and cuts == sorted(cuts)
    shares = (round((cut - left) / max(quad.width, 1e-3) * 1000) for cut in cuts)
    return Word(
        "".join(glyph.text for glyph in glyphs),
        quad,
        tuple(shares) if forwards and not is_right_to_left(first.text) else (),
        attached=not first.spaced,
        concealed=tuple(index for index, glyph in enumerate(glyphs) if glyph.concealed),
    )


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def _is_lettering(shape: Shape) -> bool:
    """Text that clips is a stencil, which shows as part of whatever is painted through it."""
    mode = raw.FPDFTextObj_GetTextRenderMode(shape.handle)
    return bool(shape.kind == TEXT and mode != raw.FPDF_TEXTRENDERMODE_CLIP)


def _characters(handle: Any) -> Iterator[tuple[int, str]]:
    for index in range(raw.FPDFText_CountChars(handle)):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            low = raw.FPDFText_GetUnicode(handle, index + 1)
            code = 0x10000 + ((code & 0x3FF) << 10 | low & 0x3FF) if low >> 10 == 0x37 else 0
        elif 0xDC00 <= code < 0xE000:
            continue
        text = chr(code) if code < 0x110000 else UNKNOWN
        if code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(handle, index):
            text = "-"
        elif raw.FPDFText_HasUnicodeMapError(handle, index) or _is_meaningless(text):
            text = UNKNOWN
        yield index, text


def _is_meaningless(text: str) -> bool:
    unprintable = unicodedata.category(text) in ("Cc", "Co") and text not in "\t\r\n"
    return unprintable or text in _CODE_BLOCKS


def _address(handle: Any) -> int | None:
    return ctypes.addressof(handle.contents) if handle else None


def _style(page: Page, handle: Any, index: int) -> tuple[float, float]:
    """The direction and size of a character's text, as shown."""
    m = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, m)
    size = raw.FPDFText_GetFontSize(handle, index)
    turn = page.matrix
    x, y = m.a * turn.a + m.b * turn.c, m.a * turn.b + m.b * turn.d
    return math.atan2(y * size, x * size), abs(size) * math.hypot(m.c, m.d)


def _rect(page: Page, handle: Any, index: int) -> Rect:
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
    corners = (left.value, bottom.value), (right.value, top.value)
    if left.value == right.value or bottom.value == top.value:
        loose = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(handle, index, loose)
        corners = (loose.left, loose.bottom), (loose.right, loose.top)
    return bounds(page.matrix.on_point(*corner) for corner in corners)


def _along(baseline: Quad, rect: Rect) -> Rect:
    if baseline.angle == 0:
        return (
            rect[0] - baseline.x,
            rect[1] - baseline.y,
            rect[2] - baseline.x,
            rect[3] - baseline.y,
        )
    return bounds(baseline.locate((x, y)) for x in rect[::2] for y in rect[1::2])


def _adjacent(before: Glyph, glyph: Glyph) -> bool:
    along, down = Quad(*before.origin, 0, 0, before.angle).locate(glyph.origin)
    size = max(before.em, before.rect[3] - before.rect[1], before.rect[2] - before.rect[0])
    return abs(before.angle - glyph.angle) < 0.05 and abs(down) < size / 2 and abs(along) < 2 * size
