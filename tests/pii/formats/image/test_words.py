import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.formats.image import ocr
from pii.formats.image.models import Character
from pii.formats.image.order import reading_order
from pii.formats.image.words import Quad, Word, compose

LONG = "The consignment was handed over at the north gate to"


def set_in_lines(*lines):
    words = []
    for row, line in enumerate(lines):
        x = 0
        for text in line.split():
            words.append(Word(text, Quad(x, row * 12, 5 * len(text), 10)))
            x += 5 * len(text) + 5
    return words


@pytest.mark.parametrize(
    ("lines", "ending"),
    [
        ((f"{LONG} Ines", "Vogt"), "Ines Vogt"),
        ((f"{LONG} 202-555-", "0147"), "202-555-0147"),
        ((f"{LONG} Oka-", "for"), "Okafor"),
        (("ines@exam", "ple.com"), "ines@example.com"),
        (("ines@example.com", "thanks"), "ines@example.com\nthanks"),
        (("Ines Vogt", "Harbour Road 4"), "Vogt\nHarbour Road 4"),
    ],
)
def test_values_that_wrap_read_as_one(lines, ending):
    assert compose(set_in_lines(*lines), 0, "Page 1").text.endswith(ending)


@given(st.lists(st.text("aB1@-. ", max_size=60), max_size=6))
def test_every_word_knows_its_place_in_the_text(lines):
    words = set_in_lines(*lines)
    text = compose(words, 0, "Page 1").text
    assert [text[word.start : word.end] for word in words] == [word.text for word in words]


@pytest.mark.parametrize(("width", "order"), [(200, [0, 2, 4, 1, 3, 5]), (50, [0, 1, 2, 3, 4, 5])])
def test_prose_is_read_by_column_and_a_table_by_row(width, order):
    lines = [Quad(x, y, width, 10) for y in (0, 12, 24) for x in (0, 240)]
    assert reading_order(lines) == order


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("to ines@ example.com", "to ines@example.com"),
        ("to ines @example. com", "to ines@example.com"),
        ("to ines. vogt@example.com", "to ines.vogt@example.com"),
        ("to ines @ example . com now", "to ines@example.com now"),
        ("to ines@example com now", "to ines@example.com now"),
        ("see https://files.example io/a.pdf", "see https://files.example.io/a.pdf"),
        ("from 10.11. 101.17 now", "from 10.11.101.17 now"),
        ("4 @ 2.50 each", "4 @ 2.50 each"),
    ],
)
def test_spaces_that_ocr_sees_in_an_address_are_mended(seen, meant):
    groups = [[Character(c, 0, 1, 0) for c in text] for text in seen.split()]
    assert " ".join(map(ocr._text, ocr._mend_addresses(groups))) == meant


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("4l5-5O1-0132 10.1l.101.17 411l", "415-501-0132 10.11.101.17 4111"),
        ("Brexa1on N0rvane,", "Brexalon Norvane,"),
        ("10l No.1234 db01 McIntyre LinkedIn I.", "10l No.1234 db01 McIntyre LinkedIn I."),
    ],
)
def test_lookalikes_are_read_as_their_neighbours_are(seen, meant):
    groups = [[Character(c, 0, 1, 0) for c in text] for text in seen.split()]
    assert " ".join(ocr._text(ocr._mend_lookalikes(group)) for group in groups) == meant


def test_a_doubtful_word_takes_the_rest_of_its_number_with_it():
    line = {"Card": 1, "4111": 1, "1711": 0.4, "1111": 1, "1112": 1, "expired": 1}
    groups = [[Character(c, 0, confidence, 0) for c in text] for text, confidence in line.items()]
    assert ocr._sure(groups, False) == [True, False, False, False, False, True]
