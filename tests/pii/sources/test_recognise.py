import gzip

from pii.base.paths import RESOURCES
from pii.sources.recognise import AgentData, recognise
from tests.support.jobs import write_files
from tests.support.trajectories import lines, session_files, trajectory


def test_files_are_told_by_what_they_hold(tmp_path):
    corpus = lines(trajectory("hello"))
    held = lines(trajectory("x" * 100_000) | {"_quarantine_reason": "why"})
    files = {
        "a.jsonl": (corpus, AgentData.CORPUS),
        "b.jsonl.gz": (gzip.compress(corpus.encode()), AgentData.CORPUS),
        "c.jsonl": (held, AgentData.HELD),
        "d.traj": (session_files()["swe.traj"], AgentData.SESSIONS),
        "e.jsonl": (lines({"name": "Ines", "role": "runner", "steps": [{"n": 1}]}), None),
        "f.txt": ('He said "role": "user"', None),
        "g.gz": (b"\x1f\x8bbroken", None),
    }
    write_files(tmp_path, {name: content for name, (content, _) in files.items()})
    assert [recognise(tmp_path / name) for name in files] == [kind for _, kind in files.values()]
    assert recognise(tmp_path / "gone") is None


def test_a_folder_of_sessions_is_told_from_documents_with_one_among_them(tmp_path):
    others = {f"{number}.md": "notes" for number in range(60)}
    assert recognise(write_files(tmp_path, session_files() | others)) is AgentData.SESSIONS
    assert recognise(RESOURCES / "sample") is None
