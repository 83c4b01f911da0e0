"""A floor under the default model, through a whole run, on text that it was not trained on."""

import pytest

from pii.base.findings import PiiType
from pii.base.jobs import Mode
from tests.benchmarks.quality import Tally
from tests.support.generated import documents
from tests.support.jobs import sanitize, write_files
from tests.support.models import ner  # noqa: F401

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("ner")]


def sanitized(tmp_path, texts, **options):
    files = {f"{number}.txt": text for number, text in enumerate(texts)}
    source = write_files(tmp_path / "in", files)
    copies = sanitize(source, tmp_path / "out", mode=Mode.STERILIZE, **options).copies
    return [copies[name].decode() if name in copies else None for name in files]


@pytest.mark.parametrize("code", ["en", "es", "pt", "de", "fr", "ru", "tr", "vi", "ja", "ko", "zh"])
def test_the_quality_floor(tmp_path, code):
    labelled, tally = documents(code, seed=1, each=1 if code == "en" else 3), Tally()
    copies = sanitized(tmp_path, [document["text"] for document in labelled])
    for document, copy in zip(labelled, copies, strict=True):
        tally.count(document, copy)
    assert tally.labelled > 50
    assert tally.held <= 0.02 * tally.documents
    assert tally.recall >= 0.9
    assert tally.precision >= 0.8


def test_an_eponym_and_a_brand_of_medicine_are_medical(tmp_path):
    text = "Mrs Fenwhistle has Crohn's disease and takes Humira."
    assert sanitized(tmp_path, [text]) == [
        "Mrs [PII_PERSON_1] has [PII_MEDICAL_1] and takes [PII_MEDICAL_2]."
    ]


def test_switching_firms_and_places_off_keeps_people_hidden(tmp_path):
    policy = write_files(tmp_path, {"p.toml": f'off = ["{PiiType.ORG}", "{PiiType.LOCATION}"]'})
    text = "On call this week:\nFlorence Hamilton\nAustin\nKellogg\nThe depot is in Germany."
    (copy,) = sanitized(tmp_path, [text], policy=policy / "p.toml")
    assert [name for name in ("Florence", "Hamilton", "Austin", "Kellogg") if name in copy] == []
    assert "Germany" in copy
