"""The cache of the compiled database only saves time: nothing that happens to it changes a hit."""

import hyperscan
import pytest

from pii.detection.rules import scanner

load = scanner._database.__wrapped__


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    """The databases that were compiled, from one expression to keep the tests quick."""
    calls = []

    def expressions():
        calls.append(1)
        return [("needle", 7)]

    monkeypatch.setattr(scanner, "_expressions", expressions)
    monkeypatch.setattr(scanner, "cache_dir", lambda: tmp_path)
    return calls


def hits(database):
    found = []
    record = lambda id, *_: found.append(id)  # noqa: E731
    database.scan(b"a needle", match_event_handler=record, scratch=hyperscan.Scratch(database))
    return found


def test_a_second_process_does_not_compile(compiled):
    assert hits(load()) == hits(load()) == [7]
    assert len(compiled) == 1


def test_a_damaged_cache_is_made_again(compiled, tmp_path):
    load()
    (path,) = tmp_path.rglob("*.db")
    path.write_bytes(path.read_bytes()[:-9])
    assert hits(load()) == hits(load()) == [7]
    assert len(compiled) == 2


def test_a_cache_that_cannot_be_written_is_done_without(compiled, tmp_path):
    (tmp_path / "rules").write_text("in the way")
    assert hits(load()) == [7]


def test_other_rules_do_not_use_the_cache(compiled, monkeypatch):
    load()
    monkeypatch.setattr(scanner, "source_digest", lambda: "changed")
    load()
    assert len(compiled) == 2
