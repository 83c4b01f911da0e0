"""The decisions about one content: its places, its pictures, and whether it may go out."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from pii.base.findings import Hold, HoldReason
from pii.formats.document import Box
from pii.run.rulebook import Ruling
from pii.stores.decisions import (
    Approval,
    Approve,
    Decision,
    DrawBox,
    Hide,
    KeepPicture,
    Quarantine,
    Reject,
    SampleMark,
    Subject,
    TextAction,
)
from pii.stores.records import Content, Span

_RISK = list(HoldReason)
_BY_REVIEWER = frozenset({HoldReason.REVIEWER, HoldReason.REJECTED})

_About = TextAction | KeepPicture | DrawBox | Approval | HoldReason


class Local(Struct, frozen=True):
    rulings: list[Ruling] = []
    kept_pictures: frozenset[str] = frozenset()
    boxes: list[Box] = []


class Rulings:
    """A decision follows its content when the file is renamed, and its item when it is edited."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._about: dict[str, list[tuple[int, Subject, _About]]] = {}
        self._kept_pictures: set[str] = set()
        for number, decision in enumerate(decisions):
            for subject, about in self._subjects(decision):
                for key in (subject.item, subject.digest):
                    self._about.setdefault(key, []).append((number, subject, about))

    def local(self, content: Content, items: Iterable[str]) -> Local:
        rulings, boxes = [], []
        pictures = self._kept_pictures.intersection(content.pictures)
        for number, subject, about in self._of(content, items):
            actions = about.words if isinstance(about, DrawBox) else [about]
            for action in actions:
                if isinstance(action, TextAction) and subject.digest == content.digest:
                    rulings.append(Ruling(number, action))
                elif isinstance(action, Hide):
                    rulings.append(Ruling(number, replace(action, place=None)))
            if isinstance(about, DrawBox):
                boxes.append(about.box)
            elif isinstance(about, KeepPicture):
                pictures.add(about.picture)
        return Local(rulings, frozenset(pictures), boxes)

    def reason_to_hold(
        self,
        content: Content,
        items: Sequence[str],
        holds: Iterable[Hold],
        spans: Callable[[int], Sequence[Span]],
    ) -> HoldReason | None:
        """Why a content is quarantined, if it is. `spans` gives what is hidden in a block."""
        verdict = self.verdict(content, items)
        if verdict is HoldReason.REJECTED:
            return verdict
        holds = list(holds)
        reasons = {hold.reason for hold in holds}
        if isinstance(verdict, Approval):
            stands = (
                reasons <= verdict.reasons
                and not any(hold.type for hold in holds)
                and self.hides_as_much(verdict, content, items, spans)
            )
            if stands:
                return None
            verdict = HoldReason.REVIEWER if verdict.reasons & _BY_REVIEWER else None
        return min(reasons, key=risk) if reasons else verdict

    def verdict(self, content: Content, items: Sequence[str]) -> Approval | HoldReason | None:
        """The reviewer's last word on whether a content may go out, even if it has lapsed."""
        verdicts = [
            (subject.digest == content.digest, number, about)
            for number, subject, about in self._of(content, items)
            if isinstance(about, Approval | HoldReason)
        ]
        # A word on these very bytes counts for more than one on what had their place before.
        return max(verdicts, key=lambda verdict: verdict[:2])[2] if verdicts else None

    def hides_as_much(
        self,
        seen: Approval,
        content: Content,
        items: Sequence[str],
        spans: Callable[[int], Sequence[Span]],
    ) -> bool:
        """Whether a content is the one that the reviewer saw, and shows nothing more."""
        local = self.local(content, items)
        return (
            seen.subject.digest == content.digest
            and local.kept_pictures <= seen.kept_pictures
            and all(box in local.boxes for box in seen.boxes)
            and len(seen.hidden) == content.blocks
            and all(covered(places, spans(n)) for n, places in enumerate(seen.hidden))
        )

    def _of(self, content: Content, items: Iterable[str]) -> list[tuple[int, Subject, _About]]:
        if not self._about:
            return []
        found = {
            (entry[0], entry[1]): entry
            for key in (content.digest, *items)
            for entry in self._about.get(key, ())
        }
        return sorted(found.values(), key=lambda entry: entry[0])

    def _subjects(self, decision: Decision) -> list[tuple[Subject, _About]]:
        match action := decision.action:
            case Approve():
                return [(approval.subject, approval) for approval in action.approvals]
            case Reject():
                return [(subject, HoldReason.REJECTED) for subject in action.subjects]
            case Quarantine():
                return [(subject, HoldReason.REVIEWER) for subject in action.subjects]
            case SampleMark():
                return [(action.seen.subject, HoldReason.REVIEWER)] if action.leaking else []
            case KeepPicture(everywhere=True):
                self._kept_pictures.add(action.picture)
                return []
            case KeepPicture() | DrawBox():
                return [(action.subject, action)]
            case _:
                return [(action.place.subject, action)] if action.place else []


def risk(reason: HoldReason) -> int:
    """0 is the riskiest."""
    return _RISK.index(reason)


def covered(places: Iterable[tuple[int, int, int]], spans: Sequence[Span]) -> bool:
    for segment, start, end in places:
        index = bisect_right(spans, (segment, start), key=lambda s: (s.segment, s.start)) - 1
        if index < 0 or spans[index].segment != segment or spans[index].end < end:
            return False
    return True
