"""This module notices prose in a language that the chosen model cannot read."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pii.base.findings import Hold, HoldReason
from pii.base.scripts import KANA, SOUTHEAST_ASIAN, UNSPACED
from pii.base.segments import Role
from pii.base.tokens import ANY_TOKEN
from pii.detection.examiner import Segments
from pii.detection.recall.catalog import Model, catalog
from pii.detection.recall.running.scripts import LANGUAGE_NAMES
from pii.detection.words import PARTICLES, is_ordinary, is_technical, word_set

_SENTENCE = 5  # words; fewer are a name, a label or a greeting
_PASSAGE = 25  # so many words are more than a quotation, however long the rest is
_MUCH = 100  # and so many are too much to leave unread, however they are scattered
_TURN = 7  # and so many, if they are most of a message, are somebody's own words
_MESSAGES = word_set("text content value message prompt")
_SHORT = 40  # characters
_LIKELY = 0.4
_UNLIKELY = 0.02

_STRETCH = re.compile(r"[^\s.!?。](?:[^\n.!?。\"“”«»„()]|[.!?](?=\S)|\n(?=[^\W\dA-Z_])){0,600}")
_ANOTHER_SENTENCE = re.compile(r"[.!?]+\s{1,4}\w")
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"
_WORD = re.compile(
    rf"[{UNSPACED}]{{1,2}}|(?<![^\s(¿¡'’])(?:[^\W\d_]|[{_MARKS}])+(?=[,;:)'’،]?(?:\s|$)|['’]\w)"
)
_NUMBER = re.compile(r"(?<!\S)\d+\b")  # many of these make an address or a table
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
_SYLLABLES = re.compile(f"[{KANA}{SOUTHEAST_ASIAN}]")
# Informal English passes for these, and the last is "no language".
_LIKE_ENGLISH = {"pcm", "zxx"}
_SAME = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "nn": "no", "ext": "es", "an": "es"}


class _Prose(NamedTuple):
    segment: int
    start: int
    end: int
    words: int
    language: str | None  # None if the model covers it


def language_hold(block: Segments, model: Model) -> Hold | None:
    """A hold if uncovered prose is a passage, a message, or a third of a short block."""
    if "multilingual" in model.languages:
        return None
    foreign: list[_Prose] = []
    words: Counter[int] = Counter()  # by segment
    unread = 0
    for prose in _prose(block, model.languages):
        words[prose.segment] += prose.words
        if prose.language:
            foreign.append(prose)
            unread += prose.words
        if unread >= _PASSAGE and _is_passage(foreign, unread):
            break
    else:
        if unread * 3 <= words.total() and not _is_message(block, foreign, words):
            return None
    language = Counter(prose.language for prose in foreign).most_common(1)[0][0]
    first = next(prose for prose in foreign if prose.language == language)
    return Hold(HoldReason.LANGUAGE, _advice(language or "", model), *first[:3])


def _is_passage(foreign: list[_Prose], unread: int) -> bool:
    """Short quotations that are far apart in a long text do not add up to one."""
    last = foreign[-1]
    near = [p for p in foreign[-8:] if p.segment != last.segment or last.start - p.end < 400]
    return sum(prose.words for prose in near) >= _PASSAGE or unread >= _MUCH


def _is_message(block: Segments, foreign: list[_Prose], words: Counter[int]) -> bool:
    """A user's one request is a small part of a conversation, and the likeliest to hold names."""
    unread: Counter[int] = Counter()
    for prose in foreign:
        unread[prose.segment] += prose.words
    return any(
        block[segment].hint in _MESSAGES and count >= _TURN and count * 2 > words[segment]
        for segment, count in unread.items()
    )


def _advice(language: str, model: Model) -> str:
    name = LANGUAGE_NAMES.get(language, "a language")
    covering = [other.name for other in catalog() if language in other.languages]
    remedy = (
        f"The model {covering[0]} covers it: `hushmark models install {covering[0]}`."
        if covering
        else "An LLM that knows the language covers it (PII_RECALL=llm)."
    )
    comma = "," if language in LANGUAGE_NAMES else ""
    return (
        f"Some text is in {name}{comma} which {model.name} does not "
        f"read, so it cannot find the names there. {remedy}"
    )


def _prose(block: Segments, covered: tuple[str, ...]) -> Iterator[_Prose]:
    for number, segment in enumerate(block):
        if segment.role in (Role.TEXT, Role.CELL):
            for start, end in _stretches(segment.text):
                yield _Prose(number, start, end, *_judge(segment.text[start:end], covered))


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Sentences and quotations. One that is too short to tell by goes with the next."""
    start = None
    for stretch in _STRETCH.finditer(text):
        start = stretch.start() if start is None else start
        end = stretch.end()
        if end - start >= _SHORT or not _ANOTHER_SENTENCE.match(text, end):
            yield start, end
            start = None


@lru_cache(maxsize=4096)
def _judge(text: str, covered: tuple[str, ...]) -> tuple[int, str | None]:
    """How many words a stretch has, and their language if it is prose that is not covered."""
    text = ANY_TOKEN.sub("", text)
    words = _WORD.findall(text)
    # Names have capitals, and code has signs: prose is made of what is left.
    plain = [word for word in words if not word[0].isupper() and word not in PARTICLES]
    if text.isupper():
        plain = words if sum(len(word) <= 3 for word in words) * 4 >= len(words) else []
    if len(words) < _SENTENCE or len(plain) < 2 or sum(map(len, words)) * 2 < len(text.strip()):
        return len(words), None
    if _is_list_of_names(text, words) or len(_NUMBER.findall(text)) * 3 > len(words):
        return len(words), None
    english = sum(len(word) > 2 and (is_ordinary(word) or is_technical(word)) for word in plain)
    if "en" in covered and english * 10 >= 7 * sum(len(word) > 2 for word in plain) and english:
        return len(words), None
    return len(words), _uncovered(" ".join(words).lower() if text.isupper() else text, covered)


def _is_list_of_names(text: str, words: list[str]) -> bool:
    """In a script without capitals, names show only by how short the entries of a list are."""
    if _LATIN.match(words[0]) or _SYLLABLES.search(text):
        return False
    return len(words) <= 2 * len(re.split(r"[,;、，\t|\n]", text))


def _uncovered(text: str, covered: tuple[str, ...]) -> str | None:
    chances: Counter[str] = Counter()
    for code, chance in _identifier().rank(text):
        chances["en" if code in _LIKE_ENGLISH else _SAME.get(code, code)] += chance
    language, chance = chances.most_common(1)[0]
    # Close relatives share the probability, so what counts is how little is left for the covered.
    known = sum(chances[code] for code in covered)
    return language if known < _UNLIKELY and chance >= _LIKELY else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
