"""Decisions about whole items, and the strips that say where they stand."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from app import wording
from app.window.commands import Command, Commands
from app.window.job.deciding import DecisionRunner
from app.window.job.listing import Shelf
from app.window.job.questions import NoteDialog
from app.window.job.sidebar import Sidebar
from app.window.job.standing import standing
from app.window.kit.labels import one_line
from app.window.kit.panels import Banner, column
from app.window.kit.theme import Tone
from app.window.viewer.reader import Reader
from pii.base.decisions import Decision
from pii.base.findings import Hold, HoldReason
from pii.base.jobs import Item, Status
from pii.front.review import Desk, Reading, Round, awaits_review, words

_Verdict = Callable[[Desk, Sequence[str], str], Decision]
_SHOWN_HOLDS = 2


def _can_be_approved(item: Item) -> bool:
    return item.status is Status.QUARANTINED


def _can_be_rejected(item: Item) -> bool:
    return item.status.has_text and item.reason is not HoldReason.REJECTED


def _can_be_quarantined(item: Item) -> bool:
    return item.status.has_text and not awaits_review(item)


_VERDICTS: list[tuple[Command, Command, _Verdict, Callable[[Item], bool]]] = [
    (Command.APPROVE, Command.APPROVE_NOTED, Desk.approve, _can_be_approved),
    (Command.REJECT, Command.REJECT_NOTED, Desk.reject, _can_be_rejected),
    (Command.QUARANTINE, Command.QUARANTINE_NOTED, Desk.quarantine, _can_be_quarantined),
]


class VerdictBar(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._approve = commands.button(Command.APPROVE, primary=True)
        self._reject = commands.button(Command.REJECT)
        self._quarantine = commands.button(Command.QUARANTINE)
        self.standing = Banner(self._approve, self._reject, self._quarantine)
        self.sample = Banner(
            commands.button(Command.CLEAN, "Clean", primary=True),
            commands.button(Command.LEAKING, "Leaking"),
        )
        self._strips = column(self.sample, self.standing, spacing=0)
        self.setLayout(self._strips)

    def add_strip(self, strip: Banner) -> None:
        self._strips.addWidget(strip)

    def show_state(self, items: list[Item], holds: list[Hold], round: Round | None) -> None:
        """`round` is given while the sample is being read."""
        self.sample.say(*(_progress(round) if round else ("", Tone.ACCENT)))
        with_text = [item for item in items if item.status.has_text]
        self._approve.setVisible(any(map(_can_be_approved, with_text)))
        self._reject.setVisible(any(map(awaits_review, with_text)))
        self._quarantine.setVisible(any(map(_can_be_quarantined, with_text)))
        if not with_text or (round and items[0].status is Status.OK):
            self.standing.say("")
        elif len(items) > 1:
            self.standing.say(f"{len(items):,} items are selected. With Shift, a key adds a note.")
        else:
            self.standing.say(_why(items[0], holds), standing(items[0]).tone)


def _why(item: Item, holds: list[Hold]) -> str:
    if not (awaits_review(item) and holds):
        return f"{one_line(str(standing(item)), 300).rstrip('.')}."
    sentences = list(dict.fromkeys(one_line(words.hold(hold), 400) for hold in holds))
    more = len(sentences) - _SHOWN_HOLDS
    rest = [f"There {'is' if more == 1 else 'are'} {more:,} more."] if more > 0 else []
    return " ".join(["Quarantined.", *sentences[:_SHOWN_HOLDS], *rest])


def _progress(round: Round) -> tuple[str, Tone]:
    read = f"{round.read:,} of {len(round.readings):,} read, {round.leaks:,} leaking."
    if round.unread and not round.is_outdated:
        return f"{read} So far: {round.claim}", Tone.ACCENT
    missed = (
        " That misses the target, so a release needs a new draw."
        if round.misses_target and not round.is_outdated
        else ""
    )
    is_good = not (missed or round.is_outdated or round.leaks)
    return f"{read} {round.claim}{missed}", Tone.GOOD if is_good else Tone.WARNING


class Verdicts:
    """The commands that apply to the selected items."""

    def __init__(self, runner: DecisionRunner, sidebar: Sidebar, reader: Reader) -> None:
        self._runner, self._job, self._sidebar, self._reader = runner, runner.job, sidebar, reader

    def offer(self, commands: Commands) -> None:
        offer = partial(commands.offer, self._runner.page)
        for plain, noted, verdict, applies in _VERDICTS:
            when = partial(self._applies, applies)
            offer(plain, partial(self._give, verdict, applies), when)
            offer(noted, partial(self._give, verdict, applies, plain.title), when)
        offer(Command.CLEAN, partial(self._mark, False), partial(self._can_mark, Reading.CLEAN))
        offer(Command.LEAKING, partial(self._mark, True), partial(self._can_mark, Reading.LEAKING))

    def _applies(self, applies: Callable[[Item], bool]) -> bool:
        items = self._sidebar.selection
        # An item that cannot be shown can still be held back.
        is_seen = (
            len(items) > 1
            or self._reader.is_ready
            or (self._reader.has_failed and applies is not _can_be_approved)
        )
        return is_seen and not self._job.is_deciding and any(map(applies, items))

    def _give(self, verdict: _Verdict, applies: Callable[[Item], bool], ask: str = "") -> None:
        ids = [item.id for item in self._sidebar.selection if applies(item)]

        def give(note: str) -> None:
            self._runner.take(lambda desk: verdict(desk, ids, note))

        if ask:
            NoteDialog(self._runner.page, f"{ask} {wording.count(len(ids), 'item')}", give).open()
        else:
            give("")

    def _can_mark(self, reading: Reading) -> bool:
        round, items = self._job.round, self._sidebar.selection
        if not (round and self._sidebar.shelf is Shelf.SAMPLE and len(items) == 1):
            return False
        now = round.readings.get(items[0].id)
        is_open = items[0].id in round.unread or (now is Reading.CLEAN and now is not reading)
        return is_open and self._reader.is_ready and not self._job.is_deciding

    def _mark(self, leaking: bool) -> None:
        """After a clean one it moves on. A leak stays in sight, so that it can be fixed."""
        item_id, round = self._sidebar.selection[0].id, self._job.round
        ids = list(round.readings) if round else []
        unread = set(round.unread if round else ()) - {item_id}
        later = ids[ids.index(item_id) :] + ids
        following = None if leaking else next((id for id in later if id in unread), None)
        self._runner.take(
            lambda desk: desk.mark_sample(item_id, leaking),
            partial(self._sidebar.go_to, following or item_id),
        )
