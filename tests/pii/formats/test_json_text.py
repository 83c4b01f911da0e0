import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pii.base.errors import ItemError
from pii.base.segments import Replacement, Segment
from pii.formats.shared import registry
from pii.formats.shared.document import Document, Edits


def hide(text, value, name="a.json"):
    document = registry.read(text.encode(), name)
    replacements = {
        index: [
            Replacement(*at.span(), "[T]") for at in re.finditer(re.escape(value), segment.text)
        ]
        for index, segment in enumerate(document.segments)
        if value in segment.text
    }
    return registry.write(b"", document, Edits(replacements)).decode()


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ('{ "a" :\t"x Zo\\u00eb y" ,"n":1.50}', "Zoë", '{ "a" :\t"x [T] y" ,"n":1.50}'),
        ('["\\ud83d\\ude00\\n Ines\\/"]', "Ines", '["\\ud83d\\ude00\\n [T]\\/"]'),
        ('["\\ud83d Ines"]', "Ines", '["\\ud83d [T]"]'),
        ('[{"Ines": 1}, {"Ines": 2}]', "Ines", '[{"[T]": 1}, {"[T]": 2}]'),
        ('{"ssn": 536904399}', "536904399", '{"ssn": "[T]"}'),
        ('{"a": "{\\"n\\": 536904399}"}', "536904399", '{"a": "{\\"n\\": \\"[T]\\"}"}'),
        (
            '{"a": "<c>{\\"b\\": \\"x\\\\\\"y\\"}</c>"}',
            'x"y',
            '{"a": "<c>{\\"b\\": \\"[T]\\"}</c>"}',
        ),
        (
            '{"a": "Ines"}\r\nbroken Ines {\n\n["Ines"]',
            "Ines",
            '{"a": "[T]"}\r\nbroken [T] {\n\n["[T]"]',
        ),
        ('{"a": "Ines", ', "Ines", '{"a": "[T]", '),
    ],
)
def test_replacements_are_spliced_in_and_all_else_stays(text, value, expected):
    assert hide(text, value) == expected


def test_json_is_recognized_under_any_extension():
    assert hide('{"a": "Zo\\u00eb"}', "Zoë", "run.traj") == '{"a": "[T]"}'


def test_keys_and_siblings_are_hints():
    text = '{"pin": [1234], "vars": [{"value": "v", "key": "password"}], "secret": {"value": "s"}}'
    hints = {s.text: s.hint for s in registry.read(text.encode(), "a.json").segments}
    assert (hints["1234"], hints["v"], hints["s"]) == ("pin", "password", "secret")


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(ItemError, match="nested more than 200"):
        registry.read(b"[" * depth + b"]" * depth, "a.json")


TEXTS = st.tuples(*[st.text('ab "\\\n/é😀\u2028', max_size=5)] * 2).map("SECRET".join)
VALUES = st.recursive(
    TEXTS | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(TEXTS, inner, max_size=3)
        | st.lists(inner, max_size=2).map(json.dumps)
    ),
    max_leaves=8,
)


@given(st.lists(VALUES, min_size=1), st.booleans(), st.sampled_from([None, 1]))
def test_a_value_is_replaced_at_every_depth_of_quoting(value, ascii_only, indent):
    text = json.dumps(value, ensure_ascii=ascii_only, indent=indent)
    assert hide(text, "SECRET") == text.replace("SECRET", "[T]")


def test_a_list_of_lines_is_one_text():
    assert hide('["to Ines\\n", "Vogt\\n", "x"]', "Ines\nVogt") == '["to [T]", "\\n", "x"]'


def test_lines_that_were_stored_as_segments_of_their_own_are_still_written():
    document = Document("json_text", [Segment("a\n"), Segment("Ines")], b'["a\\n", "Ines"]')
    edits = Edits({1: [Replacement(0, 4, "[T]")]})
    assert registry.write(b"", replace(document, encoding="utf-8"), edits) == b'["a\\n", "[T]"]'
