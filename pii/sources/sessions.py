"""An agent's folder of session files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pii.base.errors import ItemError, NoTextError
from pii.base.jobs import Status
from pii.formats import trajectory
from pii.formats.trajectory import packed, state_db
from pii.sources.entry import Source, SourceItem

# These hold nothing but secrets, so whatever a rule missed in them would be one.
_SIGN_IN_FILE = re.compile(
    r"(?i)\.?(?:[\w-]*[_-])?(?:o?auth|credentials|creds|secrets|token)s?(?:\.(?:json|ya?ml|toml))?"
    r"|\.env(?:\..*)?|\.netrc|id_(?:rsa|dsa|ecdsa|ed25519)|.*\.(?:pem|key)"
)
_DATABASE_PART = re.compile(r".*\.(?:db|sqlite3?)-(?:wal|shm|journal)")
# A database is exported in files of about this size, so that memory does not grow with it.
EXPORT_BYTES = 16 << 20


@dataclass(frozen=True)
class Sessions:
    files: Source

    def entries(self) -> Iterator[SourceItem]:
        for entry in self.files.entries():
            try:
                yield from _as_sessions(entry) if entry.file else [entry]
            except OSError as error:
                yield _left_out(entry, Status.ERROR, f"it cannot be read: {error.strerror}")
            except ItemError as error:
                status = Status.SKIPPED if isinstance(error, NoTextError) else Status.ERROR
                yield _left_out(entry, status, str(error))


def _as_sessions(entry: SourceItem) -> Iterator[SourceItem]:
    name = entry.path.rpartition("/")[2]
    if _SIGN_IN_FILE.fullmatch(name):
        raise NoTextError("not a session file: it holds keys or sign-in data")
    if _DATABASE_PART.fullmatch(name):
        raise NoTextError("part of a database, which is read with it")
    with Path(entry.file).open("rb") as file:
        head = file.read(len(state_db.SIGNATURE))
    if head == state_db.SIGNATURE:
        yield from _exported(entry)
    else:
        is_packed = head.startswith(packed.SIGNATURES)
        yield replace(entry, format=packed.NAME if is_packed else trajectory.NAME)


def _exported(entry: SourceItem) -> Iterator[SourceItem]:
    def part(number: int, lines: bytearray) -> SourceItem:
        path = f"{entry.path}.jsonl" if number == 1 else f"{entry.path}.{number}.jsonl"
        # Its own identity, since a file of that name may lie beside the database.
        identity = f"{entry.path}/{number}"
        data, format = bytes(lines), trajectory.NAME
        return SourceItem(
            entry.root, path, "", len(data), data=data, format=format, identity=identity
        )

    number, lines = 1, bytearray()
    for session in state_db.sessions(Path(entry.file)):
        if len(lines) >= EXPORT_BYTES:
            yield part(number, lines)
            number, lines = number + 1, bytearray()
        lines += session
    yield part(number, lines)


def _left_out(entry: SourceItem, status: Status, why: str) -> SourceItem:
    return SourceItem(entry.root, entry.path, size=entry.size, status=status, error=why)
