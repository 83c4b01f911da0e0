import json
import os
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file, save_file

from pii.base.errors import CancelledError, RecallError
from pii.base.findings import Detector, HoldReason, PiiType
from pii.base.segments import Role, Segment
from pii.detection.examiner import Context
from pii.detection.recall.catalog import installed_model
from pii.detection.recall.installing.transfer import export_model, import_model
from pii.detection.recall.running.spans import SpanExaminer
from tests.support.models import (
    BACKBONE,
    gliner_checkpoint,
    gliner_examiner,
    hub_examiner,
    hub_model,
    ner_examiner,
    no_models,  # noqa: F401
    own_model,
)

pytestmark = pytest.mark.model

THANKS = "Please thank Leopold Varnishby for the report."
LETTER = "Ines Vogt of Norvane Freight met Odalys Fenwhistle's lawyer in Hamburg on Tuesday."


@pytest.fixture(params=[ner_examiner, hub_examiner, gliner_examiner])
def examiner(request):
    return request.param()


def values(detection, block):
    return [block[f.segment].text[f.start : f.end] for f in detection.findings]


def found(examiner, *texts, role=Role.TEXT):
    block = [Segment(text, role=role) for text in texts]
    return values(examiner.examine([block], Context())[0], block)


def test_a_name_at_the_very_end_of_a_long_text_is_found(examiner):
    text = " ".join(f"Nothing else was discussed on day {n}." for n in range(90))
    assert found(examiner, f"{text} {THANKS}")[-1] == "Leopold Varnishby"


def test_a_text_longer_than_the_models_window_is_not_cut_off(examiner):
    text = "; , " * 300 + "Nothing else was discussed. " * 8 + THANKS
    (spans,) = examiner._started().read([text], lambda share: None)
    assert any("Varnishby" in text[span.start : span.end] and span.score > 0.5 for span in spans)


def test_blank_segments_and_blocks_do_no_harm(examiner):
    assert found(examiner, "", " \n\t ", "🎉\u200b", THANKS) == ["Leopold Varnishby"]
    assert [d.findings for d in examiner.examine([[], [Segment("")]], Context())] == [[], []]


def test_a_result_does_not_depend_on_the_other_blocks(examiner):
    others = [[Segment(LETTER.replace("Hamburg", city))] for city in ("Paris", "Rome", "Oslo")]
    alone = examiner.examine([[Segment(LETTER)]], Context())
    assert alone[0].findings
    assert (
        examiner.examine([*others, [Segment(LETTER)], [Segment(THANKS)]], Context())[3:4] == alone
    )


def test_the_verifier_sees_what_is_left_and_not_the_tokens(examiner):
    left = [Segment(f"The form was signed by [PII_PERSON_1]. {THANKS}")]
    clean = [
        Segment("The form was signed by [PII_PERSON_1]. Please thank <PERSON_2> for the report.")
    ]
    first, second = examiner.verify([left, clean], Context())
    assert values(first, left) == ["Leopold Varnishby"]
    assert first.findings[0].detector == Detector.VERIFIER
    assert second.findings == []


def test_finished_work_comes_from_the_cache_without_loading_the_model():
    context, blocks = Context(), [[Segment(LETTER)]]
    first = ner_examiner().examine(blocks, context)
    fresh = SpanExaminer(installed_model(own_model()))
    assert fresh.examine(blocks, context) == first
    assert fresh._reader is None


def test_a_stop_reaches_the_caller_in_mid_call(examiner):
    def pulse(share):
        if 0 < share < 1:
            raise CancelledError

    blocks = [[Segment(f"{'It rained. ' * number}{THANKS}")] for number in range(40)]
    with pytest.raises(CancelledError):
        examiner.examine(blocks, Context(pulse=pulse))


def test_a_failure_in_the_model_stops_closed_and_quotes_no_text(monkeypatch):
    def fail(texts, pulse):
        raise ValueError(texts[0])

    monkeypatch.setattr(ner_examiner()._started(), "read", fail)
    with pytest.raises(RecallError, match=r"failed \(ValueError\)") as caught:
        found(ner_examiner(), THANKS)
    assert "Leopold" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (LETTER, ["Ines Vogt", "Norvane Freight", "Odalys Fenwhistle", "Hamburg"]),
        ("hi this is rosalind pike, can you ask dmitri", ["rosalind pike", "dmitri"]),
        ("PLEASE CALL MARTIN KOWALSKI ABOUT THE INVOICE", ["MARTIN KOWALSKI"]),
        ("commit 3f2a9c1d\nAuthor: Ines Vogt\n\n    Fix the Redis cache", ["Ines Vogt"]),
        ("from zorbla import Schema\nraise ValueError(x)  # ask Tobiah Marsh", ["Tobiah Marsh"]),
        ("I ran Nmap and BloodHound, then tried Kerberoasting with Impacket.", []),
    ],
)
def test_the_default_model_on_kinds_of_text(text, names):
    assert found(ner_examiner(), text) == names


def test_the_default_model_reads_file_names():
    assert found(ner_examiner(), "Ines Vogt CV", "setup", "xq notes", role=Role.NAME) == [
        "Ines Vogt"
    ]


def test_prose_that_the_model_cannot_read_is_held():
    block = [Segment("Der Antrag wurde gestern von der Leiterin abgelehnt.")]
    (detection,) = hub_examiner().examine([block], Context())
    assert [hold.reason for hold in detection.holds] == [HoldReason.LANGUAGE]
    assert ner_examiner().examine([block], Context())[0].holds == []


@pytest.mark.parametrize(
    ("model", "word"), [(hub_examiner, "민수"), (gliner_examiner, "Олю"), (ner_examiner, "ნინო")]
)
def test_a_few_letters_that_the_model_cannot_read_are_hidden(model, word):
    assert word in found(model(), f"{'It rained all week. ' * 20}We wrote {word} on the box.")


def test_the_second_reader_does_the_verifying():
    first, second = installed_model(hub_model()), installed_model(own_model())
    blocks = [[Segment("She told us that she has diabetes and takes metformin.")]]
    (alone,), (helped,) = (
        SpanExaminer(first, reader).verify(blocks, Context()) for reader in (None, second)
    )
    assert alone.findings == []
    assert values(helped, blocks[0]) == ["diabetes", "metformin"]


def test_the_default_model_travels_as_one_file_that_needs_no_base_model(tmp_path, request):
    export_model(own_model(), tmp_path / "model.zip", lambda *progress: None)
    expected = ner_examiner().examine([[Segment(LETTER)]], Context())
    assert (tmp_path / "model.zip").stat().st_size < 140e6

    request.getfixturevalue("no_models")
    request.getfixturevalue("monkeypatch").setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    imported = installed_model(import_model(tmp_path / "model.zip", lambda *progress: None))
    assert SpanExaminer(imported).examine([[Segment(LETTER)]], Context()) == expected


def test_int8_agrees_with_the_same_weights_in_transformers():
    in_folder = SpanExaminer(installed_model(str(installed_model(hub_model()).folder)))
    exact, quick = (
        {(s.start, s.end, s.type): s.score for s in one._started().read([LETTER], bool)[0]}
        for one in (in_folder, hub_examiner())
    )
    sure = [key for key in exact if exact[key] > 0.5]
    assert len(sure) >= 7
    assert [quick[key] for key in sure] == pytest.approx([exact[key] for key in sure], abs=0.03)


def test_the_default_model_runs_without_torch_or_a_connection(tmp_path):
    script = f"""
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
from pii.base.segments import Segment
from pii.detection.examiner import Context
from pii.detection.recall.choose import choose_examiner
examiner = choose_examiner()
assert not {{"onnxruntime", "httpx"}} & set(sys.modules)
assert examiner.examine([[Segment({THANKS!r})]], Context())[0].findings
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    environment = os.environ | {"PII_RECALL": "ner", "NER_MODEL": own_model()}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_gliner_gets_each_character_of_unspaced_text_as_a_word():
    reader = gliner_examiner()._started()
    (words,), _, _ = reader._model.prepare_inputs(["には山田さんがAnna-Lena"])
    assert words == [*"には山田さんが", "Anna-Lena"]


def test_gliner_labels_become_types():
    block = [Segment("Send the parcel to Tamsin Marsh at 48 Harbor Street.")]
    (detection,) = gliner_examiner().examine([block], Context())
    assert [f.type for f in detection.findings] == [PiiType.PERSON, PiiType.ADDRESS]


def test_gliner_with_missing_weights_is_refused(tmp_path):
    folder = shutil.copytree(gliner_checkpoint(), tmp_path / "model")
    weights = load_file(folder / "model.safetensors")
    del weights[next(name for name in weights if "span_rep" in name)]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(RecallError, match="lacks some of the model's weights"):
        SpanExaminer(installed_model(str(folder))).start()


def test_a_checkpoint_that_leans_on_its_backbone_travels_as_one_file(
    tmp_path, request, monkeypatch
):
    """Published checkpoints often hold neither their backbone's configuration nor a tokenizer."""
    folder = shutil.copytree(gliner_checkpoint(), tmp_path / "lean")
    config = json.loads((folder / "gliner_config.json").read_bytes())
    assert config.pop("encoder_config") and config["model_name"] == BACKBONE
    (folder / "gliner_config.json").write_text(json.dumps(config))
    export_model(str(folder), tmp_path / "model.zip", lambda *progress: None)

    request.getfixturevalue("no_models")
    monkeypatch.setattr("socket.socket.connect", lambda *address: pytest.fail("it connected"))
    name = import_model(tmp_path / "model.zip", lambda *progress: None)
    assert found(SpanExaminer(installed_model(name)), THANKS) == ["Leopold Varnishby"]
