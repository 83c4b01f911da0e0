"""JSON inside text: a whole string, between tags or sentences, or cut off before its end."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from pii.base.errors import ItemError
from pii.formats.shared.json_leaves import MAX_DEPTH

TOO_DEEP = f"its JSON is nested more than {MAX_DEPTH} levels deep"


class Number(str):
    """A JSON number as it was written."""

    __slots__ = ()


# An object is a tuple of pairs, so that a key that is used twice hides neither value.
_DECODER = json.JSONDecoder(
    strict=False, parse_int=Number, parse_float=Number, object_pairs_hook=tuple
)
_START = re.compile(r"\s*+([\[{])")
_OPENING = re.compile(r'\{\s*+"|\[\s*+\{\s*+"')
_MARKS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{},]', re.DOTALL)
_WHOLE_ESCAPES = re.compile(r'"(?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+')
_CLOSERS = {"{": "}", "[": "]"}
# Each failed parse costs the length of the text, so the tries are counted.
_MAX_FALSE_STARTS = 20


class Parsed(NamedTuple):
    value: object
    start: int
    end: int
    is_cut: bool = False  # it ends inside its last string


def whole(text: str) -> Parsed | None:
    """The text as one object or array."""
    opening = _START.match(text)
    parsed = _parse(text, opening.start(1)) if opening else None
    return parsed if parsed and not text[parsed.end :].strip() else None


def within(text: str) -> Iterator[Parsed]:
    if parsed := whole(text):
        yield parsed
        return
    position = false_starts = 0
    while false_starts < _MAX_FALSE_STARTS and (opening := _OPENING.search(text, position)):
        parsed = _parse(text, opening.start())
        if parsed is None and not false_starts:
            parsed = _cut_off(text, opening.start())
        if parsed:
            yield parsed
        false_starts += parsed is None
        position = parsed.end if parsed else opening.start() + 1


def _parse(text: str, start: int) -> Parsed | None:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ItemError(TOO_DEEP) from None
    except ValueError:
        return None
    return Parsed(value, start, end)


def _cut_off(text: str, start: int) -> Parsed | None:
    """Closing what is open lets its escapes be decoded, and its keys say what its values are."""
    closers: list[str] = []
    whole_until = last = start
    for mark in _MARKS.finditer(text, start):
        last = mark.start()
        if mark[0] in _CLOSERS:
            closers.append(_CLOSERS[mark[0]])
        elif mark[0] in ("}", "]"):
            closers.pop()
            if not closers:
                return None
        if text[last] != '"':
            whole_until = last if mark[0] == "," else mark.end()
    string = _WHOLE_ESCAPES.match(text, last)
    endings = [(string.end(), '"')] if string and text[string.end() :][:1] != '"' else []
    for end, quote in (*endings, (len(text), ""), (whole_until, "")):
        if parsed := whole(text[start:end] + quote + "".join(reversed(closers))):
            return Parsed(parsed.value, start, end, bool(quote))
    return None
