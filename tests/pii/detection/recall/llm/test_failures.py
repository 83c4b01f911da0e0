"""An LLM server that fails stops the run closed, and the next run goes on from there."""

import re
import threading

import pytest

from pii.base.errors import InputError, RecallError
from pii.detection.recall.remote.http import RETRY_SECONDS
from tests.support.jobs import snapshot
from tests.support.servers import (
    SMALL_LLM,
    Answer,
    closed_port,
    completion,
    proposing,
    transformers_serve,
)

FILES = {"1.txt": "Ines Vogt wrote first.", "2.txt": "Tomas Rehak wrote second.", "3.txt": "Third."}
NOTHING = {"findings": []}
FAILURES = {
    "401": (Answer({"error": "Tomas Rehak"}, 401), "key is missing or wrong"),
    "413": (Answer(None, 413), "ran out of room"),
    "429": (Answer(None, 429), "too busy"),
    "502": (Answer(b"<html>", 502), "HTTP 502"),
    "503": (Answer(None, 503), "unavailable"),
    "hang": (Answer(hangs=True), "no answer in"),
    "broken off": (Answer(completion(NOTHING).body, breaks_off=True), "no whole answer"),
    "a web page": (Answer(b"<html>Tomas Rehak</html>"), "no chat completion"),
    "no choice": (Answer({"choices": []}), "no chat completion"),
    "prose": (completion("Sure! Tomas Rehak is a name."), "JSON"),
    "empty": (completion(""), "JSON"),
    "another shape": (completion({"entities": ["Tomas Rehak"]}), "JSON"),
    "always cut short": (completion(NOTHING, "length"), "ran out of room"),
    "filtered": (completion(NOTHING, "content_filter"), "did not finish"),
    "no finish reason": (completion(NOTHING, None), "did not finish"),
    "truncated prompt": (completion(NOTHING, prompt_tokens=90), "truncated the prompt"),
    "full context": (completion(NOTHING, prompt_tokens=4096), "ran out of room"),
}


@pytest.mark.parametrize(("answer", "cause"), FAILURES.values(), ids=FAILURES)
def test_a_failure_stops_the_run_after_the_files_before_it(
    llm, sterilize, monkeypatch, answer, cause
):
    monkeypatch.setenv("PII_LLM_TIMEOUT", "1" if answer.hangs else "60")
    llm.fail_on("second", answer)
    out = sterilize(FILES)
    assert out.totals.exit_code == 1
    assert cause in out.summary["stopped"]
    assert out.copies == {"1.txt": b"[PII_PERSON_1] wrote first."}
    assert out.summary["counts"]["not_run"] == 2
    assert not any(b"Rehak" in data for data in snapshot(out.folder).values())
    retries = len(RETRY_SECONDS) if answer.status in (429, 503) else 0
    assert len(llm.sent("second")) == 1 + retries


def test_no_finished_request_is_repeated(llm, sterilize):
    third_is_asked = threading.Event()

    def script(asked):
        if "Third" in asked.text:
            third_is_asked.set()
        return Answer(None, 500) if "second" in asked.text and third_is_asked.wait(30) else None

    llm.script = script
    assert sterilize(FILES).totals.exit_code == 1
    llm.script, llm.posts = lambda asked: None, []
    assert sterilize().summary["counts"]["ok"] == 3
    assert [asked.text for asked in llm.posts] == [FILES["2.txt"]]


def test_files_before_a_failure_are_verified_and_published(llm, sterilize):
    llm.fail_on("second", Answer(None, 500))
    assert list(sterilize(FILES, verify=True).copies) == ["1.txt"]
    assert [asked.is_verify for asked in llm.sent("first")] == [False, True]


@pytest.mark.parametrize("said", [{}, {"reason": "Fine."}, {"findings": None, "identifying": None}])
def test_a_verifier_that_gives_neither_findings_nor_a_verdict_publishes_nothing(
    llm, sterilize, said
):
    llm.script = lambda asked: completion(said) if asked.is_verify else None
    out = sterilize(FILES, verify=True)
    assert (out.totals.exit_code, out.copies) == (1, {})


def test_a_verifier_may_answer_with_findings_alone(llm, sterilize):
    def script(asked):
        if asked.is_verify and "ferry" in asked.text:
            return proposing(reason="There is only one.")
        return proposing(*re.findall("Odile", asked.text)) if asked.is_verify else None

    llm.script = script
    out = sterilize({"1.txt": "Odile wrote.", "2.txt": "The island's ferry pilot."}, verify=True)
    assert out.copies == {"1.txt": b"[PII_PERSON_1] wrote."}
    assert out.summary["counts"]["quarantined"] == 1


def test_a_model_that_ran_out_of_room_gets_the_whole_text_once_it_has_more(llm, sterilize):
    text = f"{'word ' * 50}Ines Vogt {'more ' * 50}end"
    llm.script = lambda asked: completion(NOTHING, "length")
    assert sterilize({"1.txt": text}).totals.exit_code == 1
    llm.script, llm.posts = lambda asked: None, []
    assert sterilize().text("1.txt") == text.replace("Ines Vogt", "[PII_PERSON_1]")
    assert [asked.text for asked in llm.posts] == [text]


def test_a_name_that_went_unread_is_withheld(llm, sterilize):
    sterilize({"1.txt": "Nothing here."})
    llm.fail_on("Odile", Answer(None, 500))
    out = sterilize({"Odile Marchetti.txt": "Nothing here."})
    assert out.totals.exit_code == 1
    assert sorted(out.copies) == ["1.txt", "name-withheld.txt"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(llm, sterilize, status):
    busy = Answer(None, status, {"Retry-After": 0})
    llm.script = lambda asked: busy if len(llm.posts) < 3 else None
    assert sterilize({"1.txt": "Ines Vogt"}).text("1.txt") == "[PII_PERSON_1]"


@pytest.mark.parametrize(
    "too_long",
    [
        completion('{"findings": [{"te', "length"),
        *(completion(NOTHING, prompt_tokens=cut_to) for cut_to in (1026, 2048, 2050, 4098)),
        Answer({"error": {"message": "the request exceeds the available context size"}}, 400),
    ],
)
def test_what_is_too_long_is_retried_in_smaller_pieces(llm, sterilize, too_long):
    llm.script = lambda asked: too_long if len(asked.text) > 300 else None
    text = f"{'so ' * 150}Ines Vogt {'on ' * 147}Tomas Rehak"
    hidden = text.replace("Ines Vogt", "[PII_PERSON_1]").replace("Tomas Rehak", "[PII_PERSON_2]")
    assert sterilize({"1.txt": text}).text("1.txt") == hidden


def test_a_model_that_thinks_by_default_is_told_not_to(llm, sterilize):
    thought = completion("", "length")
    llm.script = lambda asked: None if asked.body.get("reasoning_effort") == "none" else thought
    assert sterilize({"1.txt": "Ines Vogt"}).text("1.txt") == "[PII_PERSON_1]"


@pytest.mark.parametrize(
    "refusal",
    [
        Answer({"detail": "Unsupported fields in the request: {'reasoning_effort'}"}, 422),
        Answer({"error": {"message": 'invalid think value: "none"'}}, 400),
    ],
)
def test_a_server_that_refuses_that_is_asked_without_it(llm, sterilize, monkeypatch, refusal):
    monkeypatch.setenv("PII_LLM_CONCURRENCY", "1")
    llm.script = lambda asked: refusal if "reasoning_effort" in asked.body else None
    assert sterilize(FILES).summary["counts"]["ok"] == 3
    assert sum("reasoning_effort" in asked.body for asked in llm.posts) == 1


def test_requests_run_together_up_to_the_limit(llm, sterilize, monkeypatch):
    monkeypatch.setenv("PII_LLM_CONCURRENCY", "3")
    together = threading.Barrier(3, timeout=30)
    llm.script = lambda asked: together.wait() and None
    out = sterilize({f"{number}.txt": f"Note {number}" for number in range(9)})
    assert (out.summary["counts"]["ok"], llm.most_at_once) == (9, 3)


def test_a_server_that_is_down_stops_the_run_before_any_index(
    llm, sterilize, monkeypatch, tmp_path
):
    with closed_port() as address:
        monkeypatch.setenv("LLM_URL", address)
        with pytest.raises(RecallError, match="cannot be reached"):
            sterilize(FILES)
    assert snapshot(tmp_path / "out") == {}


@pytest.mark.parametrize(("name", "value"), [("LLM_URL", ""), ("PII_LLM_TIMEOUT", "soon")])
def test_a_bad_setting_is_named(llm, sterilize, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        sterilize(FILES)


@pytest.mark.model
def test_a_real_server_accepts_the_request_and_its_bad_reply_publishes_nothing(
    sterilize, monkeypatch, tmp_path
):
    with transformers_serve(tmp_path) as url:
        monkeypatch.setenv("PII_RECALL", "llm")
        monkeypatch.setenv("LLM_URL", url)
        monkeypatch.setenv("LLM_MODEL", SMALL_LLM)
        monkeypatch.setenv("PII_LLM_MAX_TOKENS", "12")
        out = sterilize({"1.txt": "Ines Vogt called about the lease."})
    # Either cause is found in a completion, so the request was accepted.
    assert any(cause in out.summary["stopped"] for cause in ("with the JSON", "ran out of room"))
    assert ([record["status"] for record in out.records], out.copies) == (["not_run"], {})
