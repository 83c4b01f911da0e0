import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.segments import Replacement, Role, Segment
from pii.base.tokens import TOKEN
from pii.detection.recall.service.alignment import align, align_by_values
from pii.detection.recall.service.chunking import JoinedBlock

A, B = "[PII_PERSON_1]", "[PII_PERSON_2]"
SMALL = st.text("ab ", max_size=4)


@pytest.mark.parametrize(
    ("sent", "returned", "spans"),
    [
        ("Nothing", "Nothing", []),
        ("Hi Ines, hi Bo.", f"Hi {A}, hi {B}.", [(3, 7), (12, 14)]),
        ("😀 Zoë\r\n", f"😀 {A}\r\n", [(2, 5)]),
        ("Ines Vogt Bo", f"{A} {B}", None),  # either space could be the one that stayed
        ("InesBo", f"{A}{B}", None),
        ("Ines, Bo", f"{A}, {A}", None),
        ("Nothing", "Noth", None),
        ("Hi Ines.", f"Ho {A}.", None),
        ("Hi .", f"Hi {A}.", None),
    ],
)
def test_align(sent, returned, spans):
    found = align(sent, returned)
    assert (found and [(one.start, one.end) for one in found]) == spans


@given(st.lists(st.tuples(SMALL, SMALL.filter(bool)), max_size=5), SMALL)
def test_an_alignment_is_the_true_one_or_none(pairs, end):
    sent = returned = ""
    truth, values = [], {}
    for number, (kept, value) in enumerate(pairs):
        token = f"[PII_OTHER_{number + 1}]"
        truth.append(Replacement(len(sent + kept), len(sent + kept + value), token))
        sent, returned, values[token] = sent + kept + value, returned + kept + token, value
    assert align(sent + end, returned + end) in (truth, None)
    assert align_by_values(sent + end, returned + end, values) == truth
    assert align_by_values(sent + end + "a", returned + end, values) is None


def test_segments_are_joined_once_each_and_found_again():
    cell = Segment("Ines Vogt", hint="owner", role=Role.CELL)
    joined = JoinedBlock([cell, Segment("12", role=Role.DATA), Segment("Tomas"), cell])
    assert joined.text == "owner: Ines Vogt\nTomas"
    assert list(joined.places(0, 5)) == []
    assert list(joined.places(12, 22)) == [(0, 5, 9), (3, 5, 9), (2, 0, 5)]


@pytest.mark.parametrize("unit", ["One paragraph.\n\n", "a line\n", "word ", "x", A])
def test_chunks_are_small_cover_the_text_and_cut_no_token(unit):
    text = unit * (50_000 // len(unit))
    covered = 0
    for start, chunk in JoinedBlock([Segment(text)]).chunks():
        assert start <= covered and text.startswith(chunk, start) and len(chunk) <= 20_000
        assert "PII" not in TOKEN.sub("", chunk) and "]" not in TOKEN.sub("", chunk)
        covered = max(covered, start + len(chunk))
    assert covered == len(text)
