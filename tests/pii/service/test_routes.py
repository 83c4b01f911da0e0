"""The routes, on a real socket, with a scripted model."""

import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from hypothesis import given, settings
from hypothesis import strategies as st

from pii.base.errors import CancelledError, InputError
from pii.base.findings import Detection, Hold, HoldReason, PiiType
from pii.base.policy import Policy
from pii.base.settings import change_settings
from pii.detection.recall.choose import backend_name
from pii.detection.recall.service.wire import MAX_BODY_BYTES, SterilizeRequest
from pii.review.desk import Desk, ValueRemainsError
from pii.service import engine as engine_module
from pii.service.engine import Engine
from pii.service.routes import create_app
from pii.service.server import bind_address, serve
from pii.stores.vault import Vault, Wanted
from tests.support.jobs import ScriptedExaminer
from tests.support.servers import KEY

PEOPLE = [f"Ines {letter}ogt" for letter in "BCDFGHJKLMNPV"]


@pytest.fixture
def served():
    examiner = ScriptedExaminer(PEOPLE, verifier_sees=["Odile"], fails_on="unlucky")
    with closing(Vault()) as vault, socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(Engine(examiner, vault, Policy(), "served/"), KEY, workers=4)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        headers = {"Authorization": f"Bearer {KEY}"}
        with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:

            def post(route, text, **fields):
                return client.post(route, json={"text": text, **fields})

            yield SimpleNamespace(url=url, client=client, post=post, examiner=examiner, vault=vault)
        server.should_exit = True
        thread.join()


def test_the_five_routes(served):
    text = "Ines Vogt is ines@example.org. Ask Ines Vogt."
    hidden = "[PII_PERSON_1] is [PII_EMAIL_1]. Ask [PII_PERSON_1]."
    found = [
        {"token": "[PII_PERSON_1]", "type": "PERSON"},
        {"token": "[PII_EMAIL_1]", "type": "EMAIL"},
    ]
    zeros = ("llm_ungrounded", "residual_tokenized", "verify_tokenized", "literal_tokens_escaped")
    stats = {"rules": 1, "llm": 2, "recall": "scripted", "escape_held_literals": False}
    assert served.post("/sterilize", text).json() == {
        "text": hidden,
        "findings": found,
        "stats": stats | dict.fromkeys(zeros, 0),
    }
    assert served.post("/rehydrate", f"{hidden} [PII_ORG_2][PII_ORG_1]").json() == {
        "text": f"{text} [PII_ORG_2][PII_ORG_1]",
        "restored": 3,
        "unknown_tokens": ["[PII_ORG_1]", "[PII_ORG_2]"],
    }
    assert served.post("/flag", text).json() == {"flagged": True, "counts": {"EMAIL": 1}}
    assert served.post("/flag", hidden).json() == {"flagged": False, "counts": {}}
    listed = served.client.get("/scope/default").json()
    assert all(token.pop("created") for token in listed["tokens"])
    assert listed == {"scope": "default", "tokens": found}
    assert httpx.get(f"{served.url}/health", trust_env=False).json() == {"ok": True}


def test_all_other_routes_need_the_key(served):
    for header in (
        "",
        "Bearer",
        f"Bearer {KEY}x",
        f"Bearer {KEY[:-1]}",
        f"Basic {KEY}",
        b"Bearer \xe9",
    ):
        for route in ("/sterilize", "/rehydrate", "/flag", "/scope/default"):
            method = "GET" if "scope" in route else "POST"
            reply = served.client.request(
                method, route, json={"text": "a"}, headers={"Authorization": header}
            )
            assert (reply.status_code, list(reply.json())) == (401, ["error"])


@pytest.mark.parametrize(("key", "status"), [(KEY, 413), ("wrong", 401)], ids=["413", "401"])
def test_a_client_that_is_still_sending_gets_its_refusal(served, key, status):
    headers = {"Authorization": f"Bearer {key}", "Connection": "close"}
    with closing(HTTPConnection(served.url.removeprefix("http://"))) as connection:
        connection.request("POST", "/sterilize", b" " * (8 * MAX_BODY_BYTES), headers)
        assert connection.getresponse().status == status


def test_bad_requests(served):
    def refused(reply):
        assert list(reply.json()) == ["error"] and "Vogt" not in reply.text
        return reply.status_code

    bodies = b"", b"Vogt", b"[]", b"{}", b'{"text": 1}', b'{"text": "\\ud800"}', b'{"text": "\xff"}'
    for body in (*bodies, b'{"text": "", "verify": "Vogt"}', b'{"x":' + b"[" * 100_000):
        assert refused(served.client.post("/sterilize", content=body)) == 400
    assert refused(served.client.get("/Vogt")) == refused(served.client.get("/sterilize")) == 404
    assert refused(served.post("/flag/", "Vogt")) == 404
    assert refused(served.post("/sterilize", "Ines Vogt is unlucky")) == 502
    largest = b'{"text": "a"}'.ljust(MAX_BODY_BYTES)
    assert served.client.post("/flag", content=largest).status_code == 200
    assert refused(served.client.post("/flag", content=largest + b" ")) == 413
    assert refused(served.client.post("/flag", content=iter([largest, b" "]))) == 413


def test_a_short_request_cannot_ask_for_a_huge_reply(served, monkeypatch):
    monkeypatch.setattr(engine_module, "MAX_RESTORED_CHARS", 50)
    token = served.post("/sterilize", "Ines Vogt").json()["text"]
    assert served.post("/rehydrate", token * 6).status_code == 413


def test_held_tokens_pass_only_when_asked(served):
    served.post("/sterilize", "Ines Vogt")
    text = "[PII_PERSON_1] and [PII_PERSON_2]"
    passed = served.post("/sterilize", text).json()
    assert passed["text"] == "[PII_PERSON_1] and [PII_OTHER_1]"
    assert passed["stats"]["literal_tokens_escaped"] == 1
    escaped = served.post("/sterilize", text, escape_held_literals=True).json()
    assert escaped["text"] == "[PII_OTHER_2] and [PII_OTHER_1]"
    assert escaped["stats"]["escape_held_literals"] is True


PARTS = [
    "Ines Vogt",
    "a@example.org",
    "[PII_PERSON_1]",
    "[PII_OTHER_1]",
    "[",
    " ",
    "\r\n",
    "😀",
    "\0",
]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_any_text_restores_as_it_was(served, text):
    hidden = served.post("/sterilize", text, escape_held_literals=True).json()["text"]
    assert "Vogt" not in hidden
    assert served.post("/rehydrate", hidden).json()["text"] == text


def test_scopes_share_nothing_and_the_users_own_are_out_of_reach(served):
    served.vault.issue("mine", [Wanted("Tomas Rehak", PiiType.PERSON)])
    served.post("/sterilize", "Ines Vogt", scope="team/a")
    assert len(served.client.get("/scope/team/a").json()["tokens"]) == 1
    for scope in ("mine", "team/b"):
        assert served.post("/rehydrate", "[PII_PERSON_1]", scope=scope).json()["restored"] == 0
        assert served.client.get(f"/scope/{scope}").json()["tokens"] == []


def test_concurrent_requests_give_one_value_one_token(served):
    def tokens(shift):
        people = PEOPLE[shift:] + PEOPLE[:shift]
        text = served.post("/sterilize", "; ".join(people)).json()["text"]
        return dict(zip(people, text.split("; "), strict=True))

    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(tokens, range(len(PEOPLE)))
    assert all(other == first for other in others)
    assert len(set(first.values())) == len(PEOPLE)


def test_verify_replaces_what_it_sees(served):
    reply = served.post("/sterilize", "Ines Vogt and Odile", verify=True).json()
    assert reply["text"] == "[PII_PERSON_1] and [PII_PERSON_2]"
    assert reply["stats"]["verify_tokenized"] == 1


def test_text_that_would_be_quarantined_gets_a_422_and_our_client_holds_it(
    served, sterilize, monkeypatch
):
    doubt = Hold(HoldReason.IDENTIFYING, "the only tuner in town")
    served.examiner.verify = lambda blocks, context: [Detection([], [], [doubt]) for _ in blocks]
    reply = served.post("/sterilize", "Ines Vogt, the tuner", verify=True)
    assert reply.status_code == 422
    assert reply.json() == {"error": "quarantined: identifying", "reason": "identifying"}

    monkeypatch.setenv("PII_ADDR", served.url)
    monkeypatch.setenv("PII_API_KEY", KEY)
    out = sterilize({"note.txt": "Ines Vogt, the tuner"}, verify=True)
    assert ([record["reason"] for record in out.records], out.copies) == (["identifying"], {})
    with closing(Desk.open(out.folder)) as desk:
        view = desk.view(desk.queue()[0].id)
    assert [value.text for value in view.outcome.values] == ["Ines Vogt"]
    assert [hold.detail for _, hold in view.holds] == [doubt.detail]


def test_the_reviewer_is_led_to_the_value_that_the_service_doubts(served, sterilize, monkeypatch):
    def examine(blocks, context):
        at = blocks[0][0].text.index("Odile")
        return [Detection([], [], [Hold(HoldReason.NEAR_MATCH, "", 0, at, at + 5, PiiType.PERSON)])]

    served.examiner.examine = examine
    monkeypatch.setenv("PII_ADDR", served.url)
    monkeypatch.setenv("PII_API_KEY", KEY)
    out = sterilize({"1.json": '{"first": "Hello", "second": "Ask Odile"}'})
    with closing(Desk.open(out.folder)) as desk:
        (item,) = desk.queue()
        view = desk.view(item.id)
        (hold,) = (hold for _, hold in view.holds if hold.type)
        assert view.segments[hold.segment].text[hold.start : hold.end] == "Odile"
        with pytest.raises(ValueRemainsError):
            desk.approve([item.id])


def test_work_ends_when_its_sender_has_left(served):
    ended = threading.Event()

    def examine(blocks, context):
        with pytest.raises(CancelledError):
            for _ in range(600):
                context.pulse(0)
                ended.wait(0.05)
        ended.set()
        raise CancelledError

    served.examiner.examine = examine
    with pytest.raises(httpx.ReadTimeout):
        served.client.post("/sterilize", json={"text": "a"}, timeout=httpx.Timeout(30, read=0.3))
    assert ended.wait(30)


def test_no_text_is_logged(served, caplog):
    def crash(blocks, context):
        raise KeyError(blocks[0][0].text)

    caplog.set_level(logging.INFO, "hushmark.service")
    served.post("/sterilize", "Ines Vogt", scope="Vogt")
    served.client.get("/scope/Vogt")
    served.examiner.examine = crash
    reply = served.post("/sterilize", "Ines Vogt")
    assert reply.status_code == 500 and "Vogt" not in reply.text
    assert "/scope 200" in caplog.text and "KeyError" in caplog.text
    assert "Vogt" not in caplog.text and KEY not in caplog.text


def test_it_does_not_start_without_a_key():
    with pytest.raises(InputError, match="without a key"):
        serve(bind_address("127.0.0.1:0"), Policy(), print)


def test_a_port_in_use_is_named(monkeypatch):
    monkeypatch.setenv("PII_API_KEY", KEY)
    monkeypatch.setattr("pii.service.server.choose_examiner", lambda **options: ScriptedExaminer())
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="in use"):
        serve(bind_address(str(taken.getsockname()[1])), Policy(), print)


def test_it_binds_loopback_unless_told_otherwise(monkeypatch):
    assert str(bind_address(None)) == "http://127.0.0.1:8091"
    monkeypatch.setenv("PII_BIND", ":9000")
    assert str(bind_address(None)) == "http://127.0.0.1:9000"
    assert str(bind_address("[::1]:9001")) == "http://[::1]:9001"
    with pytest.raises(InputError, match="a host and a port"):
        bind_address("localhost")


def test_it_never_passes_text_on_to_a_service(monkeypatch):
    monkeypatch.setenv("PII_ADDR", "127.0.0.1:8091")
    change_settings(backend="service")
    assert backend_name(serving=True) == ""


def test_a_value_in_an_allowed_phrase_is_hidden_where_it_recurs():
    allowed = "ssh ivogt@db1.norvane.internal"
    with closing(Vault()) as vault:
        engine = Engine(ScriptedExaminer([]), vault, Policy(allow=(allowed,)), "")
        request = SterilizeRequest(text=f"{allowed} is how ivogt gets in", scope="one")
        text = engine.sterilize(request, lambda share: None).result.text
    assert text == f"{allowed} is how [PII_USERNAME_1] gets in"
