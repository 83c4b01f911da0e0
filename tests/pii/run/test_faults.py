"""When things go wrong: a clear message, and nothing lost or leaked."""

import errno
import hashlib
import os
import random
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pii.base import pool
from pii.base.errors import ItemError, OutputError, StoreError
from pii.base.paths import state_dir
from pii.base.progress import Monitor, Phase
from pii.base.tokens import TOKEN
from pii.publish import output_folder
from pii.review.desk import Desk
from pii.review.restore import restore_file
from pii.stores.database import Database
from pii.stores.jobs import JobList
from pii.stores.workspace import workspace_path
from tests.support import doomed
from tests.support.jobs import PROJECT, ScriptedExaminer, sanitize, snapshot, write_files
from tests.support.parsers import misbehave

MAIL = "Write to ines@example.org"
ROUNDS = 20


def run_doomed(folder, fatal_step, env=None):
    write_files(folder / "in", doomed.FILES)
    command = [sys.executable, "-m", "tests.support.doomed", str(folder), str(fatal_step)]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, timeout=120, env=env)


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    own = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("STATE", "CONFIG")}
    env = os.environ | own | {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    return int(run_doomed(folder, 0, env).stdout)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_kill_at_any_point_loses_nothing(tmp_path, steps, seed):
    # One point in each twentieth of the work, so that running, publishing and deciding are all hit.
    fatal_step = 1 + int((seed + random.Random(seed).random()) * steps / ROUNDS)
    assert run_doomed(tmp_path, fatal_step).returncode == -signal.SIGKILL
    journal, out = (tmp_path / "journal").read_text(), tmp_path / "out"

    with closing(JobList()) as jobs:
        listed = jobs.recent()
    for file in [*out.glob("files/*"), *out.glob("sanitize/*/*")]:
        assert b"Vogt" not in file.read_bytes()
        assert restore_file(file.read_bytes(), "-", listed[0].id).text in doomed.FILES.values()

    examiner = ScriptedExaminer(doomed.NAMES)
    output = sanitize(tmp_path / "in", out, examiner)
    redone = [hashlib.sha256(text.encode()).hexdigest() for text in examiner.read]
    assert not any(f"examined {digest}" in journal for digest in redone)
    with closing(Desk.open(out)) as desk:
        decided = [decision.action.text for decision in desk.state.decisions]
    assert all(word in decided for word in doomed.MISSED if f"decided {word}" in journal)
    for (name, text), person in zip(doomed.FILES.items(), doomed.NAMES, strict=True):
        for value in (person, f"p{name[0]}@example.org", *decided):
            text = text.replace(value, "#")
        assert TOKEN.sub("#", output.text(name)) == text
    assert len(snapshot(out)) == 2 * len(doomed.FILES) + 2


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_disk_that_refuses_is_a_clear_error_and_the_next_run_finishes(folder, monkeypatch, code):
    folder.run({"a.txt": "old@example.org"})
    create, made = output_folder.create, []

    def failing(path, mode):
        made.append(path)
        if len(made) > 1:
            raise OSError(code, os.strerror(code), "ines@example.org")
        return create(path, mode)

    with monkeypatch.context() as patch, pytest.raises(OutputError) as refusal:
        patch.setattr(output_folder, "create", failing)
        folder.run({"a.txt": MAIL})
    advice = output_folder._IN_USE if code == errno.EACCES else ""
    assert str(refusal.value) == f"Cannot write to {folder.out}: {os.strerror(code)}.{advice}"
    assert snapshot(folder.out) == {}
    assert folder.run().text("a.txt") == "Write to [PII_EMAIL_2]"


def test_a_full_state_folder_is_a_clear_error_and_earlier_tokens_still_restore(folder, monkeypatch):
    folder.run({"a.txt": MAIL})
    unlock = Database._unlock

    def without_room(self, key, schema):
        unlock(self, key, schema)
        self.rows("PRAGMA max_page_count = 1")

    noise = " ".join(map(str, random.Random(1).choices(range(999), k=40_000)))
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="disk is full"):
        patch.setattr(Database, "_unlock", without_room)
        folder.run({"b.txt": noise})
    assert restore_file(b"[PII_EMAIL_1]", "-", folder.out).text == "ines@example.org"
    assert list(folder.run().copies) == ["a.txt", "b.txt"]


@pytest.mark.parametrize("after_reading", [False, True])
def test_a_file_that_changes_or_vanishes_in_mid_run_is_an_error(folder, after_reading):
    def meddle(progress):
        is_time = progress.phase is Phase.DETECTING and bool(progress.done) == after_reading
        if is_time and (folder.source / "gone.txt").exists():
            (folder.source / "gone.txt").unlink()
            (folder.source / "changed.txt").write_text(MAIL)

    files = {"changed.txt": "a", "gone.txt": "b", "still.txt": "c"}
    output = folder.run(files, monitor=Monitor(meddle))
    assert output.copies == {"still.txt": b"c"}
    errors = [record["error"] for record in output.records if record["status"] == "error"]
    assert errors == ["it changed or went after it was listed; run again"] * 2
    assert folder.run().text("changed.txt") == "Write to [PII_EMAIL_1]"


def test_a_damaged_workspace_is_a_clear_error_and_the_output_stays(folder):
    output = folder.run({"a.txt": MAIL})
    before, path = snapshot(folder.out), workspace_path(output.totals.job.id)
    path.write_bytes(path.read_bytes()[:5_000] + b"\0" * 20_000 + path.read_bytes()[25_000:])
    with pytest.raises(StoreError, match="damaged"):
        folder.run()
    assert snapshot(folder.out) == before


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_vault_does_not_give_a_published_token_to_another_value(folder, lose):
    folder.run({"a.txt": MAIL})
    before = snapshot(folder.out / "files")
    lose(state_dir() / "vault.db")
    with pytest.raises(StoreError, match="no longer holds this job's tokens"):
        folder.run({"b.txt": "tom@example.org"})
    assert snapshot(folder.out / "files") == before
    output = folder.run(scope="new")
    for name, text in {"a.txt": MAIL, "b.txt": "tom@example.org"}.items():
        assert restore_file(output.copies[name], name, folder.out).text == text


@pytest.mark.parametrize("unit", ".1@[")
def test_a_pattern_that_would_backtrack_for_ever_gets_past_a_long_run(folder, unit):
    policy = r"patterns = [{type = 'ID_NUMBER', regex = '([.\d@\[]+)+x'}]"
    run = "See " + unit * 20_000
    output = folder.run({"a.txt": f"{run} and 7x"}, policy=policy)
    assert output.text("a.txt") == f"{run} and [PII_ID_NUMBER_1]"


def test_a_child_that_dies_hangs_or_raises_costs_its_own_task_only(monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 8)
    works = [pool.Work(task, 1) for task in ("one", "die", "raise", "two")]
    works += [pool.Work("hang", 1, risky=True), pool.Work("three", 1)]
    with pool.Pool(misbehave, None, Monitor(), parallel=True) as workers:
        results = [result for batch in workers.run(works) for _, result in batch]
    assert [str(result) for result in results] == [
        "ONE",
        "the process that worked on it died",
        "it could not be processed (ValueError)",
        "TWO",
        "the process that worked on it hung",
        "THREE",
    ]
    assert sum(isinstance(result, ItemError) for result in results) == 3


def test_child_processes_give_the_same_output_as_one_process(new_folder, monkeypatch):
    files = {f"{n}.json": f'{{"to": "p{n % 7}@example.org", "by": "Norvane"}}' for n in range(450)}
    policy = 'declare = {ORG = ["Norvane"]}'
    alone = new_folder().run(files, policy=policy).copies
    monkeypatch.setattr(pool, "_WORTH_PROCESSES", 0)
    assert new_folder().run(files, policy=policy).copies == alone
