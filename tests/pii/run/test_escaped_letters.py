"""Names that a log, an address or a page spells with escapes."""

import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.controls import shown
from tests.support.jobs import ScriptedExaminer, sanitize, write_files

SPELLINGS = {
    "json": lambda text: json.dumps(text)[1:-1],
    "json in json": lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    "python": lambda text: repr(text.encode())[2:-1],
    "git": lambda text: "".join(chr(b) if b < 128 else f"\\{b:o}" for b in text.encode()),
    "address": lambda text: quote(text, safe=" "),
    "html": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_a_declared_a_proposed_and_a_recurring_name_go_whole(tmp_path, spell):
    line = f"by {spell('Muñoz')}, {spell('Олег Сомов')} and {spell('сомов')} at {spell('café')}"
    source = write_files(tmp_path / "in", {"a.log": line})
    policy = write_files(tmp_path, {"p.toml": 'declare = {PERSON = ["Muñoz"]}'}) / "p.toml"
    out = sanitize(source, tmp_path / "out", ScriptedExaminer(["Олег Сомов"]), policy=policy)
    hidden = "by [PII_PERSON_1], [PII_PERSON_2] and [PII_PERSON_3] at "
    assert out.text("a.log") == hidden + spell("café")


@given(st.text("ab ñЖ山한", min_size=1, max_size=12), st.sampled_from(list(SPELLINGS)), st.data())
def test_any_stretch_maps_back_to_its_own_spelling(text, name, data):
    spell = SPELLINGS[name]
    view = shown(written := spell(f"{text}é"))
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assert view.text == f"{text}é"
    assert written[slice(*view.written_span(start, end))] == spell(text[start:end])
