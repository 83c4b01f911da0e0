"""Whether text says what it shows.

A font may map its glyphs to no characters, or to wrong ones. Detection would then pass text that a
reader can still see, so such text counts as a picture and is read by OCR.
"""

import ctypes
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

import cv2
import pypdfium2.raw as raw
from rapidfuzz import fuzz

from pii.formats.image import models
from pii.formats.pdf.glyphs import UNKNOWN, Glyph, make_word
from pii.formats.pdf.page import Shape
from pii.formats.pdf.visibility import Ink

_SHORTEST_SAMPLE, _LONGEST_SAMPLE = 4, 14
_SAMPLES = 3
_MOST_SYMBOLS = 3
_LARGEST_SYMBOL = 24  # points

Words = Sequence[Sequence[Glyph]]


class FontCheck:
    """Remembers its verdicts over the pages of one document."""

    def __init__(self) -> None:
        self._honest: set[Hashable] = set()

    def doubtful_shapes(self, words: Words, ink: Ink) -> set[Shape]:
        shown = [word for word in words if not all(g.hidden or g.concealed for g in word)]
        fonts = {shape: _font_of(shape) for shape in {g.shape for word in shown for g in word}}
        by_font: dict[Hashable, list[list[Glyph]]] = defaultdict(list)
        for word in shown:
            for font in {fonts[glyph.shape] for glyph in word}:
                by_font[font].append([glyph for glyph in word if fonts[glyph.shape] == font])
        false = {font for font, own in by_font.items() if not self._is_honest(font, own, ink)}
        doubtful = {shape for shape, font in fonts.items() if font in false}
        doubtful.update(g.shape for word in shown if _is_unreadable(word) for g in word)
        return _whole_words(doubtful, shown)

    def _is_honest(self, font: Hashable, words: Words, ink: Ink) -> bool:
        # Lone glyphs without a meaning are bullets if they are few, but letters if they differ.
        unknown = (glyph.rect for word in words for glyph in word if glyph.text == UNKNOWN)
        sizes = {(round(r[2] - r[0], 1), round(r[3] - r[1], 1)) for r in unknown}
        if len(sizes) > _MOST_SYMBOLS and not any(_samples(words)):
            return False
        if font in self._honest:
            return True
        samples = list(islice(_samples(words), _SAMPLES))
        if any(_reads_as_said(sample, ink) for sample in samples):
            if not isinstance(font, int):
                self._honest.add(font)
            return True
        return not samples


def _font_of(shape: Shape) -> Hashable:
    """A Type 3 font has neither a name nor a file, only an address that holds for one page."""
    font = raw.FPDFTextObj_GetFont(shape.handle)
    name, size = ctypes.create_string_buffer(256), ctypes.c_size_t()
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    raw.FPDFFont_GetFontData(font, None, 0, size)
    return (name.value, size.value) if size.value else ctypes.addressof(font.contents)


def _is_unreadable(word: Sequence[Glyph]) -> bool:
    """A lone small symbol, such as a bullet or a tick, needs no meaning."""
    if any(_is_oversized(glyph) for glyph in word):
        return True
    unknown = [glyph for glyph in word if glyph.text == UNKNOWN]
    if len(word) > 1 or not unknown:
        return bool(unknown)
    left, top, right, bottom = unknown[0].rect
    return max(right - left, bottom - top) > _LARGEST_SYMBOL or _has_company(unknown[0])


def _has_company(glyph: Glyph) -> bool:
    """Whether its run of text goes on, as it does when the spaces in it are unknown too."""
    return max(glyph.shape.sides) > 2 * _LARGEST_SYMBOL


def _is_oversized(glyph: Glyph) -> bool:
    """A signature or a logo that was made into one letter of a font."""
    left, top, right, bottom = glyph.rect
    short, long = sorted((right - left, bottom - top))
    return short > 12 and long > 2.5 * short and glyph.angle == 0 and right - left == long


def _whole_words(doubtful: set[Shape], words: Words) -> set[Shape]:
    """OCR needs the whole of a word, also where each letter is a run of its own."""
    for word in (*words, *reversed(words)):
        if any(glyph.shape in doubtful for glyph in word):
            doubtful.update(glyph.shape for glyph in word)
    return doubtful


def _samples(words: Words) -> Iterator[Sequence[Glyph]]:
    """Words to check, those with the most different letters first."""
    for word in sorted(words, key=lambda word: -len({glyph.text for glyph in word})):
        sample = word[:_LONGEST_SAMPLE]
        if len({glyph.text for glyph in sample}) < _SHORTEST_SAMPLE:
            return
        if not any(glyph.hidden or glyph.concealed for glyph in sample):
            yield sample


def _reads_as_said(sample: Sequence[Glyph], ink: Ink) -> bool:
    word = make_word(sample)
    quad = word.quad.grown(word.quad.height / 8).moved(ink.scale)
    if quad.height < 7:
        return True  # too small for OCR, and for a reader of the copy
    strip = cv2.normalize(models.cut_strip(ink.pixels, quad), None, 0, 255, cv2.NORM_MINMAX)
    characters = models.read_strip(cv2.cvtColor(255 - strip, cv2.COLOR_GRAY2RGB))
    seen = "".join(character.text for character in characters).replace(" ", "")
    said = unicodedata.normalize("NFKC", word.text)
    if fuzz.ratio(seen.casefold(), said.casefold()) >= 70:
        return True
    # In a script that OCR does not know, a font is doubted only if it plainly shows Latin.
    latin = (
        seen.isascii() and len(seen) >= len(said) and all(c.confidence > 0.9 for c in characters)
    )
    return not latin and not models.alphabet().issuperset(said)
