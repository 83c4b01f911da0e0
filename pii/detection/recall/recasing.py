"""Giving capitals back to text that was typed without them, or in nothing else.

A cased model finds next to no name in "ask ines vogt" or "INES VOGT", so it gets a second look.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from tokenizers import Tokenizer

from pii.detection.recall.code import is_code
from pii.detection.recall.words import is_informal, is_ordinary, is_proper, is_technical

_SENTENCE = re.compile(r"\S(?:[^\n.!?]|[.!?](?=\S))*[.!?]?")
_WORD = re.compile(r"(?<![\w@/.\\'’-])[^\W\d_]{2,30}(?![\w@/\\(]|\.\w)")
_SHOUTED = re.compile(r"\b[A-ZÀ-Þ]{2,}\b,? (?:[A-Z]\.? )?[A-ZÀ-Þ]{2,}\b")
_FEW_CAPITALS = 3


class Recaser:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._usual = lru_cache(maxsize=65_536)(self._usual_form)

    def sentences(self, text: str) -> Iterator[tuple[int, str]]:
        """The sentences that read differently with their usual capitals, each at its offset."""
        for sentence in _SENTENCE.finditer(text):
            old = sentence[0]
            words = _WORD.findall(old)
            shouted = bool(_SHOUTED.search(old)) or old.isupper()
            careless = sum(word.istitle() for word in words[1:]) < _FEW_CAPITALS
            if not (careless or shouted) or is_code(old):
                continue
            new = _WORD.sub(lambda word: self._recased(word[0], careless, shouted), old)
            pairs = zip(words, _WORD.findall(new), strict=False)
            if len(new) == len(old) and any(a != b and b.istitle() for a, b in pairs):
                yield sentence.start(), new

    def _recased(self, word: str, careless: bool, shouted: bool) -> str:
        if (word.islower() and careless) or (word.isupper() and shouted):
            return self._usual(word)
        return word

    def _usual_form(self, word: str) -> str:
        lower, title = word.lower(), word.capitalize()
        if is_technical(word) or is_informal(word):
            return word
        if self._rarity(title) == self._rarity(lower):
            return word  # the model does not see case
        if not is_ordinary(word):
            return title if len(word) > 2 else word
        return (
            title
            if self._rarity(title) < min(self._rarity(lower), (2, 0)) and is_proper(word)
            else lower
        )

    def _rarity(self, word: str) -> tuple[int, int]:
        """A vocabulary lists the commoner words first, and spells the rare ones in pieces."""
        ids = self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return len(ids), max(ids, default=0)
