"""A stand-in for the Hub on loopback: enough of its API to create, push and download a model."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants

COMMIT = "c0ffee" * 6 + "c0de"
TAG, TAGGED_COMMIT = "v1", "beef" * 10


class Hub(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        repositories = self.server.repositories
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            name = f"{asked['organization']}/{asked['name']}"
            repositories.setdefault(name, {})
            return self.reply({"url": f"{self.server.url}/{name}"})
        if self.path == "/api/validate-yaml":
            return self.reply({})
        name, action = re.fullmatch(r"/api/models/(.+)/(preupload|commit)/main", self.path).groups()
        if action == "preupload":
            modes = [
                {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in json.loads(body)["files"]
            ]
            return self.reply({"files": modes})
        for entry in map(json.loads, body.splitlines()):
            if entry["key"] == "file":
                repositories[name][entry["value"]["path"]] = base64.b64decode(entry["value"]["content"])
        return self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{COMMIT}", "commitOid": COMMIT})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append(path)
        about = re.fullmatch(r"/api/models/([^/]+/[^/]+)(?:/(tree|revision)/([^/]+).*)?", path)
        file = re.fullmatch(r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)", path)
        name, revision = (about[1], about[3]) if about else (file[1], file[2]) if file else (None, None)
        if name in self.server.tokens and self.headers["Authorization"] != f"Bearer {self.server.tokens[name]}":
            return self.reply(b"", 401, {"X-Error-Code": "RepoNotFound"})
        commit, files = COMMIT, self.server.repositories.get(name, {})
        if revision in (TAG, TAGGED_COMMIT):
            if name not in self.server.tagged:
                return self.reply(b"", 404, {"X-Error-Code": "RevisionNotFound"})
            commit, files = TAGGED_COMMIT, self.server.tagged[name]
        if about and about[2] == "tree":
            return self.reply([{"type": "file", "path": f, "size": len(files[f]), "oid": commit} for f in files])
        if about:
            return self.reply({"id": name, "sha": commit, "siblings": [{"rfilename": each} for each in files]})
        if (content := file and files.get(file[3])) is None:
            return self.reply(b"", 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        return self.reply(content, headers={"ETag": hashlib.sha1(content).hexdigest(), "X-Repo-Commit": commit})

    do_HEAD = do_GET

    def reply(self, content, status=200, headers=None):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), "X-Repo-Commit": COMMIT, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *unused):
        pass


@pytest.fixture(scope="module")
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repositories, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        server.commit = COMMIT
        server.tagged = {}  # The files of a repository at TAG.
        server.tokens = {}  # The token that opens a private repository.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def only_the_stand_in(hub, tiny_checkpoint, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    # The stand-in answers at once. A very long timeout from the environment overflows the client's call to select.
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
    monkeypatch.delenv("HF_HUB_ETAG_TIMEOUT", raising=False)
    monkeypatch.setenv("HF_TOKEN", "fictional")
