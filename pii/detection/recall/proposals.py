"""From a span model's proposals to findings and drops."""

from typing import NamedTuple

from pii.base.findings import Detection, Drop, DropReason, Finding, PiiType
from pii.detection.examiner import Block
from pii.detection.recall.grounding import dropped, ground_span


class Proposal(NamedTuple):
    segment: int
    start: int
    end: int
    type: PiiType
    score: float
    opens: bool


def judge(block: Block, proposals: list[Proposal], detector: str, threshold: float) -> Detection:
    """Findings come in order, and do not overlap."""
    merged: list[Proposal] = []
    for p in sorted(p for p in proposals if p.score >= threshold):
        last = merged[-1] if merged else None
        if (
            last
            and last.segment == p.segment
            and (
                p.start <= last.end
                or (not p.opens and block[p.segment].text[last.end : p.start] == " ")
            )
        ):
            merged[-1] = last._replace(end=max(last.end, p.end))
        else:
            merged.append(p)
    results = [ground_span(block, Finding(*p[:4], detector, p.score)) for p in merged]
    return Detection(
        [r for r in results if isinstance(r, Finding)],
        [r for r in results if isinstance(r, Drop)],
        [],
    )
