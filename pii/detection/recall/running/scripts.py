"""This module knows the script of each language, and finds the letters that a model cannot read."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import re2

from pii.base.findings import Detector, Finding, PiiType
from pii.detection.examiner import Segments
from pii.detection.recall.catalog import Model

LANGUAGE_NAMES: dict[str, str] = dict(
    re.findall(
        r"(\w+):(\w+)",
        "ar:Arabic bg:Bulgarian bn:Bengali bs:Bosnian ca:Catalan cs:Czech da:Danish de:German "
        "el:Greek en:English es:Spanish et:Estonian fa:Persian fi:Finnish fr:French gl:Galician "
        "he:Hebrew hi:Hindi hr:Croatian hu:Hungarian id:Indonesian it:Italian ja:Japanese "
        "ko:Korean lt:Lithuanian lv:Latvian mk:Macedonian ms:Malay nl:Dutch no:Norwegian "
        "pl:Polish pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovenian sq:Albanian "
        "sr:Serbian sv:Swedish sw:Swahili ta:Tamil th:Thai tl:Tagalog tr:Turkish uk:Ukrainian "
        "ur:Urdu vi:Vietnamese zh:Chinese",
    )
)
# Every model is taken to read Latin letters, since code and addresses are written in them.
_SCRIPTS = {
    "Arabic": "ar fa ku ps ur",
    "Armenian": "hy",
    "Bengali": "as bn",
    "Cyrillic": "be bg kk ky mk mn ru sr tg uk",
    "Devanagari": "hi mr ne",
    "Ethiopic": "am",
    "Georgian": "ka",
    "Greek": "el",
    "Gujarati": "gu",
    "Gurmukhi": "pa",
    "Han": "ja ko zh",
    "Hangul": "ko",
    "Hebrew": "he yi",
    "Hiragana": "ja",
    "Kannada": "kn",
    "Katakana": "ja",
    "Khmer": "km",
    "Lao": "lo",
    "Malayalam": "ml",
    "Myanmar": "my",
    "Sinhala": "si",
    "Tamil": "ta",
    "Telugu": "te",
    "Thai": "th",
}
# Most text has nothing beyond Latin letters and punctuation, and is passed over quickly.
_BEYOND_LATIN = re.compile("[^\0-\u036f\u1e00-\u206f]")
# A Greek letter that stands alone is a symbol, as in "5 μg" and "α = 0.05".
_SYMBOL = re.compile("[\u0370-\u03ff]")
_ANY_NAME = (PiiType.PERSON, PiiType.ORG, PiiType.LOCATION)


def about_languages(codes: Sequence[str], most: int = 11) -> str:
    named = ", ".join(LANGUAGE_NAMES.get(code, code) for code in codes[:most])
    return f"{named} and {len(codes) - most} more" if len(codes) > most else named


def unread_letters(block: Segments, model: Model) -> Iterator[Finding]:
    """Words in a script that the model does not cover. Any of them may be a name, so all go."""
    if "multilingual" in model.languages:
        return
    for number, segment in enumerate(block):
        if _BEYOND_LATIN.search(segment.text):
            for run in _uncovered(model.languages).finditer(segment.text):
                if not _SYMBOL.fullmatch(run[0]):
                    start, end = run.span()
                    yield Finding(number, start, end, PiiType.OTHER, Detector.MODEL, also=_ANY_NAME)


@cache
def _uncovered(languages: tuple[str, ...]) -> Any:
    covered = [name for name, codes in _SCRIPTS.items() if set(codes.split()) & set(languages)]
    letter = "[^\\PL{}]".format("".join(f"\\p{{{name}}}" for name in ("Latin", "Common", *covered)))
    word = rf"{letter}(?:{letter}|[\pM\p{{Lm}}\x{{200c}}\x{{200d}}])*"
    return re2.compile(f"{word}(?: {word})*")
