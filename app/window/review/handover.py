"""Exporting a job for another machine, and importing one."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.window.kit.dialogs import tell
from app.window.kit.theme import Tone
from app.window.review.fields import PathField, form, secret_field, unused_path
from app.window.review.working import WorkingDialog
from pii.base.errors import InputError
from pii.front.review import Desk
from pii.review.handover import SUFFIX, Imported, export_job, import_job

_KINDS = f"Hand-over files (*{SUFFIX});;All files (*)"
_NAMED_ITEMS = 12


class ExportDialog(WorkingDialog):
    def __init__(self, parent: QWidget | None, desk: Desk) -> None:
        job = desk.job
        super().__init__(
            parent,
            "Export for the analyst" if job.handed_over else "Export for an auditor",
            "One encrypted file with all that a review needs. It holds the originals' text, so "
            "send its passphrase by another way.",
        )
        self._id = job.id
        name = f"{'reviewed' if job.handed_over else 'job'}-{job.id}"
        self.to = PathField(unused_path(name, SUFFIX), _KINDS, to_save=True)
        self.passphrase, self.again = secret_field(), secret_field()
        self.body.addLayout(
            form(("File", self.to), ("Passphrase", self.passphrase), ("Once more", self.again))
        )
        self.add_cancel()
        self.add_button("Export", self.export, default=True)
        self.passphrase.setFocus()

    def export(self) -> None:
        if self.is_working:
            return
        passphrase = self.passphrase.text()
        try:
            to = self.to.path()
            if passphrase != self.again.text():
                raise InputError("The two passphrases differ.")
        except InputError as error:
            self.show_problem(error)
            return
        self.work(
            lambda monitor: export_job(self._id, to, passphrase, monitor), lambda _: self._end(to)
        )

    def _end(self, to: Path) -> None:
        self.accept()
        tell(self.parentWidget(), "The job is exported", str(to), Tone.GOOD)


class ImportDialog(WorkingDialog):
    imported = Signal(str)  # the job's id

    def __init__(self, parent: QWidget | None, path: Path | None = None) -> None:
        super().__init__(
            parent,
            "Import a hand-over file",
            "A job from another machine opens for review. An auditor's review of a job of yours "
            "is applied to that job.",
        )
        self.file, self.passphrase = PathField(path, _KINDS, to_save=False), secret_field()
        self.body.addLayout(form(("File", self.file), ("Passphrase", self.passphrase)))
        self.add_cancel()
        self.add_button("Import", self.take_in, default=True)
        (self.passphrase if path else self.file).setFocus()

    def take_in(self) -> None:
        if self.is_working:
            return
        try:
            path, passphrase = self.file.path(), self.passphrase.text()
        except InputError as error:
            self.show_problem(error)
            return
        self.work(lambda monitor: import_job(path, passphrase, monitor), self._end)

    def _end(self, imported: Imported) -> None:
        self.accept()
        self.imported.emit(imported.totals.job.id)
        if not imported.is_new:
            changed = imported.changed
            lines = [str(imported), *changed[:_NAMED_ITEMS]]
            lines += [f"and {len(changed) - _NAMED_ITEMS:,} more"] * (len(changed) > _NAMED_ITEMS)
            tone = (
                Tone.WARNING if changed or imported.conflicts or imported.overruled else Tone.GOOD
            )
            tell(self.parentWidget(), "The file is imported", "\n".join(lines), tone)
