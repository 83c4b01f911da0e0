"""Each way of running a model works in the build, offline."""

import io
import re
import shutil

import pytest

from pii.detection.recall.catalog import catalog, installed_model
from pii.detection.recall.installing.transfer import export_model
from tests.support.jobs import Output, write_files
from tests.support.models import FILLERS, SENTENCES, gliner_checkpoint, hub_model
from tests.support.offline import connections, needs_linux, watched

# Nothing but a model finds this name.
PROSE = "The form was signed by Marisol Thackerby. Nothing else was discussed."
# The catalog's GLiNER models are built on the first two.
ARCHITECTURES = ("deberta-v2", "modernbert", "xlm-roberta", "distilbert")


def sterilized(user, source, **how):
    """With PROSE as one more file."""
    folder = write_files(user.home / "in", {"prose.txt": PROSE})
    if source:
        shutil.copytree(source, folder, dirs_exist_ok=True)
    user.run("sanitize", "in", "--out", "out", codes=[0, 2], **how)
    output = Output(user.home / "out")
    assert [record for record in output.records if record["status"] == "error"] == []
    return output


def assert_name_is_hidden(output):
    assert re.match(r"The form was signed by \[PII_PERSON_\d+\]\. No", output.text("prose.txt"))


def test_the_sample_with_an_imported_own_model(user):
    export_model(hub_model(), user.home / "model.zip", lambda *progress: None)
    user.run("models", "import", "model.zip")
    output = sterilized(
        user, user.build.resources / "sample", NER_MODEL=hub_model(), PII_RECALL="ner"
    )
    assert hub_model() in output.summary["sterilizer"]
    assert output.summary["counts"]["ok"] >= 10
    assert_name_is_hidden(output)
    assert not any(b"Renquist" in copy for copy in output.copies.values())
    assert list(user.home.rglob("*-int8-*.onnx"))


def test_the_sample_with_the_gliner_test_checkpoint(user):
    model = {"PII_RECALL": "gliner", "GLINER_MODEL": gliner_checkpoint()}
    output = sterilized(user, user.build.resources / "sample", **model)
    assert gliner_checkpoint().name in output.summary["sterilizer"]
    assert_name_is_hidden(output)


@needs_linux
def test_nothing_calls_home(user):
    log = user.home / "calls"
    assert_name_is_hidden(sterilized(user, user.build.resources / "sample", under=watched(log)))
    assert connections(log) == []
    assert list(user.home.rglob("Microsoft")) == []


def test_a_bundled_model_needs_no_installing(user):
    bundled = [folder.name.replace("--", "/") for folder in user.build.resources.glob("models/*")]
    if bundled[0] not in (model.name for model in catalog()):
        user.run("models", "use", bundled[0])
    output = sterilized(user, None)
    assert bundled[0] in output.summary["sterilizer"]
    assert_name_is_hidden(output)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_trimming_left_the_code_of_other_architectures(user, architecture):
    folder = labelling_all_as_people(architecture, user.home / "model")
    output = sterilized(user, None, PII_RECALL="ner", NER_MODEL=folder)
    assert "Thackerby" not in b"".join(output.copies.values()).decode()
    assert output.summary["types"]["PERSON"]


def test_one_copy_serves_its_model_to_another(user):
    key = {"PII_API_KEY": "invented" * 4}
    model = {"PII_RECALL": "gliner", "GLINER_MODEL": gliner_checkpoint()}
    command = [user.build.command, "serve", "--bind", "127.0.0.1:0"]
    with user.running(command, **key, **model) as wait_for:
        address = wait_for(lambda: re.search(r" on (\S+:\d+)\s", user.log()))[1]
        assert_name_is_hidden(sterilized(user, None, under=[], PII_ADDR=address, **key))


def labelling_all_as_people(architecture, folder):
    """A tiny untrained model, which only has to load and run."""
    import transformers

    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=30_000,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        pad_token_id=0,
        id2label={0: "O", 1: "I-PER"},
    )
    if architecture == "deberta-v2":
        config.update({"relative_attention": True, "position_buckets": 8, "pos_att_type": ["c2p"]})
    model = transformers.AutoModelForTokenClassification.from_config(config)
    model.classifier.bias.data[1] = 20
    model.save_pretrained(folder)
    if architecture == "deberta-v2":
        # As with the published ones, its tokenizer is converted from SentencePiece on loading.
        write_files(folder, {"spm.model": sentencepiece_model(), "tokenizer_config.json": "{}"})
    else:
        ner = installed_model(hub_model()).folder
        transformers.AutoTokenizer.from_pretrained(ner).save_pretrained(folder)
    return folder


def sentencepiece_model():
    from sentencepiece import SentencePieceTrainer

    written = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter([PROSE, *SENTENCES, *FILLERS]),
        model_writer=written,
        vocab_size=80,
        minloglevel=2,
    )
    return written.getvalue()
