import gzip
import itertools
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pii.api import sanitize_text
from pii.base.jobs import Status
from pii.formats import stream
from tests.support import trajectories as planted
from tests.support.jobs import ScriptedExaminer, snapshot, write_files
from tests.support.trajectories import (
    EMAIL,
    HOST,
    IP,
    KEY,
    PASSWORD,
    PLANTED,
    USER,
    lines,
    sanitize_corpus,
    sanitize_sessions,
    session_files,
)

_numbers = itertools.count()


def copies_of(tmp_path, files, **options):
    folder = tmp_path / str(next(_numbers))
    totals = sanitize_sessions(write_files(folder / "in", files), folder / "out", **options)
    assert totals.exit_code == 0
    return snapshot(folder / "out")


def copy_of(tmp_path, record, **options):
    return json.loads(copies_of(tmp_path, {"s.json": json.dumps(record)}, **options)["s.json"])


def text_of(name, data):
    data = data.encode() if isinstance(data, str) else data
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode()


def as_new_user(monkeypatch, folder):
    for kind in ("STATE", "CONFIG"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / kind))


def shape(value):
    """All but the text of strings and keys, also of the JSON inside strings and tags."""
    if isinstance(value, dict):
        return {"object": [shape(member) for member in value.values()]}
    if isinstance(value, list):
        return [shape(member) for member in value]
    if not isinstance(value, str):
        return value
    inner = re.fullmatch(r"(?s)(?:.*<tool_\w+>\n)?(\{\".*\})(?:\n</tool_\w+>)?", value)
    return ("json", shape(json.loads(inner[1]))) if inner else "text"


def parsed(name, text):
    return (
        [json.loads(line) for line in text.splitlines()] if ".jsonl" in name else json.loads(text)
    )


def test_every_shape_loses_its_planted_values_and_keeps_its_structure(tmp_path):
    files = session_files()
    copies = copies_of(tmp_path, files)
    renamed = {name.replace(USER, "[PII_USERNAME_1]"): data for name, data in files.items()}
    assert copies.keys() == renamed.keys()
    kept = planted.CALL_ID, planted.UUID, planted.TIME, planted.MODEL
    for name, original in renamed.items():
        before, after = text_of(name, original), text_of(name, copies[name])
        assert not [value for value in (*PLANTED, planted.SIGNATURE) if value in after], name
        for text in (*kept, "terminal", "web.run", "agent:main:", "json.load(sys.stdin)"):
            assert after.count(text) == before.count(text), (name, text)
        if name != "sessions/sessions.json":  # its chat id is a number, and becomes a string
            assert shape(parsed(name, after)) == shape(parsed(name, before)), name


def test_a_run_on_its_own_output_gives_the_same_bytes_and_names(tmp_path, monkeypatch):
    first = copies_of(tmp_path, session_files())
    assert copies_of(tmp_path, first) == first
    as_new_user(monkeypatch, tmp_path)
    assert copies_of(tmp_path, first) == first


FRAGMENTS = [
    *PLANTED,
    *(f"/home/{USER}", f"C:\\Users\\{USER}\\", f"password={planted.PASSWORD}", planted.SIGNATURE),
    *("<HOST_1>", "<CRED_2>", "[PII_EMAIL_1]", "~", "https://", "Bearer ", "token: ", "admin"),
    *(f"agent:main:slack:dm:{planted.CHAT}", f"data:image/png;base64,{planted.PICTURE}"),
    *(" ", " ", "\n", "/", "@", ":", ".", "-", "=", '"', "\\", "é", "😀", "\u2028"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join)
keys = st.sampled_from(["content", "text", "id", "name", "role", "cwd", "other", HOST, EMAIL])
values = st.recursive(
    texts | st.integers(0, 99) | st.none() | st.booleans(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(keys, inner, max_size=3)
        | st.dictionaries(keys, inner, min_size=1, max_size=3).map(json.dumps)
    ),
    max_leaves=6,
)
sessions = st.lists(st.dictionaries(keys, values, min_size=1, max_size=4), min_size=8, max_size=8)


@settings(max_examples=20)
@given(sessions, st.booleans())
def test_any_session_keeps_its_structure_and_is_left_alone_the_second_time(
    tmp_path, records, is_escaped
):
    files = {f"{n}.json": json.dumps(r, ensure_ascii=is_escaped) for n, r in enumerate(records)}
    first = copies_of(tmp_path, files)
    assert [shape(json.loads(first[name])) for name in files] == list(map(shape, records))
    assert copies_of(tmp_path, first) == first


@settings(max_examples=15)
@given(sessions)
def test_any_corpus_keeps_its_structure_and_is_left_alone_the_second_time(tmp_path, records):
    first = sanitize_corpus(tmp_path / str(next(_numbers)), records)
    assert shape(first.passed) == shape(records)
    second = sanitize_corpus(tmp_path / str(next(_numbers)), first.file.read_bytes())
    assert second.file.read_bytes() == first.file.read_bytes()
    assert second.audit == []


def test_home_folders_of_any_system_become_a_tilde(tmp_path):
    paths = [f"/home/{USER}/a", f"/Users/{USER}/a", f"C:\\Users\\{USER}\\a", f"C:/Users/{USER}/a"]
    assert copy_of(tmp_path, {"content": paths}) == {"content": ["~/a"] * 4}


def test_ids_of_chats_and_users_go_and_other_numbers_stay(tmp_path):
    numbers = {"created": 1738046713, "prompt_tokens": 4111111111111111, "id": 48213, "p": 0.9731}
    origin = json.dumps({"chat_id": "-1002003004", "chat_name": "Vogt family"})
    record = {"user": {"id": 7310442958}, "origin_json": origin, "content": "DM 7310442958"}
    assert copy_of(tmp_path, numbers | record) == numbers | {
        "user": {"id": "<ID_NUMBER_2>"},
        "origin_json": '{"chat_id": "<ID_NUMBER_1>", "chat_name": "<PERSON_1>"}',
        "content": "DM <ID_NUMBER_2>",
    }


def test_the_homes_of_two_users_stay_two_keys(tmp_path):
    copy = copy_of(tmp_path, {f"/home/{USER}/a": 1, "/home/oyelaran/a": 2})
    assert copy == {"/home/<USERNAME_1>/a": 1, "/home/<USERNAME_2>/a": 2}


@pytest.mark.parametrize(
    "key", ["role", "type", "id", "tool", "model", "timestamp", "tool_call_id"]
)
def test_a_structural_field_is_trusted_only_in_its_own_shape(tmp_path, key):
    values = [EMAIL, IP, KEY, HOST, f"/home/{USER}"]
    copy = copy_of(tmp_path, [{"type": "thinking", key: value} for value in values])
    assert [one[key] for one in copy] == ["<EMAIL_1>", "<IP_1>", "<CRED_1>", "<HOST_1>", "~"]


def test_a_declared_name_leaves_a_tool_name_too_and_allowed_values_stay(tmp_path):
    policy = 'allow = ["*.example.net"]\n[declare]\nORG = ["Norvane"]\n'
    path = write_files(tmp_path, {"policy.toml": policy}) / "policy.toml"
    call = {"type": "tool_use", "name": "mcp__norvane__search", "input": {"host": HOST}}
    assert copy_of(tmp_path, call, policy=path) == call | {"name": "mcp__<ORG_1>__search"}


def test_the_model_reads_the_conversation_and_changes_no_name_of_a_model(tmp_path):
    record = {"model": planted.MODEL, "messages": [{"role": "user", "content": "Hello Claude"}]}
    copy = copy_of(tmp_path, record, examiner=ScriptedExaminer(["Claude"]))
    assert (copy["model"], copy["messages"][0]["content"]) == (planted.MODEL, "Hello <PERSON_1>")


def test_a_command_keeps_its_context_past_the_json_in_it(tmp_path):
    command = "curl -d '{\"a\": 1}' -u admin:%s http://localhost/"
    copy = copy_of(tmp_path, {"content": command % planted.PASSWORD})
    assert copy["content"] == command % "<CRED_1>"


def test_other_files_are_sanitized_as_text_or_left_out_and_nothing_else_is_left(tmp_path):
    files = {
        "logs/agent.log": f"mailed {EMAIL}\n",
        "cut.jsonl": f'A title\n{lines({"content": IP})}{{"content": "to\\u0020{EMAIL} and',
        "auth.json": '{"x": "opaque"}',
        ".env": "X=opaque",
        "shot.png": b"\x89PNG\r\n\x1a\n" + bytes(40),
        "state.db-wal": b"\x37\x7f\x06\x82" + EMAIL.encode(),
        "blob.bin": bytes(range(256)),
        "broken.jsonl.gz": gzip.compress(lines({"content": IP}).encode())[:-9],
    }
    totals = sanitize_sessions(write_files(tmp_path / "in", files), tmp_path / "out")
    assert snapshot(tmp_path / "out") == {
        "cut.jsonl": b'A title\n{"content": "<IP_1>"}\n{"content": "to\\u0020<EMAIL_1> and',
        "logs/agent.log": b"mailed <EMAIL_1>\n",
    }
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["cut.jsonl", "logs"]
    assert (totals.statuses[Status.SKIPPED], totals.statuses[Status.ERROR]) == (5, 1)


def test_a_long_file_read_in_pieces_gives_the_same_copy(tmp_path, monkeypatch):
    files = {"long.jsonl": lines(*planted.messages()) * 20}
    whole = copies_of(tmp_path, files)
    monkeypatch.setattr(stream, "STREAM_FROM_BYTES", 2_000)
    monkeypatch.setattr(stream, "PIECE_CHARS", 3_000)
    assert copies_of(tmp_path, files) == whole


@pytest.mark.parametrize(
    ("command", "masked"),
    [
        (["sshpass", "-p", PASSWORD, "ssh"], ["sshpass", "-p", "<CRED_1>", "ssh"]),
        (["db", "--password", f"{PASSWORD} two", "-v"], ["db", "--password", "<CRED_1>", "-v"]),
        (["docker", "run", "--name", "web", "-p", "8080:80", "--rm"], None),
    ],
)
def test_a_command_that_is_a_list_is_read_as_a_command_line(command, masked):
    def call(words):
        return json.dumps({"arguments": json.dumps({"command": words}), "output": words[2]})

    assert sanitize_text(call(command)) == call(masked or command)
