import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.errors import ItemError
from pii.base.segments import Replacement
from pii.formats import trajectory
from pii.formats.shared.document import Edits
from pii.formats.trajectory.turns import Turn, Voice, turn_of, where_of
from tests.support.trajectories import PICTURE, session_files


def read(text):
    return trajectory.parse(text, "utf-8")


def headings(name):
    wheres = dict.fromkeys(segment.where for segment in read(session_files()[name]).segments)
    return [
        where for where in wheres if turn_of(where).voice not in (Voice.DETAILS, Voice.STRUCTURE)
    ]


def test_segments_say_who_speaks_in_which_step():
    assert headings("sessions/20260105_101500_a1b2c3.jsonl") == [
        "Step 1 · User",
        "Step 2 · Reasoning",
        "Step 2 · Tool call · terminal",
        "Step 3 · Tool output · terminal",
    ]
    assert headings("openhands.json") == [
        "Step 1 · Tool call",
        "Step 1 · Agent",
        "Step 2 · Tool output",
    ]
    assert headings("sharegpt.json")[-1] == "Conversation 2 · Step 3 · Tool output"


def test_a_turn_can_be_read_back_from_its_heading():
    turn = Turn(Voice.CALL, "2", "17", "nmap")
    assert turn_of(where_of(turn)) == turn
    assert turn_of("Page 3") == Turn()


def test_a_picture_is_offered_as_a_label_and_not_as_its_bytes():
    document = read(json.dumps({"content": f"see data:image/png;base64,{PICTURE} there"}))
    assert [bool(segment.marks) for segment in document.segments] == [False, True, False]
    assert PICTURE not in "".join(segment.text for segment in document.segments)


def test_a_key_that_is_used_twice_hides_neither_value():
    assert [s.text for s in read('{"text": "one", "text": "two"}').segments] == ["one", "two"]


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(ItemError, match="nested more than"):
        read("[" * 5_000 + "]" * 5_000)


strings = st.lists(st.sampled_from(["SECRET", *'é😀"\\\n{}[],: a1']), max_size=8).map("".join)
values = st.recursive(
    strings | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(strings, inner, max_size=3)
        | st.dictionaries(strings, inner, max_size=3).map(lambda one: f"<t>{json.dumps(one)}</t>")
    ),
    max_leaves=10,
)


@given(st.lists(st.dictionaries(strings, values), min_size=1, max_size=3), st.integers(0, 40))
def test_all_text_is_offered_and_only_what_is_replaced_changes_wherever_the_file_ends(records, cut):
    text = "\n".join(map(json.dumps, records))
    text = text[: max(1, len(text) - cut)]
    document = read(text)
    replacements = {
        index: [
            Replacement(at, at + 6, "<X_1>")
            for at in range(len(segment.text))
            if segment.text.startswith("SECRET", at)
        ]
        for index, segment in enumerate(document.segments)
        if "SECRET" in segment.text
    }
    copy = trajectory.write(b"", document, Edits(replacements)).decode()
    assert copy == text.replace("SECRET", "<X_1>")


def test_the_name_of_an_agent_is_fixed_and_that_of_a_clerk_is_not():
    agents = [{"agent": {"name": "terminus-2", "version": "2.0"}}, {"agent": {"name": "ivogt"}}]
    fixed = {segment.text: segment.fixed for segment in read(json.dumps(agents)).segments}
    assert (fixed["terminus-2"], fixed["ivogt"]) == (True, False)
