import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.segments import Replacement
from pii.formats import json_text, trajectory
from pii.formats.shared.document import Edits
from tests.support.jobs import sanitize, snapshot, write_files
from tests.support.trajectories import lines, sanitize_sessions

PIECES = ["Ask ", "ine", "s.vo", "gt@exam", "ple.org", ", card", " ", "411", "1111111111", "111"]
SHAPES = {
    "chat": lambda piece: {"choices": [{"index": 0, "delta": {"content": piece}}]},
    "blocks": lambda piece: {"index": 0, "delta": {"type": "text_delta", "text": piece}},
    "responses": lambda piece: {"type": "response.output_text.delta", "delta": piece},
    "ollama": lambda piece: {"model": "m", "message": {"content": piece}, "done": False},
}


def events(records):
    return "".join(f"event: next\ndata: {json.dumps(record)}\n\n" for record in records)


@pytest.mark.parametrize("command", [sanitize, sanitize_sessions])
def test_a_value_in_pieces_is_hidden(tmp_path, command):
    files = {}
    for name, shape in SHAPES.items():
        records = list(map(shape, PIECES))
        files[f"{name}.jsonl"] = lines(*records)
        files[f"{name}.log"] = events(records)
        files[f"{name}.json"] = json.dumps({"body": events(records)})
    command(write_files(tmp_path / "in", files), tmp_path / "out")
    copies = snapshot(tmp_path / "out" / ("files" if command is sanitize else ""))
    assert len(copies) == len(files)
    for name, copy in copies.items():
        assert (copy.count(b"EMAIL_1"), copy.count(b"CREDIT_CARD_1")) == (1, 1), name
        assert not any(piece in copy for piece in (b"s.vo", b"ple.org", b"11111")), name


@pytest.mark.parametrize("format", [json_text, trajectory])
@given(st.sets(st.integers(1, 22), min_size=1), st.sampled_from(list(SHAPES.values())))
def test_the_pieces_join_to_the_copy_wherever_they_are_cut(format, cuts, shape):
    text = 'Dear "Ines Vogt",\nhello'
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]
    document = format.parse(lines(*map(shape, pieces)), "utf-8")
    index = [segment.text for segment in document.segments].index(text)
    copy = format.write(b"", document, Edits({index: [Replacement(6, 15, "X")]}))
    read = format.parse(copy.decode(), "utf-8").segments
    assert 'Dear "X",\nhello' in [segment.text for segment in read]


def test_answers_and_choices_are_kept_apart():
    def chunk(index, piece, reason=None):
        return {"choices": [{"index": index, "delta": {"content": piece}, "finish_reason": reason}]}

    first = chunk(0, "In"), chunk(1, "Od"), chunk(0, "es", "stop"), chunk(1, "a", "stop")
    segments = json_text.parse(lines(*first, chunk(0, "Vo"), chunk(0, "gt")), "utf-8").segments
    assert [one.text for one in segments if one.hint == "content"] == ["Ines", "Oda", "Vogt"]


def test_other_records_are_not_joined():
    tasks = [{"model": "m", "content": word, "delta": word, "done": False} for word in "ab"]
    assert "ab" not in [one.text for one in json_text.parse(lines(*tasks), "utf-8").segments]
