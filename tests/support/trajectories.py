"""Invented sessions of each shape with planted values, and running the two trajectory jobs."""

import base64
import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from pii.base.jobs import JobKind, Mode
from pii.publish.index import Totals
from pii.run.pipeline import run
from pii.run.plan import Request, plan
from pii.run.plan_corpus import CorpusRequest, plan_corpus

EMAIL, HOST, IP, USER = "ines.vogt@example.org", "db01.corp.example.net", "192.0.2.14", "trenquist"
PASSWORD, CHAT = "Tr0ub4dor-kite", "7310442958"
KEY = "gh" + "p_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"
PARTLY_SHOWN = "sk" + "-or-v1...9f3c"
PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(range(200))).decode()
SIGNATURE = base64.b64encode(bytes(range(40, 220, 2))).decode()
PLANTED = (EMAIL, HOST, IP, USER, PASSWORD, CHAT, KEY, PARTLY_SHOWN, PICTURE[:40])

ASK = f"Mail {EMAIL} when {HOST} is up. The script is in /home/{USER}/rota."
COMMAND = f'export GH_TOKEN={KEY}\nssh {IP} "cat C:\\Users\\{USER}\\notes.txt"'
OUTPUT = f"DB_PASSWORD={PASSWORD}\nconnected to {HOST}\nrow.id = json.load(sys.stdin)"
CALL_ID, UUID = "call_9diWc1DYm4RLmPfHgIaP2wd", "3f2b8c1e-7a4d-4e5f-9b6a-0c1d2e3f4a5b"
TIME, MODEL = "2026-01-05T10:15:00.123Z", "claude-3-5-sonnet-20241022"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def messages():
    function = {"name": "terminal", "arguments": json.dumps({"command": COMMAND, "timeout": 1800})}
    call = {"id": CALL_ID, "type": "function", "function": function}
    output = json.dumps({"output": OUTPUT, "exit_code": 0})
    return [
        {"role": "user", "content": ASK, "timestamp": TIME},
        {"role": "assistant", "content": None, "reasoning": f"Try {IP}.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": CALL_ID, "name": "terminal", "content": output},
    ]


def _hermes():
    session = {"session_id": "20260105_101500_a1b2c3", "model": MODEL, "system_prompt": ASK}
    session |= {"base_url": f"https://{HOST}/v1", "messages": messages(), "new_field": EMAIL}
    headers = {"Authorization": f"Bearer {PARTLY_SHOWN}", "Content-Type": "application/json"}
    request = {"method": "POST", "url": f"https://{HOST}/v1", "headers": headers}
    origin = {"platform": "telegram", "chat_id": int(CHAT), "user_name": USER}
    key = f"agent:main:telegram:dm:{CHAT}"
    call = json.dumps({"name": "terminal", "arguments": {"command": COMMAND}})
    response = json.dumps({"tool_call_id": CALL_ID, "name": "terminal", "content": OUTPUT})
    turns = [
        {"from": "human", "value": ASK},
        {"from": "gpt", "value": f"<think>\nOn it.\n</think>\n<tool_call>\n{call}\n</tool_call>"},
        {"from": "tool", "value": f"<tool_response>\n{response}\n</tool_response>"},
    ]
    return {
        "sessions/session_20260105_101500_a1b2c3.json": json.dumps(session, indent=2),
        "sessions/20260105_101500_a1b2c3.jsonl": lines(*messages()),
        "sessions/request_dump_20260105_101500_a1b2c3_20260105_101733_482910.json": json.dumps(
            {"request": request | {"body": {"messages": messages()}}}
        ),
        "sessions/sessions.json": json.dumps({key: {"session_key": key, "origin": origin}}),
        "trajectory_samples.jsonl": lines({"conversations": turns}),
        "trajectory_samples.jsonl.gz": gzip.compress(lines({"conversations": turns}).encode()),
        "sharegpt.json": json.dumps([{"conversations": turns}] * 2, indent=1),
    }


def _claude_code():
    def line(role, *content):
        message = {"role": role, "model": MODEL, "content": list(content)}
        common = {"uuid": UUID, "parentUuid": UUID, "cwd": f"/Users/{USER}/rota", "timestamp": TIME}
        return {"type": role, "message": message, "version": "2.0.14"} | common

    source = {"type": "base64", "media_type": "image/png", "data": PICTURE}
    return lines(
        line("user", {"type": "text", "text": ASK}, {"type": "image", "source": source}),
        line(
            "assistant",
            {"type": "thinking", "thinking": f"{HOST} first.", "signature": SIGNATURE},
            {"type": "tool_use", "id": CALL_ID, "name": "Bash", "input": {"command": COMMAND}},
        ),
        line("user", {"type": "tool_result", "tool_use_id": CALL_ID, "content": OUTPUT}),
    )


def _codex():
    payloads = [
        ("session_meta", {"id": UUID, "cwd": f"C:\\Users\\{USER}\\rota"}),
        ("event_msg", {"type": "user_message", "message": ASK}),
        ("response_item", {"type": "reasoning", "encrypted_content": SIGNATURE}),
        (
            "response_item",
            {"type": "function_call", "name": "web.run", "call_id": CALL_ID}
            | {"arguments": json.dumps({"command": ["bash", "-lc", COMMAND]})},
        ),
        ("response_item", {"type": "function_call_output", "call_id": CALL_ID, "output": OUTPUT}),
    ]
    return lines(*({"timestamp": TIME, "type": t, "payload": payload} for t, payload in payloads))


def session_files():
    picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PICTURE}"}}
    state = json.dumps({"working_dir": f"/home/{USER}"})
    step = {"action": COMMAND, "observation": OUTPUT, "thought": ASK, "state": state}
    event = {"id": 3, "timestamp": TIME, "source": "agent"}
    return _hermes() | {
        "openai.jsonl": lines({"messages": [*messages(), {"role": "user", "content": [picture]}]}),
        "dpo.jsonl": lines({"prompt": ASK, "chosen": messages()[1:], "rejected": OUTPUT}),
        f"projects/-Users-{USER}-rota/{UUID}.jsonl": _claude_code(),
        f"codex/rollout-2026-01-05T10-15-00-{UUID}.jsonl": _codex(),
        "swe.traj": json.dumps({"trajectory": [step], "history": messages()}, indent=2),
        "openhands.json": json.dumps(
            [
                event | {"action": "run", "args": {"command": COMMAND}, "message": ASK},
                event | {"observation": "run", "cause": 3, "content": OUTPUT},
            ]
        ),
    }


def sanitize_sessions(source, out, examiner=None, **options):
    mode = Mode.STERILIZE if examiner else Mode.FLAG
    request = Request(source, out, mode, kind=JobKind.SESSIONS, **options)
    return run(plan(request), examiner=examiner, parallel=False)


def trajectory(*texts, id="ab12", **step):
    steps = [{"step": n, "role": "human", "text": text} for n, text in enumerate(texts)]
    steps += [{"step": len(steps), "role": "tool"} | step] if step else []
    return {"session_id": id, "install_id": "i-1", "n_steps": len(steps), "steps": steps}


def records(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n") if line]


@dataclass
class CorpusOutput:
    file: Path
    quarantine: Path
    totals: Totals

    @property
    def passed(self):
        return records(self.file)

    @property
    def texts(self):
        return [[step.get("text") for step in one["steps"]] for one in self.passed]

    @property
    def held(self):
        return records(self.quarantine)

    @property
    def audit(self):
        return records(Path(f"{self.file}.spans.ndjson"))

    @property
    def summary(self):
        return json.loads(Path(f"{self.file}.summary.json").read_text())


def sanitize_corpus(folder, content=None, examiner=None, **options):
    """`content` is trajectories, or the input's text or bytes, or None for the input as it is."""
    source = folder / "corpus.jsonl"
    if content is not None:
        folder.mkdir(exist_ok=True)
        content = lines(*content) if isinstance(content, list) else content
        source.write_bytes(content.encode() if isinstance(content, str) else content)
    options = {"out": folder / "clean.jsonl", "quarantine": folder / "held.jsonl"} | options
    request = CorpusRequest(source, mode=Mode.STERILIZE if examiner else Mode.FLAG, **options)
    totals = run(plan_corpus(request), examiner=examiner, parallel=False)
    return CorpusOutput(request.out, request.quarantine, totals)
