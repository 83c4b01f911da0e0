"""Capitalized words that a model takes for a name, though they point to nobody."""

import re

from pii.base.findings import PiiType
from pii.detection.recall.reader import Span
from pii.detection.recall.words import (
    TITLES,
    WORD,
    is_informal,
    is_ordinary,
    is_proper,
    word_list,
    word_set,
)

_REACH = 120
_CERTAIN = 0.95  # March and Church are people too
_ORDINALS = word_set("first second third fourth fifth sixth seventh eighth ninth tenth")
_LINKS = word_set("the of and for on s")
_INSTRUMENT = (
    "(?:Act|Agreement|Charter|Code|Convention|Covenant|Declaration|Directive|Law|Policy|Protocol"
    "|Regulations?|Rules|Statute|Treaty)"
)
_INSTRUMENT_BEFORE = re.compile(
    rf"\b{_INSTRUMENT} (?:of|on|for|against)(?: (?:[A-Z][a-z]+|the|of|and|for))* \Z"
)
_INSTRUMENT_FIRST = re.compile(rf"{_INSTRUMENT} (?:of|on|for|against)\b")
_INSTRUMENT_LAST = re.compile(rf"(?: [A-Z][a-z]+){{0,3}} {_INSTRUMENT}\b(?! [A-Z])")


def is_commonplace(text: str, span: Span) -> bool:
    """Such as the Court, Regards, LOL, Tuesday, or a part of the Data Protection Act."""
    words = [
        word for word in WORD.findall(text, span.start, span.end) if word.lower() not in _LINKS
    ]
    if (
        span.type is PiiType.PERSON
        and span.score >= _CERTAIN
        and text[span.start : span.end].istitle()
    ):
        return all(word.lower() in TITLES for word in words) and len(words) > 0
    if all(is_informal(word) or word.lower() in TITLES for word in words):
        return not any(map(str.isdigit, text[span.start : span.end]))
    if not all(map(is_ordinary, words)):
        return False
    if span.type is PiiType.PERSON:
        return len(words) == 1 and _is_body(words[0]) and not is_proper(words[0])
    nouns = [word for word in words if word.lower() not in _ORDINALS]
    return (len(nouns) == 1 and _is_body(nouns[0])) or _is_in_instrument(text, span)


def _is_body(word: str) -> bool:
    return word.lower() in word_list("institutions")


def _is_in_instrument(text: str, span: Span) -> bool:
    return bool(
        _INSTRUMENT_FIRST.match(text, span.start)
        or _INSTRUMENT_LAST.match(text, span.end)
        or _INSTRUMENT_BEFORE.search(text, max(0, span.start - _REACH), span.start)
    )
