"""Cues: the words that label a value, in running text and in a segment's hint."""

import re
import unicodedata
from functools import cache, lru_cache

from pii.detection.rules.catalog import Link, Rule, phrases, regex, rules, words

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+|#")
_ACCENT = re.compile("[\u0300-\u036f]")
_ASIDE = re.compile(r"\([^()]*\)|\[\d*\]")
_STROKED = str.maketrans("ıđłø", "idlo")
_FIRST_UNSPACED = "\u2e80"
_DISTINCT_LETTERS = 8
_HINT_CHARS = 120


def spellings(cue: str) -> set[str]:
    """The ways in which a cue is written, apart from the case of ASCII letters."""
    forms = {cue, unicodedata.normalize("NFD", cue)}
    if _unaccented(cue).isascii():
        forms.add(_unaccented(cue))
    if " " in cue:
        joints = ("", "_", "-", ".") if cue.isascii() else ("", "_")
        forms |= {form.replace(" ", joint) for form in forms for joint in joints}
    cased = (case(form) for form in forms for case in (str.upper, str.capitalize, str.title))
    return forms | {form.encode().lower().decode() for form in cased}


def is_unspaced(cue: str) -> bool:
    return cue[-1] >= _FIRST_UNSPACED


def starts_word(text: str, start: int, end: int) -> bool:
    """Whether a cue is more than the tail of another word, as "pin" is of "spin"."""
    if start == 0 or not text[start - 1].isalpha():
        return True
    before, cue = text[start - 1], text[start:end]
    if before >= _FIRST_UNSPACED or is_unspaced(cue):
        return True
    if cue[0].isupper() and (before.islower() or cue[1:2].islower()):
        return True
    return len(cue) >= _DISTINCT_LETTERS and cue.isalpha()


def is_cancelled(rule: Rule, before: str) -> bool:
    """Whether the word before a cue gives it another meaning, as in "next page token"."""
    found = _WORD.findall(before.rstrip("_-. ")) if before.rstrip("_-. ")[-1:].isalnum() else []
    return bool(found) and found[-1].lower() in _cancelling(rule.unless)


@lru_cache(maxsize=4096)
def rules_for_hint(hint: str) -> tuple[int, ...]:
    """The rules whose cue is what the hint ends with: `db_password`, but not `password_policy`."""
    plain = _ASIDE.sub(" ", unicodedata.normalize("NFKC", hint[-_HINT_CHARS:]))
    parts = [_key(word) for word in _WORD.findall(plain)]
    numbered = False
    while parts:
        if found := _rules_for_words(parts, numbered):
            return found
        last = parts.pop()
        if regex(r"(?i){number_word}").fullmatch(last):
            numbered = True
        elif not last.isdigit() and last not in words("label_ending"):
            break
    return ()


def _rules_for_words(parts: list[str], numbered: bool) -> tuple[int, ...]:
    cues, hints = _tables()
    label = "".join(parts)
    if label in hints and not numbered:
        return tuple(hints[label])
    before = {len("".join(parts[:count])): " ".join(parts[:count]) for count in range(len(parts))}
    for start in range(len(label)):
        cue = label[start:]
        if start not in before and len(cue) < _DISTINCT_LETTERS and not is_unspaced(cue):
            continue
        found = tuple(
            index
            for index in cues.get(cue, ())
            if _takes(rules()[index], numbered)
            and not is_cancelled(rules()[index], before.get(start, ""))
        )
        if found:
            return found
    return ()


def _takes(rule: Rule, numbered: bool) -> bool:
    """A "token number" is no token, and a "policy" is no policy number."""
    return rule.link is Link.NEAR or numbered == (rule.link is Link.NUMBERED)


@cache
def _tables() -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    cues: dict[str, list[int]] = {}
    hints: dict[str, list[int]] = {}
    for index, rule in enumerate(rules()):
        for table, listed in ((cues, rule.cues), (hints, rule.hints)):
            for key in set(map(_key, phrases(listed))):
                table.setdefault(key, []).append(index)
    return cues, hints


@cache
def _cancelling(unless: str) -> frozenset[str]:
    return frozenset(phrases(unless))


def _key(phrase: str) -> str:
    return "".join(filter(lambda c: c.isalnum() or c == "#", _unaccented(phrase.casefold())))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)
