"""A round is a seeded random draw of passed items, with what the reviewer made of each."""

import random
import secrets
from dataclasses import dataclass
from dataclasses import replace as change
from enum import StrEnum
from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from pii.base.decisions import Approval, Decision, SampleMark, Subject
from pii.base.errors import InputError
from pii.base.findings import HoldReason
from pii.base.jobs import Item, Status
from pii.publish.naming import name_items
from pii.review.current import Current
from pii.review.desk import Desk
from pii.review.leaks import as_drawn, hides_more
from pii.review.sampling.leak_limit import most_leaking, size_for_target
from pii.stores.audit import Event
from pii.stores.records import Content
from pii.stores.samples import Draw

DEFAULT_TARGET = 0.01
DEFAULT_CONFIDENCE = 0.95
MAX_SEED = 999_999_999


class Reading(StrEnum):
    UNREAD = "unread"  # also one that was clean, and of which less is hidden since
    CLEAN = "clean"
    LEAKING = "leaking"  # it was marked so, or it was held back or more of it hidden after the draw
    GONE = "gone"  # it changed or went, so what was drawn cannot be read


@dataclass(frozen=True)
class Round:
    number: int  # from 1
    draw: Draw
    readings: dict[str, Reading]  # by item, in the order of the draw
    approved_since: int  # items outside the draw that a reviewer read and approved
    withheld_since: int  # items of the population that no longer pass
    uncovered: int  # items that passed or changed after the draw, and that nobody read
    unread: list[str]  # also one that leaked by what was hidden in it, until it is marked
    unopened: int = 0  # items that were marked clean without being opened
    unmended: tuple[str, ...] = ()  # items that were marked as leaking, and pass as they were drawn

    @property
    def read(self) -> int:
        gone = sum(one is Reading.GONE for one in self.readings.values())
        return len(self.readings) - gone - len(self.unread)

    @property
    def leaks(self) -> int:
        return sum(one is Reading.LEAKING for one in self.readings.values())

    @property
    def progress(self) -> str:
        return f"{self.read:,} of {len(self.readings):,} read, {self.leaks:,} leaking"

    @property
    def is_outdated(self) -> bool:
        return bool(self.uncovered) or Reading.GONE in self.readings.values()

    @property
    def leak_limit(self) -> int:
        """A clean item counts once all before it are read: picking easy ones is not random."""
        readings = list(self.readings.values())
        gaps = (n for n, one in enumerate(readings) if one in (Reading.UNREAD, Reading.GONE))
        clean = readings[: next(gaps, len(readings))].count(Reading.CLEAN)
        draw = self.draw
        return most_leaking(draw.population, clean + self.leaks, self.leaks, draw.confidence)

    @property
    def share(self) -> Fraction:
        """Of the items that still pass: all that leak may be among those."""
        remaining = self.draw.population - self.withheld_since
        return Fraction(min(self.leak_limit, remaining), max(remaining, 1))

    @property
    def misses_target(self) -> bool:
        return self.misses(self.draw)

    def misses(self, aim: Draw) -> bool:
        """Whether it falls short of a draw's target, at that draw's confidence."""
        share = change(self, draw=replace(self.draw, confidence=aim.confidence)).share
        return aim.target is not None and share >= Fraction(str(aim.target))

    @property
    def claim(self) -> str:
        """What may be said about the output as it is now."""
        if self.is_outdated:
            return "Items passed, changed or went after this draw. A claim needs a new one."
        remaining = self.draw.population - self.withheld_since
        limit, share = min(self.leak_limit, remaining), ceil(self.share * 10_000) / 10_000
        claim = (
            f"At most {limit:,} of {remaining:,} passed items leak ({percent(share)}), "
            f"at {percent(self.draw.confidence)} confidence."
        )
        if self.approved_since:
            claim += f" That leaves out {self.approved_since:,} approved after the draw."
        return claim


def percent(share: float) -> str:
    return f"{share * 100:.6g}%"


def passed_items(desk: Desk) -> list[Item]:
    return [item for item in desk.store.items() if item.status is Status.OK]


def draw_sample(
    desk: Desk,
    target: float | None = None,
    count: int | None = None,
    confidence: float = DEFAULT_CONFIDENCE,
    seed: int | None = None,
) -> Round:
    """Begin a round: of `count` items, or else of as many as the target needs."""
    _check(desk, target, count, confidence, seed)
    contents = desk.store.contents()
    items = sorted(passed_items(desk), key=lambda item: (item.root, item.path, item.position))
    population = {item.id: contents[item.content or ""].digest for item in items}
    if not population:
        raise InputError("No item has passed, so there is nothing to draw from.")
    if count is None:
        target = target or DEFAULT_TARGET
        count = size_for_target(len(population), target, confidence)
    seed = secrets.randbelow(MAX_SEED) if seed is None else seed
    ids = random.Random(seed).sample(list(population), min(count, len(population)))
    drawn = [Subject(id, population[id]) for id in ids]
    draw = Draw(seed, confidence, target, len(population), drawn, seen=_seen(desk, ids))
    with desk.store.db.transaction():
        desk.store.draws.add(draw, population)
        what = f"Draw {len(ids):,} of {len(population):,} passed items with the seed {seed}"
        desk.store.log.record(Event.SAMPLE, what)
    return Round(
        len(desk.store.draws.all()), draw, dict.fromkeys(ids, Reading.UNREAD), 0, 0, 0, ids
    )


def _seen(desk: Desk, ids: list[str]) -> list[Approval]:
    current = desk.caught_up()
    current.expect_many()
    items = [desk.item(id) for id in ids]
    if any(item.name for item in items):
        # The stored names may not have followed the last decision yet.
        names = name_items(current.state, current.tokens())
        items = [replace(item, name=names.get(item.id, "")) for item in items]
    return [current.of(desk.content(item)).seen(item)[0] for item in items]


def mark(desk: Desk, item_id: str, leaking: bool, note: str = "") -> Decision:
    """In the latest round. A leak quarantines its item, and counts even after it is fixed.
    Anything that was hidden in the item after the draw is a leak, whatever the mark says."""
    draws, item = desk.store.draws.all(), desk.item(item_id)
    if not draws or desk.subject(item) not in draws[-1].drawn:
        raise InputError(f"Item {item.id} is not in the latest sample, or has changed since.")
    if not leaking and any(m.leaking for m in _marks(desk, draws[-1]).get(item.id, ())):
        raise InputError(
            "This item was marked as leaking, which counts in its round even once it is fixed. "
            "If that was a slip, undo it."
        )
    seen, _ = desk.seen(item, desk.current())
    return desk.decide(SampleMark(draws[-1].id, leaking, seen), note)


def rounds(desk: Desk) -> list[Round]:
    """It checks each item that was read against today's decisions: call it off the GUI thread."""
    draws = desk.store.draws.all()
    job = _Job(desk) if draws else None
    return [job.round(number, draw) for number, draw in enumerate(draws, 1) if job]


def latest_round(desk: Desk) -> Round | None:
    draws = desk.store.draws.all()
    return _Job(desk).round(len(draws), draws[-1]) if draws else None


class _Job:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._current: Current = desk.caught_up()
        self._current.expect_many()
        self._items = {item.id: item for item in desk.store.items()}
        self._contents = desk.store.contents()

    def round(self, number: int, draw: Draw) -> Round:
        marks, population = _marks(self._desk, draw), self._desk.store.draws.population(draw)
        drawn = as_drawn(self._current, draw)
        mended = {id for id, seen in drawn.items() if self._hides_more(seen)}
        marked = {one.item: self._reading(one, marks.get(one.item, [])) for one in draw.drawn}
        readings = {id: Reading.LEAKING if id in mended else one for id, one in marked.items()}
        outside = [
            self._is_approved(content)
            for item in self._items.values()
            if item.status is Status.OK
            and (content := self._content(item.id))
            and population.get(item.id) != content.digest
        ]
        passing = sum(item.status is Status.OK for item in self._items.values())
        withheld = draw.population - (passing - len(outside))
        clean = (id for id, one in readings.items() if one is Reading.CLEAN)
        leaking = (one for one in draw.drawn if marked[one.item] is Reading.LEAKING)
        return Round(
            *(number, draw, readings, outside.count(True), withheld, outside.count(False)),
            unread=[id for id, one in marked.items() if one is Reading.UNREAD],
            unopened=sum(marks[id][-1].seen.unopened for id in clean),
            unmended=tuple(s.item for s in leaking if s.item not in mended and self._passes(s)),
        )

    def _hides_more(self, seen: Approval) -> bool:
        id = seen.subject.item
        content = self._content(id)
        if content is None or content.digest != seen.subject.digest:
            return False
        now = self._current.of(content)
        # It passed when it was drawn, and to hold it back is to hide all of it.
        is_held = isinstance(
            self._current.state.decision_index.verdict(content, now.item_ids), HoldReason
        )
        return is_held or hides_more(seen, now, self._items[id].name)

    def _passes(self, drawn: Subject) -> bool:
        content = self._content(drawn.item)
        is_same = content is not None and content.digest == drawn.digest
        return is_same and self._items[drawn.item].status is Status.OK

    def _reading(self, drawn: Subject, marks: list[SampleMark]) -> Reading:
        if any(one.leaking for one in marks):
            return Reading.LEAKING
        content = self._content(drawn.item)
        if content is None or content.digest != drawn.digest:
            return Reading.GONE
        if not marks:
            return Reading.UNREAD
        stands = not self._current.of(content).difference(marks[-1].seen).shows_more
        return Reading.CLEAN if stands else Reading.UNREAD

    def _content(self, item_id: str) -> Content | None:
        item = self._items.get(item_id)
        return self._contents.get(item.content or "") if item and item.has_text else None

    def _is_approved(self, content: Content) -> bool:
        now, index = self._current.of(content), self._current.state.decision_index
        verdict = index.verdict(content, now.item_ids)
        return isinstance(verdict, Approval) and not now.difference(verdict).shows_more


def _marks(desk: Desk, draw: Draw) -> dict[str, list[SampleMark]]:
    marks: dict[str, list[SampleMark]] = {}
    for decision in desk.state.decisions:
        if isinstance(decision.action, SampleMark) and decision.action.draw == draw.id:
            marks.setdefault(decision.action.seen.subject.item, []).append(decision.action)
    return marks


def _check(
    desk: Desk, target: float | None, count: int | None, confidence: float, seed: int | None
) -> None:
    if target is not None and count is not None:
        raise InputError("Size the sample by a target or by a count, not by both.")
    if target is not None and not 0 < target < 1:
        raise InputError("The target is a share above 0% and below 100%.")
    if count is not None and count < 1:
        raise InputError("A sample has at least one item.")
    if not 0.5 <= confidence < 1:
        raise InputError("The confidence is at least 50% and below 100%.")
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    if any(draw.seed == seed for draw in desk.store.draws.all()):
        raise InputError("An earlier round had this seed, which would draw the same items again.")
