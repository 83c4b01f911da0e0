"""Small compositions that many views share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from app.window.kit.labels import Heading, IconLabel, Label, restyle
from app.window.kit.theme import Tone

LayoutChild = QWidget | QLayout | None  # None takes the space that is left
TONE_ICONS = {Tone.GOOD: "passed", Tone.WARNING: "warning", Tone.DANGER: "error"}


def row(*parts: LayoutChild, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: LayoutChild, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _filled(
    layout: QBoxLayout, parts: tuple[LayoutChild, ...], spacing: int, margin: int
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


class Card(QFrame):
    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.setLayout(layout)


class Banner(QFrame):
    """A tinted strip with an icon and a message, then any buttons. It hides while it has none."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._icon = IconLabel("info")
        self._label = Label(wrap=True)
        layout = row(self._icon, self._label, *buttons)
        layout.setContentsMargins(12, 7, 12, 7)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, tone: Tone = Tone.ACCENT) -> None:
        self._label.setText(text)
        self._icon.set_icon(TONE_ICONS.get(tone, "info"), tone)
        restyle(self, "tone", tone.value)
        self.setVisible(bool(text))

    def text(self) -> str:
        return self._label.text()


class EmptyState(QWidget):
    """What stands in place of a list or a view that has nothing to show."""

    def __init__(self, icon: str = "info", title: str = "", text: str = "") -> None:
        super().__init__()
        self._icon = IconLabel(icon, Tone.MUTED, 40)
        self._title, self._text = Heading(title, 1.1), Label(text, Tone.MUTED, wrap=True)
        self._title.setWordWrap(True)
        for label in (self._title, self._text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = row(None, self._icon, None), self._title, self._text
        self.setLayout(column(None, *parts, None, margin=24))

    def say(self, icon: str, title: str, text: str = "") -> None:
        self._icon.set_icon(icon, Tone.MUTED)
        self._title.setText(title)
        self._text.setText(text)

    def text(self) -> str:
        return f"{self._title.text()}\n{self._text.text()}"


def centred(layout: QLayout, width: int) -> QBoxLayout:
    """A column of at most this width, a little above the middle of its page."""
    content = holding(layout)
    content.setMaximumWidth(width)
    across = row(None, content, None)
    across.setStretch(1, 100)
    page = column(None, across, None, margin=20)
    page.setStretch(0, 2)
    page.setStretch(2, 3)
    return page


class Surface(QFrame):
    """A panel in the colour of lists and text."""


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line
