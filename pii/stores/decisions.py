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


class Approval(Struct, frozen=True):
    """What the reviewer saw. It lapses when less is hidden, or for a new kind of doubt."""

    subject: Subject
    hidden: list[list[tuple[int, int, int]]]  # for each block: segment, start, end
    reasons: frozenset[HoldReason]
    kept_pictures: frozenset[str]


class Approve(Struct, frozen=True, tag_field="action"):
    approvals: list[Approval]


class Reject(Struct, frozen=True, tag_field="action"):
    subjects: list[Subject]


class Quarantine(Struct, frozen=True, tag_field="action"):
    subjects: list[Subject]


TextAction = Hide | Keep | Retype
Action = TextAction | KeepPicture | DrawBox | Approve | Reject | Quarantine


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

    def active(self) -> list[Decision]:
        query = "SELECT record FROM decisions WHERE state = 'active' ORDER BY number"
        return [unpack(record, Decision) for (record,) in self._db.rows(query)]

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
        record = self._db.value(f"SELECT record FROM decisions WHERE {condition} LIMIT 1")
        return unpack(record, Decision) if record else None
