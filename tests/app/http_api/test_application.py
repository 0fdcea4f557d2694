import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from mgnet_ctr import EXAMPLE_TRIAL
from mgnet_ctr_app.http_api import refusals
from mgnet_ctr_app.http_api.reply_bodies import Audit, Result

REPOSITORY = Path(__file__).parents[3]
ROW = {"statement": "Nausea occurred in 62 of 200 patients on fictumab.", "primary": "example"}
PAPER = b"Nausea occurred in 34 of 200 patients on placebo."


def plain(value):
    return json.loads(json.dumps(value))


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_documented_requests(address, served_pipeline):
    docs = (REPOSITORY / "docs" / "integrations.md").read_text(encoding="utf-8")
    checked, audited = (
        json.loads(subprocess.check_output(line.replace("http://127.0.0.1:7860", address), shell=True, cwd=REPOSITORY))
        for line in re.findall(r"```sh\n(curl .*?)```", docs, re.DOTALL)
    )
    assert checked == plain(served_pipeline(ROW | {"primary": EXAMPLE_TRIAL})) and checked["label"] == "Entailment"
    assert "Contradiction" in [each["label"] for each in TypeAdapter(Audit).validate_python(audited)["sentences"]]


def test_a_list_with_every_form_of_trial_gets_the_pipelines_results(client, served_pipeline):
    record = json.loads(EXAMPLE_TRIAL.read_text(encoding="utf-8"))
    trials = ["nct 99990001", record, "Nausea occurred in 9 of 80 fictional patients."]
    rows = [ROW | {"primary": trial, "section": "adverse events"} for trial in trials]
    results = client.post("/check?binary=true", json=rows).json()
    assert results == plain(served_pipeline(rows, binary=True))
    assert TypeAdapter(list[Result]).validate_python(results) == results
    assert client.post("/check", json=[]).json() == []


def test_an_upload_is_audited_and_not_kept(client, served_pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    files = {"document": ("../our paper.txt", PAPER), "record": ("record.json", EXAMPLE_TRIAL.read_bytes())}
    audit = client.post("/audit", files=files).json()
    assert audit["sentences"] == plain(served_pipeline.audit(PAPER.decode(), EXAMPLE_TRIAL)["sentences"]) != []
    assert audit["document"]["name"] == "our_paper.txt"
    refused = client.post("/audit", files=files | {"record": ("record.json", b"")})
    assert (refused.status_code, refused.json()) == (422, {"detail": "Cannot read record.json: It is empty."})
    assert not list(tmp_path.iterdir())


def test_no_field_names_a_file_on_the_server(client, tmp_path):
    """Even a file whose name reads as a sentence is not opened: the name is taken as the trial's text."""
    wordy = shutil.copy(EXAMPLE_TRIAL, tmp_path / "the record of our second fictional trial")
    for path in map(str, (EXAMPLE_TRIAL, f'"{EXAMPLE_TRIAL}"', f"{EXAMPLE_TRIAL}\n", EXAMPLE_TRIAL.as_uri(), wordy)):
        for reply in (
            client.post("/check", json=ROW | {"primary": path}),
            client.post("/check", json=[ROW, ROW | {"secondary": path}]),
            client.post("/audit", files={"document": ("a.txt", PAPER)}, data={"trial": path}),
        ):
            assert reply.status_code == 422 and "opens no files" in reply.json()["detail"]
    assert client.post("/audit", data={"document": str(EXAMPLE_TRIAL), "trial": "example"}).status_code == 422


def test_a_relative_name_that_reads_as_a_sentence_is_text(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = shutil.copy(EXAMPLE_TRIAL, "the record of our second fictional trial")
    reply = client.post("/check", json=ROW | {"primary": name})
    assert reply.status_code == 200 and "62/200" not in reply.text


@pytest.mark.parametrize("name", ["reader", "reader_model", "trials"])
def test_no_field_names_a_reader_or_a_folder(client, address, name):
    field, files = {name: address}, {"document": ("a.txt", PAPER)}
    for reply in (
        client.post("/check", json=ROW | field),
        client.post("/check", json=ROW, params=field),
        client.post("/audit", files=files, data=field | {"trial": "example"}),
        client.post("/audit", files=files, data={"trial": "example"}, params=field),
    ):
        assert reply.status_code == 422 and f"{name}: There is no such field" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not JSON"),
        (json.dumps({"primary": "example"}), "statement: Field required"),
        (json.dumps(ROW | {"statement": "a" * 10_001}), "limit is 10,000"),
        (json.dumps(ROW | {"statement": "caf\udce9"}), "UTF-8"),
        (json.dumps(ROW | {"statement": float("nan")}), "valid string"),
        (json.dumps(ROW | {"primary": " "}), "No trial"),
        (json.dumps(ROW | {"primary": {"title": "x"}}), "not a trial"),
        (json.dumps([ROW, ROW | {"section": "Methods"}]), "Input 1: Unknown section"),
        (json.dumps([ROW] * 1001), "at most 1000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named(client, body, cause):
    reply = client.post("/check", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 422 and cause in reply.json()["detail"] and len(reply.text) < 500


def test_json_sent_as_a_form_is_told_its_header(client):
    reply = client.post("/check", content=json.dumps(ROW), headers={"Content-Type": "text/plain"})
    assert reply.status_code == 422 and "Content-Type: application/json" in reply.json()["detail"]


def test_a_body_past_the_stated_limit_is_refused(client):
    limit = client.get("/health").json()["limits"]["body_bytes"]
    assert client.post("/check", content=b" " * (limit + 1)).status_code == 413


def test_another_sites_page_is_refused(client):
    statuses = [
        client.post("/check", json=ROW, headers={"Sec-Fetch-Site": site}).status_code
        for site in ("cross-site", "same-origin")
    ]
    assert statuses == [403, 200]


def test_a_full_queue_refuses_and_health_still_answers(client, served_pipeline, monkeypatch):
    started, go_on, judge = threading.Event(), threading.Event(), served_pipeline.judge

    def held(*arguments):
        started.set()
        go_on.wait(60)
        return judge(*arguments)

    monkeypatch.setattr(refusals, "MAX_OPEN_REQUESTS", 1)
    monkeypatch.setattr(served_pipeline, "judge", held)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/check", json=ROW)
        assert started.wait(60)
        refused, health = client.post("/check", json=ROW), client.get("/health")
        go_on.set()
    assert (refused.status_code, refused.headers["Retry-After"], health.json()["status"]) == (429, "5", "ok")
    assert first.result().status_code == client.post("/check", json=ROW).status_code == 200


def test_the_openapi_page_needs_no_other_server(client):
    page = client.get("/docs").text
    assert "://" not in page
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(files) >= 2 and all(client.get(file).status_code == 200 for file in files)


def test_schemathesis_finds_no_fault(address, tmp_path):
    """A string that fits the schema may still name no trial, so 422 is a right answer to well-formed input."""
    (tmp_path / "schemathesis.toml").write_text('[checks.positive_data_acceptance]\nexpected-statuses = ["200", "422"]')
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json"]
    options = ["--checks", "all", "--max-examples", "10", "--seed", "0", "--phases", "examples,fuzzing"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Tested: 3" in done.stdout, done.stdout[-5000:] + done.stderr[-1000:]
