"""Installing a model, and choosing the one that runs."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QProgressBar, QPushButton, QScrollArea

from app import wording
from app.faults import explain
from app.window.kit.background import Task
from app.window.kit.icons import BESIDE_TEXT, icon
from app.window.kit.labels import ElidedLabel, Label, heading_font
from app.window.kit.panels import Banner, Card, column, holding, row
from app.window.kit.theme import Tone
from app.window.settings.page import SettingsPage
from pii.base.errors import HushmarkError, InputError
from pii.front.models import Model, about_languages, catalog, chosen_model, install, use

_INTRO = (
    "A model reads the text on this machine to find names, addresses and other values that have "
    "no fixed shape. Only installing one needs the network."
)
_OVERRIDDEN = "PII_RECALL or PII_ADDR is set here, and overrides this choice."
_STEPS = 1_000
_LEAST_WEIGHTS = 5_000_000  # each of a model's small files would fill the bar in a blink


class ModelCard(Card):
    def __init__(self, model: Model, in_use: bool, pressed: Callable[[], object]) -> None:
        name = ElidedLabel(model.name)
        name.setFont(heading_font(name.font()))
        languages = about_languages(model.languages) or "Languages not stated"
        facts = Label(f"{model.megabytes:,} MB  ·  {languages}", Tone.MUTED, wrap=True)
        # One that only verifies is used as soon as it is there.
        in_use = in_use or (model.installed and not model.first_reader)
        verb = "In use" if in_use else "Use" if model.installed else "Install"
        self.button = QPushButton(verb)
        if in_use or not model.installed:
            self.button.setIcon(icon("check" if in_use else "download"))
            self.button.setIconSize(BESIDE_TEXT)
        self.button.setAccessibleName(f"{verb}: {model.name}")
        self.button.setAutoDefault(False)
        self.button.setEnabled(not in_use)
        self.button.setMinimumWidth(96)
        self.button.clicked.connect(lambda: pressed())
        layout = row(column(name, Label(model.summary, wrap=True), facts, spacing=3), margin=11)
        layout.setStretch(0, 1)
        layout.addWidget(self.button)
        super().__init__(layout)


class ModelPage(SettingsPage):
    title = "Model"

    def __init__(self) -> None:
        super().__init__()
        self.cards: dict[str, ModelCard] = {}
        self._list = holding(column())
        self._task: Task | None = None
        self._bar, self.doing = QProgressBar(), ElidedLabel(tone=Tone.MUTED)
        self._bar.setAccessibleName("Progress of the download")
        self.cancel, self._folder = QPushButton("Cancel"), QPushButton("Use a model in a folder…")
        self._folder.setIcon(icon("folder"))
        self._folder.setIconSize(BESIDE_TEXT)
        for button, pressed in ((self.cancel, self._cancel), (self._folder, self._pick_folder)):
            button.setAutoDefault(False)
            button.clicked.connect(pressed)
        self._download = holding(row(column(self.doing, self._bar, spacing=4), self.cancel))
        self._download.hide()
        self.message = Banner()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setAccessibleName("Models")
        scroll.setWidget(holding(column(self._list, None)))
        parts = scroll, row(self._folder, None), self._download, self.message
        layout = column(Label(_INTRO, Tone.MUTED, wrap=True), *parts, spacing=10)
        layout.setStretch(1, 1)
        layout.setContentsMargins(0, 14, 0, 0)
        self.setLayout(layout)
        self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()  # another page may have chosen another backend

    def save(self) -> None:
        if self._task:
            raise InputError("Leaving would end the download. Wait for it, or cancel it.")

    def use(self, name_or_folder: str) -> None:
        try:
            model = use(name_or_folder)
        except HushmarkError as error:
            self.message.say(str(error), Tone.DANGER)
            return
        chosen = _chosen()
        self.message.say("" if chosen and chosen.name == model.name else _OVERRIDDEN, Tone.WARNING)
        self._fill()
        self.changed.emit()

    def _fill(self) -> None:
        chosen, layout = _chosen(), self._list.layout()
        assert layout is not None
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        models = {model.name: model for model in (*catalog(), *filter(None, [chosen]))}
        self.cards = {}
        for name, model in models.items():
            pressed = partial(self.use, name) if model.installed else partial(self.install, model)
            self.cards[name] = ModelCard(model, model is chosen, pressed)
            layout.addWidget(self.cards[name])

    def _pick_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The model's folder"):
            self.use(folder)

    def install(self, model: Model) -> None:
        task, name = Task(self), model.name
        reported = 0.0

        def progress(name: str, done: int, total: int) -> None:
            nonlocal reported
            task.check()
            if done == total or time.monotonic() - reported > 0.1:
                reported = time.monotonic()
                task.post(self._show_progress, name, done, total)

        self.message.say("")
        self._set_task(task)
        self._show_progress(name, 0, 0)
        task.start(lambda: install(name, progress).model, self._installed, self._failed)

    def _show_progress(self, name: str, done: int, total: int) -> None:
        is_loading = done < total >= _LEAST_WEIGHTS
        self._bar.setRange(0, _STEPS if is_loading else 0)
        self._bar.setValue(_STEPS * done // max(total, 1))
        amount = f"{wording.size(done)} of {wording.size(total)}" if is_loading else "preparing…"
        self.doing.setText(f"{name}: {amount}")

    def _installed(self, model: Model) -> None:
        self._set_task(None)
        if model.first_reader:
            self.use(model.name)
        else:
            self.message.say(f"Runs with Verify now use {model.name} as their second reader.")
            self._fill()
            self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self._set_task(None)
        self.message.say(explain(error), Tone.DANGER)

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._set_task(None)
        self.message.say("The download was cancelled.")

    def _set_task(self, task: Task | None) -> None:
        self._task = task
        self._download.setVisible(task is not None)
        for part in (self._list, self._folder):
            part.setEnabled(task is None)
        (self.cancel if task else self._folder).setFocus()


def _chosen() -> Model | None:
    try:
        return chosen_model()
    except HushmarkError:
        return None
