"""The command as a user meets it: exit codes, messages, and no tracebacks."""

import pytest

from app.cli.root import execute
from app.faults import log_path
from tests.support.jobs import hushmark, write_files
from tests.support.models import ner, no_models  # noqa: F401


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path / "in", {"a.txt": "Write to ines@example.org\r\n"})


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr("app.cli.window.has_display", lambda: False)


def test_sanitize_and_restore_through_a_pipe(source, tmp_path):
    done = hushmark("sanitize", source, "--out", tmp_path / "out", "--mode", "flag")
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"1 file: 1 ok." in done.stderr
    assert b"does not find names in prose" in done.stderr
    back = hushmark("restore", "-", "--from", tmp_path / "out", stdin=b"Hi [PII_EMAIL_1]\r\n")
    assert (back.returncode, back.stdout) == (0, b"Hi ines@example.org\r\n")


def test_an_item_in_error_exits_with_2(source):
    write_files(source, {"deep.json": "[" * 999 + "]" * 999})
    assert execute(["sanitize", "in", "--out", "out", "--mode", "FLAG"]) == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("sanitise", "No such command"),
        ("sanitize", "Missing argument"),
        ("sanitize in --out out --mode mask", "--mode"),
        ("sanitize in", "--out"),
        ("sanitize nothing --out out", "nothing does not exist"),
        ("sanitize in --out out --mode flag --verify", "Verify needs a model"),
        ("sanitize in --out out --policy none.toml", "none.toml cannot be read"),
        ("sanitize in --out out --require-signed", "need a manifest"),
        ("sanitize in --out in/a.txt --mode flag", "is a file"),
        ("restore in/a.txt --from in", "neither the output nor the id"),
        ("restore none.txt --from in", "none.txt cannot be read"),
        ("open in", "no display"),
    ],
)
def test_wrong_usage_exits_with_1_and_says_why(source, no_display, capsys, arguments, said):
    assert execute(arguments.split()) == 1
    assert said in capsys.readouterr().err


@pytest.mark.usefixtures("no_models")
def test_sterilize_without_a_model_says_what_to_do(source, capsys):
    assert execute(["sanitize", "in", "--out", "out"]) == 1
    assert "hushmark models install" in capsys.readouterr().err


def test_an_unexpected_error_is_logged_without_its_text(source, monkeypatch, capsys):
    def fail(request):
        raise KeyError((request.source / "a.txt").read_text())

    monkeypatch.setattr("pii.front.runs.plan", fail)
    assert execute(["sanitize", "in", "--out", "out"]) == 1
    said, log = capsys.readouterr().err, log_path().read_text()
    assert (str(log_path()) in said, "KeyError" in log, "in fail" in log) == (True, True, True)
    assert "ines@" not in said + log


def test_doctor_says_where_the_key_is_and_fails_on_a_damaged_store(home, capsys):
    assert execute(["doctor"]) == 0
    assert f"in the file {home}/config/hushmark/stores.key" in capsys.readouterr().out
    (home / "state/hushmark/vault.db").write_bytes(b"x" * 9_000)
    assert execute(["doctor"]) == 1
    assert "PROBLEM" in capsys.readouterr().out


@pytest.mark.usefixtures("no_models")
def test_the_sample_without_a_model_shows_flag_mode(no_display, capsys):
    assert execute(["sample"]) == 0
    printed = capsys.readouterr()
    before, after = printed.out.split("After:")
    assert "the sample runs in flag mode" in printed.err
    assert ("ines.vogt@example.org" in before, "E-mail: [PII_EMAIL_" in after) == (True, True)


@pytest.mark.model
@pytest.mark.usefixtures("ner")
def test_the_sample_with_a_model_hides_names_and_leaves_work_for_a_reviewer(no_display, capsys):
    assert execute(["sample"]) == 0
    printed = capsys.readouterr()
    assert "Vogt" not in printed.out.split("After:")[1]
    assert "1 quarantined" in printed.err
