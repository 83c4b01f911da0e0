"""The recovery key of the stores: keeping a copy, and bringing it back."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QWidget

from app.window.kit.labels import Heading, Label
from app.window.kit.panels import Banner, row
from app.window.kit.theme import Tone
from app.window.review.fields import button, choose_file, unused_path
from app.window.review.working import WorkingDialog
from pii.front.stores import recover, recovery_key, save_recovery_key


class RecoveryDialog(WorkingDialog):
    recovered = Signal()

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent, "Recovery key")
        self.shown = QLineEdit(readOnly=True, placeholderText="Hidden until you ask for it")
        self.typed = QLineEdit(placeholderText="Type or paste a recovery key")
        for name, field in (("This machine's key", self.shown), ("A key to import", self.typed)):
            field.setAccessibleName(name)
            field.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            field.setMinimumWidth(field.fontMetrics().horizontalAdvance("W" * 66))
        self.answer = Banner()
        self._section(
            "Keep a copy",
            "If the keyring is lost, only this key opens the vault and the workspaces. It gives "
            "up every original in them, so keep it away from this machine.",
        )
        self.body.addLayout(
            row(self.shown, button("&Show", self.reveal), button("Save…", self._save))
        )
        self.body.addSpacing(8)
        self._section("Bring it back", "A key that does not open the stores changes nothing.")
        self.body.addLayout(row(self.typed, button("&Import", self.take_in)))
        self.body.addWidget(self.answer)
        self.add_cancel("Close")
        self.typed.returnPressed.connect(self.take_in)

    def reveal(self) -> None:
        self.work(lambda monitor: recovery_key(), self.shown.setText)

    def take_in(self) -> None:
        typed = self.typed.text()
        self.answer.say("")
        self.work(lambda monitor: recover(typed), lambda _: self._recovered())

    def _section(self, title: str, text: str) -> None:
        self.body.addWidget(Heading(title))
        self.body.addWidget(Label(text, Tone.MUTED, wrap=True))

    def _save(self) -> None:
        def save(name: str) -> None:
            self.work(
                lambda monitor: save_recovery_key(Path(name)),
                lambda _: self.answer.say(f"The recovery key is in {name}", Tone.GOOD),
            )

        choose_file(self, str(unused_path("hushmark-recovery-key", ".txt")), "", save, to_save=True)

    def _recovered(self) -> None:
        self.typed.clear()
        self.answer.say("The stores open with this key, and it is saved.", Tone.GOOD)
        self.recovered.emit()
