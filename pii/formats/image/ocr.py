"""The words of a picture that OCR reads with confidence."""

import hashlib
import math
import re
import threading
from collections import OrderedDict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

import cv2
import numpy as np
from msgspec.structs import replace

from pii.formats.image import models
from pii.formats.image.models import STRIP_HEIGHT, Character, Pixels
from pii.formats.image.order import reading_order
from pii.formats.image.words import Quad, Word

SURE_WORD = 0.88  # the mean over its characters
SURE_CHARACTER = 0.5
# A signature or a texture may yield one sure word among nonsense; printed lines do not.
SURE_LINE = 0.8
_SMALLEST_SIDE = 7
_REMEMBERED = 64
_FAINT_SPACE = 0.001  # enough, where the ink has a wide gap too
_JOINERS = frozenset(".-_:/@")  # in typewriter fonts they have wide gaps of their own
_TRIM = STRIP_HEIGHT // 5  # rows into which the next line or an underline may reach
_SPLIT_DOT = re.compile(r"\w\. [a-z\d]|\w \.")
_SPLIT_ADDRESS = re.compile(
    r"\S+@ [\w-]+\.\S*"  # ines@ example.com
    r"|\S+ @[\w-]+\.\S*"  # ines @example.com
    r"|\S+@[\w-]+(\. | \.)[a-z]\S*"  # ines@example. com
    r"|[a-z\d._-]+(\. | \.)[a-z\d._-]+@\S*"  # ines. vogt@example.com
    r"|\S*[a-z]\S* @|\S+@ [a-z][\w-]*"  # ines @ example
    r"|\S+@[\w-]+ \."  # ines@example . com
    r"|\d{1,3}(?: ?\. ?\d{1,3}){3}\W?"  # 10.11. 101.17
)
_LOST_DOT = re.compile(
    r"\S+@[\w-]+ [a-z]{2,3}(?:\.[a-z]{2})?\W?"  # ines@example com
    r"|\w+://[\w.-]+ [a-z]{2,3}/\S*"  # https://example com/a
)
_AS_DIGITS = str.maketrans("lI|Oo", "11100")
_AS_LETTERS = str.maketrans("10", "lo")
_MISREAD_NUMBER = re.compile(r"[+(]?[\dlI|Oo][\dlI|Oo()./-]*[,;:]?")
_MISREAD_WORD = re.compile(r"[A-Z][a-z]*[10][a-z]{2,}\W?")
# What the model makes of a Cyrillic name whose letters all look like Latin ones: `BEPA KOMAPOBA`.
_LOOKS_CYRILLIC = re.compile(r"\W*(?!\d+\W*$)[ABCEHKMOPTXY3][ABCEHKMOPTXY3aceopxy]{2,}\W*")
_UNREAD_WIDTH = 3 * STRIP_HEIGHT // 2  # of the ink of a word that gave no character
_OTHER_SCRIPT = 2  # this many such words show that a picture has a script that is not read

_recent: OrderedDict[bytes, "Reading"] = OrderedDict()
_lock = threading.Lock()


@dataclass(frozen=True)
class Reading:
    words: list[Word]  # in reading order, placed in pixels
    doubtful: int  # how many more were seen


@dataclass(frozen=True)
class _Line:
    quad: Quad
    strip: Pixels
    characters: list[Character]

    @property
    def confidence(self) -> float:
        return fmean([c.confidence for c in self.characters if c.text != " "] or [0])

    @property
    def length(self) -> int:
        return sum(c.text != " " for c in self.characters)

    @property
    def is_text(self) -> bool:
        return self.length >= 3 and self.confidence >= SURE_LINE

    @property
    def evidence(self) -> float:
        return sum(c.confidence**4 for c in self.characters if c.text != " ")


def read_words(pixels: Pixels) -> Reading:
    """Recent pictures are remembered, since a logo comes back on every page."""
    key = hashlib.sha256(np.ascontiguousarray(pixels).data).digest() + repr(pixels.shape).encode()
    with _lock:
        reading = _recent.pop(key, None) or _read(pixels)
        _recent[key] = reading
        if len(_recent) > _REMEMBERED:
            _recent.popitem(last=False)
    return Reading([replace(word) for word in reading.words], reading.doubtful)


def _read(pixels: Pixels) -> Reading:
    if min(pixels.shape[:2]) < _SMALLEST_SIDE or (pixels == pixels[0, 0]).all():
        return Reading([], 0)
    lines = _upright_lines(pixels, models.find_lines(pixels))
    unread = sum(map(_unread_words, lines))
    lines = [line for line in lines if line.characters]
    # A face or a whole QR code can pass for one character. Among text of its size, it is one.
    print_height = max((line.quad.height for line in lines if line.is_text), default=0)
    lines = [line for line in lines if line.length >= 3 or line.quad.height < 1.5 * print_height]
    words: list[Word] = []
    doubtful = 0
    for index in reading_order([line.quad for line in lines]):
        line = lines[index]
        ink = _ink(line.strip)
        groups = _group(line.characters, ink)
        placed = _place(line, ink, groups)
        is_sure = line.confidence >= SURE_LINE
        sure = _sure(groups, unread >= _OTHER_SCRIPT) if is_sure else [False] * len(groups)
        words += (word for word, keep in zip(placed, sure, strict=True) if keep)
        doubtful += sure.count(False)
    return Reading(words, doubtful + unread)


def _unread_words(line: _Line) -> int:
    """The model gives nothing at all for letters that it does not know."""
    inked = _ink(line.strip)[_TRIM:-_TRIM].sum(axis=0) > _TRIM // 2
    for character in line.characters:
        if character.text.isalnum():
            middle = int(character.x)
            inked[max(0, middle - STRIP_HEIGHT // 2) : middle + STRIP_HEIGHT // 2] = False
    # A letter has a stroke or two. A bar, a face or a logo has few edges for its width.
    strokes = np.count_nonzero(np.diff(inked.view(np.int8)) > 0)
    return int(min(strokes // 5, inked.sum() // _UNREAD_WIDTH))


def _upright_lines(pixels: Pixels, quads: list[Quad]) -> list[_Line]:
    """Read each line the way up that the longest read best, and the other way if that fails."""
    quads = sorted(quads, key=lambda quad: -quad.width / quad.height)
    lines: list[_Line] = []
    for quad in quads:
        angle = max(lines[:3], key=lambda line: line.evidence).quad.angle if lines else 0.0
        if quad.width < 1.5 * quad.height and abs(math.sin(quad.angle - angle)) > 0.7:
            quad = Quad(*quad.corners()[1], quad.height, quad.width, quad.angle + math.pi / 2)
        if math.cos(quad.angle - angle) < 0:
            quad = _turned(quad)
        line = _read_line(pixels, quad)
        if line.confidence < 0.93 or not lines:
            other = _read_line(pixels, _turned(quad))
            line = other if other.evidence > 1.2 * line.evidence else line
        lines.append(line)
    return lines


def _turned(quad: Quad) -> Quad:
    return Quad(*quad.corners()[2], quad.width, quad.height, quad.angle + math.pi)


def _read_line(pixels: Pixels, quad: Quad) -> _Line:
    strip = models.cut_strip(pixels, quad)
    return _Line(quad, strip, models.read_strip(strip))


def _ink(strip: Pixels) -> Pixels:
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1].astype(bool)
    return np.asarray(~light if light.mean() > 0.5 else light)


def _group(characters: list[Character], ink: Pixels) -> list[list[Character]]:
    """Words end at spaces, also at those that the model missed, and at what it does not know.

    Rules need this to be right: they do not find a number that runs into the next word.
    """
    columns = ink[_TRIM:-_TRIM].sum(axis=0)
    gaps = [0, *(len(_clear(columns, a.x, b.x)) for a, b in pairwise(characters))]
    wide = max(STRIP_HEIGHT / 5, 2 * median(gaps))
    groups: list[list[Character]] = [[]]
    for character, gap in zip(characters, gaps, strict=True):
        blank = character.text.isspace()
        joined = any(c.text in _JOINERS for c in (character, *groups[-1][-1:]))
        missed = gap > wide and character.space > _FAINT_SPACE and not joined
        far = groups[-1] and character.x - groups[-1][-1].x > 1.4 * STRIP_HEIGHT
        if blank or missed or far:
            groups.append([])
        if not blank:
            groups[-1].append(character)
    return _mend_addresses([_mend_lookalikes(group) for group in groups if group])


def _mend_lookalikes(group: list[Character]) -> list[Character]:
    """In many fonts, only its neighbours tell an l from a 1, or an O from a 0."""
    text = _text(group)
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    if digits >= max(3, 2 * letters) and _MISREAD_NUMBER.fullmatch(text):
        meant = text.translate(_AS_DIGITS)
    elif _MISREAD_WORD.fullmatch(text):
        meant = text.translate(_AS_LETTERS)
    else:
        return group
    return [
        Character(new, c.x, c.confidence, c.space) for c, new in zip(group, meant, strict=False)
    ]


def _mend_addresses(groups: list[list[Character]]) -> list[list[Character]]:
    """The model likes to see a space beside the "@" or a dot of an address or a host name."""
    pitch = median([b.x - a.x for group in groups for a, b in pairwise(group)] or [0])
    mended: list[list[Character]] = []
    for group in groups:
        distance = group[0].x - mended[-1][-1].x if mended else math.inf
        pair = f"{_text(mended[-1])} {_text(group)}" if distance < STRIP_HEIGHT else ""
        if _SPLIT_ADDRESS.fullmatch(pair) or (distance < 1.4 * pitch and _SPLIT_DOT.search(pair)):
            mended[-1] += group
        elif _LOST_DOT.fullmatch(pair):
            mended[-1] += [Character(".", group[0].x - distance / 2, 1, 0), *group]
        else:
            mended.append(group)
    return mended


def _text(group: list[Character]) -> str:
    return "".join(character.text for character in group)


def _sure(groups: list[list[Character]], has_other_script: bool) -> list[bool]:
    """Which words to keep.

    Detection would not know the rest of a number or a name that has lost a part, so a doubtful
    word takes its neighbours of the same kind with it.
    """
    sure = [
        fmean(c.confidence for c in group) >= SURE_WORD
        and all(c.confidence >= SURE_CHARACTER for c in group if c.text.isalnum())
        and not (has_other_script and _LOOKS_CYRILLIC.fullmatch(_text(group)))
        for group in groups
    ]
    kinds = [_kind(_text(group)) for group in groups]
    places = list(range(len(groups)))
    for before, index in (*pairwise(places), *pairwise(reversed(places))):
        if not sure[before] and kinds[index] and kinds[index] == kinds[before]:
            sure[index] = False
    return sure


def _kind(text: str) -> str:
    if any(character.isdigit() for character in text):
        return "number"
    return "name" if text[0].isupper() and not text.endswith(":") else ""


def _place(line: _Line, ink: Pixels, groups: list[list[Character]]) -> list[Word]:
    """Fit each word to its ink, so that it carries nothing of its neighbours."""
    rows = ink.sum(axis=1)
    top, bottom = _margin(rows), STRIP_HEIGHT - _margin(rows[::-1])
    columns = ink[top:bottom].sum(axis=0)
    gaps = [_gap(columns, before[-1].x, after[0].x) for before, after in pairwise(groups)]
    across, down = line.quad.width / len(columns), line.quad.height / STRIP_HEIGHT
    reach = 0.7 * STRIP_HEIGHT
    words = []
    for group, start, stop in zip(groups, [0, *gaps], [*gaps, len(columns)], strict=False):
        left, right = max(start, group[0].x - reach), min(stop, group[-1].x + reach)
        right = max(right, left + 1)
        quad = line.quad.part(left * across, top * down, right * across, bottom * down)
        middles = ((one.x + other.x) / 2 for one, other in pairwise(group))
        cuts = tuple(min(1000, max(0, round((x - left) / (right - left) * 1000))) for x in middles)
        text = _text(group)
        words.append(Word(text, quad, cuts if len(text) == len(group) else (), scanned=True))
    return words


def _margin(rows: Pixels) -> int:
    """How many rows at this edge of a strip are empty or belong to the next line."""
    edge = rows[: STRIP_HEIGHT * 3 // 10]
    row = int(edge.argmin())
    while row + 1 < len(edge) and edge[row + 1] <= edge.min():
        row += 1
    return max(0, row - 2) if edge.min() == 0 else 0


def _gap(columns: Pixels, left: float, right: float) -> float:
    """Where to part two words."""
    clear = _clear(columns, left, right)
    return float(clear.mean()) + 0.5 if len(clear) else (left + right) / 2


def _clear(columns: Pixels, left: float, right: float) -> Pixels:
    """The widest stretch without ink between two characters."""
    clear = int(left) + np.flatnonzero(columns[int(left) : int(right) + 1] == 0)
    return np.asarray(max(np.split(clear, np.flatnonzero(np.diff(clear) > 1) + 1), key=len))
