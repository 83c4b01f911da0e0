import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.segments import Role
from tests.support.planted import sanitize

ROWS = [
    ["Name", "Born", "Note"],
    ["Zorvath, Jürgen", "02.03.1984", 'says "hi" to Zorvath\nand Müller'],
    ["Bärbel Köhler", "12.11.1990", "1,5; schön"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def columns(result):
    return [(s.hint, s.text) for s in result.document.segments if s.role is Role.CELL]


EXPECTED = [pair for row in ROWS[1:] for pair in zip(ROWS[0], row, strict=True)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_the_dialect_is_found_and_kept(separator, encoding, quoting):
    text = saved(ROWS, delimiter=separator, quoting=quoting)
    result = sanitize(text.encode(encoding), "staff.csv")
    assert columns(result) == EXPECTED
    assert result.copy.decode(result.document.encoding) == text.replace("Zorvath", "[PII_PERSON_1]")


@pytest.mark.parametrize(
    "above",
    ["Staff list\r\n\r\n", "Staff, March 2026\r\n", "Staff;;\r\n;;\r\n", "sep=;\r\n", "\r\n\r\n"],
)
def test_a_title_and_empty_rows_change_nothing(above):
    text = above + saved([ROWS[0], [], ROWS[1], ["", "", ""], ROWS[2]], delimiter=";")
    assert columns(sanitize(text.encode(), "staff.csv")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ines,1984-03-02\nTomas,1990-11-12", ["column 1", "column 2"] * 2),
        ("Staff of March 2026\nSurname\nVogt\nBerg", ["Surname"] * 2),
        ("Name,2025,2026\nInes,1,2", ["Name", "2025", "2026"]),
        ("Name,Ines Vogt\nBorn,1984-03-02\nPIN,4711", ["Name", "Born", "PIN"]),
        ("Name,Ines Vogt\nBorn,2 March 1984\nPost,Driver", ["Name", "Born", "Post"]),
        ("Name,SSN\nInes,536904399\nTomas,pending\nPriya,457555462", ["SSN"] * 3),
        ("Name:,Ines Vogt\nBorn:,in March", ["Name", "Born"]),
    ],
)
def test_cells_are_called_by_their_header_or_label(text, expected):
    hints = [hint for hint, _ in columns(sanitize(text.encode(), "a.csv"))]
    assert [hint for hint in hints if hint in expected] == expected


def test_an_id_that_was_saved_as_a_fraction_is_an_id():
    result = sanitize(b"Name,SSN\nInes,536904399.0\n", "a.csv", "^536904399$")
    assert result.copy.endswith(b"Ines,[PII_PERSON_1].0\n")


@given(st.lists(st.sampled_from([",", ";", '"', '""', "\n", "\r", " ", "\t", "7", "Zorvath"])))
def test_broken_quoting_hides_no_value_and_changes_nothing_else(pieces):
    text = "a,b\n" + "".join(pieces)
    copy = sanitize(text.encode(), "a.csv", "Zorvath").copy
    assert copy.decode() == text.replace("Zorvath", "[PII_PERSON_1]")
