import pytest
from typer.testing import CliRunner

from app.cli.models import app
from pii.base.errors import NoModelError
from pii.detection.recall.catalog import catalog
from tests.support.models import no_models  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_models")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_list_shows_the_catalog_and_what_to_do():
    result = run("list")
    assert result.stdout.count("(not installed)") == len(catalog()) == 5
    assert "English, French, German" in result.stdout
    assert "hushmark models install" in result.stderr


def test_a_model_that_is_not_installed_cannot_be_used():
    with pytest.raises(NoModelError, match="models install some/model"):
        run("use", "some/model")


def test_export_import_and_use(tmp_path):
    folder = tmp_path / "my tagger"
    folder.mkdir()
    for name in ("config.json", "model.safetensors", "vocab.txt"):
        (folder / name).write_text("{}")
    run("export", folder, "--to", tmp_path / "model.zip")
    assert "hushmark models use my_tagger" in run("import", tmp_path / "model.zip").stderr
    run("use", "my_tagger")
    assert run("install", "--if-none").output == ""
    assert "my_tagger  (in use)" in run("list").stdout
