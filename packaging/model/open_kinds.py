"""Where a kind that a source does not label could stand at all.

There it is neither right nor wrong. If it were open everywhere, nothing would keep the model from
taking every rare word in the news for a disease, and every date for a date of birth.
"""

import re
from collections.abc import Iterable

from model.people import in_ascii

_ODD_WORD = re.compile(r"(?<=@)\w+|(?<![\w.-])[\w.-]*(?:[\d_]|\w[.@]\w)(?:[\w.@-]*\w)?", re.ASCII)
_CAPITALIZED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_BIRTH = r"(?i:born|birth|\bdob\b|naci|nasc|geb[.ou]|родил|рожд|doğ|生|태어|출생|년생)"
_SHAPES = {
    **dict.fromkeys(("HOST", "EMAIL", "USERNAME", "ID_NUMBER", "PHONE"), _ODD_WORD),
    **dict.fromkeys(("PERSON", "ORG", "LOCATION"), _CAPITALIZED),
    "ADDRESS": re.compile(r"\d+,?(?: [A-Z]\w*){1,3}"),
    "AGE": re.compile(r"\b\d{1,3}(?!\d)"),
    "DATE": re.compile(r".{0,10}\d(?:.{0,14}\d)*.{0,10}"),
    "DOB": re.compile(rf".{{0,16}}{_BIRTH}.{{0,40}}"),
}
_WORD = re.compile(r"[^\W\d_]{4,}|\b[A-Z]{2,3}\b")
_MEDICAL_ENDING = re.compile(
    r"(?:itis|ite|oma|osis|ose|iasis|emia|pat[ií]a|algia|plasia|uria|tom[ií]a|plastia|ismo|[cmpdz]ina"
    r"|ol|ona|mab|pril|ит|оз|ома)s?$"
)
_MEDICAL_SIGN = re.compile(".{0,4}[病症癌炎瘤薬药병증암]")
_REST_OF_TERM = re.compile(r"(?: (?:de |of )?\w+){0,2}")
_STEM = 6  # letters, which a term's forms and its cognates in other languages mostly share


class OpenKinds:
    def __init__(self, medical_terms: Iterable[str]) -> None:
        # The other words of a longer term, such as "high" and "loss", are mostly everyday ones.
        words = (_WORD.findall(term) for term in medical_terms)
        self._stems = {_stem(max(some, key=len)) for some in words if some}

    def places(self, text: str) -> dict[str, set[int]]:
        """For each kind that is not open everywhere, the offsets at which it is."""
        spans = {kind: [x.span() for x in shape.finditer(text)] for kind, shape in _SHAPES.items()}
        spans["MEDICAL"] = [sign.span() for sign in _MEDICAL_SIGN.finditer(text)]
        for word in _WORD.finditer(text):
            is_long = len(word[0]) > _STEM
            if _stem(word[0]) in self._stems or (is_long and _MEDICAL_ENDING.search(word[0])):
                rest = _REST_OF_TERM.match(text, word.end())
                spans["MEDICAL"].append((word.start(), rest.end() if rest else word.end()))
        return {kind: {at for one in some for at in range(*one)} for kind, some in spans.items()}


def _stem(word: str) -> str:
    plain = in_ascii(word).replace("ph", "f").replace("th", "t").replace("y", "i")
    return (plain or word.lower())[:_STEM]
