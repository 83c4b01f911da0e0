import json
import sqlite3
from contextlib import closing

import pytest

from pii.base.errors import ItemError, NoTextError
from pii.formats.trajectory import state_db
from pii.sources import sessions
from tests.support.jobs import snapshot, write_files
from tests.support.trajectories import CHAT, EMAIL, USER, records, sanitize_sessions

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA wal_autocheckpoint = 0;
CREATE TABLE sessions (id TEXT PRIMARY KEY, user_id TEXT, display_name TEXT, cwd TEXT);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls);
CREATE VIRTUAL TABLE messages_fts USING fts5(content);
"""


@pytest.fixture
def db(tmp_path):
    """Open, as under a running agent, so that all it holds is in its log alone."""
    (tmp_path / "in").mkdir()
    with closing(sqlite3.connect(tmp_path / "in" / "state.db", isolation_level=None)) as db:
        db.executescript(SCHEMA)
        db.execute("INSERT INTO sessions VALUES ('s1', ?, 'Ines Vogt', ?)", (CHAT, f"/home/{USER}"))
        yield db


def say(db, content, session="s1", calls=None):
    db.execute("INSERT INTO messages VALUES (NULL, ?, 'user', ?, ?)", (session, content, calls))


def said(folder):
    exported = map(json.loads, state_db.sessions(folder / "state.db"))
    return [message["content"] for session in exported for message in session["messages"]]


def test_it_is_exported_with_what_only_its_log_holds_and_no_file_changes(tmp_path, db):
    say(db, f"mail {EMAIL}", calls='[{"id": "call_1"}]')
    say(db, "\0json:" + json.dumps([{"type": "text", "text": EMAIL}]))
    say(db, "nobody's", session="gone")
    before = snapshot(tmp_path / "in")
    assert EMAIL.encode() not in before["state.db"]
    assert sanitize_sessions(tmp_path / "in", tmp_path / "out").exit_code == 0
    assert snapshot(tmp_path / "in") == before
    assert list(snapshot(tmp_path / "out")) == ["state.db.jsonl"]
    session, orphans = records(tmp_path / "out" / "state.db.jsonl")
    first, second = session.pop("messages")
    assert list(session.values()) == ["s1", "<ID_NUMBER_1>", "<PERSON_1>", "~"]
    assert (first["content"], first["tool_calls"]) == ("mail <EMAIL_1>", [{"id": "call_1"}])
    assert second["content"] == [{"type": "text", "text": "<EMAIL_1>"}]
    assert orphans["messages"][0]["content"] == "nobody's"


def test_a_closed_database_gets_no_file_beside_it(tmp_path, db):
    say(db, "hello")
    db.close()
    assert said(tmp_path / "in") == ["hello"]
    assert list(snapshot(tmp_path / "in")) == ["state.db"]


def test_only_committed_pages_of_the_current_log_count(tmp_path, db):
    for number in range(30):
        say(db, f"old {number}")
    db.execute("PRAGMA wal_checkpoint(RESTART)")
    db.execute("DELETE FROM messages")
    say(db, "new")
    assert said(tmp_path / "in") == ["new"]
    db.execute("PRAGMA cache_size = 1")
    db.execute("BEGIN")
    say(db, "uncommitted " * 9_000)
    assert b"uncommitted" in (tmp_path / "in" / "state.db-wal").read_bytes()
    assert said(tmp_path / "in") == ["new"]


def test_a_commit_that_is_half_written_is_left_out(tmp_path, db):
    say(db, "whole")
    say(db, "torn")
    files = snapshot(tmp_path / "in")
    files["state.db-wal"] = files["state.db-wal"].replace(b"torn", b"\0\0\0\0")
    assert said(write_files(tmp_path / "copy", files)) == ["whole"]


def test_a_large_database_is_exported_in_parts(tmp_path, db, monkeypatch):
    monkeypatch.setattr(sessions, "EXPORT_BYTES", 10)
    db.execute("INSERT INTO sessions (id) VALUES ('s2')")
    sanitize_sessions(tmp_path / "in", tmp_path / "out")
    assert list(snapshot(tmp_path / "out")) == ["state.db.2.jsonl", "state.db.jsonl"]


def test_another_database_and_a_damaged_one_are_told_apart(tmp_path):
    with closing(sqlite3.connect(tmp_path / "state.db")) as other:
        other.execute("CREATE TABLE cookies (value)")
    with pytest.raises(NoTextError, match="without sessions"):
        said(tmp_path)
    write_files(tmp_path, {"state.db": state_db.SIGNATURE + bytes(range(200))})
    with pytest.raises(ItemError, match="damaged"):
        said(tmp_path)
