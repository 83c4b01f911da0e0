"""A job of the first release, with a file of each format, before and after it is run again.

Each file says "Ask bo@example.org about Kestrel", but for Heron.html, where one Quill of two was
hidden. All but note.txt were quarantined and then approved. The fixture is never made again.
"""

import os
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from pii.base.decisions import Hide
from pii.base.findings import PiiType
from pii.base.jobs import Status
from pii.base.paths import state_dir
from pii.job.upgrade import NEEDS_RUN, RUN_AGAIN
from pii.publish.output import republish
from pii.review.desk import Desk
from pii.review.release import StillOpenError, open_points, release
from pii.stores.jobs import JobList
from tests.support.jobs import Output, sanitize, snapshot
from tests.support.planted import all_text
from tests.support.released import FIXTURES, use_fixture_key


@pytest.fixture
def desk(tmp_path):
    with zipfile.ZipFile(FIXTURES / "1-formats.zip") as fixture:
        fixture.extractall(tmp_path)
    shutil.copytree(tmp_path / "stores", state_dir(), dirs_exist_ok=True)
    use_fixture_key()
    source, out = str(tmp_path / "in"), str(tmp_path / "out")
    with closing(JobList()) as jobs, closing(Desk(jobs.recent()[0].id)) as desk:
        desk.store.save_job(replace(desk.job, source=source, roots=[source], out=out))
        jobs.save(desk.job)
        desk.store.save_items(
            replace(item, file=os.fsencode(Path(source, item.path))) for item in desk.store.items()
        )
        yield desk


def not_ok(desk):
    return {item.path: item for item in desk.store.items() if item.status is not Status.OK}


def test_copies_that_need_no_change_stay_even_without_the_source(desk, tmp_path):
    output = Output(tmp_path / "out")
    before, chars = output.copies, sorted(record["chars"] for record in output.records)
    shutil.rmtree(tmp_path / "in")
    republish(desk.job.id)
    assert output.copies == before
    desk.decide(Hide("Heron", PiiType.OTHER))
    republish(desk.job.id)
    before["[PII_OTHER_1].html"] = before.pop("Heron.html")
    assert (output.copies, not_ok(desk)) == (before, {})
    assert sorted(record["chars"] for record in output.records) == chars

    with pytest.raises(StillOpenError, match="Run the job again"):
        release(desk.job.id, tmp_path / "bundle")
    release(desk.job.id, tmp_path / "bundle", override=True)
    assert snapshot(tmp_path / "bundle/files") == before
    assert RUN_AGAIN in (tmp_path / "bundle/report.html").read_text()


def test_a_decision_reaches_each_copy_at_once_or_with_the_next_run(desk, tmp_path):
    def assert_hidden():
        for name, copy in snapshot(tmp_path / "out").items():
            assert "Kestrel" not in all_text(copy), name

    desk.decide(Hide("Kestrel", PiiType.OTHER))
    republish(desk.job.id)
    waiting = not_ok(desk)
    assert "page.html" in waiting
    assert not {"note.txt", "table.csv", "record.json", "Heron.html"} & waiting.keys()
    assert {(one.status, one.error) for one in waiting.values()} == {(Status.NOT_RUN, NEEDS_RUN)}
    assert_hidden()

    output = sanitize(tmp_path / "in", tmp_path / "out", scope="s")
    # The page has words in an attribute, which its reviewer was never shown.
    assert not_ok(desk).keys() == {"page.html", "mail.eml", "pack.zip"}
    desk.refresh()
    desk.approve([item.id for item in desk.queue()])
    republish(desk.job.id)
    assert (not_ok(desk), open_points(desk)) == ({}, [])
    assert len(output.copies) == len(snapshot(tmp_path / "in"))
    assert_hidden()
    assert "[PII_PERSON_1] met Quill" in output.text("Heron.html")
    assert "12" not in output.text("record.json")
