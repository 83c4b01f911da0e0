"""What the reviewer points at, in words, with the decisions that it allows."""

from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from app import wording
from app.window.commands import Command, Commands
from app.window.job.focus import MOST_PARTS, Focus, Hidden, OnPicture, Scattered, Showing, Target
from app.window.kit.background import Latest
from app.window.kit.labels import ElidedLabel, Label, heading_font, one_line
from app.window.kit.panels import column
from app.window.kit.theme import Tone
from pii.base.findings import Detector, DropReason
from pii.base.progress import Monitor
from pii.front.review import Desk, DropGroup, words

# Counting reads the whole job, so it waits until the reviewer rests on something.
_REST_MS = 350
SCORED = (Detector.MODEL, Detector.VERIFIER, Detector.SERVICE)
_HINT = (
    "Click a highlight, or press N, to see what found it. "
    "To hide text that was missed, select it on either side and press H."
)
_HIDING = Command.HIDE, Command.HIDE_EVERYWHERE
_KEEPING = Command.KEEP, Command.KEEP_EVERYWHERE
_RETYPING = Command.RETYPE, Command.RETYPE_EVERYWHERE
_ROWS = {
    _HIDING: ("Hide here", "Everywhere…"),
    _KEEPING: ("Keep here", "Everywhere…"),
    _RETYPING: ("Change type…", "Everywhere…"),
    (Command.PROMOTE,): ("Promote: hide it everywhere",),
}


class _Said(NamedTuple):
    title: str
    lines: list[str]
    commands: tuple[Command, ...] = ()


class TargetCard(QWidget):
    def __init__(self, desk: Desk, focus: Focus, commands: Commands) -> None:
        super().__init__()
        self._desk, self._focus = desk, focus
        self._counts = Latest(self)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._count)
        self.title, self.facts = ElidedLabel(), Label(wrap=True)
        self.title.setFont(heading_font(self.font(), 1.1))
        self.facts.setMinimumWidth(1)
        self.count = Label(tone=Tone.MUTED, wrap=True)
        grid = QGridLayout()
        grid.setSpacing(6)
        self._buttons = {}
        for line, (row, texts) in enumerate(_ROWS.items()):
            for place, (command, text) in enumerate(zip(row, texts, strict=True)):
                self._buttons[command] = commands.button(command, text)
                grid.addWidget(self._buttons[command], line, place, 1, 2 // len(row))
        self.setLayout(column(self.title, self.facts, self.count, None, grid, spacing=5, margin=12))
        self.setMinimumHeight(9 * self.fontMetrics().height() + 60)
        focus.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        target = self._focus.target
        said = _say(target)
        self.title.setText(said.title)
        self.facts.setText("\n".join(said.lines))
        self.facts.set_tone(Tone.TEXT if target else Tone.MUTED)
        for command, button in self._buttons.items():
            button.setVisible(command in said.commands)
        self._counts.cancel()
        is_counted = isinstance(target, Hidden) or Command.PROMOTE in said.commands
        self.count.setText("Counting…" if is_counted else "")
        self._rest.start() if is_counted else self._rest.stop()

    def _count(self) -> None:
        desk, target = self._desk, self._focus.target
        self._counts.ask(
            lambda monitor: _extent(desk, target, monitor),
            self.count.setText,
            lambda error: self.count.setText("It could not be counted."),
        )


def _how_found(detector: str, score: float) -> str:
    return words.detector(detector) + (f", score {score:.2f}" if detector in SCORED else "")


def _extent(desk: Desk, target: Target, monitor: Monitor) -> str:
    if isinstance(target, Hidden):
        found = desk.occurrences(target.text, monitor)
        places = wording.count(found.count, "place")
        return f"Hidden in {places} in {wording.count(len(found.items), 'item')}"
    promotion = target.promotion() if isinstance(target, DropGroup) else None
    return f"Promoting it hides {desk.impact(promotion, monitor)}" if promotion else ""


def _say(target: Target) -> _Said:
    match target:
        case Hidden(_, span, value):
            lines = [f"{value.type}, as {value.token}", _how_found(span.detector, span.score)]
            return _Said(value.text, lines, _KEEPING + _RETYPING)
        case Showing(_, text, doubt) if doubt and doubt.type:
            return _Said(text, [f"It remains in the result, as {doubt.type}."], _HIDING + _KEEPING)
        case Showing(_, text, doubt):
            line = "This place caused the quarantine." if doubt else "Your selection."
            return _Said(text, [line], _HIDING)
        case Scattered():
            return _say_scattered(target)
        case OnPicture(_, picture, True):
            return _Said(
                f"Picture: {picture.where}", ["This picture is kept, with its findings boxed."]
            )
        case OnPicture(_, picture):
            line = "Only the words that were read with confidence survive, unless you keep it."
            return _Said(f"Picture: {picture.where}", [line], _KEEPING)
        case DropGroup():
            return _say_drop(target)
    return _Said("Nothing selected", [_HINT])


def _say_scattered(selection: Scattered) -> _Said:
    if selection.can_be_hidden:
        line = "Each cell, field or paragraph gets a token of its own."
        return _Said(f"{wording.count(len(selection.parts), 'part')} to hide", [line], _HIDING[:1])
    too_many = f"Select at most {MOST_PARTS} cells, fields or paragraphs to hide them."
    return _Said("Several parts", [too_many if selection.parts else "All of them are hidden."])


def _say_drop(group: DropGroup) -> _Said:
    lines = [f"{group.type}, dropped: {words.drop_reason(group.reason)}"]
    if group.reason is not DropReason.NOT_IN_TEXT:
        lines.append(_how_found(group.detector, group.score))
    elif group.nearest:
        lines.append(f"The nearest text is “{one_line(group.nearest, 60)}”")
    else:
        lines.append("The text has nothing like it.")
    return _Said(group.text, lines, (Command.PROMOTE,) if group.places else ())
