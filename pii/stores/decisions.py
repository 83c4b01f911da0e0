"""A reviewer's decisions, and the list of them that undo and redo move along."""

import secrets
from enum import StrEnum

from msgspec import Struct, field

from pii.base.findings import HoldReason, PiiType
from pii.formats.document import Box
from pii.stores.database import Database
from pii.stores.packing import pack, unpack

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS decisions"
    " (number INTEGER PRIMARY KEY, id TEXT UNIQUE, state TEXT, record BLOB)",
    "CREATE INDEX IF NOT EXISTS decisions_by_state ON decisions (state, number, id)",
)


class Subject(Struct, frozen=True):
    """An item, as it was when the reviewer saw it."""

    item: str
    digest: str


class Place(Struct, frozen=True):
    subject: Subject
    block: int
    segment: int
    start: int
    end: int
    key: str = ""  # of the content whose segments these offsets are into


class Hide(Struct, frozen=True, tag_field="action"):
    text: str
    type: PiiType
    place: Place | None = None
    everywhere: bool = True


class Keep(Struct, frozen=True, tag_field="action"):
    text: str
    place: Place | None = None
    everywhere: bool = True


class Retype(Struct, frozen=True, tag_field="action"):
    text: str
    type: PiiType
    place: Place | None = None
    everywhere: bool = True


class KeepPicture(Struct, frozen=True, tag_field="action"):
    picture: str
    subject: Subject
    everywhere: bool = False


class DrawBox(Struct, frozen=True, tag_field="action"):
    box: Box
    subject: Subject
    words: list[Hide] = []  # the text under it, so that the stored text loses it too
    key: str = ""  # as in a Place


class Approval(Struct, frozen=True):
    """What the reviewer saw. It lapses when less is hidden, or for a new kind of doubt."""

    subject: Subject
    hidden: list[list[tuple[int, int, int]]]  # for each block: segment, start, end
    reasons: frozenset[HoldReason]
    kept_pictures: frozenset[str]
    boxes: list[Box] = []
    key: str = ""  # as in a Place
    name: str = ""  # the item's sanitized path
    unopened: bool = False  # the reviewer had not had its text before them


class Approve(Struct, frozen=True, tag_field="action"):
    approvals: list[Approval]


class Reject(Struct, frozen=True, tag_field="action"):
    subjects: list[Subject]


class Quarantine(Struct, frozen=True, tag_field="action"):
    subjects: list[Subject]
    conflict: bool = False  # an import found that two reviewers disagree about them


class SampleMark(Struct, frozen=True, tag_field="action"):
    """What the reviewer made of a drawn item. One that leaks is quarantined by this."""

    draw: str
    leaking: bool
    seen: Approval


TextAction = Hide | Keep | Retype
Action = TextAction | KeepPicture | DrawBox | Approve | Reject | Quarantine | SampleMark


def subjects(action: Action) -> list[Subject]:
    """The items that an action names."""
    match action:
        case Approve():
            return [approval.subject for approval in action.approvals]
        case Reject() | Quarantine():
            return action.subjects
        case SampleMark():
            return [action.seen.subject]
        case KeepPicture() | DrawBox():
            return [action.subject]
        case _:
            return [action.place.subject] if action.place else []


class Decision(Struct, frozen=True):
    action: Action
    note: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class State(StrEnum):
    ACTIVE = "active"
    UNDONE = "undone"
    DISCARDED = "discarded"  # undone, and past redoing


class Decisions:
    def __init__(self, db: Database) -> None:
        self._db = db
        # A decision never changes, and the approval of a long item takes a while to unpack.
        self._unpacked: dict[str, Decision] = {}

    def active(self) -> list[Decision]:
        return self._by_ids(self.active_ids())

    def all(self) -> list[Decision]:
        """Those that were undone too."""
        rows = self._db.rows("SELECT id FROM decisions ORDER BY number")
        return self._by_ids([id for (id,) in rows])

    def active_ids(self) -> list[str]:
        query = "SELECT id FROM decisions WHERE state = 'active' ORDER BY number"
        return [id for (id,) in self._db.rows(query)]

    def add(self, decision: Decision) -> None:
        with self._db.transaction():
            self._db.rows("UPDATE decisions SET state = 'discarded' WHERE state = 'undone'")
            insert = "INSERT INTO decisions (id, state, record) VALUES (?, 'active', ?)"
            self._db.rows(insert, decision.id, pack(decision))

    def next_undo(self) -> Decision | None:
        return self._first("state = 'active' ORDER BY number DESC")

    def next_redo(self) -> Decision | None:
        return self._first("state = 'undone' ORDER BY number")

    def set_state(self, decision: Decision, state: State) -> None:
        self._db.rows("UPDATE decisions SET state = ? WHERE id = ?", state.value, decision.id)

    def _first(self, condition: str) -> Decision | None:
        id = self._db.value(f"SELECT id FROM decisions WHERE {condition} LIMIT 1")
        return self._by_ids([id])[0] if id else None

    def _by_ids(self, ids: list[str]) -> list[Decision]:
        new = [id for id in ids if id not in self._unpacked]
        rows = self._db.rows_among("SELECT id, record FROM decisions WHERE id IN ({})", new)
        self._unpacked.update((id, unpack(record, Decision)) for id, record in rows)
        return [self._unpacked[id] for id in ids]
