"""A list of two-line rows that stays quick however many there are."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from app.window.kit.icons import paint_icon
from app.window.kit.labels import heading_font, one_line, tooltip
from app.window.kit.theme import Tone, colour, colours, type_ground, type_ink
from pii.base.findings import PiiType

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex

_MARGIN, _GAP, _ICON = 12, 8, 16
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Look(NamedTuple):
    title: str
    detail: str = ""
    figure: str = ""  # at the end of the first line
    icon: str = ""
    tone: Tone = Tone.MUTED
    type: PiiType | None = None  # a label in front of the detail


class RowModel(QAbstractListModel, Generic[T]):
    def __init__(self, describe: Callable[[T], Look]) -> None:
        super().__init__()
        self.rows: Sequence[T] = ()
        self._describe = describe

    def look(self, row: int) -> Look:
        return self._describe(self.rows[row])

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        look = self.look(index.row())
        text = "\n".join(filter(None, (look.title, look.type, look.detail, look.figure)))
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class RowList(QTableView, Generic[T]):
    """A table of one column, since Qt's list view asks about every row whenever they change."""

    def __init__(self, name: str, describe: Callable[[T], Look], lines: int = 2) -> None:
        super().__init__()
        self.source = RowModel(describe)
        self.source.setParent(self)
        self.setModel(self.source)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(name)
        self.setProperty("flat", True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.row_height = lines * (self.fontMetrics().height() + 2) + 10
        self.verticalHeader().setMinimumSectionSize(self.row_height)
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()

    @property
    def rows(self) -> Sequence[T]:
        return self.source.rows

    def set_rows(self, rows: Sequence[T]) -> None:
        """It stays scrolled as it was, with nothing selected."""
        scrolled = self.verticalScrollBar().value()
        self.source.beginResetModel()
        self.source.rows = rows
        self.source.endResetModel()
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def current(self) -> T | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def go_to(self, row: int | None) -> None:
        if row is None:
            self.selectionModel().clear()
        else:
            flag = self.selectionModel().SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(self.source.index(row), flag)

    def selected_rows(self) -> list[int]:
        parts = self.selectionModel().selection()
        ranges = (range(parts.at(n).top(), parts.at(n).bottom() + 1) for n in range(parts.count()))
        return sorted({row for rows in ranges for row in rows})

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""


class _Painter(QStyledItemDelegate):
    def __init__(self, view: RowList[Any]) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look = self._view.source.look(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_ground(painter, option)
        area = option.rect.adjusted(_MARGIN, 5, -_MARGIN, -5)
        if look.icon:
            top = area.center().y() - _ICON // 2 + 1
            paint_icon(painter, QRect(area.left(), top, _ICON, _ICON), look.icon, look.tone)
            area.setLeft(area.left() + _ICON + _GAP)
        if look.detail or look.type:
            half = area.height() // 2
            self._paint_detail(painter, area.adjusted(0, half, 0, 0), look)
            area.setHeight(half)
        if look.figure:
            painter.setPen(colour(Tone.MUTED))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            area.setRight(painter.drawText(area, right, look.figure).left() - _GAP)
        _write(painter, area, look.title, Tone.TEXT, Qt.TextElideMode.ElideMiddle)
        painter.restore()

    def _paint_ground(self, painter: QPainter, option: QStyleOptionViewItem) -> None:
        is_selected = option.state & QStyle.StateFlag.State_Selected
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        if is_selected or has_focus:
            painter.setBrush(colours().selected if is_selected else Qt.BrushStyle.NoBrush)
            painter.setPen(colour(Tone.ACCENT) if has_focus else Qt.PenStyle.NoPen)
            painter.drawRoundedRect(option.rect.toRectF().adjusted(4.5, 1.5, -4.5, -1.5), 5, 5)

    def _paint_detail(self, painter: QPainter, area: QRect, look: Look) -> None:
        painter.save()
        if look.type:
            painter.setFont(heading_font(self._view.font(), 0.8))
            chip = area.adjusted(0, 2, 0, -1)
            chip.setWidth(painter.fontMetrics().horizontalAdvance(look.type) + 10)
            painter.setPen(colours().base)
            painter.setBrush(type_ground(look.type))
            painter.drawRoundedRect(chip, 3, 3)
            painter.setPen(type_ink(look.type))
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, look.type)
            area.setLeft(chip.right() + 6)
        font = self._view.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        painter.setFont(font)
        _write(painter, area, look.detail, Tone.MUTED, Qt.TextElideMode.ElideRight)
        painter.restore()


def _write(painter: QPainter, area: QRect, text: str, tone: Tone, elide: Qt.TextElideMode) -> None:
    painter.setPen(colour(tone))
    line = painter.fontMetrics().elidedText(one_line(text, 400), elide, area.width())
    painter.drawText(area, _LEFT, line)
