"""Layer 2 in a run: the examiner reads blocks and, with verify, what they render to."""

from collections.abc import Callable, Sequence
from dataclasses import replace as change

from msgspec.structs import replace

from pii.base.findings import Detection, Finding, Hold, HoldReason
from pii.base.segments import Segment
from pii.detection.examiner import Context, Examiner
from pii.detection.names import Spoken
from pii.detection.overlap import Overlap, Placed
from pii.hiding.block import Block
from pii.hiding.criteria import Criteria
from pii.hiding.hider import Hider
from pii.hiding.spans import Rendered

# How far a model looks past the cuts of a long text.
_CONTEXT_CHARS = 400

Ask = Callable[[Sequence[Sequence[Segment]], Context], list[Detection]]
ToSpan = Callable[[int, int, int], tuple[int, int]]


def examine(examiner: Examiner, blocks: Sequence[Block], context: Context) -> list[Block]:
    """The blocks, with what the examiner says added to their detection."""
    found = _ask(examiner.examine, [block.segments for block in blocks], context)
    return [_with(block, more) for block, more in zip(blocks, found, strict=True)]


def verify(
    examiner: Examiner, blocks: Sequence[Block], context: Context, criteria: Criteria
) -> list[Block]:
    """The verifier's hits are hidden and it looks once more. What it finds then quarantines.

    It sees a block with that block's own values hidden, so other files cannot change the result.
    """
    verified = list(blocks)
    pending = list(range(len(blocks)))
    for is_last in (False, True):
        hiders = [Hider(verified[index], criteria).hide() for index in pending]
        found = _ask(examiner.verify, [hider.rendered.segments for hider in hiders], context)
        again = []
        for index, hider, said in zip(pending, hiders, found, strict=True):
            hits = hider.visible(said.findings)
            drops = _moved(said.drops, hider.rendered.original_span)
            holds = _moved(said.holds, hider.rendered.original_span)
            if hits and not is_last:
                # Its other doubts were about text that is about to change.
                verified[index] = _with(verified[index], Detection(hits, drops))
                again.append(index)
            else:
                holds += [
                    Hold(HoldReason.VERIFIER, "", f.segment, f.start, f.end, f.type) for f in hits
                ]
                verified[index] = _with(verified[index], Detection([], drops, holds))
        pending = again
    return verified


def findings_in(rendered: Rendered, examiner: Examiner, context: Context) -> list[Finding]:
    """What the examiner finds in a rendered block, in the offsets of the original."""
    (said,) = _ask(examiner.examine, [rendered.segments], context)
    return _moved(said.findings, rendered.original_span)


def _ask(ask: Ask, blocks: Sequence[Sequence[Segment]], context: Context) -> list[Detection]:
    overlaps = [Overlap(segments, _CONTEXT_CHARS) for segments in blocks]
    spoken = [Spoken(overlap.segments) for overlap in overlaps]
    answers = ask([one.segments for one in spoken], context) if blocks else []
    return [
        Detection(
            overlap.clip(_moved(said.findings, names.written_span)),
            overlap.clip(_moved(said.drops, names.written_span)),
            overlap.clip(_moved(said.holds, names.written_span)),
        )
        for overlap, names, said in zip(overlaps, spoken, answers, strict=True)
    ]


def _moved(found: Sequence[Placed], to_span: ToSpan) -> list[Placed]:
    spans = ((one, to_span(one.segment, one.start, one.end)) for one in found)
    return [replace(one, start=start, end=end) for one, (start, end) in spans]


def _with(block: Block, more: Detection) -> Block:
    had = block.detection
    drops = list(dict.fromkeys(had.drops + more.drops))
    holds = list(dict.fromkeys(had.holds + more.holds))
    return change(block, detection=Detection(had.findings + more.findings, drops, holds))
