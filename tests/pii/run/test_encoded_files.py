"""Files that text carries in base64 or hex."""

import base64
import gzip
import json
import random
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.api import sanitize_text
from pii.base.segments import Segment
from pii.detection import rules
from pii.formats import stream
from pii.formats.shared import pieces
from pii.review.restore import restore_file
from tests.support.planted import zipped

FILES = {
    "zip": zipped({"a.txt": "Ines Vogt " * 9}),
    "gzip": gzip.compress(b"Ines Vogt called about her claim, and will call again.", mtime=0),
    "text": b"name;town\nInes Vogt;Bremen\n" * 5,
    "wide": "Ines Vogt called about her claim".encode("utf-16"),
    "unknown": random.Random(1).randbytes(400),
}


def wrapped(text, width, lead=""):
    return f"\n{lead}".join(textwrap.wrap(text, width, break_on_hyphens=False))


def carriers(data):
    plain = base64.b64encode(data).decode()
    return {
        "a.json": json.dumps({"name": "kept", "contentBytes": plain}),
        "b.json": json.dumps({"name": "kept", "raw": base64.urlsafe_b64encode(data).decode()}),
        "c.ipynb": json.dumps({"kept": wrapped(plain, 76).splitlines(keepends=True)}, indent=1),
        "d.yaml": f"file: !!binary |\n  {wrapped(plain, 76, '  ')}\nkept: 1\n",
        "e.md": f"![kept](data:application/octet-stream;base64,{plain})",
        "f.csv": f"name,file\nkept,{plain}\n",
        "g.txt": f"> {wrapped(plain, 72, '> ')}\n> \n> kept".replace("\n", "\r\n"),
        "h.sql": f"INSERT INTO kept VALUES ('\\x{data.hex()}');",
        "i.log": "kept " + json.dumps(wrapped(plain, 60)).replace("/", "\\/"),
        "j.html": f'<p>kept</p><script>load("{plain}")</script>',
        "k.xml": f"<a><b>kept</b><c>file {plain}</c></a>",
    }


@pytest.mark.parametrize("kind", FILES)
def test_a_file_goes_from_any_text_and_the_rest_stays(folder, kind):
    files = carriers(FILES[kind])
    output = folder.run(files)
    for name in files:
        text = output.text(name)
        rest = re.sub(r"\[PII_\w+\]|contentBytes|application/octet-stream", " ", text)
        assert "kept" in text, name
        assert not re.search(r"[\w+/=]{8}", rest), (name, text)
    assert json.loads(output.text("c.ipynb"))["kept"][0].startswith("[PII_OTHER_")


@given(st.integers(0, 1 << 32), st.integers(48, 900), st.sampled_from([60, 64, 76, 2_000]))
def test_random_bytes_are_found_however_they_are_wrapped(seed, size, width):
    written = wrapped(base64.b64encode(random.Random(seed).randbytes(size)).decode(), width)
    found = rules.find([Segment(f"see {written}\n")])
    left = written[max((f.end for f in found), default=4) - 4 :]
    assert found[0].start == 4
    assert left == "" or left.strip().isalpha()  # a last line that reads as a word


@pytest.mark.parametrize("width", [76, 100_000])
@pytest.mark.parametrize("streamed_from", [5_000, 1 << 20])
def test_a_file_longer_than_a_segment_goes_and_restores(folder, monkeypatch, width, streamed_from):
    monkeypatch.setattr(stream, "STREAM_FROM_BYTES", streamed_from)
    for module in (pieces, stream):
        monkeypatch.setattr(module, "PIECE_CHARS", 3_000)
        monkeypatch.setattr(module, "OVERLAP_CHARS", 500)
    chance = random.Random(2)
    picture = b"BM" + b"".join(chance.choice([b"\0" * 9, b"\xff" * 9]) for _ in range(2_000))
    text = f"scan:\n{wrapped(base64.b64encode(picture).decode(), width)}\n\nkept"
    output = folder.run({"a.txt": text})
    assert re.sub(r"\[PII_OTHER_\d+\]", " ", output.text("a.txt")).split() == ["scan:", "kept"]
    assert restore_file(output.copies["a.txt"], "a.txt", output.folder).text == text


def test_a_trajectory_loses_a_file_after_the_word_hash_and_keeps_a_long_id():
    file = base64.b64encode(FILES["zip"]).decode()
    record = {"call_id": f"call_{base64.b64encode(FILES['unknown'], b'ab').decode()[:70]}"}
    copy = json.loads(sanitize_text(json.dumps(record | {"text": f"hash it: {file}"})))
    assert copy == record | {"text": "hash it: <BLOB_1>"}


def test_a_notebook_is_read_across_its_lines_and_by_its_columns(folder):
    def notebook(born, number):
        rows = ["<tr><th></th>", "<th>date_of_birth</th>", "<th>ssn</th></tr>", "<tr><th>0</th>"]
        rows += [f"<td>{born}</td>", f"<td>{number}</td>", "</tr>"]
        data = {"text/html": [f"{row}\n" for row in rows], "text/plain": [f"0 {born} {number}"]}
        return json.dumps({"cells": [{"outputs": [{"data": data}]}]}, indent=1)

    output = folder.run({"a.ipynb": notebook("1983-09-17", "529317604")})
    assert output.text("a.ipynb") == notebook("[PII_DOB_1]", "[PII_SSN_1]")
