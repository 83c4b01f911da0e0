"""Asking is all that happens here: nothing is ever sent to these addresses."""

import pytest
from PySide6.QtWidgets import QPushButton, QWidget

from app.window.kit.dialogs import Message
from app.window.remote.consent import PLAIN_HTTP, ask_before_run
from pii.base.jobs import Mode
from pii.base.settings import change_settings, load_settings
from tests.support.window import open_dialog


@pytest.fixture
def ask(themed, qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)

    def ask(mode=Mode.STERILIZE):
        runs = []
        ask_before_run(parent, mode, lambda: runs.append("run"))
        return runs, open_dialog(Message)

    return ask


def test_nothing_is_asked_while_text_stays_here(ask):
    assert ask() == (["run"], None)
    change_settings(backend="llm", llm_url="localhost:8080")
    assert ask() == (["run"], None)
    change_settings(llm_url="llm.example")
    assert ask(Mode.FLAG) == (["run"], None)


def test_a_yes_is_remembered_for_that_address_alone(ask, monkeypatch):
    monkeypatch.setenv("PII_ADDR", "https://ines:hunter2@pii.example")
    runs, dialog = ask()
    assert runs == []
    assert "https://pii.example " in dialog.text.text() and PLAIN_HTTP not in dialog.text.text()
    dialog.accept()
    assert (runs, load_settings().trusted_addresses) == (["run"], ("https://pii.example",))
    assert ask() == (["run"], None)
    monkeypatch.setenv("PII_ADDR", "pii.example")
    assert ask()[0] == []


def test_plain_http_is_warned_of_and_enter_declines(ask):
    change_settings(backend="llm", llm_url="192.0.2.7:8080")
    runs, dialog = ask()
    assert PLAIN_HTTP in dialog.text.text()
    next(button for button in dialog.findChildren(QPushButton) if button.isDefault()).click()
    assert (runs, load_settings().trusted_addresses, dialog.isVisible()) == ([], (), False)


def test_a_backend_without_an_address_is_told_and_does_not_run(ask):
    change_settings(backend="service")
    runs, dialog = ask()
    assert runs == [] and "has no address" in dialog.text.text()
