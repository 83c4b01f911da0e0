"""What someone changed in the output stays, and no index outlives the copies that it lists."""

import os
from contextlib import closing

import pytest

from pii.base.decisions import Hide
from pii.base.findings import PiiType
from pii.publish.hand_edits import ChangedCopyError
from pii.publish.output import is_published, republish
from pii.publish.output_folder import OutputFolder
from pii.review.desk import Desk
from tests.support.desks import reviewed
from tests.support.jobs import snapshot
from tests.support.trajectories import sanitize_corpus, trajectory

FILES = {"a.txt": "Ask Quill today.", "b.txt": "Quill again."}
HIDE = Hide("Quill", PiiType.PERSON)


@pytest.fixture
def job(tmp_path):
    with reviewed(tmp_path, FILES) as job:
        yield job


@pytest.mark.parametrize(
    "step",
    [
        lambda job: None,
        lambda job: job.desk.decide(HIDE),
        lambda job: job.desk.reject([job.item("a.txt").id]),
        lambda job: (job.source / "a.txt").unlink(),
    ],
    ids=["nothing", "a decision", "a rejection", "its original goes"],
)
def test_an_edit_is_left_in_place_even_with_the_same_size_and_time(job, step):
    copy = job.out / "files/a.txt"
    before = copy.stat()
    copy.write_text("Ask XXXXX today.")
    os.utime(copy, ns=(before.st_atime_ns, before.st_mtime_ns))
    step(job)
    with pytest.raises(ChangedCopyError) as refusal:
        job.run()
    assert refusal.value.files == [copy]
    assert copy.read_text() == "Ask XXXXX today."
    assert not (job.out / "sanitize.jsonl").exists()
    copy.unlink()
    assert job.run().totals.exit_code == 0


def test_an_edited_copy_holds_up_no_decision_on_another(job):
    (job.out / "files/a.txt").write_text("Mine.")
    job.desk.decide(HIDE)
    with pytest.raises(ChangedCopyError):
        job.publish()
    assert job.output.copies == {"a.txt": b"Mine.", "b.txt": b"[PII_PERSON_1] again."}
    assert not is_published(job.desk.store)


def test_a_copy_that_was_only_touched_is_still_ours(job):
    before = snapshot(job.out)
    for copy in job.out.glob("files/*"):
        copy.write_bytes(copy.read_bytes())
    job.publish()
    assert snapshot(job.out) == before


def test_an_edited_corpus_is_not_overwritten(tmp_path):
    out = tmp_path / "clean.jsonl"
    id = sanitize_corpus(tmp_path, [trajectory("Ask Quill today.")], out=out).totals.job.id
    out.write_text(edited := out.read_text().replace("Quill", "X"))
    with closing(Desk(id)) as desk:
        desk.decide(Hide("today", PiiType.OTHER))
    assert not (tmp_path / "clean.jsonl.summary.json").exists()
    with pytest.raises(ChangedCopyError):
        republish(id)
    assert out.read_text() == edited
    out.unlink()
    republish(id)
    assert "today" not in out.read_text()


def reports_in(out):
    return sorted(file.name for file in out.glob("sanitize.*"))


def test_no_index_stands_between_a_decision_and_its_copies(job):
    before = snapshot(job.out)
    job.desk.decide(HIDE)
    assert reports_in(job.out) == []
    job.desk.undo()
    assert not is_published(job.desk.store)
    job.publish()
    assert snapshot(job.out) == before


def test_no_index_stands_while_a_run_replaces_copies(job, monkeypatch):
    standing, delete = [], OutputFolder._delete

    def watched(folder, path):
        if path.startswith("files/"):
            standing.append(reports_in(job.out))
        return delete(folder, path)

    monkeypatch.setattr(OutputFolder, "_delete", watched)
    (job.source / "a.txt").unlink()
    job.run()
    assert standing == [[]]
    assert reports_in(job.out) == ["sanitize.jsonl", "sanitize.summary.json"]
