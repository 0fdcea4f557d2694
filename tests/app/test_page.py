"""The web page in Chromium, with the server in a process of its own."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mgnet_ctr import EXAMPLE_TRIAL
from mgnet_ctr_app.sources import EXAMPLE_PAPER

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
def server_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(EXAMPLE_TRIAL, folder / "private.json")
    (folder / "addresses.txt").touch()
    return folder


@pytest.fixture(scope="module")
def server(tiny_checkpoint, server_folder, stand_in_registry):
    """Started with settings that would make Gradio less private, and with a registry that only a proxy reaches."""
    pytest.importorskip("gradio_client")
    words = [sys.executable, "-c", WATCHED_COMMAND, "serve", "--model", tiny_checkpoint]
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | {
        "GRADIO_ANALYTICS_ENABLED": "True",
        "GRADIO_ALLOWED_PATHS": str(server_folder),
        "http_proxy": stand_in_registry.url,
        "MGNET_CTR_CACHE": str(server_folder / "cache"),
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
    assert set((server_folder / "addresses.txt").read_text().split()) <= {urlsplit(stand_in_registry.url).netloc}
    assert all("/studies/NCT" in request for request in stand_in_registry.requests)


def submit(server, name, text, upload=None):
    """What the Check button sends. Gives the last event of the reply."""
    form = {"data": [name, upload, "", None, "Any", text, "One statement a line"]}
    call = f"{server}gradio_api/call/check"
    request = urllib.request.Request(call, json.dumps(form).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as reply:
        event = json.load(reply)["event_id"]
    with urllib.request.urlopen(f"{call}/{event}") as reply:
        return reply.read().decode().strip().split("\n\n")[-1]


def open_check_form(page, server, text="", trial="example"):
    page.goto(server)
    page.get_by_role("tab", name="Check statements").click()
    page.get_by_label("Trial", exact=True).fill(trial)
    page.get_by_role("textbox", name="Statements").fill(text)
    return page.get_by_role("button", name="Check", exact=True)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def test_the_first_job_is_an_audit_whose_marks_lead_to_the_record(server, page):
    page.goto(server)
    page.get_by_role("button", name="Paste a fictional paper").click()
    expect(page.get_by_label("Or paste its text")).not_to_be_empty()
    page.get_by_role("button", name="Audit", exact=True).click()
    expect(page.locator("#audit-results h1")).to_be_in_viewport()
    expect(page.locator("#conflicts")).to_contain_text("Hazard Ratio (HR) 0.62")
    expect(page.locator("#outcomes")).to_contain_text("Demoted")
    page.locator("#paper").get_by_role("link", name="0.52").click()
    row = page.locator("#record :target")
    expect(row).to_contain_text("0.62")
    expect(row).to_be_in_viewport()
    assert 'id="conflicts"' in downloaded(page, "HTML")
    assert json.loads(downloaded(page, "JSON"))["trial"]["id"] == "NCT99999901"

    page.get_by_label("The paper's trial").fill("NCT99999907")
    expect(page.get_by_text("Out of date").first).to_be_visible()
    page.reload()
    expect(page.get_by_label("Or paste its text")).to_have_value(EXAMPLE_PAPER.read_text())
    expect(page.get_by_label("The paper's trial")).to_have_value("NCT99999907")


def test_an_uploaded_paper_is_audited_and_its_faults_are_named_in_the_pages_terms(server, page):
    def audit(name, content):
        page.goto(server)
        upload = {"name": name, "mimeType": "application/octet-stream", "buffer": content.encode()}
        page.locator("input[type=file]").first.set_input_files(upload)
        expect(page.locator(".file-preview a")).to_be_visible()
        page.get_by_role("button", name="Audit", exact=True).click()

    audit("scan.pdf", "%PDF-1.7 and no more")
    expect(page.locator(".refusal")).to_contain_text("Cannot read scan.pdf")
    audit("paper.txt", f"{FALSE} {MARKUP}")
    expect(page.locator(".refusal")).to_contain_text("Type its NCT id")
    page.get_by_label("The paper's trial").fill("example")
    page.get_by_role("button", name="Audit", exact=True).click()
    expect(page.locator("#conflicts")).to_contain_text("30/200")
    expect(page.locator("#paper")).to_contain_text(MARKUP)
    assert (page.locator("#audit-results img").count(), page.title()) == (0, "mgnet-ctr")


def test_text_from_a_pdf_is_checked_in_whole_sentences_and_the_results_come_into_view(server, page):
    pasted = (
        "More patients had nausea on Fictumab than on\nplacebo. 34 of 200 patients in the pla-\ncebo arm had nausea."
    )
    open_check_form(page, server, pasted).click()
    expect(page.locator("article h3")).to_have_text([FALSE, TRUE])
    wrong = page.locator("h3 .Contradiction")
    expect(wrong).to_have_text(["34"])
    expect(wrong).to_have_css("text-decoration-style", "wavy")
    expect(wrong).to_be_in_viewport()
    expect(page.locator("article .note").first).to_contain_text("the record says Nausea, Placebo: 30/200")

    shown = {f"#{row['number']}": row["statement"] for row in csv.DictReader(downloaded(page, "CSV").splitlines(True))}
    assert [shown[number.strip()] for number in page.locator("article .number").all_inner_texts()] == [FALSE, TRUE]


def test_results_name_their_section_say_a_calculation_once_and_go_out_of_date(server, page):
    statement = "Nausea was more common on Fictumab than on placebo (31% vs 15%)."
    button = open_check_form(page, server, statement)
    page.get_by_label("Section").click()
    page.get_by_role("option", name="Adverse Events").click()
    button.click()
    notice = "Only the Adverse Events section of the record was read."
    expect(page.locator("#check-results")).to_contain_text(notice)
    assert notice in downloaded(page, "HTML")
    assert re.findall(r"\d+/200", page.locator(".calculation").inner_text()) == ["62/200", "30/200"]

    warning, download = page.locator("#check-output .out-of-date"), page.get_by_role("button", name="Download CSV")
    for field, value in (
        (page.get_by_label("Trial", exact=True), "example"),
        (page.get_by_role("textbox", name="Statements"), statement),
    ):
        field.fill("Another")
        expect(warning).to_be_visible()
        expect(download).to_be_hidden()
        field.fill(value)
        expect(warning).to_be_hidden()

    page.reload()
    expect(page.get_by_role("textbox", name="Statements")).to_have_value(statement)
    expect(page.get_by_label("Trial", exact=True)).to_have_value("example")
    expect(page.get_by_label("Section")).to_have_value("Adverse Events")


def test_a_trial_that_cannot_be_downloaded_gets_advice_about_the_page(server, page):
    open_check_form(page, server, TRUE, "NCT99999908").click()
    refusal = page.locator(".refusal")
    expect(refusal).to_contain_text(re.compile("Cannot download NCT99999908.*upload it here"))
    expect(refusal).to_be_in_viewport()
    assert not re.search("--|Python", refusal.inner_text())


def test_the_users_proxy_still_serves_the_registry(server, stand_in_registry):
    assert "<article" in submit(server, "NCT99999907", TRUE)
    assert f"{os.environ['MGNET_CTR_REGISTRY_URL']}/studies/NCT99999907" in stand_in_registry.requests


def test_the_http_api_shares_the_port_and_the_host_guard(server):
    body, headers = (
        json.dumps({"statement": FALSE, "primary": "example"}).encode(),
        {"Content-Type": "application/json"},
    )
    with urllib.request.urlopen(urllib.request.Request(f"{server}check", body, headers)) as reply:
        assert json.load(reply)["label"] == "Contradiction"
    with pytest.raises(HTTPError, match="400"):
        urllib.request.urlopen(urllib.request.Request(f"{server}health", headers={"Host": "elsewhere.invalid"}))


def test_a_port_in_use_is_named(server, run, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *unused: None)
    done = run("serve", "--port", urlsplit(server).port)
    assert (done.status, "is in use" in done.err) == (2, True)


def test_a_visitor_names_a_trial_then_uploads_one(server, page):
    button = open_check_form(page, server)
    page.get_by_label("One statement a line").check()
    name, statements = page.get_by_label("Trial", exact=True), page.get_by_role("textbox", name="Statements")
    name.fill("<img src=x>")
    statements.fill(f"- {TRUE}\n\n{MARKUP}\n...")
    button.click()
    expect(page.locator(".refusal")).to_contain_text("'<img src=x>' is not an NCT id")

    name.fill("example")
    button.click()
    expect(page.locator("#check-results h3")).to_have_text([MARKUP, "...", TRUE])
    assert (page.locator("#check-results img").count(), page.title()) == (0, "mgnet-ctr")
    true, markup, dots = csv.DictReader(downloaded(page, "CSV").splitlines(True))
    assert (true["label"], markup["statement"]) == ("Entailment", f"'{MARKUP}")
    assert "empty" in dots["error"]

    name.fill("")
    page.get_by_role("tabpanel").locator("input[type=file]").first.set_input_files(EXAMPLE_TRIAL)
    expect(page.get_by_role("link", name="KB")).to_be_visible()
    statements.fill(f"## Safety\n{TRUE} {FALSE}")
    page.get_by_label("Running text").check()
    button.click()
    expect(page.locator("#check-results h3")).to_have_text([FALSE, TRUE])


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
