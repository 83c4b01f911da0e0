"""One side of the text, read-only, with its highlights."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip

from app.window.kit.labels import tooltip
from app.window.kit.theme import colours, type_ground, type_ink
from app.window.viewer.sheet import Column, Stretch

Extent = tuple[int, int]


class Pane(QPlainTextEdit):
    """It speaks in offsets of its column. Only what is in sight is highlighted, so the number
    of findings does not matter."""

    clicked = Signal(int)
    scrolled = Signal()

    def __init__(self, name: str, inked: bool) -> None:
        super().__init__()
        self._inked = inked
        self.column = Column("", [])
        self._top = 0
        self._marked: Extent | None = None
        self._doubts: list[Extent] = []
        self.setAccessibleName(name)
        self.setProperty("flat", True)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTabStopDistance(32)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.document().setDocumentMargin(12)
        self.verticalScrollBar().valueChanged.connect(self._bar_moved)

    def show_column(self, column: Column, doubts: list[Extent]) -> None:
        is_new = column.shown.display != self.column.shown.display
        self.column, self._doubts, self._marked = column, doubts, None
        if is_new:
            self.setExtraSelections([])
            self.setPlainText(column.shown.display)
            self._top = 0
        self.highlight()

    def selection(self) -> Extent:
        cursor, shown = self.textCursor(), self.column.shown
        return shown.offset(cursor.selectionStart()), shown.offset(cursor.selectionEnd())

    def select(self, start: int, end: int) -> None:
        self.setTextCursor(self._cursor(start, end))

    def mark(self, extent: Extent | None) -> None:
        self._marked = extent
        self.highlight()

    def top(self) -> int:
        block = self.firstVisibleBlock()
        above = -self.contentOffset().y()
        line = min(round(above / self.fontMetrics().lineSpacing()), block.layout().lineCount() - 1)
        inset = block.layout().lineAt(line).textStart() if line > 0 else 0
        return self.column.shown.offset(block.position() + inset)

    def scroll_to(self, offset: int) -> None:
        position = self.column.shown.position(offset)
        block = self.document().findBlock(position)
        # Qt wraps a paragraph only when it is seen, so getting there can change its line number.
        for _ in range(2 if block.isValid() else 0):
            self.blockBoundingRect(block)
            line = block.layout().lineForTextPosition(position - block.position())
            inset = line.lineNumber() if line.isValid() else 0
            self.verticalScrollBar().setValue(block.firstLineNumber() + inset)

    def in_sight(self) -> Extent:
        corner = QPoint(self.viewport().width(), self.viewport().height())
        last = self.cursorForPosition(corner)
        last.movePosition(QTextCursor.MoveOperation.EndOfLine)
        return self.top(), self.column.shown.offset(last.position())

    def highlight(self) -> None:
        top, bottom = self.in_sight()
        looks = [(s.start, s.end, self._look(s)) for s in self.column.between(top, bottom + 1)]
        theme = colours()
        doubt = _format(theme.danger, theme.danger_ground)
        doubt.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        looks += [
            (start, end, doubt) for start, end in self._doubts if top < end and start <= bottom
        ]
        if self._marked:
            ground = theme.danger if self._marked in self._doubts else theme.accent
            looks.append((*self._marked, _format(theme.on_accent, ground)))
        selections = []
        for start, end, look in looks:
            is_band = look.boolProperty(QTextFormat.Property.FullWidthSelection)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor(start, start if is_band else end)
            selection.format = look
            selections.append(selection)
        self.setExtraSelections(selections)

    def offset_at(self, point: QPoint) -> int:
        return self.column.shown.offset(self.cursorForPosition(point).position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.clicked.emit(self.selection()[0])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.highlight()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        restyled = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
        if restyled and self.isVisible():
            self.highlight()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        offset = self.offset_at(event.pos())
        types = [s.type for s in self.column.between(offset, offset + 1) if s.type]
        QToolTip.showText(event.globalPos(), tooltip(types[0] if types else ""), self)
        return True

    def _bar_moved(self) -> None:
        """The bar also moves when paragraphs further up are wrapped, which is no scrolling."""
        if (top := self.top()) != self._top:
            self._top = top
            self.highlight()
            self.scrolled.emit()

    def _look(self, stretch: Stretch) -> QTextCharFormat:
        theme = colours()
        if stretch.type:
            ink = type_ink(stretch.type) if self._inked else theme.text
            return _format(ink, type_ground(stretch.type))
        if stretch.section is None:
            return _format(theme.muted, theme.base)
        band = _format(theme.muted, theme.hover)
        band.setProperty(QTextFormat.Property.FullWidthSelection, True)
        return band

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor, shown = QTextCursor(self.document()), self.column.shown
        cursor.setPosition(shown.position(start))
        cursor.setPosition(shown.position(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor


def _format(ink: QColor | str, ground: QColor | str) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(ink))
    look.setBackground(QColor(ground))
    return look
