"""Programs write some words into every file. Hiding those would break it, so they are not read."""

import re
from functools import cache

from pii.base.paths import RESOURCES

_SCHEMA = re.compile(
    r"(?:https?://(?:schemas\.(?:openxmlformats\.org|microsoft\.com|xmlsoap\.org|libreoffice\.org)"
    r"|purl\.org/dc|purl\.oclc\.org/ooxml|www\.w3\.org|(?:\w+\.)?openoffice\.org|docs\.oasis-open\.org"
    r"|ns\.adobe\.com|schema\.org|customooxmlschemas\.google\.com|maven\.apache\.org"
    r"|(?:www\.)?(?:idpf|daisy)\.org)(?:/|$)"
    r"|urn:(?:schemas-microsoft-com|microsoft\.com|oasis:names|org:documentfoundation|openoffice)"
    r"|-//(?:W3C|OASIS|IETF|NISO)//DTD [\w. -]+//EN$)[\w./:#-]*"
)
_NOBODY = re.compile(
    r"(?:(?:microsoft|ms|office|windows|unknown|guest) ){0,2}(?:author|user|admin(?:istrator)?)?"
    r"|unknown|owner|microsoft|openpyxl|python-(?:docx|pptx)|apache poi|tc=\{[0-9a-f-]{36}\}",
    re.IGNORECASE,
)
# Word numbers its own bookmarks. Any other long number may be someone's.
_BOOKMARK = re.compile(r"#?[_ ]?(?:Toc|Ref|Hlk)\d{9,10}")
_BOUNDARY = re.compile(r"_[0-9a-f]{2}_|_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def is_schema(text: str) -> bool:
    """Whether it is the URI of a public standard's namespace, DTD or relationship."""
    return bool(_SCHEMA.fullmatch(text))


def is_stock(name: str) -> bool:
    """Whether it is a name such as "Heading 2", "Picture 7" or "ce12"."""
    if len(name) > 120 or "@" in name:
        return False
    text = words_apart(name)
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    strange = [word for word in words if word.lower() not in _stock_words()]
    if len(strange) < len(words):
        strange = [word for word in strange if f"{word.lower()}?" not in _stock_words()]
    if strange or not words:
        # Generated names: a letter or two, and a short count.
        is_short = all(len(word) <= 2 and word.isascii() for word in strange)
        is_counted = bool(numbers) and len("".join(numbers)) <= (6 if words else 4)
        return (is_short and is_counted and " " not in name.strip()) or not (words or numbers)
    return len("".join(numbers)) <= 8 or bool(_BOOKMARK.fullmatch(name))


def is_nobody(author: str) -> bool:
    """Whether it is what a program writes when it has no author's name."""
    return bool(_NOBODY.fullmatch(author.strip()))


def words_apart(name: str) -> str:
    """`InesVogt_CV` and OpenDocument's `Ines_20_Vogt`, with spaces."""
    return _BOUNDARY.sub(" ", name)


@cache
def _stock_words() -> frozenset[str]:
    text = (RESOURCES / "formats" / "stock-words.txt").read_text(encoding="utf-8")
    return frozenset(re.sub("#.*", "", text).split())
