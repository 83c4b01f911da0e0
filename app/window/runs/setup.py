"""The page before a run: what was found, how long it will take, and where the output goes."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from app import wording
from app.faults import explain
from app.window.commands import Command, Commands
from app.window.kit.background import Latest
from app.window.kit.labels import ElidedLabel, Heading, IconLabel, Label, heading_font
from app.window.kit.panels import Banner, Card, centred, column, row, rule
from app.window.kit.theme import Tone
from app.window.runs.choices import Choices, choices_for, plan_for
from app.window.work.child import Done, Failed, survey_plan
from app.window.work.worker import Worker
from pii.base.errors import HushmarkError
from pii.base.jobs import JobKind
from pii.base.policy import Policy
from pii.front.runs import Plan, Survey, examiner_for

_TYPING_MS = 350
_SHOWN_KINDS = 6
_NO_ENGAGEMENTS = "None. Their roe.json files declare clients and targets."
_READINGS = {
    JobKind.FILES: "Documents",
    JobKind.SESSIONS: "An agent's session files",
    JobKind.CORPUS: "A corpus, with a trajectory on each line",
}
_MANIFEST_READINGS = {
    JobKind.EXTRACT_STORE: "The manifest's extract store",
    JobKind.FILES: "The manifest's roots, directly",
}


class _Figure(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.value, self.name = Heading("…", 1.45), Label(name, Tone.MUTED)
        self.setLayout(column(self.value, self.name, spacing=0))


class SetupPage(QWidget):
    changed = Signal()  # its choices, or whether they can be run

    def __init__(self, choices: Choices, commands: Commands) -> None:
        super().__init__()
        self.choices = choices
        self.is_sound = False
        self.policy_now = Policy()
        self._plans, self._defaults = Latest(self), Latest(self)
        self._surveyor: Worker | None = None
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self.check)
        self.items, self.bytes, self.time = _Figure("files"), _Figure("in all"), _Figure("to run")
        self.kinds = Label("Looking at the files…", Tone.MUTED, wrap=True)
        self.warnings, self.problem = Banner(), Banner()
        self.no_model = Banner(commands.button(Command.SETTINGS, "Settings…"))
        self.form = self._form(commands)
        found = column(row(self.items, self.bytes, self.time), self.kinds, spacing=10)
        notices = self.warnings, self.no_model, self.problem
        card = Card(column(found, rule(), self.form, *notices, spacing=14, margin=20))
        run = commands.button(Command.RUN, "Run", primary=True)
        run.setMinimumWidth(110)
        cancel = commands.button(Command.CLOSE_JOB, "Cancel")
        cancel.setAccessibleName(cancel.text())
        buttons = row(None, cancel, run)
        self.setLayout(centred(column(_title(choices.source), card, buttons, spacing=14), 680))
        self.first = self.out
        self.out.returnPressed.connect(run.click)
        self.check()

    def choose(self, choices: Choices) -> None:
        self.choices = choices
        self.check()

    def check(self) -> None:
        self._typing.stop()
        choices = self.choices
        self.form.setRowVisible(self._engagements, choices.kind.traits.is_one_file)
        self.roe.setText(", ".join(map(str, choices.roe)) or _NO_ENGAGEMENTS)
        self.items.name.setText(self._nouns[1])
        self._plans.ask(lambda _: _planned(choices), self._show_plan, self._show_problem)

    def _form(self, commands: Commands) -> QFormLayout:
        choices = self.choices
        self.out, browse = QLineEdit(_as_typed(choices.out)), QPushButton("Choose…")
        self.out.setAccessibleName("Output")
        self.out.textEdited.connect(self._out_edited)
        browse.setAccessibleName("Choose the output")
        browse.clicked.connect(self._browse)
        self.reading = QComboBox()
        self.reading.setAccessibleName("Read as")
        for kind, name in (_MANIFEST_READINGS if choices.is_manifest else _READINGS).items():
            if not kind.traits.is_one_file or choices.source.is_file():
                self.reading.addItem(name, kind.value)
        self.reading.setCurrentIndex(self.reading.findData(choices.kind.value))
        self.reading.activated.connect(self._read_as)
        self.policy = ElidedLabel()
        policy = row(self.policy, commands.button(Command.POLICY, "Edit…"))
        policy.setStretch(0, 1)
        form = QFormLayout()
        form.setSpacing(10)
        form.addRow(_caption("Read as"), self.reading)
        form.addRow(_caption("Output"), row(self.out, browse))
        form.addRow(_caption("Policy"), policy)
        self.roe, find = ElidedLabel(tone=Tone.MUTED), QPushButton("Choose…")
        find.setAccessibleName("Choose the folder of engagements")
        find.clicked.connect(self._browse_engagements)
        self._engagements = row(self.roe, find)
        self._engagements.setStretch(0, 1)
        form.addRow(_caption("Engagements"), self._engagements)
        if choices.is_manifest:
            signed = QCheckBox("Run only if its signature is valid")
            signed.setChecked(choices.require_signed)
            signed.toggled.connect(lambda on: self.choose(replace(self.choices, require_signed=on)))
            form.addRow(Label("Manifest"), signed)
            form.addRow("", Label("It sets the mode and verify itself.", Tone.MUTED))
        return form

    def _out_edited(self, text: str) -> None:
        self._plans.cancel()
        self.choices = replace(self.choices, out=_typed_path(text))
        self._typing.start()

    def _browse(self) -> None:
        if self.choices.kind.traits.is_one_file:
            name, _ = QFileDialog.getSaveFileName(self, "The output file", str(self.choices.out))
        else:
            name = QFileDialog.getExistingDirectory(
                self, "The output folder", str(self.choices.out.parent)
            )
        if name:
            self.out.setText(_as_typed(Path(name)))
            self.choose(replace(self.choices, out=Path(name)))

    def _browse_engagements(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A folder with roe.json files in it"):
            self.choose(replace(self.choices, roe=(Path(name),)))

    @property
    def _nouns(self) -> tuple[str, str]:
        return self.choices.kind.traits.nouns

    def _read_as(self) -> None:
        work = partial(choices_for, self.choices.source, JobKind(self.reading.currentData()))
        self._defaults.ask(lambda _: work(), self._take_defaults, self._show_problem)

    def _take_defaults(self, defaults: Choices) -> None:
        self.out.setText(_as_typed(defaults.out))
        kept = self.choices
        self.choose(replace(defaults, policy=kept.policy, require_signed=kept.require_signed))

    def _show_plan(self, planned: tuple[Plan, str]) -> None:
        plan, obstacle = planned
        self.is_sound, self.policy_now = not obstacle, plan.job.policy
        self.problem.say("")
        self.no_model.say(obstacle, Tone.WARNING)
        job = plan.job
        self.choices = replace(
            self.choices, policy=Path(job.policy_path) if job.policy_path else None
        )
        self.policy.setText(_about_policy(job.policy, job.policy_path))
        self.policy.set_tone(Tone.TEXT if job.policy_path else Tone.MUTED)
        self.stop_looking()
        surveyor = self._surveyor = Worker(self, survey_plan, plan)
        surveyor.ended.connect(partial(self._surveyed, surveyor))
        self.changed.emit()

    def stop_looking(self) -> None:
        if self._surveyor:
            self._surveyor.kill()
            self._surveyor = None

    def _show_problem(self, error: Exception) -> None:
        self.is_sound = False
        self.problem.say(explain(error), Tone.DANGER)
        if self._surveyor is None and self.items.value.text() == "…":
            self.kinds.setText("Nothing was looked at yet.")
        self.changed.emit()

    def _surveyed(self, surveyor: Worker, ending: Done | Failed | None) -> None:
        if surveyor is not self._surveyor:
            return
        self._surveyor = None
        if isinstance(ending, Failed):
            self.problem.say(ending.message, Tone.DANGER)
        elif isinstance(ending, Done) and isinstance(ending.result, Survey):
            self._show_survey(ending.result)

    def _show_survey(self, survey: Survey) -> None:
        self.items.value.setText(f"{survey.items:,}")
        self.items.name.setText(self._nouns[survey.items != 1])
        self.bytes.value.setText(wording.size(survey.bytes))
        self.time.value.setText("–" if self.no_model.text() else wording.duration(survey.seconds))
        self.kinds.setText(_about_kinds(survey))
        self.kinds.setVisible(not self.choices.kind.traits.is_one_file or survey.unreadable > 0)
        self.warnings.say("\n".join(survey.warnings), Tone.WARNING)


def _planned(choices: Choices) -> tuple[Plan, str]:
    """With the reason why no model could read it, if there is one."""
    plan = plan_for(choices)
    try:
        examiner_for(plan.job)
    except HushmarkError as error:
        return plan, str(error)
    return plan, ""


def _as_typed(path: Path) -> str:
    is_at_home = os.name == "posix" and path.is_relative_to(Path.home())
    return str("~" / path.relative_to(Path.home()) if is_at_home else path)


def _typed_path(text: str) -> Path:
    path = Path(text.strip().strip('"'))
    try:
        return path.expanduser()
    except RuntimeError:  # "~na", on the way to "~name"
        return path


def _caption(text: str) -> Label:
    """As high as a button, since a form puts its labels at the top of their rows."""
    label = Label(text)
    label.setMinimumHeight(label.fontMetrics().height() + 13)
    return label


def _title(source: Path) -> QWidget:
    name = ElidedLabel(source.name or str(source))
    name.setFont(heading_font(name.font(), 1.6))
    sign = IconLabel("folder" if source.is_dir() else "file", Tone.ACCENT, 40)
    title = QWidget()
    title.setLayout(
        row(sign, column(name, ElidedLabel(_as_typed(source), Tone.MUTED), spacing=1), spacing=12)
    )
    return title


def _about_kinds(survey: Survey) -> str:
    common = survey.kinds.most_common(_SHOWN_KINDS)
    parts = [f"{number:,} {kind}" for kind, number in common]
    if rest := survey.items - sum(number for _, number in common):
        parts.append(f"{rest:,} more")
    unreadable = f"\n{survey.unreadable:,} cannot be read, and will be listed under Not done."
    return ("  ·  ".join(parts) or "There is nothing here.") + (
        unreadable if survey.unreadable else ""
    )


def _about_policy(policy: Policy, path: str) -> str:
    if not path:
        return "None. Declare a client's names here."
    declared = wording.count(len(policy.declared()), "declared term")
    return f"{Path(path).name}: {declared}, {len(policy.allow):,} allowed"
