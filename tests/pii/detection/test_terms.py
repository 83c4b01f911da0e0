import unicodedata

import pytest

from pii.base.findings import PiiType
from pii.detection.allow import AllowList
from pii.detection.terms import Haystack, TermFinder


def found(finder, *texts):
    return [texts[hit.segment][hit.start : hit.end] for hit in finder.find(Haystack(texts))]


@pytest.mark.parametrize(
    "spelling",
    [
        "José Müller",
        "JOSÉ MÜLLER",
        "jose muller",
        "Jose Mueller",
        "josé_müller",
        "JoséMüller",
        "jose.muller",
        "José\r\n  Müller",
        "José\u00a0Mül\u00adler",
        unicodedata.normalize("NFD", "José Müller"),
    ],
)
def test_a_loose_term_is_found_in_every_spelling(spelling):
    assert found(TermFinder(loose=["José Müller"]), "😀", f"😀 see {spelling}, now") == [spelling]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Ann", "Annual planning"),
        ("therapist", "the rapist"),
        ("Ines Vogt", "Ines\n\nVogt"),
        ("Ines Vogt", "Ines,Vogt"),
        ("Ines Vogt", "Ines Vogtland"),
    ],
)
def test_a_loose_term_is_not_found_in_other_words(term, text):
    assert found(TermFinder(loose=[term]), text) == []


@pytest.mark.parametrize(
    "text", ["norvane01.example", "myNorvanePortal", r"to\nNorvane", "%20norvane"]
)
def test_a_loose_term_is_found_inside_slugs_and_after_escapes(text):
    assert [hit.lower() for hit in found(TermFinder(loose=["Norvane"]), text)] == ["norvane"]


def test_an_exact_term_is_a_whole_word_as_written():
    assert found(TermFinder(exact=["Court"]), "court Courts Court_id the Court's") == ["Court"]


def test_unspaced_text_has_no_word_boundaries():
    assert found(TermFinder(exact=["山田"]), "昨日は山田さんが") == ["山田"]


def test_no_term_spans_two_segments():
    assert found(TermFinder(loose=["Ines Vogt"]), "Ines", "Vogt") == []


@pytest.mark.parametrize(
    ("value", "type", "allowed"),
    [
        ("OPS@example.org", PiiType.EMAIL, True),
        ("dev@example.org", PiiType.EMAIL, False),
        ("db.example.com", PiiType.HOST, True),
        ("ines@mail.example.com", PiiType.EMAIL, False),
        ("https://docs.example.com/a", PiiType.URL, True),
        ("https://other.example.net/a.example.com", PiiType.URL, False),
        ("10.2.3.4", PiiType.IP_ADDRESS, True),
        ("11.2.3.4", PiiType.IP_ADDRESS, False),
        ("2001:0DB8::1", PiiType.IP_ADDRESS, True),
    ],
)
def test_the_allow_list(value, type, allowed):
    listed = AllowList(["ops@example.org", "*.example.com", "10.0.0.0/8", "2001:db8::1"])
    assert listed.allows(value, type) is allowed


@pytest.mark.parametrize("name", ["សុខា", "မောင်မောင်", "สมชาย", "田中"])
def test_a_term_is_found_in_every_script_without_spaces(name):
    text = name[0] + name + name[0]
    hits = TermFinder(exact=[name]).find(Haystack([text]))
    assert [(hit.start, hit.end) for hit in hits] == [(1, 1 + len(name))]
