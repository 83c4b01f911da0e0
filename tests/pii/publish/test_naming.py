import os

import pytest

from pii.base.findings import PiiType
from pii.base.tokens import TOKEN
from pii.detection.names import stem_length
from pii.formats.shared import registry
from pii.publish.naming import valid_name
from tests.support.jobs import ScriptedExaminer, sanitize, write_files
from tests.support.planted import unzipped, zipped


def paths(output):
    return sorted(TOKEN.sub(r"<\1>", path) for path in output.copies)


def test_names_lose_what_the_contents_revealed(folder):
    files = {"Vogt/InesVogt_CV.txt": "By Ines Vogt.", "other/ines-vogt.2.md": "Nothing"}
    output = folder.run(files, ScriptedExaminer(["Ines Vogt"]))
    assert paths(output) == ["<PERSON>/<PERSON>_CV.txt", "other/<PERSON>.2.md"]
    assert sorted(record["path"] for record in output.records) == sorted(output.copies)


def test_an_ordinary_word_goes_only_from_the_names_above_its_own_file(folder):
    files = {"court/court_a.txt": "the Court", "tennis/court_b.txt": "Nothing"}
    output = folder.run(files, ScriptedExaminer({"Court": PiiType.ORG}))
    assert paths(output) == ["<ORG>/<ORG>_a.txt", "tennis/court_b.txt"]


def test_rules_and_the_model_read_names_themselves(folder):
    names = "ines@example.org.txt", "call_202-555-0147_a.txt", "BoLind_cv.txt", "home/bfarnaby/a.md"
    output = folder.run(
        {name: f"text {n}" for n, name in enumerate(names)}, ScriptedExaminer(["Bo Lind"])
    )
    assert paths(output) == [
        "<EMAIL>.txt",
        "<PERSON>_cv.txt",
        "call_<PHONE>_a.txt",
        "home/<USERNAME>/a.md",
    ]


def test_names_stay_unique_where_letter_case_is_not_told_apart(folder):
    names = ["A.txt", "a.txt", "a?.txt", "a*.txt", "Dir/x.txt", "dir/x.txt", "b", "B/c.txt"]
    output = folder.run({name: f"text {number}" for number, name in enumerate(names)})
    assert len({path.lower() for path in output.copies}) == len(names)
    assert sorted(output.copies.values()) == [b"text %d" % number for number in range(len(names))]


def test_a_name_that_is_not_valid_text_is_still_copied(folder):
    folder.source.mkdir()
    (folder.source / os.fsdecode(b"caf\xe9.txt")).write_text("ines@example.org")
    assert folder.run().copies == {"caf_.txt": b"[PII_EMAIL_1]"}


@pytest.mark.parametrize(
    ("name", "valid"),
    [
        ('a<b>:"c|.txt', "a_b___c_.txt"),
        ("nul.txt", "_nul.txt"),
        ("COM1", "_COM1"),
        ("console.txt", "console.txt"),
        ("ends.", "ends_"),
        ("é" * 200 + ".txt", "é" * 98 + ".txt"),
        ("a" * 190 + "[PII_PERSON_1].txt", "a" * 190 + ".txt"),
    ],
)
def test_names_are_valid_on_windows(name, valid):
    assert valid_name(name) == valid


def test_names_lose_the_owner_of_a_hidden_mailbox_without_a_model(folder):
    files = {
        "InesVogt_CV.txt": "Write to ines.vogt@example.org or sales.team@example.org",
        "okafor/tokafor_notes.txt": "From t.okafor@example.org, tokafor@example.org",
        "Müller.txt": "From anna_muller2@example.org",
        "sales_team.txt": "Ask ines.vogt@example.org",
        "about ines vogt.txt": "Nothing",
    }
    assert paths(folder.run(files)) == [
        "<PERSON>.txt",
        "<PERSON>/<PERSON>_notes.txt",
        "<PERSON>_CV.txt",
        "about <PERSON>.txt",
        "sales_team.txt",
    ]
    assert "InesVogt_CV.txt" in paths(folder.run(policy='allow = ["ines.*@example.org"]'))


def test_a_client_that_only_a_name_mentions_is_hidden(folder):
    examiner = ScriptedExaminer({"Quillon Dairy": PiiType.ORG})
    output = folder.run({"Quillon_Dairy contract.txt": "Terms"}, examiner)
    assert paths(output) == ["<ORG> contract.txt"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Maria.Garcia/a.txt", "<PERSON>/a.txt"),
        ("Maria.Garcia", "<PERSON>"),
        ("cv.Maria.Garcia.TXT", "cv.<PERSON>.TXT"),
        ("old/Bo.Key/a.key", "old/<PERSON>/a.key"),
        ("norvane.ai/logo.ai", "<HOST>/logo.ai"),
        ("release.v2/notes.weekly", "release.v2/notes.weekly"),
    ],
)
def test_a_surname_is_not_taken_for_an_extension(folder, path, expected):
    output = folder.run({path: "Nothing"}, ScriptedExaminer(["Maria Garcia", "Bo Key"]))
    assert paths(output) == [expected]
    assert [record["path"] for record in output.records] == list(output.copies)


def test_a_member_of_an_archive_loses_its_surname_too(folder):
    files = {"a.zip": zipped({"mail/Maria.Garcia": "Nothing"})}
    output = folder.run(files, ScriptedExaminer(["Maria Garcia"]))
    assert list(unzipped(output.copies["a.zip"])) == ["mail/[PII_PERSON_1]"]


def test_every_suffix_that_is_read_stays_an_extension():
    suffixes = [suffix for own in registry.SUFFIXES.values() for suffix in own]
    assert [suffix for suffix in suffixes if stem_length(f"a{suffix}") != 1] == []


def test_a_name_of_two_characters_is_read(tmp_path):
    source = write_files(tmp_path / "in", {"田中.txt": "Nothing"})
    out = sanitize(source, tmp_path / "out", ScriptedExaminer(["田中"]))
    assert list(out.copies) == ["[PII_PERSON_1].txt"]
