"""What OCR reads wrongly with confidence does not stay on the page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.formats.image import models
from pii.formats.image.words import Quad, Word, compose
from pii.formats.shared import registry
from tests.support.pictures import lettered, saved, text_of

CARD = "4111 1111 1111 1111"


def marked(line, scanned=True):
    words = [
        Word(text, Quad(30 * n, 0, 25, 10), scanned=scanned) for n, text in enumerate(line.split())
    ]
    segment = compose(words, 0, "Page 1")
    return [(segment.text[mark.start : mark.end], mark.type) for mark in segment.marks]


@pytest.mark.parametrize(
    ("value", "type"),
    [
        ("4111 1111 1111 11S1", "CREDIT_CARD"),
        ("DE89 3704 0044 0532 0130 08", "BANK_ACCOUNT"),
        ("GB82 WEST 1234 5698 7654 3Z", "BANK_ACCOUNT"),
        ("536-90-43S9", "SSN"),
        ("(202) 5S5-0147", "PHONE"),
        ("+44 20 794G 0958", "PHONE"),
        ("ines.vogt@example,com", "EMAIL"),
        ("ines,vogt@example.com", "EMAIL"),
        ("ines@examplecom", "EMAIL"),
        ("ines.vogt©example.com", "EMAIL"),
    ],
)
def test_a_misread_value_is_marked_on_a_scan_alone(value, type):
    assert marked(f"It is {value} now") == [(value, type)]
    assert marked(f"It is {value} now", scanned=False) == []


@pytest.mark.parametrize(
    "line",
    [
        f"{CARD} DE89 3704 0044 0532 0130 00",  # The rules find these, and a policy may keep them.
        "536-90-4399, (202) 555-0147, ines@example.com.",
        "2019 2020 2021 2022",
        "4100 4200 4300 4400 4500",
        "SOS-10-2024-B and BIG-Go-Zoos",
        "root@server:~$ ls",
        "Norvane® Freight ©2024 Norvane.com",
    ],
)
def test_other_text_is_not(line):
    assert marked(line) == []


@given(st.sampled_from([n for n in range(1, 19) if CARD[n] != " "]), st.sampled_from("02345789SBZ"))
def test_no_single_slip_lets_a_card_through(place, character):
    seen = CARD[:place] + character + CARD[place + 1 :]
    assert marked(f"Paid by {seen} today") == [(seen, "CREDIT_CARD")]


def read(*lines):
    return registry.read(saved(lettered(*lines, size=(420, 130))), "a.png")


def test_a_cyrillic_name_does_not_pass_for_latin_letters(monkeypatch):
    # The project's font has no Cyrillic, so small letters stand for those that OCR passes over.
    whole = models.read_strip
    monkeypatch.setattr(
        models, "read_strip", lambda strip: [c for c in whole(strip) if not c.text.islower()]
    )
    document = read("dogovor postavki tovarov", "adres dlya pisem", "BEPA KOMAPOBA", "N 1512")
    assert text_of(document) == "N 1512"
    assert "could not read" in document.unread[0]


def test_latin_capitals_stay_where_all_was_read():
    document = read("THE TAX BOX", "Copy to the office")
    assert (text_of(document).split()[:3], document.unread) == (["THE", "TAX", "BOX"], [])
