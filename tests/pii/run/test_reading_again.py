"""Session files with a model: the default, what stays, and a run on its own output."""

import json
import random

import pytest

from pii import api
from pii.base.findings import Detector, PiiType
from tests.support.generated import documents
from tests.support.jobs import ScriptedExaminer, snapshot, write_files
from tests.support.models import ner  # noqa: F401
from tests.support.trajectories import sanitize_sessions


def session(*turns):
    return json.dumps({"messages": [{"role": "user", "content": turn} for turn in turns]})


class SeesNeighbours(ScriptedExaminer):
    """Takes a word for a name only once the word before it is hidden."""

    def examine(self, blocks, context):
        patterns = dict.fromkeys(["Ask (Marisol)", r"<PERSON_\d+> and ([A-Z]\w+)"], PiiType.PERSON)
        return self.matching(blocks, patterns, Detector.MODEL)


def test_what_shows_only_once_its_neighbour_is_hidden_goes_too_in_any_file(tmp_path):
    files = {
        "a.json": session("Quillon and Tobiah left"),
        "b.json": session("Ask Marisol and Quillon"),
    }
    sanitize_sessions(write_files(tmp_path / "in", files), tmp_path / "out", SeesNeighbours())
    assert snapshot(tmp_path / "out") == {
        "a.json": session("<PERSON_1> and <PERSON_2> left").encode(),
        "b.json": session("Ask <PERSON_1> and <PERSON_2>").encode(),
    }


@pytest.mark.model
@pytest.mark.usefixtures("ner")
def test_names_in_prose_go_by_default(tmp_path):
    write_files(tmp_path / "in", {"s.json": session("Book a table for me and my sister Odalys.")})
    (copy,) = api.sanitize_sessions(tmp_path / "in", tmp_path / "out").copies
    assert copy.read_text() == session("Book a table for me and my sister <PERSON_1>.")


@pytest.mark.model
@pytest.mark.usefixtures("ner")
@pytest.mark.parametrize("seed", [1, 2])
def test_a_run_with_the_model_on_its_own_output_gives_the_same_bytes(tmp_path, seed):
    texts = [one["text"] for code in ("en", "ru", "ja") for one in documents(code, seed)]
    turns = random.Random(seed).sample(texts, 48)
    files = {f"{number}.json": session(*turns[number::4]) for number in range(4)}
    assert api.sanitize_sessions(write_files(tmp_path / "in", files), tmp_path / "once").copies
    api.sanitize_sessions(tmp_path / "once", tmp_path / "twice")
    assert snapshot(tmp_path / "twice") == snapshot(tmp_path / "once") != snapshot(tmp_path / "in")
