"""What the reviewer is asked before a decision: a note, a type, and whether its impact is right."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from app.window.kit.background import Latest
from app.window.kit.dialogs import Dialog
from app.window.kit.labels import ElidedLabel, Label, heading_font, one_line
from app.window.kit.panels import Banner
from app.window.kit.theme import Tone, type_ground
from pii.base.findings import PiiType
from pii.base.progress import Monitor
from pii.front.review import MAX_NOTE_CHARS, Impact

_TYPES = sorted(PiiType)
_TYPE_COLUMNS = 3
_NAMED_ITEMS = 4


class NoteDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, agreed: Callable[[str], object]) -> None:
        super().__init__(parent, title, "The note goes into the report, with its values hidden.")
        self.note = QLineEdit(placeholderText="Note", maxLength=MAX_NOTE_CHARS)
        self.note.setAccessibleName("Note")
        self.body.addWidget(self.note)
        self.add_cancel()
        self.add_button(title, self.accept, default=True)
        self.accepted.connect(lambda: agreed(self.note.text()))
        self.note.setFocus()


class DecisionDialog(Dialog):
    """With a `type` it asks for one. With `count` it can be agreed to only once that is shown."""

    def __init__(
        self,
        parent: QWidget,
        verb: str,
        subject: str,
        type: PiiType | None,
        count: Callable[[PiiType, Monitor], Impact] | None,
        agreed: Callable[[PiiType], object],
    ) -> None:
        super().__init__(parent, verb)
        self._count, self._counts = count, Latest(self)
        name = ElidedLabel(one_line(subject, 70))
        name.setFont(heading_font(self.font(), 1.15))
        self.body.addWidget(name)
        self.types = _type_list(self)
        self.types.setCurrentRow(_TYPES.index(type or PiiType.OTHER))
        self.types.setVisible(type is not None)
        if type:
            self.body.addWidget(Label("Choose its type, or type the first letters.", Tone.MUTED))
            self.body.addWidget(self.types)
            self.types.setFocus()
        self.impact, self._items = Banner(), Label(tone=Tone.MUTED)
        self.body.addWidget(self.impact)
        self.body.addWidget(self._items)
        self._items.setVisible(count is not None)
        self._items.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._items.setMinimumHeight((_NAMED_ITEMS + 1) * self.fontMetrics().lineSpacing())
        self.add_cancel()
        self.agree = self.add_button(verb, self.accept, default=True)
        self.accepted.connect(lambda: agreed(self.type))
        self.types.currentRowChanged.connect(self._recount)
        self.types.itemDoubleClicked.connect(self.agree.click)
        self._recount()

    @property
    def type(self) -> PiiType:
        return _TYPES[self.types.currentRow()]

    def _recount(self) -> None:
        if count := self._count:
            type = self.type
            self.agree.setEnabled(False)
            self.impact.say("Counting the places that this changes…")
            self._counts.ask(lambda monitor: count(type, monitor), self._show, self.show_problem)

    def _show(self, impact: Impact) -> None:
        self.impact.say(f"This changes {impact if impact.places or impact.names else 'nothing'}.")
        lines = [one_line(item.path, 60) for item in impact.items[:_NAMED_ITEMS]]
        if more := len(impact.items) - len(lines):
            lines.append(f"and {more:,} more")
        self._items.setText("\n".join(lines))
        self.agree.setEnabled(True)
        if self.types.isHidden():
            self.agree.setFocus()


def _type_list(parent: QWidget) -> QListWidget:
    types = QListWidget(parent)
    types.setAccessibleName("Type")
    for type in _TYPES:
        swatch = QPixmap(12, 12)
        swatch.fill(type_ground(type))
        sign = QIcon(swatch)
        sign.addPixmap(swatch, QIcon.Mode.Selected)
        QListWidgetItem(sign, type, types)
    types.setWrapping(True)
    types.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    metrics = types.fontMetrics()
    cell = QSize(max(map(metrics.horizontalAdvance, _TYPES)) + 48, metrics.height() + 10)
    types.setGridSize(cell)
    rows = -(-len(_TYPES) // _TYPE_COLUMNS)
    types.setFixedHeight(rows * cell.height() + 16)
    types.setMinimumWidth(_TYPE_COLUMNS * cell.width() + 8)
    return types
