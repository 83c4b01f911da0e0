"""What the reviewer points at, which is what a decision about text or a picture applies to."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from pii.base.decisions import Place
from pii.base.findings import HiddenSpan, Hold, Value
from pii.front.review import DropGroup, Picture

# Each part of a selection is a decision, with an entry in the audit log.
MOST_PARTS = 200


@dataclass(frozen=True)
class Hidden:
    place: Place
    span: HiddenSpan
    value: Value

    @property
    def text(self) -> str:
        return self.value.text


@dataclass(frozen=True)
class Showing:
    """Text that would go out as it is: a selection, or the place of a doubt."""

    place: Place
    text: str
    doubt: Hold | None = None


@dataclass(frozen=True)
class Scattered:
    """A selection that runs over several segments."""

    parts: list[Showing]  # what is not hidden in them yet

    @property
    def can_be_hidden(self) -> bool:
        return 0 < len(self.parts) <= MOST_PARTS


@dataclass(frozen=True)
class OnPicture:
    item: str
    picture: Picture
    is_kept: bool


Target = Hidden | Showing | Scattered | OnPicture | DropGroup | None


class Focus(QObject):
    changed = Signal()

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.target: Target = None

    def set(self, target: Target) -> None:
        if target != self.target:
            self.target = target
            self.changed.emit()

    @property
    def place(self) -> Place | None:
        if isinstance(self.target, DropGroup):
            return next(iter(self.target.places), None)
        return self.target.place if isinstance(self.target, Hidden | Showing) else None
