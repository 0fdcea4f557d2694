import json
import re
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

from mgnet_ctr import EXAMPLE_TRIAL, CtrEntailmentPipeline
from mgnet_ctr_app.main import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


class RegistryHandler(BaseHTTPRequestHandler):
    """Has the fictional record under the id NCT99999907, and refuses any other. It also answers as a proxy."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if not self.path.endswith("/studies/NCT99999907"):
            self.send_error(403)
            return
        study = json.loads(EXAMPLE_TRIAL.read_bytes())
        study["protocolSection"]["identificationModule"]["nctId"] = "NCT99999907"
        self.send_response(200)
        self.send_header("Content-Length", str(len(body := json.dumps(study).encode())))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *unused):
        pass


@pytest.fixture(scope="module")
def stand_in_registry():
    with ThreadingHTTPServer(("127.0.0.1", 0), RegistryHandler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[only_loopback])


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 640})  # A laptop's screen.
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:"))] == []


@pytest.fixture(autouse=True)
def no_proxy_for_loopback(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def tiny_checkpoint(tiny_checkpoint, tmp_path_factory):
    """With a set threshold for review. One fitted to arbitrary verdicts may flag everything, and reorder the report."""
    folder = shutil.copytree(tiny_checkpoint, tmp_path_factory.mktemp("app") / "checkpoint")
    config = folder / "config.json"
    config.write_text(re.sub(r'"review_below": [\d.]+', '"review_below": 0.9', config.read_text()))
    return folder


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-m", "mgnet_ctr_app"]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Done(status, *capsys.readouterr())

    return call


@pytest.fixture
def queries(monkeypatch):
    """Those that reach the model."""
    seen = []
    forward = CtrEntailmentPipeline._forward

    def watched(self, queries, options):
        seen.extend(queries)
        return forward(self, queries, options)

    monkeypatch.setattr(CtrEntailmentPipeline, "_forward", watched)
    return seen


@pytest.fixture
def check(run, tiny_checkpoint):
    return lambda *arguments: run("check", "--model", tiny_checkpoint, *arguments)


@pytest.fixture
def predict(run, tiny_checkpoint):
    return lambda *arguments: run("predict", "--model", tiny_checkpoint, *arguments)
