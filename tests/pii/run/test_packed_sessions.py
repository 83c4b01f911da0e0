"""Rollouts in Zstandard, Gemini's folders, and files past a limit."""

import gzip
import hashlib
import json

import pytest
import zstandard

from pii.base.errors import InputError
from pii.base.jobs import Status
from pii.formats import stream
from pii.formats.trajectory import packed
from pii.run import scan
from pii.sources.recognise import AgentData, recognise
from tests.support.jobs import snapshot, write_files
from tests.support.trajectories import EMAIL, lines, sanitize_corpus, sanitize_sessions

TURN = lines({"role": "user", "content": f"Write to {EMAIL}"})
# A program that appends to a rollout adds a frame.
ROLLOUT = zstandard.compress(TURN.encode()) * 2


def test_a_rollout_is_sanitized_and_packed_again(tmp_path):
    source = write_files(tmp_path / "in", {"sessions/rollout.jsonl.zst": ROLLOUT})
    assert recognise(source) is AgentData.SESSIONS
    assert sanitize_sessions(source, tmp_path / "out").exit_code == 0
    copy = snapshot(tmp_path / "out")["sessions/rollout.jsonl.zst"]
    assert zstandard.decompress(copy).decode() == TURN.replace(EMAIL, "<EMAIL_1>") * 2


def test_a_corpus_may_be_in_zstandard(tmp_path):
    passed = sanitize_corpus(tmp_path / "whole", ROLLOUT).passed
    assert passed == [{"role": "user", "content": "Write to <EMAIL_1>"}] * 2
    with pytest.raises(InputError, match="cut off"):
        sanitize_corpus(tmp_path / "cut", ROLLOUT[:-5])


def test_a_file_that_is_cut_off_or_unpacks_past_the_limit_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "MAX_IN_MEMORY_BYTES", 1_000)
    large = TURN.encode() * 100
    files = {
        "a.jsonl.zst": ROLLOUT[:-5],
        "b.jsonl.zst": zstandard.compress(large),
        "c.jsonl.gz": gzip.compress(large),
    }
    totals = sanitize_sessions(write_files(tmp_path / "in", files), tmp_path / "out")
    assert totals.statuses[Status.ERROR] == 3


def test_a_file_too_large_to_hold_is_an_error(folder, monkeypatch):
    monkeypatch.setattr(stream, "STREAM_FROM_BYTES", 100)
    monkeypatch.setattr("pii.run.detect.MAX_IN_MEMORY_BYTES", 200)
    (record,) = folder.run({"a.html": "<p>Hello</p>" * 50}).records
    assert (record["status"], record["error"][:9]) == ("error", "too large")


def test_the_hash_of_a_project_leaves_its_folder_and_its_sessions(tmp_path):
    first, second = (hashlib.sha256(path).hexdigest() for path in (b"/home/a/x", b"/home/a/y"))
    files = {
        f"tmp/{first}/chats/session.json": json.dumps({"projectHash": first, "messages": []}),
        f"tmp/{second}/logs.json": json.dumps([{"type": "user", "message": "Hello"}]),
    }
    sanitize_sessions(write_files(tmp_path / "in", files), tmp_path / "out")
    copies = snapshot(tmp_path / "out")
    assert len({path.split("/")[1] for path in copies}) == 2
    assert first not in str(copies)
    assert second not in str(copies)


def test_a_file_too_large_to_stream_is_an_error(folder, monkeypatch):
    monkeypatch.setattr(scan, "MAX_STREAMED_BYTES", 10)
    (record,) = folder.run({"a.txt": "Hello " * 9}).records
    assert (record["status"], record["error"][:9]) == ("error", "too large")
