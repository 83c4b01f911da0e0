"""Hermes's `state.db` as JSON Lines: one session a line, with its messages.

SQLite writes beside a database in WAL mode even to read it, and a copy on disk would be plaintext.
So the file and its log are joined in memory, and SQLite opens that.
"""

import base64
import json
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pii.base.errors import ItemError, NoTextError

SIGNATURE = b"SQLite format 3\0"
MAX_BYTES = 1 << 30
_TRIES = 5
_STRUCTURED = "\0json:"
_LOG_HEADER = struct.Struct(">8I")  # magic, version, page size, sequence, 2 salts, 2 sums
_FRAME_HEADER = struct.Struct(">6I")  # page, pages after a commit, 2 salts, 2 sums
_BYTE_ORDERS = {0x377F0682: "<", 0x377F0683: ">"}
_JOURNAL_IN_USE = bytes.fromhex("d9d505f920a163d7")

Row = dict[str, object]


def sessions(path: Path) -> Iterator[bytes]:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(_image(path))
            db.execute("PRAGMA temp_store = MEMORY")
            db.text_factory = lambda data: data.decode(errors="replace")
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            if not {("sessions",), ("messages",)} <= set(tables):
                raise NoTextError("not a session file: a database without sessions and messages")
            for session in _sessions(db):
                yield json.dumps(session, ensure_ascii=False).encode(errors="replace") + b"\n"
    except sqlite3.Error:
        raise ItemError("the database is damaged, or not laid out as Hermes does it") from None


def _sessions(db: sqlite3.Connection) -> Iterator[Row]:
    # An index in memory, since the file need not have one.
    db.execute("CREATE INDEX IF NOT EXISTS hushmark_by_session ON messages (session_id)")
    orphans = (
        "SELECT DISTINCT session_id AS id FROM messages WHERE session_id IS NULL"
        " OR session_id NOT IN (SELECT id FROM sessions WHERE id IS NOT NULL)"
    )
    for query in ("SELECT * FROM sessions", orphans):
        for session in _rows(db.execute(query)):
            of_it = "SELECT * FROM messages WHERE session_id IS ? ORDER BY id"
            yield session | {"messages": list(_rows(db.execute(of_it, [session.get("id")])))}


def _rows(cursor: sqlite3.Cursor) -> Iterator[Row]:
    names = [column[0] for column in cursor.description]
    for row in cursor:
        yield {name: _value(name, value) for name, value in zip(names, row, strict=True)}


def _value(column: str, value: object) -> object:
    if isinstance(value, bytes):
        return f"data:application/octet-stream;base64,{base64.b64encode(value).decode()}"
    if isinstance(value, str) and (value.startswith(_STRUCTURED) or column == "tool_calls"):
        try:
            return json.loads(value.removeprefix(_STRUCTURED))
        except (ValueError, RecursionError):
            return value
    return value


def _image(path: Path) -> bytearray:
    """The database as of its last commit."""
    log, journal = (path.with_name(f"{path.name}-{kind}") for kind in ("wal", "journal"))
    for _ in range(_TRIES):
        before = _stamp(path), _stamp(log)
        if sum(size for size, _ in before) > MAX_BYTES:
            raise NoTextError(f"too large: more than {MAX_BYTES >> 30} GiB")
        image, frames = bytearray(path.read_bytes()), _bytes_of(log)
        is_midway = _bytes_of(journal).startswith(_JOURNAL_IN_USE)
        if not is_midway and (_stamp(path), _stamp(log)) == before:
            _apply(frames, image)
            image[18:20] = b"\1\1"  # no longer in WAL mode, which a database in memory cannot be
            return image
    raise ItemError("the database is being written to; close the agent and run again")


def _apply(log: bytes, image: bytearray) -> None:
    """Copy in the committed pages of a write-ahead log, as SQLite's file format lays it out."""
    if len(log) < _LOG_HEADER.size:
        return
    magic, _, size, _, *salts_and_sums = _LOG_HEADER.unpack_from(log)
    order, salts = _BYTE_ORDERS.get(magic), salts_and_sums[:2]
    if not order or size % 8 or (sums := _checksum(order, log[:24], [0, 0])) != salts_and_sums[2:]:
        raise ItemError("the database's write-ahead log is damaged")
    pending: dict[int, bytes] = {}
    length = _FRAME_HEADER.size + size
    for start in range(_LOG_HEADER.size, len(log) - length + 1, length):
        number, pages, *checks = _FRAME_HEADER.unpack_from(log, start)
        page = log[start + _FRAME_HEADER.size : start + length]
        sums = _checksum(order, log[start : start + 8] + page, sums)
        if checks != salts + sums or not number or pages * size > MAX_BYTES:
            return  # left from before the log was last reset, or half written
        pending[number] = page
        if pages:
            image.extend(bytes(max(0, pages * size - len(image))))
            for number, page in pending.items():
                image[(number - 1) * size : number * size] = page
            del image[pages * size :]
            pending.clear()


def _checksum(order: str, data: bytes, sums: list[int]) -> list[int]:
    first, second = sums
    for even, odd in struct.iter_unpack(f"{order}II", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return [first, second]


def _stamp(path: Path) -> tuple[int, int]:
    try:
        info = path.stat()
    except FileNotFoundError:
        return 0, 0
    return info.st_size, info.st_mtime_ns


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
