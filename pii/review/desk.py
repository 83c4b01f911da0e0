"""The review desk: one job, open for reading and deciding. Threads may share it."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pii.base.errors import InputError
from pii.base.findings import Hold, HoldReason
from pii.base.policy import Policy, Preset
from pii.base.status import Status
from pii.review.view import ItemView
from pii.run.decide import Block, Outcome, decide
from pii.run.locate import require_job
from pii.run.state import JobState, Tokens, open_vault, unpack_block
from pii.stores.decisions import (
    Action,
    Approval,
    Approve,
    Decision,
    Quarantine,
    Reject,
    State,
    Subject,
)
from pii.stores.records import Content, Item, Job
from pii.stores.workspace import Workspace


class ValueRemainsError(InputError):
    def __init__(self, item: Item) -> None:
        super().__init__(
            f"Item {item.id} is held because a value remains in it. Hide or keep that value first."
        )
        self.item = item


@dataclass(frozen=True)
class _Current:
    """A content under today's decisions, which the output may not show yet."""

    outcomes: list[Outcome]
    holds: list[Hold]


class Desk:
    """A decision is on disk when its method returns. `pii.run.publish.republish` then rewrites the
    output, here or in another process."""

    def __init__(self, job_id: str) -> None:
        self.store = Workspace(job_id)
        self.vault = open_vault(self.store.job())
        self._lock = threading.RLock()
        self._state: JobState | None = None

    @classmethod
    def open(cls, output: str | Path) -> "Desk":
        return cls(require_job(output).id)

    def close(self) -> None:
        self.store.close()
        self.vault.close()

    @property
    def job(self) -> Job:
        return self.store.job()

    @property
    def state(self) -> JobState:
        with self._lock:
            self._state = self._state or JobState(self.store)
            return self._state

    def refresh(self) -> None:
        """Take in what a run has found since. In a large job, call it off the GUI thread."""
        state = JobState(self.store)
        with self._lock:
            state.reload_decisions()
            self._state = state

    def item(self, id: str) -> Item:
        if item := self.store.item(id):
            return item
        raise InputError(f"This job has no item {id}. `hushmark review OUT list` shows them.")

    def content(self, item: Item) -> Content:
        content = self.store.content(item.content or "") if item.status.has_text else None
        if content is None:
            raise InputError(f"Item {item.id} has no text to review: its status is {item.status}.")
        return content

    def view(self, item_id: str, block: int = 0) -> ItemView:
        """One block of an item, just as it would be written now."""
        item = self.item(item_id)
        content = self.content(item)
        # Placeholders are numbered from an item's start; vault tokens need no earlier block.
        is_numbered = self.state.job.preset is Preset.TRAJECTORIES
        decided = self.decided(content, range(0 if is_numbered else block, block + 1))
        Tokens(self.state.job, self.vault).give((content, o.values) for _, o in decided)
        shown, outcome = decided[-1]
        holds = [(block, hold) for hold in self._holds(content, block, outcome)]
        holds += [h for h in (content.result.holds if content.result else ()) if h[0] != block]
        return ItemView(item, content, block, shown.segments, outcome, holds)

    def decided(self, content: Content, blocks: Iterable[int]) -> list[tuple[Block, Outcome]]:
        """Blocks under today's policy and decisions. Their values have no tokens yet."""
        state = self.state
        rulings = state.rulings.local(content, self._item_ids(content)).rulings
        unpacked = (unpack_block(self.store.block(content.id, n), rulings) for n in blocks)
        return [(block, decide(block, state.book)) for block in unpacked]

    def decide(self, action: Action, note: str = "") -> Decision:
        decision = Decision(action, note)
        with self._lock, self.store.db.transaction():
            self.store.decisions.add(decision)
            self._apply(decision)
        return decision

    def approve(self, item_ids: Sequence[str], note: str = "") -> Decision:
        return self.decide(Approve([self._approval(self.item(id)) for id in item_ids]), note)

    def reject(self, item_ids: Sequence[str], note: str = "") -> Decision:
        return self.decide(Reject([self.subject(self.item(id)) for id in item_ids]), note)

    def quarantine(self, item_ids: Sequence[str], note: str = "") -> Decision:
        return self.decide(Quarantine([self.subject(self.item(id)) for id in item_ids]), note)

    def undo(self) -> Decision | None:
        with self._lock, self.store.db.transaction():
            return self._move(self.store.decisions.next_undo(), State.UNDONE)

    def redo(self) -> Decision | None:
        with self._lock, self.store.db.transaction():
            return self._move(self.store.decisions.next_redo(), State.ACTIVE)

    def set_policy(self, policy: Policy, path: Path) -> None:
        self.store.save_job(replace(self.job, policy=policy, policy_path=str(path.resolve())))
        self.refresh()

    def subject(self, item: Item) -> Subject:
        return Subject(item.id, self.content(item).digest)

    def _move(self, decision: Decision | None, state: State) -> Decision | None:
        if decision:
            self.store.decisions.set_state(decision, state)
            self._apply(decision)
        return decision

    def _apply(self, decision: Decision) -> None:
        """Show a verdict on the items at once, however long the output takes to follow."""
        self.state.reload_decisions()
        action = decision.action
        if isinstance(action, Approve):
            self._judge([approval.subject for approval in action.approvals])
        elif isinstance(action, Reject | Quarantine):
            self._judge(action.subjects)

    def _judge(self, subjects: Sequence[Subject]) -> None:
        for item in filter(None, (self.store.item(subject.item) for subject in subjects)):
            if item.status.has_text:
                self._judge_content(self.content(item))

    def _judge_content(self, content: Content) -> None:
        current = self._current(content)
        items = [item for item in self.store.items_with(content.id) if item.status.has_text]
        reason = self.state.rulings.reason_to_hold(
            content, [item.id for item in items], current.holds, lambda n: current.outcomes[n].spans
        )
        status = Status.QUARANTINED if reason else Status.OK
        self.store.save_items(replace(item, status=status, reason=reason) for item in items)

    def _approval(self, item: Item) -> Approval:
        content = self.content(item)
        current = self._current(content)
        if any(hold.type for hold in current.holds):
            raise ValueRemainsError(item)
        hidden = [[(s.segment, s.start, s.end) for s in o.spans] for o in current.outcomes]
        reasons = {hold.reason for hold in current.holds} | (
            {item.reason} if item.reason else set()
        )
        pictures = self.state.rulings.local(content, self._item_ids(content)).kept_pictures
        return Approval(self.subject(item), hidden, frozenset(reasons), pictures)

    def _current(self, content: Content) -> _Current:
        outcomes = [outcome for _, outcome in self.decided(content, range(content.blocks))]
        holds = [h for n, outcome in enumerate(outcomes) for h in self._holds(content, n, outcome)]
        return _Current(outcomes, holds)

    def _holds(self, content: Content, block: int, outcome: Outcome) -> list[Hold]:
        """What was found in the written copy stands for as long as that value is hidden."""
        in_copy = [
            hold
            for number, hold in (content.result.holds if content.result else ())
            if number == block and hold.reason is HoldReason.READ_BACK
        ]
        hidden = {(s.segment, s.start, s.end) for s in outcome.spans} if in_copy else set()
        return outcome.holds + [h for h in in_copy if (h.segment, h.start, h.end) in hidden]

    def _item_ids(self, content: Content) -> list[str]:
        return [item.id for item in self.store.items_with(content.id)]
