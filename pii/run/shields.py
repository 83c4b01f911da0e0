"""Text that the policy allows or a reviewer kept, and the findings that it turns into drops."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from pii.base.findings import Detector, DropReason, Finding, PiiType

POLICY = -1


class Shield(NamedTuple):
    segment: int
    start: int
    end: int
    number: int  # of the decision, or POLICY
    is_pointed: bool = False  # the reviewer pointed at this very place


class Shields:
    def __init__(self, shields: Iterable[Shield]) -> None:
        self._shields = sorted(shields)
        self._longest = max((shield.end - shield.start for shield in self._shields), default=0)

    def __bool__(self) -> bool:
        return bool(self._shields)

    def objection(self, finding: Finding) -> DropReason | None:
        for shield in self._around(finding):
            if _covers(shield, finding):
                return DropReason.ALLOWED if shield.number == POLICY else DropReason.KEPT
        return None

    def takes_back(self, hidden: Finding, decided: int, only_here: bool) -> bool:
        """What a reviewer hid shows again only if they later keep that very text, and at that
        very place if they hid it there alone. `decided` is the number of the hiding."""
        return any(
            (shield.start, shield.end) == (hidden.start, hidden.end)
            and shield.number > decided
            and (shield.is_pointed or not only_here)
            for shield in self._around(hidden)
        )

    def _around(self, finding: Finding) -> list[Shield]:
        first = bisect_left(self._shields, (finding.segment, finding.end - self._longest))
        last = bisect_right(self._shields, (finding.segment, finding.start + 1))
        return [shield for shield in self._shields[first:last] if shield.end >= finding.end]


def _covers(shield: Shield, finding: Finding) -> bool:
    is_whole = (shield.start, shield.end) == (finding.start, finding.end)
    if finding.detector == Detector.DECLARED:
        return is_whole and shield.number != POLICY
    # Keeping a URL or a command is no decision about the password in it.
    return is_whole or finding.type is not PiiType.CREDENTIAL
