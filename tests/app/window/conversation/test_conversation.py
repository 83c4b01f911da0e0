from contextlib import closing

import pytest

from app.window.conversation.layout import as_conversation
from app.window.job.focus import Focus
from app.window.viewer.compare import Comparison
from app.window.viewer.reader import Reader
from pii.front.review import Desk
from tests.support.jobs import sanitize, write_files
from tests.support.trajectories import (
    ASK,
    IP,
    sanitize_corpus,
    sanitize_sessions,
    session_files,
    trajectory,
)
from tests.support.window import settle, themed  # noqa: F401

SCAN = "\n".join([*(f"{port}/tcp closed" for port in range(20, 30)), f"😀 done with {IP}"])


@pytest.fixture
def reading(tmp_path, qtbot, themed):  # noqa: F811
    given = trajectory(ASK, tool="nmap", args_text='{"flags": "-sV"}', observation=SCAN)
    with closing(Desk.open(sanitize_corpus(tmp_path, [given]).file)) as desk:
        text = Comparison()
        qtbot.addWidget(text)
        focus = Focus(text)
        reader = Reader(text, desk, focus, text)
        reader.open(desk.store.items()[0].id)
        settle(qtbot)
        yield reader, text, focus


def test_a_trajectory_reads_as_turns_with_long_tool_output_folded(reading):
    _, text, _ = reading
    assert text.panes[1].toPlainText().split("\n\n") == [
        "Step 0 · User\nMail <EMAIL_1> when <HOST_1> is up. The script is in ~/rota.",
        "▾ Step 1 · Tool call · nmap\nflags  -sV",
        "▸ Step 1 · Tool output · nmap (11 lines, 1 finding)",
        "▸ Keys, ids and names",
    ]


def test_a_fold_opens_when_a_finding_in_it_is_selected(reading):
    reader, text, focus = reading
    assert IP not in text.panes[0].toPlainText()
    for _ in range(4):
        reader.next_finding(1)
    assert focus.target.text == IP
    assert SCAN in text.panes[0].toPlainText()
    assert "😀 done with <IP_1>" in text.panes[1].toPlainText()


def test_every_segment_of_every_shape_is_shown_once(tmp_path):
    sanitize_sessions(write_files(tmp_path / "in", session_files()), tmp_path / "out")
    with closing(Desk.open(tmp_path / "out")) as desk:
        for view in (desk.view(item.id) for item in desk.store.items()):
            shown = [entry.segment for one in as_conversation(view) for entry in one.entries]
            assert sorted(shown) == list(range(len(view.segments)))


def test_a_step_reads_in_the_order_in_which_it_happened(tmp_path):
    step = {"action": "ls", "observation": "a.txt", "response": "Listing.", "thought": "Look."}
    with closing(Desk.open(sanitize_corpus(tmp_path, [{"trajectory": [step]}]).file)) as desk:
        sections = as_conversation(desk.view(desk.store.items()[0].id))
    voices = [section.heading.removeprefix("Step 1 · ") for section in sections]
    assert voices == ["Reasoning", "Agent", "Tool call", "Tool output"]


def test_a_document_is_no_conversation(tmp_path):
    sanitize(write_files(tmp_path / "in", {"a.json": '{"a": "b"}'}), tmp_path / "out")
    with closing(Desk.open(tmp_path / "out")) as desk:
        assert as_conversation(desk.view(desk.store.items()[0].id)) is None
