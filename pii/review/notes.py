"""Reviewers' notes, without the values that they quote."""

from collections.abc import Iterable, Iterator, Sequence

from pii.base.findings import Detection, Detector, Finding, PiiType
from pii.base.policy import Policy, Preset
from pii.base.segments import Replacement, Segment, splice
from pii.detection import rules
from pii.detection.terms import Haystack, TermFinder
from pii.run.decide import Block, decide
from pii.run.known import KnownFinder
from pii.run.naming import people_in_names
from pii.run.rulebook import Rulebook
from pii.run.state import JobState
from pii.stores.decisions import Keep, TextAction
from pii.stores.records import Known
from pii.stores.vault import Vault


def sanitize_note(
    note: str, state: JobState, vault: Vault, item_ids: Sequence[str], texts: Sequence[str]
) -> str:
    """Quick enough for a decision: it knows the distinctive values of the job, and all those of
    the items and texts that the note is about."""
    items = filter(None, map(state.store.item, item_ids))
    known = [one for item in items for one in state.store.known_in(item.content or "")]
    own = dict.fromkeys(texts, PiiType.OTHER) | {one.text: one.type for one in known}
    return _sanitized([note], own, state, vault)[0]


def sanitize_notes(notes: Sequence[str], state: JobState, vault: Vault) -> list[str]:
    """With every value that is known by now: a note may quote one that was hidden after it."""
    if not any(notes):
        return list(notes)
    known: Iterable[Known] = (one for some in state.known.values() for one in some)
    values = dict.fromkeys(people_in_names(state.store), PiiType.PERSON)
    values |= {one.text: one.type for one in known}
    for issued in vault.issued(state.job.token_scope):
        values[issued.value] = PiiType.__members__.get(issued.type, PiiType.OTHER)
    return _sanitized(notes, values, state, vault)


def _sanitized(
    notes: Sequence[str], values: dict[str, PiiType], state: JobState, vault: Vault
) -> list[str]:
    segments = [Segment(note) for note in notes]
    found = [*rules.find(segments), *_recurring(notes, _decided(state) | values, state.book.wide)]
    # No allow list: what may stand in a document still has no place in the log. Of the two
    # presets, this one leaves the tokens alone that a note cites.
    policy = Policy(declare=state.job.policy.declare, patterns=state.job.policy.patterns)
    outcome = decide(Block(segments, Detection(found)), Rulebook(Preset.TRAJECTORIES, policy))
    replacements: dict[int, list[Replacement]] = {}
    for span in outcome.spans:
        value = outcome.values[span.value]
        token = vault.token_of(state.job.token_scope, value.text) or f"[{value.type}]"
        replacements.setdefault(span.segment, []).append(Replacement(span.start, span.end, token))
    return [splice(note, replacements.get(index, ())) for index, note in enumerate(notes)]


def _decided(state: JobState) -> dict[str, PiiType]:
    actions = (decision.action for decision in state.decisions)
    return {
        action.text: PiiType.OTHER if isinstance(action, Keep) else action.type
        for action in actions
        if isinstance(action, TextAction)
    }


def _recurring(
    notes: Sequence[str], values: dict[str, PiiType], wide: KnownFinder
) -> Iterator[Finding]:
    haystack = Haystack(notes)
    yield from wide.find(haystack, lambda known, segment: True)
    for segment, start, end, text in TermFinder(loose=values).find(haystack):
        yield Finding(segment, start, end, values[text], Detector.REVIEWER)
