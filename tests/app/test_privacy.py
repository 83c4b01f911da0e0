"""A whole run and a review, as processes: no value lands outside the stores, and none connects."""

import os

import pytest

from pii.base.paths import cache_dir
from tests.support.jobs import hushmark, snapshot, write_files
from tests.support.models import ner_environment

PLANTED = ["Thackerby", "quillon.v@example.org", "Invented9Walrus", "Heronsgate"]
FILES = {
    "Thackerby/Marisol Thackerby.txt": "The complaint was filed by Marisol Thackerby in person.",
    "mail.json": '{"to": "quillon.v@example.org", "password": "Invented9Walrus"}',
    "page.html": "<p>Ask <b>Marisol</b> Thackerby about project heronsgate.</p>",
    "Thackerby.docx": b"PK\x03\x04 Marisol Thackerby, cut short",
}
# Every Python process of the run imports this, its children too.
WATCHER = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        open(os.environ["CONNECTIONS"], "a").write(event + "\\n")
        raise OSError("offline")
open(os.environ["CONNECTIONS"], "a").write("watching\\n")
sys.addaudithook(watch)
"""


@pytest.mark.model
def test_no_value_is_left_anywhere_and_no_connection_is_opened(tmp_path, home):
    source, out = write_files(tmp_path / "in", FILES), tmp_path / "out"
    write_files(tmp_path, {"hooks/sitecustomize.py": WATCHER, "temp/.keep": ""})
    env = os.environ | ner_environment()
    env |= {"TMPDIR": str(tmp_path / "temp"), "PYTHONPATH": str(tmp_path / "hooks")}
    env["CONNECTIONS"] = str(tmp_path / "connections")

    said = hushmark("sanitize", source, "--out", out, "--verify", env=env)
    assert said.returncode == 2, said.stderr
    hidden = hushmark("review", out, "hide", "Heronsgate", "--type", "OTHER", env=env)
    assert hidden.returncode in (0, 2), hidden.stderr

    small = [
        file for file in cache_dir().rglob("*") if file.is_file() and file.stat().st_size < 9e6
    ]
    written = snapshot(home) | snapshot(out) | snapshot(tmp_path / "temp")
    written |= {str(file): file.read_bytes() for file in small} | {"stderr": said.stderr}
    assert any(path.endswith("vault.db") for path in written)
    for path, data in written.items():
        found = [
            value for value in PLANTED if value.lower().encode() in (path.encode() + data).lower()
        ]
        assert not found, path
    watched = (tmp_path / "connections").read_text().split()
    assert len(watched) > 2
    assert set(watched) == {"watching"}
