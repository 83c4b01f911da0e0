"""What the settings dialog needs of a page."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget


class SettingsPage(QWidget):
    """It reads the settings when it is made, and emits `changed` whenever it has saved some."""

    title = ""
    changed = Signal()

    def save(self) -> None:
        """Called when the page is left. A HushmarkError is shown, and keeps the page open."""
