"""The page of the settings that says where text is read: here, or on a server."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QRadioButton

from app.faults import explain
from app.window.kit.background import Task
from app.window.kit.icons import icon
from app.window.kit.labels import Label
from app.window.kit.panels import Banner, column, row
from app.window.kit.theme import Tone
from app.window.remote.consent import PLAIN_HTTP, ask_before_sending
from app.window.remote.form import ServerForm
from app.window.settings.page import SettingsPage
from pii.base.errors import HushmarkError, ItemError
from pii.base.settings import Remote, change_settings, load_settings
from pii.front.models import Setup, try_server, variable

_LOCAL = ""
_CHOICES = {
    _LOCAL: ("A model on this machine", "No text leaves it. Choose the model under Model."),
    Remote.LLM: (
        "An LLM server",
        "Such as llama.cpp, Ollama or vLLM. Slower, but it can also judge indirect identifiers.",
    ),
    Remote.SERVICE: (
        "The PII service",
        "A machine that your team shares, which runs “hushmark serve” and gives out the tokens.",
    ),
}


class BackendPage(SettingsPage):
    title = "Backend"

    def __init__(self) -> None:
        super().__init__()
        self._task: Task | None = None
        self._overriding = _overriding()
        self.overridden, self.exposure, self.result = Banner(), Banner(), Banner()
        layout = column(self.overridden, spacing=10)
        layout.setContentsMargins(0, 14, 0, 0)
        self.choices = {name: QRadioButton(title) for name, (title, _) in _CHOICES.items()}
        for name, button in self.choices.items():
            summary = Label(_CHOICES[name][1], Tone.MUTED, wrap=True)
            summary.setIndent(22)
            layout.addLayout(column(button, summary, spacing=1))
            button.setEnabled(self._overriding is None)
            button.toggled.connect(self._show_choice)
        self.forms = {remote: ServerForm(remote) for remote in Remote}
        self.test = QPushButton(icon("server"), "Test connection")
        self.test.setAutoDefault(False)
        self.test.clicked.connect(self._ask_to_test)
        for form in self.forms.values():
            form.edited.connect(self._show_exposure)
        layout.addSpacing(4)
        layout.addLayout(column(*self.forms.values(), self.exposure, spacing=10))
        layout.addLayout(column(row(self.test, None), self.result, None, spacing=10), 1)
        self.setLayout(layout)
        if self._overriding:
            reason = f"{self._overriding[0]} is set in the environment, and overrides this choice."
            self.overridden.say(reason)
        self._check_saved()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._check_saved()  # choosing a model, on its own page, also chooses this machine
            for form in self.forms.values():
                form.look_for_key()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._end_test()

    def save(self) -> None:
        form, before = self._form(), load_settings()
        changes = form.changes() if form else {}
        if self._overriding is None:
            changes["backend"] = form.remote.value if form else _LOCAL
        if replace(before, **changes) != before:
            change_settings(**changes)
            self.changed.emit()
        if form:
            form.save_key()

    def _form(self) -> ServerForm | None:
        return next(
            (f for remote, f in self.forms.items() if self.choices[remote].isChecked()), None
        )

    def _check_saved(self) -> None:
        backend = self._overriding[1] if self._overriding else load_settings().backend
        self.choices.get(backend, self.choices[_LOCAL]).setChecked(True)

    def _show_choice(self) -> None:
        chosen = self._form()
        for form in self.forms.values():
            form.setVisible(form is chosen)
        self.test.setVisible(chosen is not None)
        self._show_exposure()

    def _show_exposure(self) -> None:
        self._end_test()  # it was about other settings
        form = self._form()
        try:
            address = form.setup().address if form else None
        except HushmarkError:
            address = None  # it is still being typed
        if address is None or address.is_loopback:
            self.exposure.say("")
        elif address.is_encrypted:
            self.exposure.say(f"Text will leave this machine, encrypted, for {address.host}.")
        else:
            self.exposure.say(PLAIN_HTTP, Tone.WARNING)

    def _ask_to_test(self) -> None:
        try:
            if form := self._form():
                setup = form.setup()
                ask_before_sending(self, setup, partial(self._test, setup))
        except HushmarkError as error:
            self._failed(error)

    def _test(self, setup: Setup) -> None:
        self._task = task = Task(self)
        self.test.setEnabled(False)
        self.result.say(f"Sending a made-up sentence to {setup.address}…")
        task.start(partial(_try_out, setup, task), self._tested, self._failed)

    def _tested(self, outcome: tuple[str, Tone]) -> None:
        self._end_test()
        self.result.say(*outcome)

    def _failed(self, error: Exception) -> None:
        is_clause = isinstance(error, ItemError)  # worded to follow a file's name
        self._tested((f"The test failed: {error}." if is_clause else explain(error), Tone.DANGER))

    def _end_test(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self.test.setEnabled(True)
        self.result.say("")


def _overriding() -> tuple[str, str] | None:
    """The variable that chooses the backend, and its choice."""
    if variable("PII_ADDR"):
        return "PII_ADDR", Remote.SERVICE
    return ("PII_RECALL", variable("PII_RECALL").lower()) if variable("PII_RECALL") else None


def _try_out(setup: Setup, task: Task) -> tuple[str, Tone]:
    model, found_the_name = try_server(setup, lambda share: task.check())
    model = model or "its model"
    if found_the_name:
        return f"It works: {model} found the name in a made-up sentence.", Tone.GOOD
    return f"It answers, but {model} missed the name in a made-up sentence.", Tone.WARNING
