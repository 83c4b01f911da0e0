"""The icons of resources/icons, drawn in the colours of the theme at any scale."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from app.window.kit.theme import Tone, colours
from pii.base.paths import RESOURCES

# Wider than it is drawn, since Qt leaves almost no room between a button's icon and its text.
BESIDE_TEXT = QSize(19, 16)


@cache
def icon(name: str, tone: Tone = Tone.TEXT) -> QIcon:
    """It follows the theme by itself."""
    return QIcon(_Engine(name, tone))


def paint_icon(painter: QPainter, area: QRect, name: str, tone: Tone) -> None:
    _renderer(name, getattr(colours(), tone)).render(painter, QRectF(area))


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    return QSvgRenderer(drawing.replace("currentColor", colour).encode())


class _Engine(QIconEngine):
    def __init__(self, name: str, tone: Tone) -> None:
        super().__init__()
        self._name, self._tone = name, tone

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._tone)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        shade = "disabled" if mode == QIcon.Mode.Disabled else self._tone
        square = QRectF(rect)
        square.setWidth(min(rect.width(), rect.height()))
        _renderer(self._name, getattr(colours(), shade)).render(painter, square)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
