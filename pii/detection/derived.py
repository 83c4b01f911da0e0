"""Text that a file made from other text, as a formula makes `IVogt` from `Ines` and `Vogt`.

It repeats no value as a whole word, so it is compared with what is hidden in its sources.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from pii.base.findings import Detector, Finding, PiiType
from pii.base.segments import Segment
from pii.detection.folding import fold

_WORD = re.compile(r"[^\W_]+")
_RUN = re.compile(r"\d+|[^\W\d_]+")
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?: [\d:]+)?")
_EPOCHS = (date(1899, 12, 30), date(1904, 1, 1))  # a spreadsheet counts days from one of these
_PIECE = 3  # this many characters in common are no chance

# What is hidden in each text. Only the offsets and types of these findings matter.
Hidden = Mapping[str, Sequence[Finding]]


class _Value:
    def __init__(self, text: str, type: PiiType) -> None:
        self.type = type
        self.is_date = bool(_DATE.fullmatch(text))
        self._folded = fold(text)
        self._runs = {_plain(run) for run in _RUN.findall(text)}
        self._spellings = _spellings_of_date(text)

    def has_word(self, word: str) -> bool:
        return _plain(word) in self._runs or _plain(word) in self._spellings

    def has_piece_of(self, word: str) -> bool:
        return any(map(self._has_piece, _RUN.findall(word)))

    def _has_piece(self, run: str) -> bool:
        folded = fold(run)
        if self.has_word(run) or (len(folded) >= _PIECE and folded in self._folded):
            return True
        if run.isdigit():
            pieces = (folded[at : at + _PIECE + 1] for at in range(len(folded) - _PIECE))
            return any(piece in self._folded for piece in pieces)
        words = [word for word in self._runs if word.isalpha()]
        is_short = len(folded) < _PIECE + run.isupper()
        if is_short and any(word[0] in folded for word in words):
            return True  # initials
        return any(len(word) > 1 and word[:_PIECE] in folded for word in words)


def hidden_in(segments: Sequence[Segment], findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    hidden: dict[str, list[Finding]] = {segment.text: [] for segment in segments}
    seen = set()
    for finding in findings:
        text = segments[finding.segment].text
        place = text, finding.start, finding.end
        if finding.detector != Detector.LITERAL and place not in seen:
            seen.add(place)
            hidden[text].append(finding)
    return hidden


def find(segments: Sequence[Segment], hidden: Hidden) -> Iterator[Finding]:
    """The words that were made from a hidden value. `hidden` has an entry for every source."""
    for index, segment in enumerate(segments):
        values = [
            _Value(source[found.start : found.end], found.type)
            for source in segment.sources
            for found in hidden[source]
        ]
        for start, end, value in _spans(segment, values, hidden) if values else ():
            yield Finding(index, start, end, value.type, Detector.RECURRENCE)


def _spans(
    segment: Segment, values: Sequence[_Value], hidden: Hidden
) -> list[tuple[int, int, _Value]]:
    text = segment.text
    if _DATE.fullmatch(text):  # The formula shows how to get back from one date to the other.
        return [(0, len(text), value) for value in values if value.is_date][:1]
    shown = {word for source in segment.sources for word in _shown_words(source, hidden[source])}
    spans: list[tuple[int, int, _Value]] = []
    before = None
    for word in _WORD.finditer(text):
        value = None if fold(word[0]) in shown else _origin(word[0], values, before)
        if value and value is before:
            spans[-1] = spans[-1][0], word.end(), value
        elif value:
            spans.append((*word.span(), value))
        before = value
    return spans


def _origin(word: str, values: Sequence[_Value], before: _Value | None) -> _Value | None:
    whole = (value for value in (before, *values) if value and value.has_word(word))
    return next(whole, None) or next((value for value in values if value.has_piece_of(word)), None)


def _shown_words(source: str, findings: Sequence[Finding]) -> Iterator[str]:
    for word in _WORD.finditer(source):
        if not any(found.start < word.end() and word.start() < found.end for found in findings):
            yield fold(word[0])


def _plain(run: str) -> str:
    return fold(run).lstrip("0") or "0"


def _spellings_of_date(text: str) -> set[str]:
    try:
        day = date.fromisoformat(match[1] if (match := _DATE.fullmatch(text)) else "")
    except ValueError:
        return set()
    forms = ("%b", "%B", "%y", "%d%m%y", "%m%d%y", "%y%m%d")
    numbers = (str((day - epoch).days) for epoch in _EPOCHS)
    return {*numbers, *(_plain(day.strftime(form)) for form in forms)}
