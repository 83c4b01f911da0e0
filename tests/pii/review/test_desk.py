import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pii.base.decisions import Hide, Keep, Retype
from pii.base.errors import InputError, StoreError
from pii.base.findings import HoldReason, PiiType
from pii.base.jobs import Status
from pii.base.policy import Policy
from pii.base.progress import Monitor, Phase
from pii.base.segments import splice
from pii.review import words
from pii.review.desk import Desk, ValueRemainsError
from tests.support import office
from tests.support.desks import FILES, DoubtingExaminer, item_at, reviewed
from tests.support.jobs import sanitize, snapshot, write_files


def shown(view):
    replacements = view.replacements()
    return "".join(splice(s.text, replacements.get(n, ())) for n, s in enumerate(view.segments))


def test_the_queue_is_ordered_by_risk_and_opens_at_the_cause(job):
    assert [item.path for item in job.desk.queue()] == ["remark.txt", "attached.txt"]
    view = job.desk.view(job.desk.queue()[0].id, None)
    _, hold = view.holds[0]
    assert view.segments[hold.segment].text[hold.start : hold.end] == "Odile Marsh"
    assert "Hide or keep" in words.hold(hold)


def test_an_item_is_absent_until_it_is_approved(job):
    assert "attached.txt" not in job.output.copies
    job.desk.approve([job.item("attached.txt").id])
    assert job.item("attached.txt").status is Status.OK
    job.publish()
    assert job.text("attached.txt") == shown(job.desk.view(job.item("attached.txt").id))


@pytest.mark.parametrize("action", [Hide("Odile Marsh", PiiType.PERSON), Keep("Odile Marsh")])
def test_a_value_that_remains_is_decided_before_the_approval(job, action):
    both = [item.id for item in job.desk.queue()]
    with pytest.raises(ValueRemainsError):
        job.desk.approve(both)
    job.desk.decide(action)
    assert job.publish().awaiting_review == 2
    job.desk.approve(both)
    assert job.publish().exit_code == 0
    assert ("Odile" in job.text("remark.txt")) == isinstance(action, Keep)


def test_a_rejected_item_stays_out_and_needs_no_more_review(job):
    job.desk.reject([item.id for item in job.desk.queue()] + [job.item("plain.txt").id])
    assert job.desk.queue() == []
    assert job.publish().exit_code == 0
    assert "plain.txt" not in job.output.copies


def test_here_changes_one_place_and_everywhere_all(job):
    job.desk.decide(Keep("Harbour Board", job.place("agenda.txt", "Harbour Board"), False))
    job.desk.decide(Hide("Kestrel", PiiType.ORG))
    job.desk.decide(Retype("Ines Vogt", PiiType.USERNAME))
    job.publish()
    assert job.text("agenda.txt") == FILES["agenda.txt"]
    minutes = job.text("minutes.txt")
    assert minutes.startswith("[PII_USERNAME_1] met the [PII_ORG_1]")
    assert "kestrel" not in minutes.lower()


def test_an_approval_lapses_when_less_is_hidden_but_not_when_more_is(job):
    job.desk.approve([job.item("attached.txt").id])
    job.desk.decide(Hide("regards", PiiType.OTHER))
    job.publish()
    assert job.item("attached.txt").status is Status.OK
    job.desk.decide(Keep("Harbour Board"))
    job.publish()
    assert job.item("attached.txt").reason is HoldReason.UNREADABLE_PART
    assert "attached.txt" not in job.output.copies


def test_an_approval_lapses_when_the_content_changes(job):
    job.desk.approve([job.item("attached.txt").id])
    write_files(job.source, {"attached.txt": FILES["attached.txt"] + "More.\n"})
    assert "attached.txt" not in job.run().copies


def test_what_a_reviewer_held_goes_back_to_them_when_the_approval_lapses(job):
    agenda = [job.item("agenda.txt").id]
    job.desk.quarantine(agenda)
    job.desk.approve(agenda)
    job.desk.approve(agenda)
    job.desk.decide(Keep("Harbour Board"))
    job.publish()
    assert job.item("agenda.txt").reason is HoldReason.REVIEWER


def test_decisions_survive_a_restart_and_a_run(job):
    job.clear_queue()
    job.desk.decide(Hide("Kestrel", PiiType.ORG))
    job.desk.decide(Keep("Harbour Board"))
    job.desk.undo()
    job.publish()
    copies = job.output.copies
    job.desk.close()
    assert job.run().copies == copies
    job.desk = Desk.open(job.out)
    assert job.desk.queue() == []
    assert words.describe(job.desk.next_redo().action) == "Keep “Harbour Board” everywhere"
    assert words.describe(job.desk.next_undo().action) == "Hide “Kestrel” as ORG everywhere"


def test_a_decision_of_another_process_shows_at_once(job):
    minutes = job.item("minutes.txt").id
    assert "Kestrel" in shown(job.desk.view(minutes))
    other = Desk(job.id)
    other.decide(Hide("Kestrel", PiiType.ORG))
    other.close()
    assert "Kestrel" not in shown(job.desk.view(minutes))


def test_a_decision_that_cannot_be_logged_is_not_made(job, monkeypatch):
    def full(entry):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(job.desk.store.log, "append", full)
    with pytest.raises(StoreError):
        job.desk.decide(Hide("Kestrel", PiiType.ORG))
    assert job.desk.state.decisions == []


def test_bad_decisions_are_refused(job):
    with pytest.raises(InputError, match="no text to decide"):
        job.desk.decide(Hide(" ", PiiType.ORG))
    with pytest.raises(InputError, match="skipped"):
        job.desk.approve([job.item("empty.txt").id])
    with pytest.raises(InputError, match="no such item"):
        job.desk.reject(["nothing"])


def test_a_policy_applies_without_a_run(job, tmp_path):
    job.desk.set_policy(Policy(declare={PiiType.ORG: ("Kestrel",)}), tmp_path / "policy.toml")
    job.publish()
    assert "Kestrel" not in job.text("minutes.txt")


def test_a_long_item_opens_rightly_while_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("pii.run.reading.BLOCK_SEGMENTS", 1)
    views = []
    with reviewed(tmp_path) as job:
        job.desk.refresh()
        write_files(job.source, {"new.json": '["Tomas Brandt came.", "Then Brandt left."]'})

        def look(progress):
            if progress.phase is Phase.DETECTING and progress.done == progress.total:
                views.append(job.desk.view(item_at(job.desk, "new.json").id, 1))

        output = sanitize(job.source, job.out, DoubtingExaminer(), Monitor(look))
    assert views[-1].item.status is Status.EXAMINED
    assert "Brandt" not in shown(views[-1])
    assert shown(views[-1]) in output.text("new.json")


TEXTS = [
    ("minutes.txt", "Ines Vogt"),
    ("minutes.txt", "Kestrel"),
    ("agenda.txt", "Harbour Board"),
    ("remark.txt", "Odile Marsh"),
    ("offer_InesVogt.txt", "ines.vogt@norvane.example"),
]
STEPS = st.tuples(
    st.sampled_from(["hide", "keep", "retype", "approve", "reject", "quarantine", "undo", "redo"]),
    st.sampled_from(TEXTS),
    st.booleans(),
    st.booleans(),
)


def take(job, step):
    verb, (path, text), everywhere, publishes = step
    place = job.place(path, text)
    if verb in ("undo", "redo"):
        getattr(job.desk, verb)()
    elif verb == "keep":
        job.desk.decide(Keep(text, place, everywhere))
    elif verb in ("hide", "retype"):
        job.desk.decide(
            (Hide if verb == "hide" else Retype)(text, PiiType.OTHER, place, everywhere)
        )
    elif verb != "approve" or path != "remark.txt":
        getattr(job.desk, verb)([job.item(path).id])
    if publishes:
        job.publish()


def test_any_decisions_undone_give_back_the_same_bytes(job):
    before = snapshot(job.out)

    @settings(max_examples=20)
    @given(st.lists(STEPS, min_size=1, max_size=6))
    def holds(steps):
        for step in steps:
            take(job, step)
        job.publish()
        for item in job.desk.store.items():
            if item.status is Status.OK:
                assert job.text(item.path) == shown(job.desk.view(item.id))
        while job.desk.undo():
            pass
        job.publish()
        assert snapshot(job.out) == before

    holds()


def test_a_copy_that_needs_its_missing_original_comes_back_with_it(tmp_path):
    letter = office.docx(office.paragraph("Tomas Brandt leads Kestrel."))
    with reviewed(tmp_path, {"a.docx": letter, "b.txt": "Brandt agrees."}) as job:
        job.source.rename(tmp_path / "unplugged")
        for text in ("Kestrel", "agrees"):
            job.desk.decide(Hide(text, PiiType.OTHER))
            assert job.publish().statuses == {Status.OK: 1, Status.ERROR: 1}
            assert list(job.output.copies) == ["b.txt"]
            assert "Brandt" not in job.text("b.txt")
        (tmp_path / "unplugged").rename(job.source)
        assert job.publish().statuses == {Status.OK: 2}
        assert job.item("a.docx").error == ""
        assert list(job.output.copies) == ["a.docx", "b.txt"]
