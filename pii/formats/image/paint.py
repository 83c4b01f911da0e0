"""Painting on a page: the words that survive, and the labelled boxes over those that do not."""

import functools
import io
import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pii.base.segments import Replacement
from pii.formats.image.words import Point, Quad, Rect, Word, bounds, box_of, rect_of
from pii.formats.shared.document import Edits, PageView

Colour = tuple[int, int, int]

BLANK: Colour = (221, 221, 221)
BLANKED_NOTE = "Pictures are blanked, but for the words that OCR read with confidence."
_SMALLEST_LABEL = 7  # pixels


@dataclass
class Cover:
    """The box over one replacement's part of one line."""

    quad: Quad
    segment: int
    replacement: Replacement


def replacements_in(word: Word, edits: Edits) -> Iterator[Replacement]:
    replacements = edits.replacements.get(word.segment, [])
    index = bisect_right(replacements, word.start, key=lambda replacement: replacement.end)
    while index < len(replacements) and replacements[index].start < word.end:
        yield replacements[index]
        index += 1


def covers_of(words: Iterable[Word], edits: Edits) -> list[Cover]:
    covers: list[Cover] = []
    for word in words:
        # OCR places a character only roughly, so the next one goes with it.
        slack = int(word.scanned)
        for replacement in replacements_in(word, edits):
            start = max(0, replacement.start - word.start - slack)
            end = min(len(word.text), replacement.end - word.start + slack)
            cover = Cover(word.quad_of(start, end), word.segment, replacement)
            if covers and _continues(covers[-1], cover):
                covers[-1].quad = covers[-1].quad.joined(cover.quad)
            else:
                covers.append(cover)
    return covers


def drawn_on(page: int, size: Point, edits: Edits) -> list[Rect]:
    return [rect_of(box, size) for box in edits.boxes if box.page == page]


def paper_colour(pixels: np.ndarray) -> Colour:
    step = max(1, min(pixels.shape[:2]) // 64)
    red, green, blue = (int(value) for value in np.median(pixels[::step, ::step], axis=(0, 1)))
    return red, green, blue


def restore(page: Image.Image, original: Image.Image, words: Iterable[Word], scale: float) -> None:
    """Bring the pixels of words back onto a blanked page."""
    mask = Image.new("1", page.size)
    draw = ImageDraw.Draw(mask)
    for word in words:
        draw.polygon(word.quad.moved(scale).corners(), fill=1)
    page.paste(original, mask=mask)


def burn(page: Image.Image, covers: Sequence[Cover], rects: Iterable[Rect], scale: float) -> None:
    draw = ImageDraw.Draw(page)
    for rect in rects:
        draw.rectangle([value * scale for value in rect], fill="black")
    quads = [cover.quad.moved(scale) for cover in covers]
    for quad in quads:
        # Smoothing spreads a glyph by a pixel.
        draw.polygon(quad.grown(1).corners(), fill="black")
    for quad, cover in zip(quads, covers, strict=True):
        _label(page, quad, cover.replacement.token)


def page_view(
    original: Image.Image, sanitized: Image.Image, covers: Iterable[Cover], page: int, size: Point
) -> PageView:
    boxes = [
        (box_of(bounds(c.quad.corners()), page, size), c.segment, c.replacement) for c in covers
    ]
    return PageView(_png(original), _png(sanitized), boxes)


def _continues(before: Cover, cover: Cover) -> bool:
    if (before.segment, before.replacement) != (cover.segment, cover.replacement):
        return False
    gap = before.quad.joined(cover.quad).width - before.quad.width - cover.quad.width
    return before.quad.shares_line(cover.quad) and gap < 2 * cover.quad.height


def _label(page: Image.Image, quad: Quad, token: str) -> None:
    """Write the token in the box: whole if it fits, else without its frame, and narrower."""
    size = min(96, int(quad.height * 0.8))
    room = int(quad.width) - 2
    if size < _SMALLEST_LABEL or room < _SMALLEST_LABEL or not token:
        return
    label = _lettering(token, size)
    if label.width * 0.8 > room:
        short = token.strip("[]<>").removeprefix("PII_")
        fitting = int(size * room / (0.7 * _lettering(short, size).width))
        label = _lettering(short, max(_SMALLEST_LABEL, min(size, fitting)))
    if label.width * 0.4 > room:
        return
    label = label.resize((min(room, label.width), label.height), Image.Resampling.LANCZOS)
    label = label.rotate(-math.degrees(quad.angle), Image.Resampling.BICUBIC, expand=True)
    x, y = quad.centre()
    page.paste("white", (round(x - label.width / 2), round(y - label.height / 2)), label)


@functools.lru_cache(maxsize=256)
def _lettering(text: str, size: int) -> Image.Image:
    font = ImageFont.load_default(size)
    left, top, right, bottom = font.getbbox(text)
    label = Image.new("L", (max(1, int(right - left)), max(1, int(bottom - top))))
    ImageDraw.Draw(label).text((-left, -top), text, fill=255, font=font)
    return label


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
