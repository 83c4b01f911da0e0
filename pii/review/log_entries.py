"""Each decision gets an entry in the audit log, which names tokens and items but no value."""

from collections.abc import Sequence

from pii.base.decisions import Decision, DrawBox, Keep, TextAction, subjects
from pii.job.state import JobState
from pii.review.notes import sanitize_note
from pii.review.words import describe_without_text
from pii.stores.audit import Event, LogEntry, reviewer
from pii.stores.vault import Vault, Wanted


def decision_entry(state: JobState, vault: Vault, decision: Decision, event: Event) -> LogEntry:
    action = decision.action
    texts: Sequence[TextAction] = [action] if isinstance(action, TextAction) else []
    if isinstance(action, DrawBox):
        texts = action.words
    tokens = [token for one in texts if (token := _token(state, vault, one))]
    items = [subject.item for subject in subjects(action)]
    note = ""
    if event is Event.DECISION and decision.note:
        note = sanitize_note(decision.note, state, vault, items, [one.text for one in texts])
    what = describe_without_text(action)
    return LogEntry(reviewer(), event, what, items, list(dict.fromkeys(tokens)), note, decision.id)


def _token(state: JobState, vault: Vault, action: TextAction) -> str | None:
    job = state.job
    if isinstance(action, Keep):
        # A token made for this would fix the type of a value that no detector has named.
        return vault.token_of(job.token_scope, action.text)
    wanted = Wanted(action.text, action.type, chosen=True)
    return vault.issue(job.token_scope, [wanted], job.series)[0]
