import json
import subprocess
import sys

import pytest

from pii.api import HushmarkError, sanitize_sessions, sanitize_text
from tests.support.jobs import PROJECT, write_files
from tests.support.trajectories import ASK, EMAIL, IP, session_files

SCRIPT = """
import multiprocessing, sys
import pii.base.pool
from pii.api import sanitize_sessions

pii.base.pool._WORTH_PROCESSES = 0
multiprocessing.get_context = None
result = sanitize_sessions(sys.argv[1], sys.argv[2])
print(len(result.copies), result.complete, all(copy.is_file() for copy in result.copies))
"""


def test_sessions_are_sanitized_from_a_plain_script_without_child_processes(tmp_path):
    write_files(tmp_path / "in", session_files() | {"scan.pdf": b"%PDF-1.7"})
    command = [sys.executable, "-c", SCRIPT, tmp_path / "in", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=PROJECT)
    assert done.stdout == f"{len(session_files())} True True\n", done.stderr


def test_the_result_names_what_was_left_out_and_a_missing_input_raises(tmp_path):
    write_files(tmp_path / "in", {"auth.json": "{}", "bad.jsonl.gz": b"\x1f\x8b"})
    result = sanitize_sessions(tmp_path / "in", tmp_path / "out")
    assert [(one.path, one.status) for one in result.left_out] == [
        ("auth.json", "skipped"),
        ("bad.jsonl.gz", "error"),
    ]
    assert not result.complete
    with pytest.raises(HushmarkError, match="does not exist"):
        sanitize_sessions(tmp_path / "gone", tmp_path / "out")


def test_one_string_is_sanitized_without_storing_anything(home):
    masked = "Mail <EMAIL_1> when <HOST_1> is up. The script is in ~/rota."
    assert [sanitize_text(text) for text in (ASK, masked, "")] == [masked, masked, ""]
    assert json.loads(sanitize_text(json.dumps({"to": f"é\n{EMAIL}"}))) == {"to": "é\n<EMAIL_1>"}
    assert not list(home.rglob("*.db"))


def test_one_string_follows_a_policy(tmp_path):
    write_files(tmp_path, {"policy.toml": f'allow = ["{IP}"]\n[declare]\nORG = ["Norvane"]'})
    assert sanitize_text(f"norvane, {IP}", policy=tmp_path / "policy.toml") == f"<ORG_1>, {IP}"
