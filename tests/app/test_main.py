import io
import sys

from app.main import prepare_streams


def test_a_program_without_a_console_can_still_use_its_streams(monkeypatch):
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    prepare_streams()
    with sys.stdin, sys.stdout, sys.stderr:
        assert sys.stdin.read() == ""
        assert sys.stdout.buffer.write(b"x") == sys.stderr.write("名") == 1


def test_a_pipe_on_windows_carries_any_name(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    prepare_streams()
    print("Łucja 名", end="", flush=True)
    assert sys.stdout.buffer.getvalue() == "Łucja 名".encode()
