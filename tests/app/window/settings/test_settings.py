import threading
import time

import pytest
from PySide6.QtWidgets import QCheckBox

from app.window.kit.theme import apply_theme, is_dark
from app.window.settings.dialog import SettingsDialog
from pii.base.errors import CancelledError, NoModelError
from pii.base.settings import load_settings
from pii.detection.recall.catalog import Model, catalog
from pii.detection.recall.installing.install import Installed
from tests.support.jobs import write_files
from tests.support.models import (
    HUB_MODEL,
    gliner_checkpoint,
    hub_model,
    no_models,  # noqa: F401
    own_model,
)
from tests.support.window import open_dialog


@pytest.fixture
def dialog(user):
    user.press("Ctrl+,")
    return open_dialog()


def test_the_theme_and_the_reviewer_are_saved(user, dialog):
    general = dialog.pages[-1]
    dialog.tabs.setCurrentWidget(general)
    general.theme.setCurrentText("Dark")
    assert is_dark()
    apply_theme("light")
    general.reviewer.setText(" R. Auditor ")
    user.press("Return")
    assert (load_settings().theme, load_settings().reviewer) == ("dark", "R. Auditor")


@pytest.mark.model
def test_a_model_in_a_folder_is_used_and_another_folder_is_refused(user, dialog, tmp_path):
    page, folder = dialog.pages[0], str(gliner_checkpoint())
    page.use(str(tmp_path))
    assert "holds no model" in page.message.text()
    page.use(folder)
    assert page.cards[load_settings().model].button.text() == "In use"


@pytest.mark.usefixtures("no_models")
def test_a_download_is_cancelled_and_a_failure_is_told(user, monkeypatch):
    ended = threading.Event()

    def endless(name, progress):
        try:
            while True:
                progress(name, 2_000_000, 8_000_000)
                time.sleep(0.01)
        except CancelledError:
            ended.set()
            raise

    def refused(name, progress):
        raise NoModelError("The hub cannot be reached.")

    user.press("Ctrl+,")
    page = open_dialog().pages[0]
    button = next(iter(page.cards.values())).button
    monkeypatch.setattr("app.window.settings.model.install", endless)
    button.click()
    user.until(lambda: "2.0 MB of 8.0 MB" in page.doing.text())
    user.window.findChild(SettingsDialog).accept()
    assert "would end the download" in open_dialog().problem.text()
    assert page.cancel is open_dialog().focusWidget()
    page.cancel.click()
    user.until(ended.is_set)
    monkeypatch.setattr("app.window.settings.model.install", refused)
    button.click()
    user.wait()
    assert page.message.text() == "The hub cannot be reached."
    assert load_settings().model == ""


@pytest.mark.model
def test_ticking_verify_offers_a_second_reader_that_one_click_installs(user, monkeypatch, tmp_path):
    def pretend(name, progress):
        asked.append(name)
        return Installed(catalog()[-1], ())

    asked, offer = [], user.window.model_offer
    own_model()
    monkeypatch.delenv("PII_SECOND_READER")
    monkeypatch.setattr(Model, "installed", property(lambda model: not model.second_reader))
    monkeypatch.setattr("app.window.settings.model.install", pretend)
    user.window.stage.open_path(str(write_files(tmp_path / "in", {"a.txt": "Nothing."})))
    user.wait()
    assert not offer.isVisible()
    user.window.toolbar.findChild(QCheckBox).click()
    user.until(offer.isVisible)
    assert "2.8 GB" in offer.text()
    offer.install.click()
    user.until(lambda: "second reader" in open_dialog().pages[0].message.text())
    assert (asked, load_settings().model) == (["openai/privacy-filter"], "")


@pytest.mark.model
def test_our_own_model_is_offered_beside_another_until_it_is_declined(user, monkeypatch, tmp_path):
    hub_model()
    monkeypatch.setattr(Model, "installed", property(lambda model: model.name == HUB_MODEL))
    offer = user.window.model_offer
    user.window.stage.open_path(str(write_files(tmp_path / "in", {"a.txt": "Nothing."})))
    user.until(lambda: "own model" in offer.text())
    offer.decline.click()
    user.wait()
    assert not offer.isVisible()
