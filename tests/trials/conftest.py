"""The example trials, and a registry on the loopback interface that stands in for the real one in every test."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


class Registry(ThreadingHTTPServer):
    """Sends the replies in `script` first; then a study from `studies`, or 404, as the API's specification has it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v2"
        self.studies, self.script, self.requests = {}, [], []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        study = self.server.studies.get(self.path.removeprefix("/api/v2/studies/"))
        usual = (200, {}, json.dumps(study).encode()) if study else (404, {}, b"not found")
        reply = self.server.script.pop(0) if self.server.script else usual
        if callable(reply):
            reply(self)
        else:
            self.answer(*reply)

    def answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *unused):
        pass


@pytest.fixture(autouse=True)
def registry(monkeypatch, tmp_path):
    with Registry() as server:
        monkeypatch.setenv("MGNET_CTR_REGISTRY_URL", server.url)
        monkeypatch.setenv("MGNET_CTR_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.delenv("TRANSFORMERS_OFFLINE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[2] / "api" / "examples"


@pytest.fixture
def new_study(examples):
    """Gives the fictional registry record under any id and title."""

    def build(name="NCT99999901", title="Fictional"):
        study = json.loads((examples / "fictional_trial.json").read_bytes())
        study["protocolSection"]["identificationModule"] = {"nctId": name, "briefTitle": title}
        return study

    return build


@pytest.fixture
def saved(tmp_path):
    """Writes bytes, text or a record to a file."""

    def save(name, content):
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    return save
