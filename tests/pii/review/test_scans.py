"""Questions about a whole job. Each is asked before the output has followed the decision."""

import pytest

from pii.base.decisions import Hide, Keep, Retype
from pii.base.findings import DropReason, PiiType
from pii.base.policy import Policy
from pii.review.drops import item_drops, job_drops
from pii.review.impact import impact
from pii.review.search import Fate, search
from pii.review.values import occurrences, places, values
from tests.support.desks import FILES, reviewed


def paths(items):
    return {item.path for item in items}


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (Hide("Kestrel", PiiType.ORG), "3 places in 2 items"),
        (Hide("minutes", PiiType.ORG), "0 places in 0 items, and 1 file name"),
        (Hide("Harbour Board", PiiType.ORG), "0 places in 0 items"),
        (Hide("the Harbour Board", PiiType.ORG), "3 places in 3 items"),
        (Keep("Harbour Board"), "3 places in 3 items"),
        (Keep("Kestrel"), "0 places in 0 items"),
        (Retype("Harbour Board", PiiType.LOCATION), "3 places in 3 items"),
    ],
)
def test_the_reach_is_what_would_really_change(job, action, said):
    assert str(impact(job.desk, action)) == said
    assert job.desk.state.decisions == []


def test_values_follow_decisions_at_once_and_agree_with_the_output(job):
    job.desk.decide(Hide("Kestrel", PiiType.ORG))
    job.desk.decide(Keep("Harbour Board", job.place("agenda.txt", "Harbour Board"), False))

    def listed():
        return {row.text: (row.token, row.count, paths(row.items)) for row in values(job.desk)}

    before = listed()
    assert before["Harbour Board"] == ("[PII_ORG_1]", 2, {"minutes.txt", "attached.txt"})
    assert before["Kestrel"] == ("[PII_ORG_2]", 2, {"minutes.txt", "offer_InesVogt.txt"})
    job.publish()
    assert listed() == before


def test_duplicates_count_and_places_point_at_the_value(tmp_path):
    with reviewed(tmp_path, FILES | {"copy.txt": FILES["agenda.txt"]}) as job:
        found = occurrences(job.desk, "Harbour Board")
        assert (found.count, len(found.items)) == (4, 4)
        stands = [one.place for one in places(job.desk, "Harbour Board", found.items)]
        assert stands == [job.place(item.path, "Harbour Board") for item in found.items]


def test_a_long_item_is_decided_again_only_where_the_text_is(tmp_path, monkeypatch):
    monkeypatch.setattr("pii.run.reading.BLOCK_SEGMENTS", 1)
    files = {"long.json": '["Tomas Brandt came.", "Rain.", "Then Brandt left.", "Sun."]'}
    with reviewed(tmp_path, files) as job:
        assert str(impact(job.desk, Keep("Tomas Brandt"))) == "2 places in 1 item"
        job.desk.decide(Keep("Tomas Brandt"))
        (now,) = job.desk.current().scan()
        assert [block.rendering is None for block in now.blocks()] == [True, False, True, False]
        assert values(job.desk) == []


def test_a_drop_that_is_not_in_the_text_promotes_the_nearest_text(job):
    remark = job.item("remark.txt").id
    groups = {group.text: group for group in item_drops(job.desk, remark)}
    assert groups["Dara Okonko"].nearest == "Dara Okonkwo"
    job.desk.decide(groups["Dara Okonko"].promotion())
    assert [group.text for group in job_drops(job.desk)] == ["Quill"]
    assert "Okonkwo" not in job.desk.view(remark).text()


@pytest.mark.parametrize("reason", [DropReason.ALLOWED, DropReason.TYPE_OFF, DropReason.KEPT])
def test_what_was_left_on_purpose_can_be_promoted(job, tmp_path, reason):
    if reason is DropReason.KEPT:
        job.desk.decide(Keep("Harbour Board"))
    else:
        allowed = reason is DropReason.ALLOWED
        policy = Policy(allow=("Harbour Board",)) if allowed else Policy(off=(PiiType.ORG,))
        job.desk.set_policy(policy, tmp_path / "policy.toml")
    (group,) = (group for group in job_drops(job.desk) if group.reason is reason)
    assert (group.count, len(group.items)) == (3, 3)
    job.desk.decide(group.promotion())
    job.publish()
    assert "Harbour" not in job.text("agenda.txt")


@pytest.mark.parametrize(
    ("query", "counts"),
    [
        ("kestrel", {Fate.GOES_OUT: 3}),
        ("estre", {Fate.GOES_OUT: 3}),
        ("ines vogt", {Fate.HIDDEN: 4}),
        ("Odile", {Fate.WITHHELD: 1}),
        ("Board meets", {Fate.PARTLY_HIDDEN: 1}),
        ("[PII_ORG_1]", {Fate.HIDDEN: 3}),
        ("agenda", {Fate.GOES_OUT: 1}),
        ("person", {}),
    ],
)
def test_search_tells_what_goes_out_from_what_is_hidden(job, query, counts):
    assert search(job.desk, query).counts == counts


def test_search_follows_a_decision_in_texts_and_names(job):
    job.desk.decide(Keep("Ines Vogt"))
    showing = [m for m in search(job.desk, "Ines Vogt").matches if m.fate is Fate.GOES_OUT]
    assert sorted(match.place is None for match in showing) == [False, False, True]
    job.desk.undo()
    assert str(search(job.desk, "Ines Vogt")).startswith("It is nowhere in what goes out.")
