import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.formats import stream
from pii.formats.shared.model_data import NOTE, emptied
from tests.support.jobs import sanitize, write_files
from tests.support.trajectories import lines, sanitize_corpus, sanitize_sessions

IDS = [11187, 287, 355, 287, 274, 13, 85, 519, 83]
SEALED = base64.b64encode(bytes(range(200, 250))).decode()
PIECES = [{"token": piece, "logprob": -0.1, "bytes": [111]} for piece in ("og", '"]}', "\\", "\n")]
BEFORE_AND_AFTER = [
    *(
        ({key: IDS}, {key: []})
        for key in ("prompt_token_ids", "input_ids", "tokenIds", "tokens", "labels", "context")
    ),
    ({"completion_token_ids": [[5], [6, 7]]}, {"completion_token_ids": []}),
    ({"token_ids": ["11187", "287"]}, {"token_ids": []}),
    ({"tokens": ["In", "es", " V", "og", "t"]}, {"tokens": []}),
    ({"logprobs": [-0.1, -2.5]}, {"logprobs": []}),
    ({"logprobs": {"content": PIECES, "n": None}}, {"logprobs": {"content": [], "n": None}}),
    ({"logprobsResult": {"a": PIECES, "b": PIECES}}, {"logprobsResult": {"a": [], "b": []}}),
    ({"thinking": "Hm.", "signature": SEALED}, {"thinking": "Hm.", "signature": ""}),
    ({"data": SEALED, "type": "redacted_thinking"}, {"data": "", "type": "redacted_thinking"}),
    ({"type": "reasoning.encrypted", "data": SEALED}, {"type": "reasoning.encrypted", "data": ""}),
    ({"encrypted_content": SEALED}, {"encrypted_content": ""}),
    ({"thoughtSignature": SEALED}, {"thoughtSignature": ""}),
    ({"type": "Buffer", "data": list(b"Ines Vogt")}, {"type": "Buffer", "data": []}),
]
BEFORE, AFTER = map(list, zip(*BEFORE_AND_AFTER, strict=True))


@given(st.sampled_from(BEFORE_AND_AFTER), st.lists(st.sampled_from([None, 0, 2]), max_size=3))
def test_each_is_emptied_at_any_depth_of_quoting(pair, indents):
    def written(value):
        for indent in indents:
            value = json.dumps({"body": value, "after": [1]}, indent=indent)
        return json.dumps([value, "kept"])

    assert emptied(written(pair[0])) == written(pair[1])


@pytest.mark.parametrize(
    "record",
    [
        {"logprobs": True, "top_logprobs": 5, "prompt_tokens": 812, "tokens": {"input": 3}},
        {"labels": [0, 1, 1, 0, 2, 1, 0, 1], "ids": list(range(2000, 2020)), "data": IDS},
        {"tokens": ["Ines", "Vogt", "called"], "context": ["a"], "input_ids": {"type": "array"}},
        {"thinking": "Hm.", "signature": "def area(width, height)"},
        {"signature": SEALED, "data": SEALED},
    ],
)
def test_other_values_under_such_names_stay(record):
    assert emptied(json.dumps(record)) == json.dumps(record)


@given(st.integers(30, 150), st.booleans())
def test_a_record_that_is_cut_off_loses_them_and_the_next_one_nothing(length, is_quoted):
    cut = json.dumps({"logprobs": {"content": PIECES}})[:length]
    rest = '{"logprobs": {"content": ['
    cut, rest = (json.dumps({"args": one}) if is_quoted else one for one in (cut, rest))
    assert emptied(f'{cut}\n{{"text": [1]}}\n') == f'{rest}\n{{"text": [1]}}\n'


@pytest.mark.parametrize("streamed_from", [2_000, 1 << 20])
def test_every_command_empties_them_and_says_so(tmp_path, monkeypatch, streamed_from):
    monkeypatch.setattr(stream, "STREAM_FROM_BYTES", streamed_from)
    monkeypatch.setattr(stream, "PIECE_CHARS", 500)

    def files(records):
        text = lines(*records, *[{"text": "More."}] * 200)
        return {"a.jsonl": text, "b.log": "".join(f"got {line}\n" for line in text.splitlines())}

    source, expected = write_files(tmp_path / "in", files(BEFORE)), files(AFTER)
    output = sanitize(source, tmp_path / "documents")
    assert {name: output.text(name) for name in expected} == expected
    assert [record["notes"] for record in output.records] == [[NOTE], [NOTE]]
    sanitize_sessions(source, tmp_path / "sessions")
    assert {name: (tmp_path / "sessions" / name).read_text() for name in expected} == expected
    corpus = sanitize_corpus(tmp_path / "corpus", BEFORE)
    assert (corpus.passed, corpus.summary["notes"]) == (AFTER, {NOTE: len(BEFORE)})
