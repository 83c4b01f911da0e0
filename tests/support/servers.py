"""Servers on loopback: scripted ones for each failure, and real ones as child processes."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import keyring
import keyring.backend
import pytest

from pii.base.jobs import Mode
from pii.base.tokens import TOKEN
from pii.detection.recall.remote import http
from tests.support.jobs import COMMAND, PROJECT, sanitize, write_files

KEY = f"test-{secrets.token_hex(12)}"
SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass
class Asked:
    path: str
    headers: dict
    body: dict | None

    @property
    def text(self):
        """The document's text in a request to either kind of server."""
        body = self.body or {}
        if "messages" in body:
            return body["messages"][-1]["content"].partition("\n")[2].rpartition("\n")[0]
        return body.get("text", "")

    @property
    def is_verify(self):
        return "identifying" in json.dumps(self.body.get("response_format"))


@dataclass
class Answer:
    body: object = None  # bytes go as they are, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    hangs: bool = False
    breaks_off: bool = False  # the connection closes in the middle of the body


class Scripted:
    """`script` may answer a POST in place of `usual`, by returning an Answer."""

    def __init__(self):
        self.script = lambda asked: None
        self.posts, self.gets = [], []
        self.most_at_once = self._at_once = 0
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.scripted = self
        self._server.handle_error = lambda request, address: None  # a client that left
        self.address = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def fail_on(self, word, answer):
        self.script = lambda asked: answer if word in asked.text else None

    def sent(self, word):
        return [asked for asked in self.posts if word in asked.text]

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, asked):
        if asked.body is None:
            self.gets.append(asked)
            return self.greeting()
        with self._lock:
            self.posts.append(asked)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        answer = self.script(asked)
        if answer and answer.hangs:
            self._closing.wait()
        with self._lock:
            self._at_once -= 1
            return answer or self.usual(asked)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.path, dict(self.headers), json.loads(sent) if sent else None)
        answer = self.server.scripted.answer(asked)
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if answer.breaks_off else body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def completion(content, finish_reason="stop", **usage):
    content = content if isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return Answer({"choices": [choice], "usage": usage})


def proposing(*texts, type="PERSON", **more):
    return completion({"findings": [{"text": text, "type": type} for text in texts], **more})


class ScriptedLlm(Scripted):
    """It proposes those of its `names` that it is shown, and verifies anything as clean."""

    names = ("Ines Vogt", "Tomas Rehak")
    models = ("scripted-1",)

    def greeting(self):
        return Answer({"data": [{"id": model} for model in self.models]})

    def usual(self, asked):
        if asked.is_verify:
            return proposing(identifying=False, reason="")
        return proposing(*(name for name in self.names if name in asked.text))


class ScriptedService(Scripted):
    """A service of another maker, which knows the five routes and nothing of Hushmark."""

    names = ("Ines Vogt", "Tomas Rehak")

    def __init__(self):
        super().__init__()
        self.vault = {}

    def greeting(self):
        return Answer({"ok": True})

    def usual(self, asked):
        if asked.headers.get("Authorization") != f"Bearer {KEY}":
            return Answer({"error": "unauthorized"}, 401)
        held = self.vault.setdefault(asked.body["scope"], {})
        if asked.path == "/rehydrate":
            values = {token: value for value, token in held.items()}
            unknown = sorted({token[0] for token in TOKEN.finditer(asked.text)} - values.keys())
            text = TOKEN.sub(lambda token: values.get(token[0], token[0]), asked.text)
            return Answer({"text": text, "restored": 0, "unknown_tokens": unknown})
        findings = []

        def replace(match):
            type = "OTHER" if TOKEN.fullmatch(match[0]) else "PERSON"
            number = 1 + sum(type in token for token in held.values())
            token = held.setdefault(match[0], f"[PII_{type}_{number}]")
            findings.append({"token": token, "type": type})
            return token

        text = re.sub("|".join([TOKEN.pattern, *self.names]), replace, asked.text)
        stats = {"recall": "scripted", "escape_held_literals": True}
        return Answer({"text": text, "findings": findings, "stats": stats})


@contextmanager
def _scripted(server, monkeypatch, **environment):
    monkeypatch.setattr(http, "RETRY_SECONDS", (0.0,) * len(http.RETRY_SECONDS))
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    try:
        yield server
    finally:
        server.close()


@pytest.fixture
def llm(monkeypatch):
    """Runs use a scripted LLM server."""
    server = ScriptedLlm()
    with _scripted(server, monkeypatch, PII_RECALL="llm", LLM_URL=server.url):
        yield server


@pytest.fixture
def service(monkeypatch):
    """Runs use a scripted PII service."""
    server = ScriptedService()
    with _scripted(server, monkeypatch, PII_ADDR=server.address, PII_API_KEY=KEY):
        yield server


@pytest.fixture
def sterilize(tmp_path):
    """Adds files to one input folder, and runs it with the backend that the environment names."""

    def run(files=None, **options):
        source = write_files(tmp_path / "in", files or {})
        return sanitize(source, tmp_path / "out", mode=Mode.STERILIZE, **options)

    return run


class _MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, name):
        return self.secrets.get(name)

    def set_password(self, service, name, secret):
        self.secrets[name] = secret

    def delete_password(self, service, name):
        del self.secrets[name]


@pytest.fixture
def secrets_kept(home):
    """The machine has a keyring. Gives what is in it, by name."""
    backend = _MemoryKeyring()
    keyring.set_keyring(backend)
    return backend.secrets


@contextmanager
def closed_port():
    """A loopback address that refuses connections: it is ours, and nothing listens there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def _child(command, log, environment):
    with log.open("wb") as file:
        env = os.environ | environment
        child = subprocess.Popen(command, stdout=file, stderr=file, env=env, cwd=PROJECT)
    try:
        yield child
    finally:
        child.kill()
        child.wait()


def _wait_for(ready, child, log):
    deadline = time.monotonic() + 300
    while not (found := ready()):
        assert child.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)
    return found


@contextmanager
def hushmark_serve(folder, environment):
    """The real service, as a user of its own. Gives its URL; it logs to `folder / "log"`."""
    log = folder / "log"
    own = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("STATE", "CONFIG")}
    own |= {"PII_API_KEY": KEY, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    with _child([*COMMAND, "serve", "--bind", "127.0.0.1:0"], log, own | environment) as child:
        yield _wait_for(lambda: re.search(r"http://\S+(?=\n)", log.read_text()), child, log)[0]


@contextmanager
def transformers_serve(folder):
    """A real OpenAI-compatible server with a very small model. Gives its URL."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(SMALL_LLM, "model.safetensors"), str):
        snapshot_download(SMALL_LLM, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    with closed_port() as address:
        url, port = f"http://{address}", address.partition(":")[2]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", SMALL_LLM]
    command += ["--host", "127.0.0.1", "--port", port, "--dtype", "float32"]

    def is_up():
        try:
            return httpx.get(f"{url}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    with _child(command, folder / "log", {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}) as child:
        _wait_for(is_up, child, folder / "log")
        yield url
