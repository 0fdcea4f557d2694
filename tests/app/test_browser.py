"""The report and the web page in Chromium, with the server in a process of its own."""

import csv
import json
import os
import shutil
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from mgnet_ctr import EXAMPLE_TRIAL

TRUE = "More patients had nausea on Fictumab than on placebo."
FALSE = "34 of 200 patients in the placebo arm had nausea."
MARKUP = '=1+1 <img src="x" onerror="document.title=1"> ${1+1} {{7*7}} was seen.'
WATCHED_COMMAND = """
import sys

def watch(event, details):
    if event in ("socket.getaddrinfo", "socket.connect"):
        address = details[1] if event == "socket.connect" else details
        with open("addresses.txt", "a") as file:
            print(f"{address[0]}:{address[1]}", file=file)
        if address[0] != "127.0.0.1":
            raise OSError("The tests allow only loopback.")

sys.addaudithook(watch)
import mgnet_ctr_app.__main__
"""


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
    page = browser.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:"))] == []


@pytest.fixture(scope="module")
def server_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(EXAMPLE_TRIAL, folder / "private.json")
    return folder


@pytest.fixture(scope="module")
def server(tiny_checkpoint, server_folder):
    """Started with settings that would make Gradio less private, and behind a proxy that refuses."""
    pytest.importorskip("gradio_client")
    words = [sys.executable, "-c", WATCHED_COMMAND, "serve", "--model", tiny_checkpoint]
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | {
        "GRADIO_ANALYTICS_ENABLED": "True",
        "GRADIO_ALLOWED_PATHS": str(server_folder),
        "http_proxy": os.environ["MGNET_CTR_REGISTRY_URL"],
    }
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=server_folder, env=environment) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            yield url
        finally:
            process.terminate()
            process.communicate(timeout=60)  # Keeps its output open until it has stopped.
    assert process.returncode == 0
    assert set((server_folder / "addresses.txt").read_text().split()) == {urlsplit(url).netloc}


def submit(server, name, text, upload=None):
    """What the Check button sends. Gives the last event of the reply."""
    form = {"data": [name, upload, "", None, "Any", text, "One statement a line"]}
    call = f"{server}gradio_api/call/check"
    request = urllib.request.Request(call, json.dumps(form).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as reply:
        event = json.load(reply)["event_id"]
    with urllib.request.urlopen(f"{call}/{event}") as reply:
        return reply.read().decode().strip().split("\n\n")[-1]


def test_the_report_puts_doubts_first_and_keeps_text_as_text(check, page):
    results = json.loads(check("example", TRUE, MARKUP, "--json", "--html", "report.html").out)
    assert [each["needs_review"] for each in results] == [False, True]
    page.goto(Path("report.html").resolve().as_uri())
    assert page.locator("h3").all_inner_texts() == [MARKUP, TRUE]
    assert page.locator("img, script").count() == 0
    marked = page.locator("article").last.locator("mark").all_text_contents()
    assert sorted(marked) == sorted(line["text"].strip() for line in results[0]["evidence"])
    expect(page.locator("body")).to_contain_text("Record of 2025-01-15")
    expect(page.locator("body")).to_contain_text("model default-")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_visitor_names_a_trial_then_uploads_one(server, page):
    page.goto(server)
    name, statements = page.get_by_label("Trial", exact=True), page.get_by_label("Statements")
    button = page.get_by_role("button", name="Check")
    name.fill("<img src=x>")
    statements.fill(f"- {TRUE}\n\n{MARKUP}\n...")
    button.click()
    expect(page.locator(".refusal")).to_contain_text("'<img src=x>' is not an NCT id")

    name.fill("example")
    button.click()
    expect(page.locator("#results h3")).to_have_text([MARKUP, "...", TRUE])
    assert (page.locator("#results img").count(), page.title()) == (0, "mgnet-ctr")
    with page.expect_download() as download:
        page.get_by_text("Download CSV").click()
    with Path(download.value.path()).open(encoding="utf-8-sig") as file:
        true, markup, dots = csv.DictReader(file)
    assert (true["label"], markup["statement"]) == ("Entailment", f"'{MARKUP}")
    assert "empty" in dots["error"]

    name.fill("")
    page.locator("input[type=file]").first.set_input_files(EXAMPLE_TRIAL)
    expect(page.get_by_role("link", name="KB")).to_be_visible()
    statements.fill(f"## Safety\n{TRUE} {FALSE}")
    page.get_by_label("A summary").check()
    button.click()
    expect(page.locator("#results h3")).to_have_text([FALSE, TRUE])
    wrong = page.locator("#results h3 .Contradiction")
    expect(wrong).to_have_text(["34"])
    expect(wrong).to_have_css("text-decoration-style", "wavy")


def test_the_servers_own_files_are_not_read(server, server_folder):
    private = server_folder / "private.json"
    for typed in (str(private), "private.json"):
        assert "is not an NCT id" in submit(server, typed, TRUE)
    reply = submit(server, "", TRUE, {"path": str(private), "meta": {"_type": "gradio.FileData"}})
    assert reply.startswith("event: error") and "Entailment" not in reply
    with pytest.raises(HTTPError, match="403"):
        urllib.request.urlopen(f"{server}gradio_api/file={private}")


def test_the_server_fetches_no_address_that_a_visitor_gives(server):
    address = f"{server}config"
    with pytest.raises(HTTPError, match="403"):
        submit(server, "", TRUE, {"path": address, "meta": {"_type": "gradio.FileData"}})
    with pytest.raises(HTTPError) as refusal:
        urllib.request.urlopen(f"{server}gradio_api/file={address}")
    assert b"downloads nothing" in refusal.value.read()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("", TRUE, "or upload its record"),
        ("example", " ", "at least one statement"),
        ("example", "Nobody died.\n" * 501, "limit is 500"),
        ("example", "x" * 100_001, "limit of 100,000"),
    ],
    ids=["no trial", "no statement", "many", "long"],
)
def test_a_visitors_mistake_is_named(server, name, text, cause):
    assert cause in submit(server, name, text)


def test_the_page_is_private(server):
    with urllib.request.urlopen(f"{server}config") as reply:
        assert json.load(reply)["analytics_enabled"] is False
    with pytest.raises(HTTPError, match="400"):
        urllib.request.urlopen(urllib.request.Request(server, headers={"Host": "elsewhere.invalid"}))


def test_eight_visitors_get_the_answers_that_one_would(server):
    def visit(number):
        text = f"{number} patients in the placebo arm had sepsis.\nVisitor {number} may take part."
        return json.loads(submit(server, "example", text).partition("data: ")[2])[0]

    alone = list(map(visit, range(8)))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(visit, range(8))) == alone
    assert ['<article class="Entailment">' in html.partition("Confident")[2] for html in alone].index(True) == 3
