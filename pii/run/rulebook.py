"""All that says what to hide, beside a block's own findings: the policy, the reviewer's decisions,
and the values known elsewhere."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from pii.base.findings import DropReason, PiiType
from pii.base.policy import Policy, Preset
from pii.detection.allow import AllowList
from pii.detection.terms import TermFinder
from pii.run.known import KnownFinder
from pii.stores.decisions import Decision, Hide, Keep, Retype, TextAction
from pii.stores.records import Known


class Ruling(NamedTuple):
    """A decision about text. Where two disagree, the one with the higher number holds."""

    number: int
    action: TextAction


class Rulebook:
    """Its finders are built on first use, so a new one is cheap to send to another process."""

    def __init__(
        self,
        preset: Preset,
        policy: Policy,
        wide: Sequence[Known] = (),
        long_items: Mapping[str, Sequence[Known]] | None = None,
    ) -> None:
        self.preset = preset
        self.policy = policy
        self.declared = policy.declared()
        self.allow = AllowList(policy.allow)
        self.wide = KnownFinder(wide)
        # A content of one block knows all its own values. A longer one has to be told.
        self._long_items = {id: KnownFinder(known) for id, known in (long_items or {}).items()}
        self.hidden: dict[str, tuple[int, PiiType]] = {}
        self.kept: dict[str, int] = {}
        self.retyped: dict[str, tuple[int, PiiType]] = {}

    def with_decisions(self, decisions: Iterable[Decision]) -> "Rulebook":
        """A copy that also holds the decisions that apply everywhere."""
        book = copy.copy(self)
        book.hidden, book.kept, book.retyped = {}, {}, {}
        for finder in ("hidden_finder", "kept_finder"):
            book.__dict__.pop(finder, None)
        for number, decision in enumerate(decisions):
            match decision.action:
                case Hide(text, type, everywhere=True):
                    book.hidden[text] = number, type
                    book.kept.pop(text, None)
                    book.retyped.pop(text, None)
                case Keep(text, everywhere=True):
                    book.kept[text] = number
                case Retype(text, type, everywhere=True):
                    book.retyped[text] = number, type
        return book

    def knowing(self, content: str, known: Sequence[Known]) -> "Rulebook":
        """A copy for one content that was examined after this book was made."""
        book = copy.copy(self)
        book._long_items = {content: KnownFinder(known)}
        return book

    def of_item(self, content: str) -> KnownFinder:
        return self._long_items.get(content) or KnownFinder(())

    def type_that_is_on(self, type: PiiType, also: Sequence[PiiType]) -> PiiType:
        """Switching firms off must not uncover a person whom the model half took for a firm."""
        return next((one for one in (type, *also) if one not in self.policy.off), type)

    def objection(self, value: str, type: PiiType) -> DropReason | None:
        if type in self.policy.off:
            return DropReason.TYPE_OFF
        return DropReason.ALLOWED if self.allow and self.allow.allows(value, type) else None

    def counts(self, known: Known, segment: int = 0) -> bool:
        """A text stops recurring when the value that it comes from is allowed or kept."""
        type = self.type_that_is_on(known.type, known.also) if known.also else known.type
        return known.origin not in self.kept and not self.objection(known.origin, type)

    @cached_property
    def declared_finder(self) -> TermFinder:
        return TermFinder(loose=self.declared)

    @cached_property
    def allowed_finder(self) -> TermFinder:
        return TermFinder(loose=self.allow.values)

    @cached_property
    def hidden_finder(self) -> TermFinder:
        return TermFinder(loose=self.hidden)

    @cached_property
    def kept_finder(self) -> TermFinder:
        return TermFinder(exact=self.kept)

    def __getstate__(self) -> dict[str, object]:
        return {name: v for name, v in self.__dict__.items() if not name.endswith("_finder")}
