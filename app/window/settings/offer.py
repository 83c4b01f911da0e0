"""The strip that offers a model which would make the next run better."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from app import wording
from app.window.kit.background import Latest
from app.window.kit.panels import Banner
from pii.front.models import Model, worth_installing

_OWN = (
    "Hushmark's own model finds more than the others, in many languages, and also passwords and "
    "health facts. It is a download of {size}."
)
_SECOND = (
    "Verify catches a little more with a second, independent model. It is a download of {size}, "
    "and makes runs with Verify at least twenty times slower."
)


class ModelOffer(Banner):
    accepted = Signal(object)  # the Model

    def __init__(self) -> None:
        self.install, self.decline = QPushButton("Install"), QPushButton("Not now")
        super().__init__(self.install, self.decline)
        self._looks = Latest(self)
        self._asked: tuple[bool, bool] | None = None
        self._offered: Model | None = None
        self._declined: set[str] = set()
        self.install.setAccessibleName("Install the offered model")
        self.install.clicked.connect(lambda: self.accepted.emit(self._offered))
        self.decline.clicked.connect(self._decline)

    def follow(self, needs_model: bool, verify: bool) -> None:
        if (needs_model, verify) != self._asked:
            self._asked = needs_model, verify
            self.look_again()

    def look_again(self) -> None:
        needs_model, verify = self._asked or (False, False)
        self._looks.cancel()
        if needs_model:
            self._looks.ask(lambda _: worth_installing(verify), self._show)
        else:
            self._show([])

    def _show(self, models: list[Model]) -> None:
        model = self._offered = next((m for m in models if m.name not in self._declined), None)
        if model:
            text = _SECOND if model.second_reader else _OWN
            self.say(text.format(size=wording.size(model.megabytes * 1_000_000)))
        else:
            self.say("")

    def _decline(self) -> None:
        if self._offered:
            self._declined.add(self._offered.name)
        self.look_again()
