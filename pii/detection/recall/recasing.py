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
_IN_PIECES = (2, 0)


class Recaser:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._usual = lru_cache(maxsize=65_536)(self._usual_form)

    def sentences(self, text: str) -> Iterator[tuple[int, str]]:
        """The sentences in which a word gains a name's capital, each at its offset."""
        for sentence in _SENTENCE.finditer(text):
            if (recased := self._recased(sentence[0])) and not is_code(sentence[0]):
                yield sentence.start(), recased

    def _recased(self, sentence: str) -> str | None:
        words = _WORD.findall(sentence)
        careless = sum(word.istitle() for word in words[1:]) < _FEW_CAPITALS
        shouted = sentence.isupper() or bool(_SHOUTED.search(sentence))
        forms = {
            word: self._usual(word)
            for word in words
            if (careless and word.islower()) or (shouted and word.isupper())
        }
        if not any(map(str.istitle, forms.values())):
            return None
        recased = _WORD.sub(lambda word: forms.get(word[0], word[0]), sentence)
        return recased if len(recased) == len(sentence) else None

    def _usual_form(self, word: str) -> str:
        lower, title = word.lower(), word.capitalize()
        if is_technical(word) or is_informal(word):
            return word
        if self._rarity(title) == self._rarity(lower):
            return word  # the model does not see case
        if not is_ordinary(word):
            return title if len(word) > 2 else word
        commoner = self._rarity(title) < min(self._rarity(lower), _IN_PIECES)
        return title if commoner and is_proper(word) else lower

    def _rarity(self, word: str) -> tuple[int, int]:
        """A vocabulary lists the commoner words first, and spells the rare ones in pieces."""
        ids = self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return len(ids), max(ids, default=0)
