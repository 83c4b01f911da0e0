"""What a decision was about, in words that still mean something once the file is read otherwise.

A decision names offsets into the segments that the reviewer saw. Before a run replaces those
segments, each decision on them gets an anchor.
"""

from collections.abc import Mapping

from msgspec import Struct

from pii.stores.database import Database
from pii.stores.packing import pack, unpack

SCHEMA = ("CREATE TABLE IF NOT EXISTS anchors (name TEXT PRIMARY KEY, record BLOB)",)


class Likeness(Struct, frozen=True):
    """The occurrences of a text that have the same surroundings as the one that was meant."""

    surroundings: str
    count: int
    meant: int  # which of them, from 0


class TextAnchor(Struct, frozen=True, tag=True):
    file: str  # the digest of the innermost file that holds the place
    reading: str  # a hash of that file's segments
    segment: int  # counted from that file's first
    likenesses: list[Likeness]  # the most telling first


class PageAnchor(Struct, frozen=True, tag=True):
    file: str
    page: int  # counted from that file's first
    title: str


class WordsAnchor(Struct, frozen=True, tag=True):
    """How often each word was hidden, and how often it showed, in what a reviewer saw."""

    reading: str
    hidden: dict[str, int]
    shown: dict[str, int]


Anchor = TextAnchor | PageAnchor | WordsAnchor


class Anchors:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, name: str) -> Anchor | None:
        record = self._db.value("SELECT record FROM anchors WHERE name = ?", name)
        return unpack(record, Anchor) if record else None  # type: ignore[arg-type]

    def names(self) -> set[str]:
        return {name for (name,) in self._db.rows("SELECT name FROM anchors")}

    def all(self) -> dict[str, Anchor]:
        return {name: anchor for name in self.names() if (anchor := self.get(name))}

    def add(self, anchors: Mapping[str, Anchor]) -> None:
        rows = ((name, pack(anchor)) for name, anchor in anchors.items())
        self._db.run_many("INSERT OR IGNORE INTO anchors VALUES (?, ?)", rows)
