"""`what_to_hide` turns the findings of a block into the spans that are hidden in it.

It is a pure function of the block and the criteria, and it runs no model.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from msgspec.structs import replace

from pii.base.decisions import Hide, Keep, Retype
from pii.base.findings import (
    Detection,
    Detector,
    Drop,
    DropReason,
    Finding,
    HiddenSpan,
    Hold,
    HoldReason,
    PiiType,
    Stats,
    Value,
)
from pii.base.policy import compile_pattern
from pii.base.segments import Role, Segment
from pii.detection import derived, rules
from pii.detection.overlap import Overlap
from pii.detection.terms import Haystack, Hit, TermFinder
from pii.hiding import presets
from pii.hiding.block import Block, Outcome
from pii.hiding.criteria import Criteria, TextDecision
from pii.hiding.exemptions import POLICY, Exemption, Exemptions
from pii.hiding.recurring import RecurringFinder, recurring_from
from pii.hiding.spans import Rendered, is_layer_one, merge

CHECK_ROUNDS = 3
_UNGROUNDED = frozenset(
    {
        DropReason.NOT_IN_TEXT,
        DropReason.TOO_SHORT,
        DropReason.PART_OF_TOKEN,
        DropReason.UNKNOWN_TYPE,
    }
)
_CHOSEN = frozenset({Detector.REVIEWER, Detector.DECLARED})


def what_to_hide(block: Block, criteria: Criteria) -> Outcome:
    return Hider(block, criteria).outcome()


class Hider:
    """Making one works out what is hidden. `rendered` is the block with stand-in tokens."""

    def __init__(self, block: Block, criteria: Criteria) -> None:
        self._block, self._criteria, self._segments = block, criteria, block.segments
        self._overlap = Overlap(block.segments)
        self._drops = list(block.detection.drops)
        self._residual = 0
        self._exemptions = Exemptions(self._find_exemptions())
        found = self._accepted([*block.detection.findings, *self._by_policy()], self._drops)
        scanned = self._accepted(presets.scan(criteria.preset, block.segments), self._drops)
        self._findings = [*found, *scanned, *self._recurrences(found), *self._by_reviewer()]
        self._findings += self._derived()
        self._remaining = self._check()

    def outcome(self) -> Outcome:
        spans, values = self._tally()
        holds = [
            Hold(HoldReason.RESIDUAL, "", f.segment, f.start, f.end, f.type)
            for f in self._remaining
        ]
        holds += filter(None, map(self._still_held, self._block.detection.holds))
        return Outcome(spans, values, self._drops, holds, self._stats())

    def visible(self, found: Iterable[Finding]) -> list[Finding]:
        """Of findings in the rendered text, what counts and is not hidden yet, in the original."""
        spans = ((f, self.rendered.original_span(f.segment, f.start, f.end)) for f in found)
        return self.not_hidden([replace(f, start=start, end=end) for f, (start, end) in spans])

    def not_hidden(self, found: list[Finding]) -> list[Finding]:
        """The same for findings in the original's offsets."""
        whole = self._accepted(found, [])
        pieces = [piece for finding in whole for piece in self.rendered.still_visible(finding)]
        trimmed = (
            presets.around_tokens(self._criteria.preset, self._segments, pieces) if pieces else []
        )
        return [finding for finding in trimmed if finding.detector != Detector.LITERAL]

    def _check(self) -> list[Finding]:
        """Run the rules on the rendered text, and hide what they find. What is left quarantines."""
        for rounds_left in range(CHECK_ROUNDS, -1, -1):
            self._render()
            changed = self.rendered.changed
            shown = [self.rendered.segments[i] for i in changed]
            found = (
                rules.find(shown) + presets.scan(self._criteria.preset, shown) if changed else []
            )
            remaining = self.visible(replace(f, segment=changed[f.segment]) for f in found)
            if not (remaining and rounds_left):
                break
            self._residual += len(remaining)
            self._findings += remaining + self._recurrences(remaining, elsewhere=False)
        return merge(remaining)

    def _render(self) -> None:
        preset = self._criteria.preset
        merged = merge(presets.around_tokens(preset, self._segments, self._findings))
        self._merged = presets.with_home_folders(preset, self._segments, merged)
        self.rendered = Rendered(self._segments, self._merged, partial(presets.stand_in, preset))

    def _accepted(self, findings: list[Finding], drops: list[Drop]) -> list[Finding]:
        if not (
            self._exemptions
            or self._criteria.allow
            or self._criteria.policy.off
            or self._criteria.kept
        ):
            return findings
        accepted = []
        for f in findings:
            if f.also:
                f = replace(f, type=self._criteria.type_that_is_on(f.type, f.also))
            if reason := self._objection(f):
                drop = Drop(self._text(f), f.type, reason, f.detector, f.score)
                drops.append(replace(drop, segment=f.segment, start=f.start, end=f.end))
            else:
                accepted.append(f)
        return accepted

    def _objection(self, finding: Finding) -> DropReason | None:
        value = self._text(finding)
        if finding.detector != Detector.DECLARED and (
            reason := self._criteria.objection(value, finding.type)
        ):
            return reason
        # A finding need not be a whole word, which the search for kept text asks for.
        return (
            DropReason.KEPT if value in self._criteria.kept else self._exemptions.objection(finding)
        )

    def _by_policy(self) -> Iterator[Finding]:
        for segment, start, end, term in self._hits(self._criteria.declared_finder):
            yield Finding(segment, start, end, self._criteria.declared[term], Detector.DECLARED)
        for pattern in self._criteria.policy.patterns:
            yield from self._overlap.clip(
                Finding(index, match.start(), match.end(), pattern.type, Detector.PATTERN)
                for index, segment in enumerate(self._overlap.segments)
                for match in compile_pattern(pattern.regex).finditer(segment.text)
                if match.end() > match.start()
            )

    def _recurrences(self, found: list[Finding], elsewhere: bool = True) -> list[Finding]:
        finders = (
            [self._criteria.wide, self._criteria.of_item(self._block.content)] if elsewhere else []
        )
        own = recurring_from(self._segments, found)
        finders.append(RecurringFinder(k for k in own if not any(k in other for other in finders)))
        hits = [
            hit
            for finder in filter(None, finders)
            for hit in finder.find(self._haystack, self._criteria.counts)
        ]
        names = {i for i, segment in enumerate(self._segments) if segment.role is Role.NAME}
        if names:
            hits += RecurringFinder(own, all_loose=True).find(
                self._haystack,
                lambda recurring, index: index in names and self._criteria.counts(recurring),
            )
        return self._accepted(self._overlap.clip(hits), [])

    def _derived(self) -> list[Finding]:
        sources = {source for segment in self._segments for source in segment.sources}
        if not sources:
            return []
        hidden = derived.hidden_in(self._segments, self._findings)
        # A source in another block is judged alone: by the rules, by the item's recurring texts,
        # and by the text that a reviewer hid at any place.
        if others := [Segment(source) for source in sorted(sources - hidden.keys())]:
            hides = [
                TextDecision(number, replace(action, place=None))
                for number, action in self._block.text_decisions
                if isinstance(action, Hide)
            ]
            block = Block(
                others, Detection(rules.find(others)), self._block.content, text_decisions=hides
            )
            hidden |= derived.hidden_in(others, Hider(block, self._criteria)._findings)
        return self._accepted(list(derived.find(self._segments, hidden)), [])

    def _by_reviewer(self) -> list[Finding]:
        numbered = []
        for segment, start, end, text in self._hits(self._criteria.hidden_finder):
            number, type = self._criteria.hidden[text]
            numbered.append((number, Finding(segment, start, end, type, Detector.REVIEWER), False))
        for number, action in self._block.text_decisions:
            if isinstance(action, Hide):
                numbered += [
                    (number, Finding(*place, action.type, Detector.REVIEWER), not action.everywhere)
                    for place in self._places(action)
                ]
        numbered.sort(key=lambda one: one[0])
        return [
            f for number, f, here in numbered if not self._exemptions.takes_back(f, number, here)
        ]

    def _find_exemptions(self) -> Iterator[Exemption]:
        for hit in self._hits(self._criteria.allowed_finder):
            if self._text(hit).casefold() == hit.term:
                yield Exemption(hit.segment, hit.start, hit.end, POLICY)
        may_stay = self._criteria.allow or self._criteria.policy.off
        for finding in self._block.detection.findings if may_stay else ():
            is_address = finding.type in (PiiType.EMAIL, PiiType.HOST)
            if is_address and self._criteria.objection(self._text(finding), finding.type):
                yield Exemption(finding.segment, finding.start, finding.end, POLICY)
        for hit in self._hits(self._criteria.kept_finder):
            yield Exemption(hit.segment, hit.start, hit.end, self._criteria.kept[hit.term])
        for number, action in self._block.text_decisions:
            if isinstance(action, Keep):
                yield from (Exemption(*place, number, True) for place in self._places(action))

    def _places(self, action: Hide | Keep | Retype) -> Iterator[tuple[int, int, int]]:
        place = action.place
        if place is None:
            # The file changed since, so the place is lost and the whole item stands in for it.
            for index, segment in enumerate(self._segments):
                start = -len(action.text)
                while (start := segment.text.find(action.text, start + len(action.text))) >= 0:
                    yield index, start, start + len(action.text)
        elif place.block == self._block.number:
            yield place.segment, place.start, place.end

    def _still_held(self, hold: Hold) -> Hold | None:
        """A doubt about a value ends once that is hidden or allowed. If a reviewer saw to that,
        the item still waits for their approval."""
        if hold.type is None:
            return hold
        value = Finding(hold.segment, hold.start, hold.end, hold.type, Detector.VERIFIER)
        objection = self._objection(value)
        if not objection and any(self.rendered.still_visible(value)):
            return hold
        by_reviewer = objection is DropReason.KEPT or any(
            f.detector == Detector.REVIEWER
            and f.segment == hold.segment
            and f.start < hold.end
            and hold.start < f.end
            for f in self._findings
        )
        return replace(hold, type=None) if by_reviewer else None

    def _tally(self) -> tuple[list[HiddenSpan], list[Value]]:
        retyped = {
            place: (number, action.type)
            for number, action in self._block.text_decisions
            if isinstance(action, Retype)
            for place in self._places(action)
        }
        any_retyped = bool(retyped or self._criteria.retyped)
        spans: list[HiddenSpan] = []
        values: list[Value] = []
        numbers: dict[tuple[str, PiiType, bool], int] = {}
        for f in self._merged:
            text = self._segments[f.segment].text[f.start : f.end]
            key = text, f.type, f.detector in _CHOSEN
            if any_retyped:
                choices = retyped.get((f.segment, f.start, f.end)), self._criteria.retyped.get(text)
                if latest := max(filter(None, choices), default=None):
                    key = text, latest[1], True
            number = numbers.setdefault(key, len(values))
            if number == len(values):
                values.append(Value(*key, f.detector, f.score, 1))
            else:
                _count(values[number], f)
            spans.append(HiddenSpan(f.segment, f.start, f.end, number, f.detector, f.score))
        return spans, values

    def _stats(self) -> Stats:
        won = Counter(finding.detector for finding in self._merged)
        proposed = Counter(finding.detector for finding in self._block.detection.findings)
        return Stats(
            rules=max(0, sum(n for name, n in won.items() if is_layer_one(name)) - self._residual),
            llm=proposed[Detector.MODEL] + won[Detector.SERVICE],
            llm_ungrounded=sum(drop.reason in _UNGROUNDED for drop in self._drops),
            residual_tokenized=self._residual,
            verify_tokenized=won[Detector.VERIFIER],
            literal_tokens_escaped=won[Detector.LITERAL],
        )

    def _hits(self, finder: TermFinder) -> Iterator[Hit]:
        for hit in finder.find(self._haystack) if finder else ():
            if span := self._overlap.clip_span(hit.segment, hit.start, hit.end):
                yield Hit(hit.segment, *span, hit.term)

    @cached_property
    def _haystack(self) -> Haystack:
        return Haystack([segment.text for segment in self._overlap.segments])

    def _text(self, found: Finding | Hit) -> str:
        return self._segments[found.segment].text[found.start : found.end]


def _count(value: Value, finding: Finding) -> None:
    value.count += 1
    if value.detector == Detector.RECURRENCE or finding.score < value.score:
        value.detector, value.score = finding.detector, finding.score
