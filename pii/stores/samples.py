"""The draws of the sample audit. What the reviewer made of each drawn item is a decision."""

import secrets

from msgspec import Struct, field

from pii.base.decisions import Approval, Subject
from pii.stores.database import Database
from pii.stores.packing import pack, unpack
from pii.stores.vault import timestamp

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS draws"
    " (number INTEGER PRIMARY KEY, id TEXT UNIQUE, record BLOB, population BLOB)",
)


class Draw(Struct, frozen=True):
    seed: int
    confidence: float
    target: float | None  # the share of leaking items to stay under; None for a draw by count
    population: int
    drawn: list[Subject]  # in the order in which they are to be read
    time: str = field(default_factory=timestamp)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    seen: list[Approval] = []  # what was hidden in each drawn item then


class Draws:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Draw]:
        rows = self._db.rows("SELECT record FROM draws ORDER BY number")
        return [unpack(record, Draw) for (record,) in rows]

    def population(self, draw: Draw) -> dict[str, str]:
        """The digest of each item that had passed."""
        record = self._db.value("SELECT population FROM draws WHERE id = ?", draw.id)
        return unpack(record, dict[str, str])

    def add(self, draw: Draw, population: dict[str, str]) -> None:
        insert = "INSERT OR IGNORE INTO draws (id, record, population) VALUES (?, ?, ?)"
        self._db.rows(insert, draw.id, pack(draw), pack(population))
