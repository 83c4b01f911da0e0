"""A conflict arises where two reviewers disagree and neither knew of the other's decision."""

from collections.abc import Iterable, Iterator

from pii.base.decisions import (
    Action,
    Approve,
    Decision,
    DrawBox,
    Hide,
    Keep,
    Quarantine,
    Reject,
    SampleMark,
    Subject,
    subjects,
)


class Conflicts:
    """The safer decision holds: an import neither approves nor keeps against one made here."""

    def __init__(self, unknown_to_them: Iterable[Decision]) -> None:
        actions = [decision.action for decision in unknown_to_them]
        self._approves = {subject.digest: approves for subject, approves in _verdicts(actions)}
        self._hidden = {hide.text.casefold() for action in actions for hide in _hides(action)}

    def is_overruled(self, action: Action) -> bool:
        return isinstance(action, Keep) and action.text.casefold() in self._hidden

    def disarmed(self, action: Action) -> Action | None:
        """Without its approvals of what was held back here."""
        if not isinstance(action, Approve):
            return None if self.is_overruled(action) else action
        left = [one for one in action.approvals if self._approves.get(one.subject.digest, True)]
        return Approve(left) if left else None

    def disputed(self, theirs: Iterable[Action]) -> list[Subject]:
        """The items that one side's last word lets out, and the other's holds back."""
        last = {subject.digest: (subject, approves) for subject, approves in _verdicts(theirs)}
        return [
            subject
            for subject, approves in last.values()
            if self._approves.get(subject.digest, approves) != approves
        ]


def _verdicts(actions: Iterable[Action]) -> Iterator[tuple[Subject, bool]]:
    for action in actions:
        is_leak = isinstance(action, SampleMark) and action.leaking
        if is_leak or isinstance(action, Approve | Reject | Quarantine):
            yield from ((subject, isinstance(action, Approve)) for subject in subjects(action))


def _hides(action: Action) -> list[Hide]:
    if isinstance(action, DrawBox):
        return action.words
    return [action] if isinstance(action, Hide) else []
