import zipfile

import pytest

from pii.base.errors import CancelledError, InputError, NoModelError, OutputError, RecallError
from pii.base.segments import Segment
from pii.base.settings import change_settings
from pii.detection.recall import checkpoint
from pii.detection.recall.catalog import catalog, installed_model, use
from pii.detection.recall.choose import choose_examiner, uncovered_language, worth_installing
from pii.detection.recall.installing.transfer import export_model, import_model
from tests.support.models import no_models  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_models")

OWN, BEST, _, NER, FILTER = (model.name for model in catalog())
GERMAN = "Der Antrag wurde gestern von der Leiterin abgelehnt."


def quietly(*progress):
    pass


def fake_model(folder, config="config.json"):
    """The files of a model, with nothing in them that could be loaded."""
    folder.mkdir(parents=True)
    (folder / config).write_text('{"encoder_config": {"model_type": "bert"}}')
    for name in ("model.safetensors", "vocab.txt", "tokenizer_config.json"):
        (folder / name).write_text("{}")
    return folder


def bundle(name, config="config.json"):
    return fake_model(checkpoint.RESOURCES / "models" / checkpoint.folder_name(name), config)


def test_without_a_model_the_error_says_what_to_do():
    with pytest.raises(NoModelError, match="hushmark models install"):
        choose_examiner()
    assert uncovered_language([Segment(GERMAN)]) is None


def test_the_environment_comes_before_the_users_choice_and_that_before_the_catalog(monkeypatch):
    bundle(NER)
    bundle(BEST, "gliner_config.json")
    assert choose_examiner().name == f"sterilize:gliner={BEST}@0.50"
    use(NER)
    assert choose_examiner().name == f"sterilize:ner={NER}@0.30"
    monkeypatch.setenv("PII_RECALL", " GLiNER")
    assert BEST in choose_examiner().name


def test_our_own_model_runs_unless_the_user_chose_another():
    bundle(NER)
    assert [model.name for model in worth_installing(verify=False)] == [OWN]
    bundle(OWN)
    assert OWN in choose_examiner().name
    use(NER)
    assert NER in choose_examiner().name
    assert worth_installing(verify=False) == []


def test_verify_takes_an_installed_second_reader(monkeypatch):
    monkeypatch.delenv("PII_SECOND_READER")
    bundle(OWN)
    alone = choose_examiner(verify=True)
    assert [model.name for model in worth_installing(verify=True)] == [FILTER]
    bundle(FILTER)
    assert choose_examiner(verify=True).name == f"{alone.name}+verify={FILTER}"
    assert choose_examiner(verify=True).key != alone.key == choose_examiner().key
    assert worth_installing(verify=True) == []
    monkeypatch.setenv("PII_SECOND_READER", "None")
    assert choose_examiner(verify=True).key == alone.key


def test_a_model_is_not_its_own_second_reader_and_one_that_only_verifies_is_no_default(monkeypatch):
    monkeypatch.delenv("PII_SECOND_READER")
    folder = bundle(BEST, "gliner_config.json")
    assert "verify" not in choose_examiner(verify=True).name
    folder.rename(folder.with_name("away"))
    bundle(FILTER)
    with pytest.raises(NoModelError):
        choose_examiner()


def test_a_chosen_model_that_has_gone_is_not_swapped_for_another(tmp_path):
    bundle(NER)
    change_settings(model=str(tmp_path / "gone"))
    with pytest.raises(NoModelError, match="does not exist"):
        choose_examiner()


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"PII_RECALL": "spacy"}, "gliner, ner or llm"),
        ({"NER_THRESHOLD": "high"}, "NER_THRESHOLD must be a number"),
        ({"NER_VERIFY_THRESHOLD": "nan"}, "NER_VERIFY_THRESHOLD must be a number"),
        ({"PII_RECALL": "gliner", "GLINER_MODEL": NER}, "needs PII_RECALL=ner"),
        ({"PII_RECALL": "ner", "NER_MODEL": "."}, "holds no model"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, variables, message):
    bundle(NER)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=message):
        choose_examiner()


def test_the_key_follows_the_threshold_and_the_weights(monkeypatch):
    folder = bundle(BEST, "gliner_config.json")
    keys = [choose_examiner().key]
    monkeypatch.setenv("GLINER_THRESHOLD", "0.4")
    keys.append(choose_examiner().key)
    (folder / "model.safetensors").write_text("other weights")
    assert len({*keys, choose_examiner().key}) == 3


def test_a_folder_is_named_without_its_path_and_covers_what_its_card_says(tmp_path):
    folder = fake_model(tmp_path / "ivogt" / "tagger")
    use(str(folder))
    assert choose_examiner().name == "sterilize:ner=tagger@0.30"
    assert "German" in uncovered_language([Segment(GERMAN)])
    (folder / "README.md").write_text("---\nlanguage:\n- de\n- no\n---\nA model.")
    assert installed_model(str(folder)).languages == ("de", "no")
    assert uncovered_language([Segment(GERMAN)]) is None


def test_a_folder_with_another_kind_of_model_does_not_start(tmp_path):
    use(str(fake_model(tmp_path / "chat")))
    with pytest.raises(RecallError, match="not a model that labels names"):
        choose_examiner().start()


def test_an_exported_model_imports_under_its_name(tmp_path):
    folder = bundle(NER)
    export_model(NER, tmp_path / "model.zip", quietly)
    with pytest.raises(OutputError, match="already exists"):
        export_model(NER, tmp_path / "model.zip", quietly)
    folder.rename(tmp_path / "away")
    for _ in range(2):
        assert import_model(tmp_path / "model.zip", quietly) == NER
    assert NER in choose_examiner().name


def test_an_import_takes_only_model_files_and_leaves_nothing_half_done(tmp_path):
    def cancel(*progress):
        raise CancelledError

    export_model(str(fake_model(tmp_path / "tagger")), tmp_path / "model.zip", quietly)
    with zipfile.ZipFile(tmp_path / "model.zip", "a") as archive:
        archive.writestr("../outside.txt", "")
        archive.writestr("modeling.py", "")
    with pytest.raises(CancelledError):
        import_model(tmp_path / "model.zip", cancel)
    assert list(checkpoint.imported_models().iterdir()) == []
    import_model(tmp_path / "model.zip", quietly)
    names = {path.name for path in checkpoint.imported_models().rglob("*")}
    assert names == {"tagger", *(path.name for path in (tmp_path / "tagger").iterdir())}


def test_a_damaged_file_is_not_imported(tmp_path):
    export_model(str(fake_model(tmp_path / "tagger")), tmp_path / "model.zip", quietly)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "model.zip").read_bytes()[:-40])
    with pytest.raises(InputError, match="is damaged"):
        import_model(tmp_path / "cut.zip", quietly)
