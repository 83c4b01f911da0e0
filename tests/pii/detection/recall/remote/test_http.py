"""What holds for the traffic to either kind of server."""

import base64
import sys
from contextlib import closing

import pytest

from app.cli.root import execute
from pii.base.progress import Monitor
from pii.base.settings import change_settings
from pii.detection.recall.remote.address import Address
from tests.support.jobs import snapshot
from tests.support.servers import KEY, Answer, ScriptedService

FILES = {"1.txt": "Ines Vogt"}


@pytest.fixture(params=["llm", "service"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def bystander():
    with closing(ScriptedService()) as server:
        yield server


def test_no_redirect_is_followed(server, bystander, sterilize):
    server.script = lambda asked: Answer(None, 307, {"Location": f"{bystander.url}/sterilize"})
    out = sterilize(FILES)
    assert (out.copies, bystander.posts, bystander.gets) == ({}, [], [])
    assert "redirect" in out.records[0]["error"]


def use_proxy(monkeypatch, url):
    for name in ("http_proxy", "all_proxy", "no_proxy"):
        for spelled in (name, name.upper()):
            monkeypatch.setenv(spelled, "" if name == "no_proxy" else url)


def test_loopback_traffic_takes_no_proxy(server, bystander, sterilize, monkeypatch):
    use_proxy(monkeypatch, bystander.url)
    assert sterilize(FILES).text("1.txt") == "[PII_PERSON_1]"
    assert bystander.posts + bystander.gets == []


def test_other_traffic_does_and_plain_http_is_pointed_out(
    service, bystander, sterilize, monkeypatch
):
    use_proxy(monkeypatch, bystander.url)
    monkeypatch.setattr(Address, "is_loopback", False)
    notices = []
    sterilize(FILES, monitor=Monitor(notice=notices.append))
    assert (len(bystander.posts), service.posts) == (1, [])
    assert notices == [f"Text goes to {service.url} by plain HTTP, which is not encrypted."]


def test_stop_does_not_wait_for_a_server_that_hangs(server, sterilize):
    server.script = lambda asked: Answer(hangs=True)
    out = sterilize(FILES, monitor=Monitor(should_stop=lambda: bool(server.posts)))
    assert (out.summary["stopped"], out.copies) == ("stopped by the user", {})


def test_secrets_in_a_url_are_used_and_never_written(llm, sterilize, monkeypatch):
    monkeypatch.setenv("LLM_URL", f"http://ines:{KEY}@{llm.address}/v1?key={KEY}")
    llm.fail_on("Rehak", Answer({"error": KEY}, 500))
    out = sterilize(FILES | {"2.txt": "Tomas Rehak"})
    login = base64.b64encode(f"ines:{KEY}".encode()).decode()
    assert llm.posts[0].headers["Authorization"] == f"Basic {login}"
    assert llm.posts[0].path == f"/v1/chat/completions?key={KEY}"
    assert out.summary["sterilizer"] == f"sterilize:llm={llm.url}"
    assert not any(KEY.encode() in data for data in snapshot(out.folder).values())


def set_key(monkeypatch, tmp_path, which, typed):
    (tmp_path / "typed").write_text(typed)
    with (tmp_path / "typed").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        return execute(["key", "set", which])


@pytest.mark.parametrize(("which", "setting"), [("service", "service_address"), ("llm", "llm_url")])
def test_the_settings_and_the_keyring_stand_in_for_the_environment(
    request, secrets_kept, sterilize, monkeypatch, tmp_path, home, which, setting
):
    server = request.getfixturevalue(which)
    for name in ("PII_ADDR", "PII_API_KEY", "PII_RECALL", "LLM_URL"):
        monkeypatch.delenv(name, raising=False)
    change_settings(backend=which, **{setting: server.address})
    assert set_key(monkeypatch, tmp_path, which, f"{KEY}\n") == 0
    assert sterilize(FILES).text("1.txt") == "[PII_PERSON_1]"
    assert server.posts[0].headers["Authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in data for data in snapshot(home).values())
    assert execute(["key", "delete", which]) == 0
    assert which not in secrets_kept


def test_the_environment_overrides_the_keyring(service, secrets_kept, sterilize):
    secrets_kept["service"] = "an old one"
    assert sterilize(FILES).totals.exit_code == 0


@pytest.mark.parametrize(
    ("typed", "cause"),
    [(KEY, "set PII_API_KEY"), ("\n", "empty"), (f"{KEY}\nmore", "line break")],
    ids=["no keyring", "empty", "two lines"],
)
def test_a_key_that_cannot_be_kept_is_refused(monkeypatch, tmp_path, home, capsys, typed, cause):
    assert set_key(monkeypatch, tmp_path, "service", typed) == 1
    said = capsys.readouterr().err
    assert cause in said and KEY not in said
    assert not any(KEY.encode() in data for data in snapshot(home).values())
