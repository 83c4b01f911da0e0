"""Scripts and styles. The rules read all of one, and a model only its strings and comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from pii.base.segments import Role, Segment
from pii.formats.markup.source import Piece, text_of

_COMMENT = r"/\*(?P<comment>.*?)(?:\*/|\Z)"
_STRING = r"""(?P<quote>["']|&quot;|&\#39;)(?P<string>(?:\\.|(?!(?P=quote))[^\n\\])*+)(?P=quote)?"""
_IN_SCRIPT = re.compile(
    rf"{_COMMENT}|//(?P<line>[^\n]*)|`(?P<template>(?:\\.|[^`\\])*+)`?|{_STRING}"
    # A regular expression may hold a quote that opens nothing.
    r"|(?:[(,=:\[!&|?;]|\breturn)\s?/(?![/*])(?:\\.|\[[^\]\n]{0,80}\]|[^/\n\\]){1,300}+/",
    re.DOTALL,
)
# A style's other strings name fonts and files.
_IN_STYLE = re.compile(rf"{_COMMENT}|\bcontent\s*:\s*{_STRING}", re.DOTALL)
_LABEL = re.compile(r"""([A-Za-z_][\w-]*)["']?\s*[:=]\s*\Z""")
_LETTERS = re.compile(r"[^\W\d_]{2}")
# `click`, `btn-primary`, `innerHTML`, `#main`
_WORD_OF_CODE = re.compile(r"[#.]?[a-z_$][\w$.:/-]*", re.ASCII)
_LABEL_CHARS = 60


def texts_in(
    source: str, pieces: Sequence[Piece], where: str, is_style: bool = False
) -> Iterator[tuple[list[Piece], Segment]]:
    yield list(pieces), Segment(text_of(pieces), where, role=Role.DATA)
    if not pieces:
        return
    pattern = _IN_STYLE if is_style else _IN_SCRIPT
    for match in pattern.finditer(source, pieces[0].start, pieces[-1].end):
        if not match.lastgroup:
            continue
        own = list(_between(pieces, *match.span(match.lastgroup)))
        text = text_of(own)
        label = _LABEL.search(source, max(0, match.start() - _LABEL_CHARS), match.start())
        if reads_as_words(text) or (label and text.isalpha()):
            yield own, Segment(text, f"{where}, text", label[1] if label else "")


def reads_as_words(text: str) -> bool:
    return bool(_LETTERS.search(text)) and not _WORD_OF_CODE.fullmatch(text)


def _between(pieces: Sequence[Piece], start: int, end: int) -> Iterator[Piece]:
    for index in range(bisect_right(pieces, start, key=lambda piece: piece.end), len(pieces)):
        piece = pieces[index]
        if piece.start >= end:
            return
        if piece.is_escape:
            yield piece
        else:
            first, last = max(start, piece.start), min(end, piece.end)
            text = piece.text[first - piece.start : last - piece.start]
            yield piece._replace(start=first, end=last, text=text)
