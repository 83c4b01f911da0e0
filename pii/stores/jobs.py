"""The list of this user's jobs, and what jobs of one scope tell each other."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from pii.base.findings import RecurringText
from pii.base.jobs import Job, JobKind
from pii.base.paths import state_dir
from pii.stores.database import Database
from pii.stores.keys import store_key
from pii.stores.packing import pack, unpack
from pii.stores.vault import timestamp

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, out TEXT, scope TEXT, record BLOB)",
    "CREATE TABLE IF NOT EXISTS known (job TEXT PRIMARY KEY, scope TEXT, record BLOB)",
    "CREATE TABLE IF NOT EXISTS folders (path BLOB PRIMARY KEY, scope TEXT)",
)


class ListedJob(Struct, frozen=True):
    id: str
    kind: JobKind
    source: str
    roots: list[str]
    out: str
    scope: str
    opened_at: str


def new_id() -> str:
    # It starts with a letter, so that nothing takes it for a number.
    return f"j{secrets.token_hex(6)}"


class JobList:
    def __init__(self) -> None:
        self._db = Database(state_dir() / "jobs.db", store_key(), SCHEMA)

    def close(self) -> None:
        self._db.close()

    def recent(self) -> list[ListedJob]:
        rows = self._db.rows("SELECT record FROM jobs ORDER BY rowid DESC")
        return [unpack(record, ListedJob) for (record,) in rows]

    def by_id(self, id: str) -> ListedJob | None:
        return self._one("id", id)

    def by_output(self, out: Path) -> ListedJob | None:
        return self._one("out", str(out))

    def save(self, job: Job) -> None:
        listed = ListedJob(job.id, job.kind, job.source, job.roots, job.out, job.scope, timestamp())
        insert = "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?)"
        self._db.rows(insert, job.id, job.out, job.scope, pack(listed))

    def delete(self, id: str) -> None:
        self._db.rows("PRAGMA secure_delete = ON")
        with self._db.transaction():
            self._db.rows("DELETE FROM jobs WHERE id = ?", id)
            self._db.rows("DELETE FROM known WHERE job = ?", id)

    def folder_scope(self, folder: Path, new_scope: str | None = None) -> str:
        """A folder's default scope. It is random, since a folder's name often names the client."""
        path = os.fsencode(folder)
        scope = new_scope or f"scope-{secrets.token_hex(6)}"
        self._db.rows("INSERT OR IGNORE INTO folders VALUES (?, ?)", path, scope)
        return str(self._db.value("SELECT scope FROM folders WHERE path = ?", path))

    def share_recurring(self, job: Job, recurring: Sequence[RecurringText]) -> None:
        insert = "INSERT OR REPLACE INTO known VALUES (?, ?, ?)"
        self._db.rows(insert, job.id, job.scope, pack(recurring))

    def recurring_in_others(self, job: Job) -> list[RecurringText]:
        query = "SELECT record FROM known WHERE scope = ? AND job != ? ORDER BY job"
        rows = self._db.rows(query, job.scope, job.id)
        return [
            recurring for (record,) in rows for recurring in unpack(record, list[RecurringText])
        ]

    def _one(self, column: str, value: str) -> ListedJob | None:
        query = f"SELECT record FROM jobs WHERE {column} = ? ORDER BY rowid DESC"
        record = self._db.value(query, value)
        return unpack(record, ListedJob) if record else None
