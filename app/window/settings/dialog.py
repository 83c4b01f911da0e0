"""The settings dialog."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from app.window.kit.dialogs import Dialog
from app.window.remote.page import BackendPage
from app.window.settings.general import GeneralPage
from app.window.settings.model import ModelPage
from app.window.settings.page import SettingsPage
from pii.base.errors import HushmarkError
from pii.front.models import Model

PAGES: tuple[type[SettingsPage], ...] = (ModelPage, BackendPage, GeneralPage)


class SettingsDialog(Dialog):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Settings")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Pages of the settings")
        self.tabs.tabBar().setAccessibleName("Pages of the settings")
        self.pages = [page() for page in PAGES]
        for page in self.pages:
            self.tabs.addTab(page, page.title)
            page.changed.connect(self.changed)
            page.changed.connect(lambda: self.problem.say(""))
        self._page = self.pages[0]
        self.tabs.currentChanged.connect(self._turned)
        self.body.addWidget(self.tabs)
        self.add_button("Done", self.accept, default=True)
        self.resize(680, 620)

    def install(self, model: Model) -> None:
        page = self.pages[0]
        assert isinstance(page, ModelPage)
        page.install(model)

    def accept(self) -> None:
        if self._save():
            super().accept()

    def reject(self) -> None:
        """Escape keeps what is valid, and is never refused."""
        self._save()
        super().reject()

    def _turned(self, index: int) -> None:
        if self.pages[index] is self._page:
            return
        if self._save():
            self._page = self.pages[index]
        else:
            self.tabs.setCurrentWidget(self._page)

    def _save(self) -> bool:
        try:
            self._page.save()
        except HushmarkError as error:
            self.show_problem(error)
            return False
        self.problem.say("")
        return True
