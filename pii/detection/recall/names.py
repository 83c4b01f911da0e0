"""Making whole names out of the words that a model picked."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pii.base.findings import PiiType
from pii.detection.recall.reader import Span
from pii.detection.recall.words import (
    LEGAL_FORM,
    PARTICLES,
    WORD,
    is_informal,
    is_ordinary,
    is_proper,
    is_technical,
    word_list,
)

_REACH = 40  # characters to look back
_MOST_STEPS = 4
_CUED = 0.9  # the score of a name that its neighbours give away
_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ſ]"
_NAME = rf"{_CAPITAL}[^\W\d_]{{1,30}}"
_PARTICLE = "(?:{})".format("|".join(sorted(PARTICLES - {"y", "e"})))
_TITLED = re.compile(
    rf"\b(?:(?P<title>Mrs?|Ms|Mx|Miss|Dr|Prof|Professor|Herr|Frau|Mme|Mlle|Sra|Srta)\.? "
    rf"|(?:Dear|Hi|Hello|Hey|Thanks|[Nn]ame is),? )"
    rf"(?P<name>(?:{_CAPITAL}\. ?){{0,3}}(?:{_PARTICLE} ){{0,2}}(?P<word>{_NAME})\b"
    rf"|(?:{_CAPITAL}\.){{1,3}})"
)
_UNAMBIGUOUS = {"Mr", "Mrs", "Ms", "Mx", "Herr", "Frau", "Mme"}
_COMPANY_FORM = re.compile(r",? (?:Inc|Ltd|LLC|LLP|PLC|plc|GmbH|SARL|S\.p\.A|B\.V|Pty)\b")
_COMPANY_NAME = re.compile(rf"\b(?!The |Dear )(?:{_NAME}(?: & | |-)){{0,2}}{_NAME}\Z")
_POST_CODE = re.compile(r",? (\d{5})(?=[.,]?(?:\r?\n|$))")
_LOWER_WORD_AFTER = re.compile(r" ([^\W\d_]{3,30})\b(?![:(_@=]|\.\w)")
_LEADING_TITLE = re.compile(r"(?:Mrs?|Ms|Mx|Dr|Prof|Dear)\b\.?\s*")
_DANGLING = re.compile(r"(?: (?:the|and|of|or|for|in|on|at|with|from))+\Z")
_LAST_ACRONYM = re.compile(r"(?<=[a-z]) ([A-Z]{2,3})\Z")
_LINK = re.compile(rf"\.? ?|[-'’‐]| (?:{_PARTICLE} ){{1,2}}")
_INITIAL_AT_END = re.compile(rf"(?<!\w){_CAPITAL}\.?\Z")
_BEFORE_PERSON = re.compile(
    rf"(?<![\w.])(?:{_CAPITAL}\.[ -]?){{1,3}}\Z|(?<!\w)(?:{_PARTICLE}[ -]|[ODdl]['’]|{_NAME}-)\Z"
)
_AFTER_PERSON = re.compile(
    rf"-{_NAME}\b|-(?!based|led|owned)[a-z]{{2,5}}(?= {_NAME})"
    rf"|,? (?:Jr|Sr|II|III)\b| (?:{_PARTICLE} ){{1,2}}{_NAME}\b"
    rf"| {_CAPITAL}\.(?= {_NAME})"
)
_WORD_BEFORE = re.compile(rf"(?<![\w'’])({_NAME}) \Z")
_WORD_AFTER = re.compile(rf"(?:(?<=\b{_CAPITAL})\.)? ({_NAME})\b(?![:(_@=]|\.\w)")
_HYPHENATED_BEFORE = re.compile(rf"(?<!\w){_NAME}-\Z")
_AFTER_ORG = re.compile(rf"-{_NAME}\b|{LEGAL_FORM}\b| & {_NAME}\b")


def given_away(text: str) -> Iterator[Span]:
    """Names that a title, a greeting or a legal form gives away, with or without the model."""
    for match in _TITLED.finditer(text):
        title, word = match["title"], match["word"] or ""
        if title in _UNAMBIGUOUS or (title and not word):
            known = True
        else:  # "Maple Dr. Please call", "Dear Customer"
            known = (bool(title) and is_proper(word)) or (len(word) > 2 and _is_name_like(word))
        if known:
            yield Span(*match.span("name"), PiiType.PERSON, _CUED)
    for form in _COMPANY_FORM.finditer(text):
        if name := _COMPANY_NAME.search(text, max(0, form.start() - 2 * _REACH), form.start()):
            yield Span(name.start(), form.end(), PiiType.ORG, _CUED)


def post_code(text: str, span: Span) -> Iterator[Span]:
    """The number that ends a line after a place's name."""
    if span.type is PiiType.LOCATION and (code := _POST_CODE.match(text, span.end)):
        yield Span(*code.span(1), PiiType.ADDRESS, span.score)


def joined(text: str, spans: list[Span]) -> list[Span]:
    """Spans, in order, with the words of one name made one span."""
    merged: list[Span] = []
    for span in spans:
        if merged and _continues(text, merged[-1], span):
            last = merged[-1]
            type = last.type if last.score >= span.score - 0.1 else span.type
            score = max(last.score, span.score)
            merged[-1] = Span(last.start, max(last.end, span.end), type, score, last.opens)
        else:
            merged.append(span)
    return merged


def _continues(text: str, last: Span, span: Span) -> bool:
    if span.start <= last.end:
        return True
    if not _LINK.fullmatch(text, last.end, span.start):
        return False
    gap, before = text[last.end : span.start], text[last.start : last.end]
    if gap.startswith("."):
        return bool(_INITIAL_AT_END.search(before))
    if " " not in gap or not span.opens:
        return last.type is span.type or gap == " " or " " not in gap
    # Models often take a surname for the start of another name.
    unfinished = " " not in before or bool(_INITIAL_AT_END.search(before))
    return last.type is span.type is PiiType.PERSON and unfinished


def whole_name(text: str, span: Span) -> Span:
    """With its initials, particles, other half and legal form, and without a title."""
    start, end = span.start, span.end
    if title := _LEADING_TITLE.match(text, start, end):
        start = title.end()
        if start == end:
            return span
    if text[start].isupper() and (dangling := _DANGLING.search(text, start, end)):
        end = dangling.start()
    last = _LAST_ACRONYM.search(text, start, end)
    if last and span.type is PiiType.PERSON and is_informal(last[1]):
        end = last.start()  # Ines Vogt CEO
    if span.type is PiiType.PERSON and text[start:end].islower():
        surname = _LOWER_WORD_AFTER.match(text, end)
        if surname and is_proper(text[start:end]) and _is_name_like(surname[1]):
            end = surname.end()
    for _ in range(_MOST_STEPS):
        wider = _earlier(text, start, span.type), _later(text, end, span.type)
        if wider == (start, end):
            break
        start, end = wider
    return replace(span, start=start, end=end)


def _earlier(text: str, start: int, type: PiiType) -> int:
    reach = max(0, start - _REACH)
    pattern = _BEFORE_PERSON if type is PiiType.PERSON else _HYPHENATED_BEFORE
    if match := pattern.search(text, reach, start):
        return match.start()
    match = _WORD_BEFORE.search(text, reach, start)
    return match.start() if match and _is_name_like(match[1]) else start


def _later(text: str, end: int, type: PiiType) -> int:
    if match := (_AFTER_PERSON if type is PiiType.PERSON else _AFTER_ORG).match(text, end):
        return match.end()
    if match := _WORD_AFTER.match(text, end):
        head = type is not PiiType.PERSON and match[1].lower() in word_list("institutions")
        if head or _is_name_like(match[1]):
            return match.end()
    return end


def _is_name_like(word: str) -> bool:
    if _LEADING_TITLE.fullmatch(word) or not WORD.fullmatch(word) or word.isupper():
        return False
    return not (is_ordinary(word) or is_technical(word) or is_informal(word))
