import datetime
import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from pii.base.errors import InputError
from pii.base.jobs import Mode
from pii.base.progress import Monitor
from pii.sources.manifest import is_manifest, load_manifest
from tests.support.jobs import sanitize, write_files
from tests.support.manifests import manifest_fields, write_extract_store, write_manifest


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "root", {"a.txt": "Mail ines@example.org"})


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"freeagent": 2}, "freeagent"),
        ({"freeagent": None}, "freeagent"),
        ({"id": "Case Files"}, "id"),
        ({"owner": {"host": "a" * 64}}, "owner.host"),
        ({"pii_addr": "127.0.0.1"}, "pii_addr"),
        ({"scope": {"roots": ["relative"]}}, "scope.roots"),
        ({"scope": {"roots": ["/a"], "max_file_bytes": "big"}}, "scope.max_file_bytes"),
        ({"mask": ["search"]}, "mask"),
        ({"stages": ["sanitize", "extract"]}, "stages"),
        ({"stages": ["walk", "extract"], "sanitize": None}, "does not list sanitize"),
        ({"sanitize": None}, "`sanitize` is missing"),
        ({"sanitize": {"mode": "flag", "verify": True}}, "sanitize.verify"),
        ({"sanitize": {"mode": "mask"}}, "sanitize.mode"),
        ({"sink": {"catalog": "local", "vectors": "local", "plaintext": "ok"}}, "sink.plaintext"),
        ({"sweep": "weekly"}, "sweep"),
    ],
)
def test_an_invalid_manifest_names_the_key_and_writes_nothing(tmp_path, root, changes, named):
    manifest = write_manifest(tmp_path, manifest_fields(root, **changes))
    with pytest.raises(InputError, match=named):
        sanitize(manifest, tmp_path / "out", extract=True)
    assert not (tmp_path / "out").exists()


def test_broken_yaml_names_the_line_and_other_yaml_is_no_manifest(tmp_path):
    write_files(tmp_path, {"m.yaml": "freeagent: 1\nid: [a\nb: }", "app.yml": "id: x\nowner: me"})
    with pytest.raises(InputError, match="line 3"):
        load_manifest(tmp_path / "m.yaml")
    assert not is_manifest(tmp_path / "app.yml")


def test_the_digest_is_of_canonical_json_however_the_file_was_saved(tmp_path, root):
    fields = manifest_fields(root, grants=[{"to": "Zoë", "until": datetime.date(2030, 1, 2)}])
    path = write_manifest(tmp_path, fields)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    signed = json.dumps(
        fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str
    )
    assert load_manifest(path).digest == "sha256:" + hashlib.sha256(signed.encode()).hexdigest()


def test_a_run_over_an_extract_store(tmp_path, root):
    out = root / ".agent"
    others = [
        {"path": "empty.pdf", "sha256": "0" * 64, "status": "empty"},
        {"path": "locked.doc", "sha256": None, "status": "error", "error": "ines@example.org"},
        {"path": "lost.doc", "sha256": "1" * 64, "status": "ok"},
    ]
    write_extract_store(out, {"b/cv.pdf": "Mail ines@example.org"}, others)
    output = sanitize(write_manifest(tmp_path, manifest_fields(root)), None)
    output.folder = out
    assert [(r["path"], r["status"], r.get("error")) for r in output.records] == [
        ("b/cv.pdf", "ok", None),
        ("empty.pdf", "skipped", "extract: empty"),
        ("locked.doc", "skipped", "extract: error"),
        ("lost.doc", "error", "its text is not in the extract store"),
    ]
    sha = output.record("b/cv.pdf")["sha256"]
    assert (out / "sanitize" / sha[:2] / f"{sha}.txt").read_text() == "Mail [PII_EMAIL_1]"
    assert not (out / "files").exists()
    assert (output.summary["manifest_id"], output.summary["scope"]) == ("case-files",) * 2
    assert output.totals.exit_code == 2


def test_a_missing_or_invalid_extract_index_is_refused(tmp_path, root):
    manifest = write_manifest(tmp_path, manifest_fields(root))
    with pytest.raises(InputError, match="no extract index"):
        sanitize(manifest, tmp_path / "out")
    write_extract_store(tmp_path / "out", {}, [{"path": "a", "sha256": "../x", "status": "ok"}])
    with pytest.raises(InputError, match=r"Line 1 .* `sha256`"):
        sanitize(manifest, tmp_path / "out")


def test_extract_reads_the_roots_with_their_limits(tmp_path, root):
    write_files(root, {"tmp/x.txt": "x", "big.txt": "x" * 500, ".agent/extract/aa/a.txt": "x"})
    (root / "loop").symlink_to(root)
    (root / "broken.txt").symlink_to(root / "nothing")
    (root / "same.txt").symlink_to(root / "a.txt")
    second = write_files(tmp_path / "second", {"a.txt": "Other"})
    scope = {"roots": [str(root), str(second)], "exclude": ["tmp/", ".agent"], "max_file_bytes": 99}
    fields = manifest_fields(root, scope=scope | {"follow_symlinks": True})
    output = sanitize(write_manifest(tmp_path, fields), tmp_path / "out", extract=True)
    hidden = b"Mail [PII_EMAIL_1]"
    assert output.copies == {"a.txt": hidden, "same.txt": hidden, "a (2).txt": b"Other"}
    assert sorted(record["error"][:9] for record in output.records if "error" in record) == [
        "a link ba",
        "it cannot",
        "too large",
    ]


def test_options_cannot_contradict_a_manifest(tmp_path, root):
    manifest = write_manifest(tmp_path, manifest_fields(root))
    with pytest.raises(InputError, match="sets mode, scope and verify itself"):
        sanitize(manifest, tmp_path / "out", extract=True, mode=Mode.STERILIZE)


def test_the_bastions_output_and_vault_are_taken_over(tmp_path, root):
    out = tmp_path / "out"
    write_extract_store(out, {"a.pdf": "new@example.org and old@example.org"})
    stale = f"sanitize/ab/{'ab' * 32}.txt"
    summary = '{"freeagent": 1, "stage": "sanitize"}'
    write_files(out, {stale: "gone", "sanitize.jsonl": "", "sanitize.summary.json": summary})
    with closing(sqlite3.connect(out / "sanitize/vault.db")) as vault, vault:
        vault.execute("CREATE TABLE pii (scope, token, type, value, created)")
        row = "case-files", "[PII_EMAIL_1]", "EMAIL", "old@example.org", "then"
        vault.execute("INSERT INTO pii VALUES (?, ?, ?, ?, ?)", row)
    notices = []
    manifest = write_manifest(tmp_path, manifest_fields(root))
    sanitize(manifest, out, monitor=Monitor(notice=notices.append))
    stored = [file.read_text() for file in out.glob("sanitize/*/*.txt")]
    assert stored == ["[PII_EMAIL_2] and [PII_EMAIL_1]"]
    assert "Move it out of the output folder" in notices[0]
