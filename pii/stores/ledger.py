"""The files that Hushmark wrote into an output: the only ones that it may replace."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pii.stores.database import Database

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS written"
    " (path TEXT PRIMARY KEY, edition TEXT, size INT, digest TEXT, stamp TEXT)",
)


class Written(NamedTuple):
    """All is empty from just before a file is written until it is known to be there."""

    edition: str = ""
    size: int = -1
    digest: str = ""  # SHA-256
    stamp: str = ""  # its times on the disk. While they stand, it need not be hashed again.


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read(self) -> dict[str, Written]:
        rows = self._db.rows("SELECT path, edition, size, digest, stamp FROM written")
        return {path: Written(*written) for path, *written in rows}

    def has(self, path: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM written WHERE path = ?", path))

    def record(self, files: Mapping[str, Written]) -> None:
        rows = ((path, *written) for path, written in files.items())
        self._db.run_many("INSERT OR REPLACE INTO written VALUES (?, ?, ?, ?, ?)", rows)

    def strike(self, paths: Iterable[str]) -> None:
        self._db.run_many("DELETE FROM written WHERE path = ?", ((path,) for path in paths))
