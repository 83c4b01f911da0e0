from contextlib import closing

import pytest

from app.window.kit.dialogs import Message
from app.window.remote.consent import PLAIN_HTTP
from app.window.remote.page import BackendPage
from pii.base.errors import InputError
from pii.base.settings import Remote, Settings, load_settings
from tests.support.jobs import snapshot
from tests.support.servers import KEY, Answer, ScriptedService, completion, proposing
from tests.support.window import open_dialog, settle


@pytest.fixture
def open_page(themed, qtbot):
    def open_page(remote=None, address="", key=""):
        page = BackendPage()
        qtbot.addWidget(page)
        page.show()
        settle(qtbot)
        if remote:
            page.choices[remote].click()
            qtbot.keyClicks(page.forms[remote].address, address)
            qtbot.keyClicks(page.forms[remote].key, key)
        return page

    return open_page


def test_the_address_goes_to_the_settings_and_the_key_to_the_keyring(
    open_page, secrets_kept, home, qtbot
):
    page = open_page(Remote.LLM, "localhost:11434/v1", KEY)
    page.forms[Remote.LLM].model.setText("small ")
    with qtbot.waitSignal(page.changed):
        page.save()
    assert load_settings() == Settings(
        backend="llm", llm_url="http://localhost:11434", llm_model="small"
    )
    assert secrets_kept == {"llm": KEY}
    assert not any(KEY.encode() in data for data in snapshot(home).values())
    page = open_page()
    form = page.forms[Remote.LLM]
    assert form.isVisible() and form.key.text() == "" and "keyring" in form.key.placeholderText()
    form.remove_key.click()
    settle(qtbot)
    assert secrets_kept == {}


@pytest.mark.parametrize(
    ("address", "cause"),
    [("", "Enter the address"), ("a b", "not a valid"), ("me:hunter2@localhost", "a password")],
)
def test_a_bad_address_is_not_saved(open_page, address, cause):
    with pytest.raises(InputError, match=cause):
        open_page(Remote.SERVICE, address).save()
    assert load_settings() == Settings()


def test_without_a_keyring_the_key_is_not_kept(open_page, home):
    with pytest.raises(InputError, match="PII_API_KEY"):
        open_page(Remote.SERVICE, "localhost:8091", KEY).save()
    assert not any(KEY.encode() in data for data in snapshot(home).values())


def test_the_environment_overrides_the_page_and_is_not_saved(service, open_page):
    page = open_page()
    form = page.forms[Remote.SERVICE]
    assert "PII_ADDR" in page.overridden.text() and page.choices[Remote.SERVICE].isChecked()
    assert not any(part.isEnabled() for part in (form.address, form.key, *page.choices.values()))
    page.save()
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("key", "told"), [(KEY, "It works"), ("wrong", "HTTP 401")], ids=["ok", "401"]
)
def test_the_connection_is_tested_with_what_is_typed(open_page, qtbot, key, told):
    with closing(ScriptedService()) as server:
        page = open_page(Remote.SERVICE, server.address, key)
        page.test.click()
        settle(qtbot)
    assert told in page.result.text()
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("answer", "told"),
    [(None, "scripted-1 found"), (proposing(), "missed the name"), (completion("Hi!"), "JSON")],
)
def test_the_test_says_how_the_llm_did(llm, open_page, qtbot, answer, told):
    llm.script = lambda asked: answer
    page = open_page()
    page.test.click()
    settle(qtbot)
    assert told in page.result.text()


def test_leaving_the_page_ends_a_test_that_hangs(llm, open_page, qtbot):
    llm.script = lambda asked: Answer(hangs=True)
    page = open_page()
    page.test.click()
    qtbot.waitUntil(lambda: bool(llm.posts), timeout=20_000)
    assert not page.test.isEnabled()
    page.hide()
    settle(qtbot)
    assert page.test.isEnabled() and page.result.text() == ""


def test_another_machine_is_not_tested_without_a_yes(open_page, monkeypatch):
    tested = []
    monkeypatch.setattr(BackendPage, "_test", tested.append)
    page = open_page(Remote.SERVICE, "pii.example:8091", KEY)
    assert page.exposure.text() == PLAIN_HTTP
    page.test.click()
    open_dialog(Message).reject()
    assert tested == []
