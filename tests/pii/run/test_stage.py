"""The rules of the sanitize stage: records, statuses, stopping and reuse."""

import hashlib
import os
import re

import pytest

from pii.base.errors import NoModelError, RecallError
from pii.base.jobs import Mode
from pii.base.progress import Monitor, Phase
from tests.support.jobs import ScriptedExaminer, snapshot

MAIL = "Write to ines@example.org or bo@example.org, then ines@example.org again.\n"
HIDDEN = "Write to [PII_EMAIL_1] or [PII_EMAIL_2], then [PII_EMAIL_1] again.\n"
FILLER = "Nothing to see here. " * 2_500


def test_the_store_the_record_and_the_summary(folder):
    output = folder.run({"sub/a.txt": MAIL}, scope="s")
    sha = hashlib.sha256(MAIL.encode()).hexdigest()
    assert set(snapshot(folder.out)) == {
        f"sanitize/{sha[:2]}/{sha}.txt",
        "files/sub/a.txt",
        "sanitize.jsonl",
        "sanitize.summary.json",
    }
    assert (folder.out / f"sanitize/{sha[:2]}/{sha}.txt").read_text() == HIDDEN
    (record,) = output.records
    assert list(record) == sorted(record)
    assert record.pop("key")
    counters = "llm", "llm_ungrounded", "residual_tokenized", "verify_tokenized"
    assert record == {
        "root": 0,
        "path": "sub/a.txt",
        "sha256": sha,
        "mode": "flag",
        "v": 3,
        "status": "ok",
        "stats": {"rules": 3, "literal_tokens_escaped": 0} | dict.fromkeys(counters, 0),
        "types": {"EMAIL": 2},
        "chars": len(HIDDEN),
    }
    summary = output.summary
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", summary.pop("sanitized_at"))
    none = "reused", "skipped", "error", "not_run", "quarantined"
    assert summary == {
        "freeagent": 1,
        "stage": "sanitize",
        "sanitize_version": 3,
        "job": output.totals.job.id,
        "manifest_id": None,
        "manifest_digest": None,
        "mode": "flag",
        "scope": "s",
        "verify": False,
        "sterilizer": "flag:rules-only",
        "counts": {"files": 1, "ok": 1} | dict.fromkeys(none, 0),
        "types": {"EMAIL": 2},
        "stopped": None,
        "entries": 1,
    }


def test_bad_files_never_stop_the_batch(folder):
    folder.source.mkdir()
    (folder.source / "broken").symlink_to("nowhere")
    (folder.source / "loop").symlink_to(folder.source)
    os.mkfifo(folder.source / "pipe")
    files = {"empty.txt": "", "blob.bin": bytes(range(256)) * 9, "deep.json": "[" * 999 + "]" * 999}
    output = folder.run(files | {"cut.json": '{"to": "ines@example.org", ', "z.txt": "fine"})
    assert output.copies == {"cut.json": b'{"to": "[PII_EMAIL_1]", ', "z.txt": b"fine"}
    withheld = [record for record in output.records if record["status"] != "ok"]
    assert sorted(record["status"] for record in withheld) == ["error"] + ["skipped"] * 5
    assert all(record["error"] and record["path"].startswith("withheld/") for record in withheld)
    assert output.totals.exit_code == 2


def test_duplicates_are_examined_once_and_indexed_under_every_path(folder):
    examiner = ScriptedExaminer()
    output = folder.run({"b.txt": MAIL, "a/c.md": MAIL}, examiner)
    assert examiner.read.count(MAIL) == 1
    assert [record["path"] for record in output.records] == ["a/c.md", "b.txt"]
    assert output.copies == {"a/c.md": HIDDEN.encode(), "b.txt": HIDDEN.encode()}


def test_a_recall_failure_stops_closed_and_the_next_run_resumes(folder):
    files = {"1.txt": f"Ines Vogt. {FILLER}", "2.txt": f"BOOM Ines Vogt. {FILLER}", "3.txt": MAIL}
    output = folder.run(files, ScriptedExaminer(["Ines Vogt"], fails_on="BOOM"))
    assert list(output.copies) == ["1.txt"]
    assert len(list(folder.out.glob("sanitize/*/*"))) == 1
    assert [record["status"] for record in output.records] == ["ok", "not_run", "not_run"]
    assert output.summary["stopped"] == "the model gave no answer"
    assert output.totals.exit_code == 1
    examiner = ScriptedExaminer(["Ines Vogt"])
    output = folder.run(examiner=examiner)
    assert examiner.read == [files["2.txt"], files["3.txt"]]
    assert (output.totals.exit_code, output.summary["stopped"]) == (0, None)


def test_stop_publishes_the_finished_items(folder):
    examiner = ScriptedExaminer()
    files = {f"{number}.txt": f"{number} {FILLER}" for number in range(5)}
    output = folder.run(
        files, examiner, monitor=Monitor(should_stop=lambda: len(examiner.read) > 2)
    )
    assert list(output.copies) == ["0.txt", "1.txt"]
    assert output.summary["counts"]["not_run"] == 3
    assert output.summary["stopped"] == "stopped by the user"


def test_a_backend_that_cannot_start_writes_nothing(folder):
    class Dead(ScriptedExaminer):
        def start(self):
            raise RecallError("it does not start")

    with pytest.raises(RecallError):
        folder.run({"a.txt": MAIL}, Dead())
    assert not folder.out.exists()


def test_sterilize_never_falls_back_to_rules_alone(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("NER_MODEL", str(tmp_path / "no-model"))
    monkeypatch.setenv("PII_RECALL", "ner")
    with pytest.raises(NoModelError):
        folder.run({"a.txt": MAIL}, mode=Mode.STERILIZE)
    assert not folder.out.exists()


def test_flag_mode_ignores_the_service_address(folder, monkeypatch):
    monkeypatch.setenv("PII_ADDR", "127.0.0.1:9")
    assert folder.run({"a.txt": MAIL}).text("a.txt") == HIDDEN


def test_unchanged_files_are_reused_and_still_counted(folder):
    first = folder.run({"a.txt": MAIL, "b.txt": "old"}, ScriptedExaminer()).record("a.txt")
    written = (folder.out / "files/a.txt").stat()
    examiner = ScriptedExaminer()
    output = folder.run({"b.txt": "new"}, examiner)
    assert examiner.read == ["new"]
    assert output.record("a.txt") == first | {"reused": True}
    assert "reused" not in output.record("b.txt")
    assert (output.summary["counts"]["reused"], output.summary["types"]) == (1, {"EMAIL": 2})
    assert (folder.out / "files/a.txt").stat().st_ino == written.st_ino


@pytest.mark.parametrize(
    "change",
    [
        {"examiner": None},
        {"examiner": ScriptedExaminer(key="another model")},
        {"verify": True},
        {"scope": "another"},
        {"policy": 'off = ["PHONE"]'},
    ],
)
def test_other_settings_redo_a_file(folder, change):
    first = folder.run({"a.txt": MAIL}, ScriptedExaminer()).record("a.txt")
    second = folder.run(**{"examiner": ScriptedExaminer()} | change).record("a.txt")
    assert "reused" not in second
    assert second["key"] != first["key"]


def test_new_rules_redo_a_file(folder, monkeypatch):
    folder.run({"a.txt": MAIL})
    monkeypatch.setattr("pii.detection.rules.version", lambda: "later")
    assert "reused" not in folder.run().record("a.txt")


def test_a_missing_store_file_or_copy_is_written_again(folder):
    before = snapshot(folder.run({"a.txt": MAIL}).folder)
    next(folder.out.glob("sanitize/*/*")).unlink()
    (folder.out / "files/a.txt").unlink()
    output = folder.run()
    assert "reused" not in output.record("a.txt")
    assert {path: data for path, data in snapshot(folder.out).items() if "summary" not in path} == {
        path: data for path, data in before.items() if "summary" not in path
    }


def test_tokens_are_stable_in_a_scope_and_scopes_share_nothing(new_folder):
    new_folder().run({"a.txt": MAIL}, scope="one")
    later = {"b.txt": "bo@example.org"}
    assert new_folder().run(later, scope="one").text("b.txt") == "[PII_EMAIL_2]"
    assert new_folder().run(later, scope="two").text("b.txt") == "[PII_EMAIL_1]"


def test_the_default_scope_is_random_and_remembered(folder, new_folder):
    scope = folder.run({"a.txt": MAIL}).summary["scope"]
    folder.out = folder.out.with_name("second-out")
    assert folder.run().summary["scope"] == scope
    assert new_folder().run({"a.txt": MAIL}).summary["scope"] != scope


def test_progress_reaches_every_item(folder):
    reports = []
    folder.run({"a.txt": MAIL, "b.txt": "b"}, monitor=Monitor(reports.append))
    last = [report for report in reports if report.phase is Phase.DETECTING][-1]
    assert (last.done, last.total, last.share) == (2, 2, 1.0)
