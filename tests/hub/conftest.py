"""A stand-in for the Hub on loopback: enough of its API to create, push and download a model."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "c0ffee" * 6 + "c0de"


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
        if found := re.fullmatch(r"/api/models/([^/]+/[^/]+)(/tree/.*|/revision/.*)?", path):
            files = self.server.repositories.get(found[1], {})
            if (found[2] or "").startswith("/tree"):
                return self.reply([{"type": "file", "path": f, "size": len(files[f]), "oid": COMMIT} for f in files])
            return self.reply({"id": found[1], "sha": COMMIT, "siblings": [{"rfilename": file} for file in files]})
        found = re.fullmatch(r"/([^/]+/[^/]+)/resolve/[^/]+/(.+)", path)
        content = found and self.server.repositories.get(found[1], {}).get(found[2])
        if content is None:
            return self.reply(b"", 404, {"X-Error-Code": "EntryNotFound"})
        return self.reply(content, headers={"ETag": hashlib.sha1(content).hexdigest()})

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
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
