"""The dialogs that work on a whole job, as the window wires them."""

import pytest
from PySide6.QtWidgets import QPushButton

from app.window.commands import Command
from app.window.review.search import SearchDialog
from pii.review.handover import SUFFIX, export_job
from pii.run.locate import find_job
from tests.support.desks import other_machine, reviewed
from tests.support.window import open_dialog


@pytest.fixture
def job(tmp_path):
    with reviewed(tmp_path) as job:
        yield job


def test_a_match_of_the_search_opens_at_its_place(user, job):
    user.open(job.out)
    user.press("Ctrl+F")
    search = open_dialog(SearchDialog)
    search.query.setText("monday")
    search.search()
    user.wait()
    search.table.activated.emit(search.table.currentIndex())
    user.wait()
    assert (user.selected, user.highlighted(1)[-1]) == (["agenda.txt"], "Monday")


def test_values_are_sorted_without_a_mouse(user, job):
    user.open(job.out)
    user.press("Ctrl+7")
    values = user.page.centre.currentWidget()
    sort = next(one for one in values.findChildren(QPushButton) if one.text() == "Sort &by")
    sort.menu().actions()[0].trigger()
    texts = [value.text for value in values.table.rows.records]
    assert texts == sorted(texts, key=str.casefold)
    assert (values.current().text, values.table.hasFocus()) == (texts[0], True)


def test_a_change_of_policy_shows_at_once(user, job):
    user.open(job.out)
    user.show_item("agenda")
    user.press("Ctrl+P")
    user.type("monday")
    open_dialog().save()
    user.wait()
    assert "Monday" not in user.texts[1]


def test_forgetting_a_job_leads_back_to_the_start(user, job):
    job.close()
    user.open(job.out)
    user.press("Ctrl+Shift+Del", "Tab", "Space")
    assert user.page is None
    assert find_job(job.id) is None
    assert list(user.window.stage.start.recent.rows) == []


def test_a_job_that_was_handed_over_is_reviewed_but_not_run(arrive, job, tmp_path, monkeypatch):
    export_job(job.id, parcel := tmp_path / f"job{SUFFIX}", "a long passphrase")
    with other_machine(monkeypatch, tmp_path / "auditor"):
        user = arrive()
        user.open(parcel)
        user.type("a long passphrase")
        user.press("Return")
        user.until(lambda: user.page)
        user.wait()
        assert user.listed == ["remark.txt", "attached.txt"]
        possible = {command for command in Command if user.window.commands[command].isEnabled()}
        assert Command.REJECT in possible
        assert not possible & {Command.RUN, Command.RELEASE, Command.POLICY}
