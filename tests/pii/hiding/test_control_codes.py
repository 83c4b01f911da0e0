"""Logs with colour codes, and UTF-16 where other text is expected."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.api import sanitize_text
from pii.base.controls import shown
from pii.formats import stream
from tests.support.jobs import ScriptedExaminer

CODES = ["\x1b[1m", "\x1b[01;31m\x1b[K", "\x1b[38;2;1;2;3m", "\x1b(B\x1b[m", r"\u001b[0m", "#033[m"]


def test_a_coloured_log_is_sanitized_and_keeps_its_colours(folder):
    line = "\x1b[32mINFO\x1b[0m \x1b[1m{}\x1b[0m signed in\n"
    output = folder.run({"app.log": line.format("oda@example.org") * 20})
    assert output.text("app.log") == line.format("[PII_EMAIL_1]") * 20


@pytest.mark.parametrize("code", CODES)
def test_codes_hide_nothing_from_the_model_a_declared_term_or_a_known_name(folder, code):
    files = {
        "a.log": f"{code}Ines {code}Vo{code}gt{code} of {code}Nor{code}vane",
        "b.log": f"by {code}Vogt",
    }
    output = folder.run(files, ScriptedExaminer(["Ines Vogt"]), '[declare]\nORG = ["Norvane"]')
    assert output.text("a.log") == f"{code}[PII_PERSON_1]{code} of {code}[PII_ORG_1]"
    assert output.text("b.log") == f"by {code}[PII_PERSON_2]"


@given(st.sampled_from(CODES), st.sets(st.integers(1, 14), min_size=1, max_size=4))
def test_a_value_goes_wherever_codes_split_it(code, places):
    value = "".join(code * (n in places) + letter for n, letter in enumerate("oda@example.org"))
    assert sanitize_text(f"to {code}{value}{code} now") == f"to {code}<EMAIL_1>{code} now"


def test_a_link_and_a_move_of_the_cursor_part_words():
    line = "\x1b]8;;mailto:{0}\x1b\\write\x1b]8;;\x1b\\\x1b[5C{0}\x1b[2;1Hnext"
    assert sanitize_text(line.format("oda@example.org")) == line.format("<EMAIL_1>")


@given(st.lists(st.sampled_from([*CODES, "\x1b[2J", "\x1b\\", "\\x00", "a\0" * 4, *"ab\\\0["])))
def test_each_shown_letter_leads_back_to_itself(pieces):
    text = "".join(pieces)
    view = shown(text)
    for at, letter in enumerate(view.text if view else ""):
        assert letter == " " or text[slice(*view.written_span(at, at + 1))] == letter


def test_wide_text_in_a_tool_output_is_read():
    wide = "".join(f"{letter}\0" for letter in "to oda@example.org now")
    copy = json.loads(sanitize_text(json.dumps({"output": wide})))
    assert copy["output"].replace("\0", "") == "to <EMAIL_1> now"


@pytest.mark.parametrize("line", ["step finished\n", '{"step": "finished"}\n'])
@pytest.mark.parametrize("streamed_from", [1_000, 1 << 20])
def test_a_wide_tail_withholds_the_log(folder, monkeypatch, line, streamed_from):
    monkeypatch.setattr(stream, "STREAM_FROM_BYTES", streamed_from)
    output = folder.run({"a.log": line.encode() * 900 + "oda@example.org\n".encode("utf-16-le")})
    (record,) = output.records
    assert record["status"] == "error"
    assert "mixes two text encodings" in record["error"]
