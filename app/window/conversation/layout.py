"""A section for each turn. What tools print, and what only programs read, folds away."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from app import wording
from app.window.viewer.sections import Section, SectionLink
from pii.front.review import ItemView, Segment, Voice, is_conversation, turn_of

_ORDER = {Voice.REASONING: 1, Voice.AGENT: 2, Voice.CALL: 3, Voice.OUTPUT: 4, Voice.DETAILS: 5}
_FOLDING = frozenset({Voice.OUTPUT, Voice.CALL, Voice.SYSTEM, Voice.REASONING})
_FOLDED = frozenset({Voice.TOOLS, Voice.DETAILS, Voice.STRUCTURE})
_FOLDED_WHEN_LONG = frozenset({Voice.OUTPUT, Voice.SYSTEM})
_LONG_LINES, _LONG_CHARS = 6, 600
# A turn's heading says all that these keys would.
_UNLABELLED = frozenset(
    {"text", "content", "value", "message", "parts", "observation", "args_text", "arguments"}
    | {"reasoning", "thinking", "thought", "action", "response", "system_prompt", "prompt"}
)
_NAME_GAP = "  │  "


def as_conversation(view: ItemView) -> list[Section] | None:
    if not is_conversation(view):
        return None
    hidden = Counter(span.segment for span in view.outcome.spans)
    turns = groupby(_as_it_happened(view.segments), key=lambda number: view.segments[number].where)
    return [_section(where, list(numbers), view.segments, hidden) for where, numbers in turns]


def _as_it_happened(segments: Sequence[Segment]) -> Iterator[int]:
    """Some agents write a step's fields in alphabetical order, the thought last."""
    turns = [turn_of(segment.where) for segment in segments]
    steps = groupby(range(len(turns)), key=lambda n: (turns[n].conversation, turns[n].step))
    for (_, step), numbers in steps:
        yield from sorted(numbers, key=lambda n: _ORDER.get(turns[n].voice, 0)) if step else numbers


def _section(
    where: str, numbers: list[int], segments: Sequence[Segment], hidden: Counter[int]
) -> Section:
    voice = turn_of(where).voice
    if voice is Voice.STRUCTURE:
        entries = [SectionLink(number, _NAME_GAP) for number in numbers]
    else:
        hints = (segments[number].hint for number in numbers)
        entries = [
            SectionLink(number, "\n", "" if hint in _UNLABELLED else hint)
            for number, hint in zip(numbers, hints, strict=True)
        ]
    if voice not in _FOLDING and voice not in _FOLDED:
        return Section(where, entries)
    text = "\n".join(segments[number].text.strip() for number in numbers)
    lines = text.count("\n") + 1
    is_long = lines > _LONG_LINES or len(text) > _LONG_CHARS
    if voice not in _FOLDED and not (is_long and voice in _FOLDED_WHEN_LONG):
        return Section(where, entries, folded=False)
    # What a fold hides is said on it, so that the reviewer can tell which to open.
    facts = [] if voice in _FOLDED else [wording.count(lines, "line")]
    if findings := sum(hidden[number] for number in numbers):
        facts.append(wording.count(findings, "finding"))
    return Section(f"{where} ({', '.join(facts)})" if facts else where, entries, folded=True)
