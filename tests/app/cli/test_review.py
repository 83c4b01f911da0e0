"""`hushmark review`, `release`, `job` and `key`."""

import io
import json

import pytest

from app.cli.root import execute
from pii.publish.output import output_lock
from pii.stores.keys import key_file
from tests.support.desks import FILES, PLANTED, other_machine, reviewed
from tests.support.jobs import ScriptedExaminer, sanitize, write_files


@pytest.fixture
def job(tmp_path):
    with reviewed(tmp_path) as job:
        yield job


@pytest.fixture
def hushmark(capsys, monkeypatch):
    def run(*arguments, stdin="", code=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        returned = execute(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert returned == code, printed.err
        return printed

    return run


def objects(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_list_has_every_item_with_its_cause(job, hushmark):
    listed = objects(hushmark("review", job.out, "list", "--json"))
    assert {one["path"] for one in listed} == set(FILES)
    assert [(one["path"], one["status"], one["reason"]) for one in listed[:4]] == [
        ("remark.txt", "quarantined", "verifier"),
        ("attached.txt", "quarantined", "unreadable_part"),
        ("empty.txt", "skipped", "empty"),
        ("agenda.txt", "ok", None),
    ]
    assert listed[0]["id"] == job.item("remark.txt").id


def test_a_review_from_the_queue_to_the_release(job, hushmark, tmp_path):
    def review(*arguments, **options):
        return hushmark("review", job.id, *arguments, **options)

    assert "At: Odile Marsh" in review("show", "remark.txt").err
    assert "a value remains" in review("approve", "remark.txt", code=1).err
    assert "1 place in 1 item" in review("hide", "Odile Marsh", "--type", "person").err
    review("approve", job.item("remark.txt").id, "--note", "Marsh is gone")
    assert review("show", "remark.txt").out == job.text("remark.txt") + "\n"
    assert "--override" in hushmark("release", job.out, "--to", tmp_path / "r.zip", code=1).err
    review("reject", "attached.txt")
    review("keep", "Harbour Board")
    assert job.text("agenda.txt") == FILES["agenda.txt"]
    review("undo")
    assert "Harbour" not in job.text("agenda.txt")
    assert "(nearest: Dara Okonkwo)" in review("drops").out
    assert objects(review("values", "--json"))[0]["value"] == "Harbour Board"
    assert "goes out in 3 places" in review("search", "kestrel").err
    drawn = objects(review("sample", "--target", "50%", "--seed", "3", "--json"))
    assert "At most 2 of 5" in review("mark", "clean", *(one["id"] for one in drawn)).err
    assert "Round 1" in review("sample").err
    hushmark("restore", "-", "--from", job.out, stdin="[PII_ORG_1]")
    hushmark("release", job.out, "--to", tmp_path / "r.zip")
    log = review("log")
    assert all(what in log.out for what in ("Undo: Keep", "Restore 1 value", "Release (items: 5)"))
    assert not any(planted in log.out for planted in PLANTED)
    job.desk.store.db.rows("DELETE FROM log WHERE number = 2")
    assert "entry 2 is changed or missing" in review("log", code=1).err


def test_a_decision_is_saved_while_the_output_is_busy(job, hushmark):
    with output_lock(job.desk.job):
        assert "It is saved" in hushmark("review", job.id, "reject", "plain.txt", code=1).err
        assert "does not show every decision" in hushmark("review", job.id, "list").err
    assert "plain.txt" in job.output.copies
    assert hushmark("review", job.id, "list").err == ""
    assert "plain.txt" not in job.output.copies


def test_forgetting_without_a_terminal_names_the_option(job, hushmark):
    assert "--yes" in hushmark("job", "forget", job.id, code=1).err
    assert job.id in hushmark("job", "list").out


def test_a_hand_over_needs_no_terminal(job, hushmark, tmp_path, monkeypatch):
    monkeypatch.setattr("pii.review.handover.sealed.SCRYPT_COST", 16)
    there, back = tmp_path / "there", tmp_path / "back"
    assert "HUSHMARK_PASSPHRASE" in hushmark("job", "export", job.out, "--to", there, code=1).err
    hushmark("job", "export", job.out, "--to", there, stdin="a long phrase\r\n")
    monkeypatch.setenv("HUSHMARK_PASSPHRASE", "a long phrase")
    with other_machine(monkeypatch, tmp_path / "auditor"):
        assert job.id in hushmark("job", "import", there).err
        hushmark("review", job.id, "approve", "attached.txt")
        hushmark("job", "export", job.id, "--to", back)
        hushmark("job", "forget", job.id, stdin="n\n", code=1)
        assert job.id in hushmark("job", "list").out
        hushmark("job", "forget", job.id, stdin="y\n")
        assert hushmark("job", "list").out == ""
    hushmark("job", "import", back)
    assert "attached.txt" in job.output.copies


def test_a_recovery_key_brings_the_stores_back_and_a_wrong_one_changes_nothing(
    job, hushmark, tmp_path, monkeypatch
):
    key = hushmark("key", "export").out
    with other_machine(monkeypatch, tmp_path / "other"):
        hushmark("key", "export", "--to", tmp_path / "other.txt")
    assert "does not open" in hushmark("key", "import", tmp_path / "other.txt", code=1).err
    assert "mistyped" in hushmark("key", "import", stdin=key[1:] + "A", code=1).err
    hushmark("review", job.out, "list")
    key_file().unlink()
    assert "key import" in hushmark("review", job.out, "list", code=1).err
    hushmark("key", "import", stdin=key.lower().replace("-", " "))
    assert "plain.txt" in hushmark("review", job.out, "list").out


def test_show_hides_what_another_job_revealed_only_with_the_copy(tmp_path, hushmark):
    with reviewed(tmp_path, {"a.txt": "Dara Okonkwo came."}, scope="shared") as job:
        other = write_files(tmp_path / "other", {"b.txt": "Dara Okonkwo wrote."})
        sanitize(other, tmp_path / "other out", ScriptedExaminer(["Dara Okonkwo"]), scope="shared")
        shown = hushmark("review", job.out, "show", "a.txt").out.strip()
        assert shown == job.text("a.txt") == "[PII_PERSON_1] came."


def test_release_names_a_changed_copy_and_then_what_nobody_read(job, hushmark, tmp_path):
    hushmark("review", job.out, "show", "attached.txt")
    hushmark("review", job.out, "approve", "attached.txt")
    hushmark("review", job.out, "reject", "remark.txt")
    (copy := job.out / "files/plain.txt").write_text("Changed by hand.")
    assert str(copy) in hushmark("release", job.out, "--to", tmp_path / "a.zip", code=1).err
    copy.unlink()
    said = hushmark("release", job.out, "--to", tmp_path / "a.zip").err
    assert "nobody read a random sample" in said
    assert "without being opened" not in said
