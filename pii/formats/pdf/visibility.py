"""Which characters a reader can see, judged by rendering the page with and without them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from pii.formats.image.models import Pixels
from pii.formats.image.words import Rect, overlap, union
from pii.formats.pdf.glyphs import Glyph
from pii.formats.pdf.page import IMAGE, TEXT, Page, Shape, window

_DPI = 144
_DARK, _WHITE = 110, 240  # levels of grey
_LEGIBLE_ON_DARK = 50


@dataclass(frozen=True)
class Ink:
    """How much the text changes each pixel of the page."""

    pixels: Pixels
    scale: float


def judge_visibility(page: Page, words: Sequence[Sequence[Glyph]]) -> Ink:
    """Set `hidden` and `concealed` on the glyphs."""
    scale = page.scale_for(_DPI)
    others = [shape for shape in page.shapes if shape.kind != TEXT]
    backdrop = {shape.index for shape in others}
    bare = page.render(backdrop, scale)
    ground = cv2.cvtColor(bare, cv2.COLOR_RGB2GRAY)
    texts = {glyph.shape for word in words for glyph in word}
    # Text that was typed over a box must not vouch for the text below the box.
    below = _painted_over(texts, others)
    total = np.zeros_like(ground)
    for layer in filter(None, (below, texts - below)):
        change = cv2.absdiff(page.render(backdrop | {shape.index for shape in layer}, scale), bare)
        ink = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
        for glyph in (glyph for word in words for glyph in word if glyph.shape in layer):
            place = window(glyph.rect, scale)
            _judge(glyph, ink[place], ground[place])
        total |= ink
    images = [shape.rect for shape in others if shape.kind == IMAGE]
    for word in words:
        if any(glyph.concealed for glyph in word):
            _excuse_scan_layer(word, images, ground, scale)
    return Ink(total, scale)


def _painted_over(texts: set[Shape], others: list[Shape]) -> set[Shape]:
    covers = [shape for shape in others if min(shape.sides) > 3]
    if not covers:
        return set()
    left, top, right, bottom = np.array([shape.rect for shape in covers]).T
    order = np.array([shape.index for shape in covers])
    return {
        text
        for text in texts
        if (
            (order > text.index)
            & (left < text.rect[2])
            & (right > text.rect[0])
            & (top < text.rect[3])
            & (bottom > text.rect[1])
        ).any()
    }


def _judge(glyph: Glyph, ink: Pixels, ground: Pixels) -> None:
    if not ink.size:  # outside the page
        glyph.hidden = True
        return
    trace = int(ink.max())
    if trace > 2 and ground.min() >= _DARK:
        return
    level = float(np.median(ground))
    glyph.hidden = trace <= 2
    if level < _DARK:
        contrast = min(trace, abs(glyph.shape.grey - level))
        glyph.concealed = contrast < _LEGIBLE_ON_DARK
    else:
        glyph.concealed = glyph.hidden and level < _WHITE


def _excuse_scan_layer(
    word: Sequence[Glyph], images: list[Rect], ground: Pixels, scale: float
) -> None:
    """A scanner's own text lies unseen behind print and grey paper, and nobody blacked it out."""
    rect = union([glyph.rect for glyph in word])
    if all(glyph.hidden for glyph in word) and any(overlap(rect, image) for image in images):
        black = (ground[window(rect, scale)] < _DARK).mean() > 0.9
        for glyph in word:
            glyph.concealed = bool(black)
