"""Data that no detector can read is hidden in every format that carries it."""

import base64
import csv
import html
import io
import json
import random
import textwrap

import pytest

from pii.formats.shared.stock import is_stock
from tests.support.jobs import sanitize, write_files
from tests.support.office import docx, paragraph
from tests.support.planted import all_text

ENTRIES = [{"token": piece, "logprob": -0.1, "bytes": [217]} for piece in ("Ine", '"]', "Vog")]


def table(*rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def copies(tmp_path, files):
    output = sanitize(write_files(tmp_path / "in", files), tmp_path / "out")
    assert output.copies.keys() == files.keys()
    return output.copies


def test_log_probabilities_go_outside_json_too(tmp_path):
    record = {"logprobs": {"content": ENTRIES}, "after": "kept"}
    written = json.dumps(record)
    files = {
        "a.csv": table(["id", "answer"], [1, written], [2, repr(record)]),
        "a.html": f"<script>r = {written};</script><pre>{html.escape(written)}</pre>",
        "a.xml": f"<answer>{json.dumps(record, indent=2)}</answer>",
        "a.log": f"INFO {record!r}\n",
        "a.eml": f"MIME-Version: 1.0\nSubject: Run\n\n{json.dumps(record, indent=1)}\n",
    }
    for name, copy in copies(tmp_path, files).items():
        assert b"kept" in copy, name
        assert not any(piece in copy for piece in (b"Ine", b"Vog", b"217")), name


@pytest.mark.parametrize("extra", [1, 9, 20])
def test_the_last_line_of_base64_goes_with_the_others(tmp_path, extra):
    data = random.Random(extra).randbytes(57 * 3 + extra)
    *full, last = textwrap.wrap(base64.b64encode(data).decode(), 76)
    texts = [*full, last, "Farewell"]
    files = {
        "a.html": "".join(f"<p>{text}</p>" for text in texts),
        "a.csv": table(["line", "part"], *enumerate(texts)),
        "a.json": json.dumps(texts),
        "a.docx": docx("".join(map(paragraph, texts))),
    }
    for name, copy in copies(tmp_path, files).items():
        text = all_text(copy) if name == "a.docx" else copy.decode()
        assert last not in text, name
        assert "Farewell" in text, name


def test_a_namespace_loses_a_mailbox_or_a_private_machine(tmp_path):
    names = "mailto:ines@example.org", "http://10.2.3.44/x", "http://erp.norvane.corp/ns"
    declared = "".join(f' xmlns:n{n}="{name}"' for n, name in enumerate(names))
    page = f'<a xmlns="http://www.topografix.com/GPX/1/1"{declared}>Hello</a>'
    copy = copies(tmp_path, {"a.xml": page})["a.xml"].decode()
    assert not any(value in copy for value in ("ines", "10.2", "norvane"))
    assert "http://www.topografix.com/GPX/1/1" in copy


def test_a_long_number_makes_no_stock_name():
    assert all(map(is_stock, ("Picture 12", "_Toc123456789", "_Hlk536904399")))
    assert not any(map(is_stock, ("Table 536904399", "item-4111111111111111")))


@pytest.mark.parametrize("struck", ["{0}\b{0}", "_\b{0}"])
def test_a_value_in_overstruck_letters_is_found(tmp_path, struck):
    log = "a plain line\n" * 900 + "".join(map(struck.format, "ines@example.org"))
    assert b"[PII_EMAIL_1]" in copies(tmp_path, {"a.log": log})["a.log"]
