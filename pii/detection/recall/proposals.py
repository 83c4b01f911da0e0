"""From a span model's proposals to findings and drops."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from pii.base.findings import Detection, Drop, DropReason, Finding, PiiType
from pii.base.segments import Role, Segment
from pii.detection import rules
from pii.detection.examiner import Block
from pii.detection.recall.code import Code
from pii.detection.recall.columns import rest_of_columns
from pii.detection.recall.commonplace import is_commonplace
from pii.detection.recall.grounding import NAMES, dropped, ground_span
from pii.detection.recall.names import given_away, joined, post_code, whole_name
from pii.detection.recall.passages import is_for_model
from pii.detection.recall.reader import Span
from pii.detection.recall.words import WORD, is_ordinary, is_proper

# A word of the dictionary is far less often a name than a word that is not in it.
_ORDINARY_BAR = 0.5
_SHOUTED_BAR = 0.9  # cased models see a name in most headings
# A file's name gives the model next to no context.
_FILE_NAME_BAR = 0.6
# Of the threshold. Weaker proposals would bury the ones that are worth a reviewer's time.
_WORTH_SHOWING = 0.4


class Standard(NamedTuple):
    """What it takes for a proposal to become a finding."""

    detector: str
    threshold: float
    # For a token classifier, whose threshold is low: words that often fool it need more.
    wary: bool


def judge(block: Block, spans: dict[int, list[Span]], standard: Standard) -> Detection:
    """`spans` are by segment. The findings come in order, and do not overlap."""
    code, detector = Code(block), standard.detector
    findings: list[Finding] = []
    drops: list[Drop] = []
    for number, segment in enumerate(block):
        if not is_for_model(segment):
            continue
        for span, reason in _verdicts(segment, spans.get(number, []), standard, code):
            proposal = Finding(number, span.start, span.end, span.type, detector, span.score)
            result = dropped(block, proposal, reason) if reason else ground_span(block, proposal)
            if isinstance(result, Drop):
                drops.append(result)
            else:
                findings.append(result)
    findings += rest_of_columns(block, findings, detector)
    return Detection(_as_people(block, _without_overlaps(findings)), _first_of_each(drops), [])


def _verdicts(
    segment: Segment, spans: list[Span], standard: Standard, code: Code
) -> Iterator[tuple[Span, DropReason | None]]:
    text, threshold = segment.text, standard.threshold
    spans = sorted(spans, key=lambda span: (span.start, -span.end))
    exempt = sorted(rules.exempt_spans(text)) if spans else []
    kept = [whole_name(text, span) for span in given_away(text)]
    for span in joined(text, [span for span in spans if span.score >= threshold]):
        if span.type is not PiiType.CREDENTIAL and _is_inside(span, exempt):
            yield span, DropReason.EXEMPT
        elif span.type not in NAMES:
            kept.append(span)
        elif code.owns(segment, span):
            yield span, DropReason.EXEMPT
        elif standard.wary and span.score < _bar(segment, span):
            yield span, DropReason.UNDER_THRESHOLD
        elif is_commonplace(text, span := whole_name(text, span)):
            yield span, DropReason.EXEMPT
        else:
            kept += span, *post_code(text, span)
    yield from ((span, None) for span in joined(text, sorted(kept, key=lambda span: span.start)))
    weak = [span for span in spans if threshold * _WORTH_SHOWING <= span.score < threshold]
    taken = {at for span in kept for at in range(span.start, span.end)} if weak else set()
    for span in joined(text, [span for span in weak if span.start not in taken]):
        if WORD.search(text, span.start, span.end):
            yield span, DropReason.UNDER_THRESHOLD


def _is_inside(span: Span, ranges: list[tuple[int, int]]) -> bool:
    before = bisect_right(ranges, span.start, key=lambda range_: range_[0])
    return before > 0 and span.end <= ranges[before - 1][1]


def _bar(segment: Segment, span: Span) -> float:
    if segment.role is Role.NAME:
        return _FILE_NAME_BAR
    words = [word for word in WORD.findall(segment.text, span.start, span.end) if len(word) > 2]
    if any(is_proper(word) or not is_ordinary(word) for word in words):
        return 0.0
    shouted = all(map(str.isupper, words)) and any(len(word) > 4 for word in words)
    return _SHOUTED_BAR if shouted else _ORDINARY_BAR


def _without_overlaps(findings: list[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for finding in sorted(findings, key=lambda f: (f.segment, f.start, -f.end)):
        last = merged[-1] if merged else None
        if last is None or last.segment != finding.segment or last.end <= finding.start:
            merged.append(finding)
        elif finding.end > last.end:
            merged[-1] = replace(last, end=finding.end)
    return merged


def _as_people(block: Block, findings: list[Finding]) -> list[Finding]:
    """A lone surname passes for a firm or a town, though the block has it in a full name."""
    values = [block[f.segment].text[f.start : f.end] for f in findings]
    pairs = list(zip(findings, values, strict=True))
    people = [value.split() for f, value in pairs if f.type is PiiType.PERSON and " " in value]
    parts = {part for person in people for part in person}
    return [
        replace(f, type=PiiType.PERSON) if f.type in NAMES and value in parts else f
        for f, value in pairs
    ]


def _first_of_each(drops: list[Drop]) -> list[Drop]:
    """A reviewer needs to see "Court" once, not two hundred times."""
    first: dict[tuple[str, DropReason], Drop] = {}
    for drop in drops:
        first.setdefault((drop.text, drop.reason), drop)
    return list(first.values())
