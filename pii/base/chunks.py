"""Cutting text into chunks that join back to it exactly."""

from collections.abc import Iterator

from pii.base.tokens import ANY_TOKEN

STERILIZER_CHARS = 20_000
_BREAKS = (("\n\n", "\n\r\n"), ("\n",), (" ",))
_LONGEST_TOKEN = 70


def cut(text: str, limit: int = STERILIZER_CHARS) -> Iterator[str]:
    """Chunks of at most `limit` characters: at paragraphs, lines, spaces, never inside a token."""
    start = 0
    while len(text) - start > limit:
        end = cut_point(text, start, start + limit)
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def cut_point(text: str, start: int, stop: int) -> int:
    # A break in the first half would make many small chunks, so it is the second choice.
    for earliest in ((start + stop) // 2, start):
        for breaks in _BREAKS:
            places = [(text.rfind(mark, earliest, stop), mark) for mark in breaks]
            if ends := [place + len(mark) for place, mark in places if place >= 0]:
                return max(ends)
    nearby = ANY_TOKEN.finditer(text, max(start, stop - _LONGEST_TOKEN), stop + _LONGEST_TOKEN)
    for token in nearby:
        if token.start() < stop < token.end():
            return token.start() if token.start() > start else token.end()
    return stop
