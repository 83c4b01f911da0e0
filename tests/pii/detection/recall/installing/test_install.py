"""Installing from a hub on the loopback address, through the hub's real client."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from huggingface_hub.hf_api import api

from pii.base.errors import CancelledError, NoModelError
from pii.base.paths import RESOURCES
from pii.detection.recall import checkpoint
from pii.detection.recall.catalog import catalog
from pii.detection.recall.installing.install import install
from tests.support.models import no_models  # noqa: F401

OWN, BEST, SECOND, *_ = catalog()
COMMIT = "1" * 40
SERVED = {
    SECOND.name: {
        "gliner_config.json": b'{"model_name": "some/backbone"}',
        "pytorch_model.bin": b"0" * 50_000,
        "modeling.py": b"print()",
    },
    "some/backbone": {"config.json": b"{}", "spm.model": b"pieces", "model.safetensors": b"0"},
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        name, _, file = self.path.removeprefix("/api/models")[1:].partition("/resolve/main/")
        files = SERVED.get(name, {})
        listing = {"id": name, "siblings": [{"rfilename": each} for each in files]}
        body = files[file] if file else json.dumps(listing).encode()
        self.send_response(200 if files else 403)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(no_models, monkeypatch):  # noqa: F811
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(api, "endpoint", address)
    yield no_models
    server.shutdown()
    server.server_close()


def test_the_first_model_that_is_served_is_installed_with_its_backbones_tokenizer(hub):
    reports = []
    installed = install(None, lambda *report: reports.append(report))
    refused = (f"Could not get {m.name}: the hub refused it (HTTP 403)." for m in (OWN, BEST))
    assert installed == (SECOND, tuple(refused))
    assert SECOND.installed
    assert (SECOND.name, 50_000, 50_000) in reports
    files = {path.name for path in hub.glob("*/snapshots/*/*")}
    assert files == {"gliner_config.json", "pytorch_model.bin", "config.json", "spm.model"}


def test_a_cancelled_download_is_not_installed_and_can_be_done_again(hub):
    def cancel(name, done, total):
        if total == 50_000:
            raise CancelledError

    with pytest.raises(CancelledError):
        install(SECOND.name, cancel)
    assert not SECOND.installed
    assert install(SECOND.name, lambda *report: None).model.installed


def test_a_base_model_with_other_weights_is_refused(hub, monkeypatch):
    shutil.copytree(RESOURCES / OWN.name, hub / OWN.name)
    monkeypatch.setitem(SERVED, checkpoint.BASE_MODEL, dict.fromkeys(checkpoint.BASE_FILES, b"1"))
    with pytest.raises(NoModelError, match="not the file that the model was trained with"):
        install(OWN.name, lambda *report: None)
    assert not OWN.installed


def test_a_model_that_cannot_be_had_is_named(hub):
    with pytest.raises(NoModelError, match=f"Could not get {BEST.name}"):
        install(BEST.name, lambda *report: None)
