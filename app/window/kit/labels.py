"""Text on the screen. Qt takes a string for HTML wherever it can, and these do not."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from app.window.kit.icons import paint_icon
from app.window.kit.theme import Tone, colour


class Label(QLabel):
    """The one label of this application: its text is always plain."""

    def __init__(self, text: str = "", tone: Tone = Tone.TEXT, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("tone", tone.value)

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone.value)


class Heading(Label):
    def __init__(self, text: str = "", scale: float = 1.0, tone: Tone = Tone.TEXT) -> None:
        super().__init__(text, tone)
        self.setFont(heading_font(self.font(), scale))


class ElidedLabel(Label):
    """One line that gives way to the layout, for a path or a value of any length."""

    def __init__(self, text: str = "", tone: Tone = Tone.TEXT) -> None:
        super().__init__("", tone)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(one_line(text, 400))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.text()
        if self.sizeHint().width() > self.width():
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
        with QPainter(self) as painter:
            painter.setPen(colour(Tone(self.property("tone"))))
            painter.drawText(area, self.alignment(), text)


class IconLabel(QWidget):
    def __init__(self, name: str, tone: Tone = Tone.TEXT, size: int = 18) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._name, self._tone = name, tone

    def set_icon(self, name: str, tone: Tone) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self.rect(), self._name, self._tone)


def heading_font(base: QFont, scale: float = 1.0) -> QFont:
    font = QFont(base)
    font.setPointSizeF(base.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold)
    return font


def tooltip(text: str) -> str:
    """Tool tips have no plain mode."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:2000])}</p>" if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu entry, where an ampersand would mark a shortcut."""
    return one_line(text).replace("&", "&&")


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text[: limit + 1].split())
    return f"{line[:limit]}…" if len(text) > limit else line


def restyle(widget: QWidget, name: str, value: str | bool) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
