"""Entries for the audit log. They name tokens and item ids, never a value."""

import getpass
from collections.abc import Sequence

from pii.base.policy import Policy
from pii.base.settings import load_settings
from pii.review.notes import sanitize_note
from pii.review.words import describe_without_text
from pii.run.state import JobState
from pii.stores.audit import Entry, Event
from pii.stores.decisions import Decision, DrawBox, Keep, TextAction, subjects
from pii.stores.vault import Vault, Wanted
from pii.stores.workspace import Workspace


def reviewer() -> str:
    if name := load_settings().reviewer.strip():
        return name
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown user"


def decision_entry(state: JobState, vault: Vault, decision: Decision, event: Event) -> Entry:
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
    return Entry(reviewer(), event, what, items, list(dict.fromkeys(tokens)), note, decision.id)


def policy_entry(before: Policy, after: Policy) -> Entry:
    parts: dict[str, tuple[set[object], set[object]]] = {
        "declared terms": (set(before.declared().items()), set(after.declared().items())),
        "allowed values": (set(before.allow), set(after.allow)),
        "types switched off": (set(before.off), set(after.off)),
        "patterns": (set(before.patterns), set(after.patterns)),
    }
    changes = [
        f"{name}: {len(new - old)} added, {len(old - new)} removed"
        for name, (old, new) in parts.items()
        if old != new
    ]
    return Entry(reviewer(), Event.POLICY, "; ".join(["Change the policy", *changes]))


def record(store: Workspace, event: Event, what: str, tokens: Sequence[str] = ()) -> None:
    store.log.append(Entry(reviewer(), event, what, tokens=list(tokens)))


def _token(state: JobState, vault: Vault, action: TextAction) -> str | None:
    job = state.job
    if isinstance(action, Keep):
        # A token made for this would fix the type of a value that no detector has named.
        return vault.token_of(job.token_scope, action.text)
    wanted = Wanted(action.text, action.type, chosen=True)
    return vault.issue(job.token_scope, [wanted], job.series)[0]
