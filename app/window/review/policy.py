"""The policy editor. It reads and writes the policy file, and needs no job."""

import secrets
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QTabWidget, QWidget

from app.window.kit.dialogs import Dialog
from app.window.kit.labels import ElidedLabel, Label
from app.window.kit.panels import column, holding, row
from app.window.kit.theme import Tone
from app.window.review.entries import EntryList, ListLine
from app.window.review.fields import button, choose_file
from pii.base.errors import InputError
from pii.base.findings import PiiType
from pii.base.paths import config_dir
from pii.base.policy import Pattern, Policy, Preset, load_policy, save_policy
from pii.front.runs import with_own_terms

_KINDS = "Policy files (*.toml);;All files (*)"
_TYPE_COLUMNS = 3
_OWN = "Kept with this job"
_SHARED = "Save keeps your changes with this job. To change the file itself, use Save as."


def _write(path: Path, policy: Policy) -> None:
    if path.is_file() and path.stat().st_size:
        load_policy(path)  # what cannot be read as a policy is not ours to overwrite
    save_policy(path, policy)


class PolicyDialog(Dialog):
    saved = Signal(object, object)  # the Policy, and the Path of its file

    def __init__(
        self, parent: QWidget | None, path: Path | None, policy: Policy, own: Path | None = None
    ) -> None:
        """The file, if there is one, has the last word: it may have been edited since. Other jobs
        may use it, so Save writes to `own`, the job's own file."""
        super().__init__(parent, "Policy")
        self._preset: Preset | None = None
        self._own = own or config_dir() / "policies" / f"policy-{secrets.token_hex(3)}.toml"
        self._path = self._own
        self._as_opened: Policy | None = None
        self.declared = EntryList(
            "Term",
            "Hidden in any letter case, in file names and in flag mode too. You can paste a list.",
            "A client, a person or a project",
            PiiType.ORG,
        )
        self.allowed = EntryList(
            "Value",
            "Left as they are: exact values, hosts with a wildcard, and address ranges.",
            "One at a time, such as *.example.com or 10.0.0.0/8",
            None,
        )
        self.patterns = EntryList(
            "Pattern",
            "Regular expressions for your own kinds of identifier, such as staff numbers.",
            r"EMP-\d{6}",
            PiiType.ID_NUMBER,
        )
        self.types = {type: QCheckBox(type) for type in PiiType}
        self._file = ElidedLabel(_OWN, Tone.MUTED)
        self.whose = Label(tone=Tone.MUTED, wrap=True)
        self.whose.hide()
        self._lay_out()
        self._fill(policy)
        if path and path.exists():
            self.load(path, with_own=True)

    def policy(self) -> Policy:
        declare: dict[PiiType, tuple[str, ...]] = {}
        for text, type in self.declared.entries():
            declare[type] = (*declare.get(type, ()), text)
        return Policy(
            self._preset,
            tuple(entry.text for entry in self.allowed.entries()),
            tuple(type for type, box in self.types.items() if not box.isChecked()),
            declare,
            tuple(Pattern(type, regex) for regex, type in self.patterns.entries()),
        )

    def load(self, path: Path, with_own: bool = False) -> None:
        try:
            opened = load_policy(path)
            self._fill(opened)
            self._as_opened = self.policy()
            if with_own:
                self._fill(with_own_terms(opened, self._own))
        except InputError as error:
            self.show_problem(error)
            return
        self.problem.say("")
        self._path = path
        self._file.setText(_OWN if path == self._own else str(path))
        self.whose.setText(_SHARED)
        self.whose.setVisible(path != self._own)

    def save(self, path: Path | None = None) -> None:
        """Without a path, a file that was opened from elsewhere is used only while it is as the
        user wants it."""
        policy = self.policy()
        is_as_opened = path is None and policy == self._as_opened and self._path.exists()
        path = self._path if is_as_opened else path or self._own
        try:
            if not is_as_opened:
                _write(path, policy)
        except InputError as error:
            self.show_problem(error)
            return
        if path.resolve() != self._own.resolve():
            self._own.unlink(missing_ok=True)  # its terms would go on applying
        self.accept()
        self.saved.emit(policy, path)

    def _lay_out(self) -> None:
        tabs = QTabWidget()
        tabs.tabBar().setAccessibleName("Parts of the policy")
        tabs.addTab(self.declared, "Always &hide")
        tabs.addTab(self.allowed, "&Allow")
        tabs.addTab(self._types_page(), "&Types")
        tabs.addTab(self.patterns, "&Patterns")
        files = row(
            Label("File"),
            self._file,
            button("&Open…", lambda: self._choose(to_save=False)),
            button("Save as…", lambda: self._choose(to_save=True)),
        )
        files.setStretch(1, 1)
        self.body.addWidget(tabs, 1)
        self.body.addLayout(files)
        self.body.addWidget(self.whose)
        self.add_cancel()
        self.add_button("Save", self.save, default=True)
        self.declared.setFocus()
        self.resize(700, 500)

    def _types_page(self) -> QWidget:
        grid = QGridLayout()
        grid.setVerticalSpacing(10)
        for number, box in enumerate(self.types.values()):
            grid.addWidget(box, *divmod(number, _TYPE_COLUMNS))
        hint = Label("A type without a tick is left as it is, but for declared terms.", Tone.MUTED)
        page = column(hint, grid, None, spacing=14)
        page.setContentsMargins(0, 12, 0, 0)
        return holding(page)

    def _choose(self, to_save: bool) -> None:
        then = self.save if to_save else self.load
        start = Path.home() / "policy.toml" if self._path == self._own else self._path
        choose_file(self, str(start), _KINDS, lambda name: then(Path(name)), to_save)

    def _fill(self, policy: Policy) -> None:
        self._preset = policy.preset
        self.declared.set_entries(ListLine(*declared) for declared in policy.declared().items())
        self.allowed.set_entries(ListLine(value, PiiType.OTHER) for value in policy.allow)
        self.patterns.set_entries(ListLine(one.regex, one.type) for one in policy.patterns)
        for type, box in self.types.items():
            box.setChecked(type not in policy.off)
