"""From what the LLM said about a passage to findings, drops and holds in its block."""

import re
from collections.abc import Iterator, Sequence

from pii.base.findings import Detection, Drop, DropReason, Hold, HoldReason
from pii.base.tokens import ANY_TOKEN
from pii.detection.examiner import Segments
from pii.detection.recall.llm.chat import Answer
from pii.detection.recall.passages import Passage, SegmentRange, is_for_model
from pii.detection.recall.refining.grounding import dropped, ground_quote
from pii.detection.terms import Haystack, TermFinder

# The prompt says to leave these alone, and small models do not. A bare T1059 could be anyone's id.
_PUBLIC_ID = re.compile(r"CVE-\d{4}-\d{4,}|CWE-\d+|T1\d{3}\.\d{3}")
_WORDS = re.compile(r"[^\W_].*[^\W_]", re.DOTALL)
_LONGEST_TOKEN = 70
_LONGEST_EXPLANATION = 1_000
# These say that the model meant something, and that nothing was hidden for it.
_MISSES = frozenset({DropReason.NOT_IN_TEXT, DropReason.UNKNOWN_TYPE, DropReason.PART_OF_TOKEN})


def judge(block: Segments, answers: Sequence[tuple[Passage, Answer]], detector: str) -> Detection:
    found = Detection([], [], [])
    for passage, answer in answers:
        grounded = _ground(block, passage, answer, detector)
        found.findings.extend(grounded.findings)
        found.drops.extend(grounded.drops)
        found.holds.extend(_doubts(passage, answer, grounded))
    found.holds.extend(_near_matches(block, [d for d in found.drops if d.reason in _MISSES]))
    return Detection(
        list(dict.fromkeys(found.findings)),
        list(dict.fromkeys(found.drops)),
        list(dict.fromkeys(found.holds)),
    )


def _ground(block: Segments, passage: Passage, answer: Answer, detector: str) -> Detection:
    found = Detection([], [], [])
    for proposal in dict.fromkeys(answer.proposals):
        one = ground_quote(block, passage, proposal.text, proposal.type, detector)
        found.drops.extend(one.drops)
        if _PUBLIC_ID.fullmatch(proposal.text.strip()):
            found.drops.extend(dropped(block, f, DropReason.EXEMPT) for f in one.findings[:1])
        else:
            found.findings.extend(one.findings)
    return found


def _doubts(passage: Passage, answer: Answer, grounded: Detection) -> Iterator[Hold]:
    """The verifier's yes. Where it quotes what it means, the doubt ends once that is hidden, or if
    the policy allows it."""
    if not answer.doubts:
        return
    why = " ".join(answer.doubts)[:_LONGEST_EXPLANATION]
    for f in grounded.findings:
        yield Hold(HoldReason.IDENTIFYING, why, f.segment, f.start, f.end, f.type)
    if not grounded.findings:
        yield Hold(HoldReason.IDENTIFYING, why, *passage.places(0, len(passage.text))[0])


def _near_matches(block: Segments, misses: Sequence[Drop]) -> Iterator[Hold]:
    """Text that a dropped proposal probably meant: the nearest by edit distance, and any that
    differs only in letter case, accents or spacing."""
    if not misses:
        return
    meant = [(drop, SegmentRange(drop.segment, drop.start, drop.end)) for drop in misses]
    by_text = {drop.text: drop for drop in misses}
    texts = [segment.text if is_for_model(segment) else "" for segment in block]
    for segment, start, end, text in TermFinder(loose=by_text).find(Haystack(texts)):
        meant.append((by_text[text], SegmentRange(segment, start, end)))
    for drop, place in meant:
        for part in _outside_tokens(block, place) if place.segment >= 0 else ():
            yield Hold(
                HoldReason.NEAR_MATCH, f"The model proposed “{drop.text}”.", *part, drop.type
            )


def _outside_tokens(block: Segments, place: SegmentRange) -> Iterator[SegmentRange]:
    segment, start, end = place
    text = block[segment].text
    nearby = ANY_TOKEN.finditer(text, max(0, start - _LONGEST_TOKEN), end + _LONGEST_TOKEN)
    for hole_start, hole_end in [*(token.span() for token in nearby), (end, end)]:
        if words := _WORDS.search(text, start, max(start, min(hole_start, end))):
            yield SegmentRange(segment, *words.span())
        start = max(start, hole_end)
