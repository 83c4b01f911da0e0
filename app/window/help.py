"""The list of shortcuts, and About."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from app.window.commands import menus
from app.window.kit.dialogs import Dialog
from app.window.kit.labels import Heading, IconLabel, Label, heading_font
from app.window.kit.panels import column, row
from app.window.kit.theme import Tone
from pii.base.paths import RESOURCES

PURPOSE = "Takes personal data and secrets out of documents and agent trajectories."
LICENCES = RESOURCES / "THIRD_PARTY_LICENSES.txt"
_FIRST_MENUS = "&Review", "&Go"
_NO_LICENCES = (
    "This copy runs from Python packages, and each of them carries its own licence text. "
    "A built copy shows them all here."
)


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        intro = "Single letters work wherever you are not typing. Shift with an arrow selects."
        super().__init__(parent, "Keyboard shortcuts", intro)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Shortcuts")
        self.tree.setHeaderLabels(["Command", "Keys"])
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setIndentation(12)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        grouped = menus()
        for title in dict.fromkeys([*_FIRST_MENUS, *grouped]):
            group = QTreeWidgetItem(self.tree, [title.replace("&", "")])
            group.setFont(0, heading_font(self.font()))
            for command in grouped[title]:
                QTreeWidgetItem(group, [command.title.rstrip("…"), command.shortcut])
        self.tree.expandAll()
        self.body.addWidget(self.tree)
        self.add_button("Close", self.accept, default=True)
        self.resize(540, 620)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About Hushmark")
        words = column(
            Heading(f"Hushmark {version('hushmark')}", 1.4), Label(PURPOSE, wrap=True), spacing=4
        )
        self.body.addLayout(row(IconLabel("hushmark", size=56), words, spacing=14))
        self.body.addWidget(Heading("Third-party licences"))
        if LICENCES.is_file():
            text = QPlainTextEdit(LICENCES.read_text(encoding="utf-8"), readOnly=True)
            text.setAccessibleName("Third-party licences")
            text.setTabChangesFocus(True)
            self.body.addWidget(text, 1)
            self.resize(680, 560)
        else:
            self.body.addWidget(
                Label(_NO_LICENCES, Tone.MUTED, wrap=True), 1, Qt.AlignmentFlag.AlignTop
            )
        self.add_button("Close", self.accept, default=True)
