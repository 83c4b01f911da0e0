"""A list of the policy that one types into: terms, allowed values or patterns."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from app.window.kit.labels import Label
from app.window.kit.panels import column, row
from app.window.kit.theme import Tone, type_ink
from app.window.review.fields import TypeBox, button
from app.window.review.table import Column, Table
from pii.base.findings import PiiType


class ListLine(NamedTuple):
    text: str
    type: PiiType


class EntryList(QWidget):
    def __init__(self, noun: str, hint: str, example: str, type: PiiType | None) -> None:
        """Without a `type` to start with, its entries have none to choose."""
        super().__init__()
        self.edit = QLineEdit(placeholderText=example)
        self.edit.setAccessibleName(noun)
        self.edit.setMaxLength(10_000_000)  # by default, a pasted list is cut off without a word
        self.edit.installEventFilter(self)
        self.type = TypeBox(type or PiiType.OTHER)
        columns: list[Column[ListLine]] = [Column(noun, lambda entry: entry.text)]
        if type:
            columns.append(Column("Type", lambda e: e.type, 16, ink=lambda e: type_ink(e.type)))
        self.table = Table(f"{noun}s", columns)
        bar = row(self.edit, self.type, button("Add", self.add), button("Remove", self.remove))
        self.setLayout(column(Label(hint, Tone.MUTED, wrap=True), bar, self.table, spacing=10))
        self.layout().setContentsMargins(0, 12, 0, 0)  # type: ignore[union-attr]
        self.type.setVisible(type is not None)
        self.setFocusProxy(self.edit)
        delete = QShortcut(QKeySequence(QKeySequence.StandardKey.Delete), self.table)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(self.remove)

    def set_entries(self, entries: Iterable[ListLine]) -> None:
        self.table.fill(list(dict.fromkeys(entries)))

    def entries(self) -> list[ListLine]:
        """What is typed but not added counts too: a forgotten click must not cost a term."""
        typed = filter(None, map(str.strip, self.edit.text().splitlines()))
        new = [ListLine(text, self.type.type()) for text in typed]
        return list(dict.fromkeys([*self.table.rows.records, *new]))

    def add(self) -> None:
        self.set_entries(self.entries())
        self.table.selectRow(self.table.rows.rowCount() - 1)
        self.edit.clear()

    def remove(self) -> None:
        chosen = self.table.current()
        self.set_entries(entry for entry in self.table.rows.records if entry != chosen)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter adds what is typed. With nothing typed, it goes on to the dialog's button."""
        is_press = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress
        enter = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_press and event.key() in enter and self.edit.text().strip():  # type: ignore[attr-defined]
            self.add()
            return True
        return False
