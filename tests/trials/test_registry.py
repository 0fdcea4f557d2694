import errno
import json
import os
import socket
import time
from contextlib import suppress
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
import yaml

from mgnet_ctr.trials import trial_memory
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary, load_trial
from mgnet_ctr.trials.registry import registry_client
from mgnet_ctr.trials.registry.registry_client import ANY_STUDY, REGISTRY_URL, RegistryClient

ID, OTHER = "NCT99999901", "NCT99999903"


@pytest.fixture(autouse=True)
def waits(monkeypatch, registry, new_study):
    """Registers a study, and records the client's pauses instead of taking them."""
    registry.studies[ID] = new_study()
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=time.monotonic, time=time.time)
    monkeypatch.setattr(registry_client, "time", clock)
    return waits


@pytest.fixture
def entry(tmp_path):
    return tmp_path / "cache" / f"{ID}.json"


def test_the_client_relies_on_what_the_specification_says(shared):
    text = (shared / "registry" / "openapi-2.0.3.yaml").read_text(encoding="utf-8")
    specification = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    operation = specification["paths"]["/studies/{nctId}"]["get"]
    defaults = {each["name"]: each["schema"].get("default") for each in operation["parameters"]}
    assert specification["servers"][0]["url"] == REGISTRY_URL
    assert defaults == {"nctId": None, "format": "json", "markupFormat": "markdown", "fields": None}
    assert set(operation["responses"]) == {"200", "301", "400", "404"}
    path, _, query = ANY_STUDY.partition("?")
    assert dict(parse_qsl(query)).keys() <= {
        each["name"] for each in specification["paths"][f"/{path}"]["get"]["parameters"]
    }


def test_a_study_is_downloaded_once_and_then_works_offline(registry, monkeypatch):
    first = load_trial("nct 99999901")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert load_trial(ID).sections == first.sections
    with pytest.raises(InputError, match=r"HF_HUB_OFFLINE is set.*--trials"):
        load_trial(OTHER)
    assert registry.requests == [f"/api/v2/studies/{ID}"]


def test_the_folder_comes_before_the_cache_and_the_cache_before_the_registry(registry, new_study, saved):
    own = saved(f"own/{ID}.json", new_study(title="folder"))
    cached = saved(f"cache/{ID}.json", new_study(title="cache"))
    assert load_trial(ID, own.parent, refresh=True).title == "folder"
    own.unlink()
    assert load_trial(ID, own.parent).title == "cache"
    assert not registry.requests
    cached.unlink()
    assert load_trial(ID, own.parent).title == "Fictional"


def test_refresh_downloads_once_and_a_failed_one_keeps_the_cache(registry, new_study, saved):
    saved(f"cache/{ID}.json", new_study(title="old"))
    registry.script = [(200, {}, b"<html>Maintenance</html>")]
    with pytest.raises(InputError, match="not valid JSON"):
        load_trial(ID, refresh=True)
    assert load_trial(ID).title == "old"
    library = TrialLibrary(refresh=True)
    assert library.get(ID).title == library.registry.trial(ID).title == load_trial(ID).title == "Fictional"
    assert len(registry.requests) == 2


@pytest.fixture
def old_copy(saved, new_study):
    def save(hours):
        then = time.time() - hours * 3600
        os.utime(saved(f"cache/{ID}.json", new_study(title="old")), (then, then))

    return save


@pytest.mark.parametrize(("hours", "title"), [(23, "old"), (25, "Fictional"), (-100, "Fictional")])
def test_a_stale_copy_is_renewed_once(registry, old_copy, hours, title):
    old_copy(hours)
    assert load_trial(ID).title == load_trial(ID).title == title
    assert len(registry.requests) == (title != "old")


@pytest.mark.parametrize("script", [None, [(503,)] * 5, [(200, {}, b"<html>Sign in</html>")]])
def test_a_stale_copy_that_cannot_be_renewed_is_used_with_its_age(registry, old_copy, monkeypatch, caplog, script):
    old_copy(24 * 40 + 1)
    registry.script = list(script or ())
    monkeypatch.setenv("HF_HUB_OFFLINE", "0" if script else "1")
    assert load_trial(ID).title == "old"
    assert f"copy of {ID} that was downloaded 40 days ago" in caplog.text


def test_a_running_server_sees_new_results_too(old_copy, monkeypatch):
    old_copy(0)
    library, now = TrialLibrary(), time.time()
    first = library.get(ID)
    monkeypatch.setattr(trial_memory, "time", SimpleNamespace(time=lambda: now + 2 * 3600))
    assert library.get(ID) is first
    old_copy(25)
    monkeypatch.setattr(trial_memory, "time", SimpleNamespace(time=lambda: now + 25 * 3600))
    assert library.get(ID).title == "Fictional"


@pytest.mark.parametrize("damaged", [b"", b'{"protocolSection": {"ident', b"\0" * 64, b"{}"])
def test_a_damaged_cache_entry_is_replaced(saved, entry, caplog, damaged):
    saved(f"cache/{ID}.json", damaged)
    assert load_trial(ID).id == ID
    assert "damaged" in caplog.text
    assert load_trial(entry).id == ID


def test_a_full_disk_costs_only_the_cache(entry, monkeypatch, caplog):
    def write_part(path, content):
        path.write_text("{")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_part)
    assert load_trial(ID).id == ID
    assert "No space left" in caplog.text and "MGNET_CTR_CACHE" in caplog.text
    assert list(entry.parent.iterdir()) == []


def test_an_unknown_id_is_asked_for_once(registry):
    library = TrialLibrary()
    for _ in range(2):
        with pytest.raises(InputError, match=f"{OTHER} was not found"):
            library.get(OTHER)
    assert len(registry.requests) == 1
    assert library.get(ID).id == ID


def test_an_alias_redirects_to_its_study(registry, caplog):
    registry.script = [(301, {"Location": f"/api/v2/studies/{ID}"})]
    assert load_trial(OTHER).id == load_trial(OTHER).id == ID
    assert f"lists {OTHER} under {ID}" in caplog.text
    assert len(registry.requests) == 2


def test_a_redirect_to_another_host_name_is_not_followed(registry):
    registry.script = [(302, {"Location": f"http://localhost:{registry.server_port}/api/v2/studies/{ID}"})]
    with pytest.raises(InputError, match="redirect away"):
        load_trial(ID)
    assert len(registry.requests) == 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([(400,)], "answered 400"),
        ([(403,)], "answered 403"),
        ([(301, {"Location": f"/api/v2/studies/{ID}"})] * 20, "answered 301"),
        ([(503,)] * 4, "answered 503.*Try again later"),
        ([(429, {"Retry-After": 3600})], "wait of 3,600 seconds"),
        ([(200, {}, b"{}")], "not a trial"),
        ([(200, {}, json.dumps({"Clinical Trial ID": OTHER, "Results": ["x"]}).encode())], "another trial"),
        ([(200, {"Content-Length": 10**9}, b"{")], "limit of 100,000,000 bytes"),
    ],
)
def test_bad_replies_are_explained_and_not_cached(registry, entry, script, message):
    registry.script = list(script)
    with pytest.raises(InputError, match=message):
        load_trial(ID)
    assert not entry.exists()


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([(500,), (502,), (503,)], [1, 2, 4]),
        ([(429,)] * 6, [1, 2, 4, 8, 16, 32]),
        ([(429, {"Retry-After": 30})], [30]),
        ([(429, {"Retry-After": "Mon, 1 Jan 99999 00:00:00 GMT"})], [1]),
        ([(200, {"Content-Length": 500}, b'{"proto'), lambda handler: None], [1, 2]),
    ],
)
def test_passing_failures_are_retried_with_back_off(registry, waits, script, expected):
    registry.script = list(script)
    assert load_trial(ID).id == ID
    assert waits == expected


def sends(content):
    return lambda handler: handler.wfile.write(content)


OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
CUT_SHORT = {
    "in the status line": sends(b"HTTP/1."),
    "in the headers": sends(OK + b"Content-Ty"),
    "before the stated length": (200, {"Content-Length": 500}, b'{"proto'),
    "by a proxy that states the new length": (200, {}, b'{"a": {"b": "}}"}'),
    "with no length": sends(OK + b'\r\n{"a": "\xe2\x89'),
    "inside a chunk": sends(CHUNKED + b'ff\r\n{"proto'),
    "between chunks": sends(CHUNKED + b'2\r\n{"\r\n'),
}


@pytest.mark.parametrize("way", CUT_SHORT)
def test_a_reply_that_is_cut_short_is_asked_for_again(registry, waits, way):
    registry.script = [CUT_SHORT[way]]
    assert load_trial(ID).id == ID
    assert waits == [1]


@pytest.mark.parametrize("script", [[(500,)] * 4, [CUT_SHORT["with no length"]] * 4, [(503, {"Retry-After": 3600})]])
def test_ids_that_keep_failing_hold_up_no_other(registry, script):
    library = TrialLibrary()
    for number in range(4):
        registry.script = [*script, (200, {}, b'{"studies": []}')]
        with pytest.raises(InputError, match="Try again later"):
            library.get(f"NCT8888880{number}")
    assert library.get(ID).id == ID


def test_in_a_real_outage_later_ids_fail_at_once(registry):
    registry.script, library = [(503,)] * 20, TrialLibrary()
    for name in (OTHER, ID):
        with pytest.raises(InputError, match=f"{name}.*answered 503"):
            library.get(name)
    assert registry.requests == [f"/api/v2/studies/{OTHER}"] * 4 + [f"/api/v2/{ANY_STUDY}"]


def test_retry_after_may_be_a_date(registry, waits):
    registry.script = [(503, {"Retry-After": formatdate(time.time() + 60, usegmt=True)})]
    load_trial(ID)
    assert waits == [pytest.approx(60, abs=10)]


def stay_silent(handler):
    handler.rfile.read()


def trickle(handler):
    handler.answer(200, {"Content-Length": 10_000})
    with suppress(ConnectionError):
        for _ in range(10_000):
            handler.wfile.write(b" ")
            time.sleep(0.01)


@pytest.mark.parametrize("reply", [stay_silent, trickle])
def test_a_slow_registry_times_out_and_later_rows_do_not_wait(registry, waits, reply):
    registry.script = [reply] * 3
    client = RegistryClient(timeout=0.05)
    for name in (ID, OTHER):
        with pytest.raises(InputError, match=f"{name}.*timed out"):
            client.download(name)
    assert waits == [1]


def test_without_a_connection_nothing_is_waited_for(waits):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="may be offline"):
            RegistryClient(f"http://127.0.0.1:{deaf.getsockname()[1]}").download(ID)
    assert waits == []


def test_the_base_url_must_be_a_web_address(registry, monkeypatch, tmp_path):
    monkeypatch.setenv("MGNET_CTR_REGISTRY_URL", f" {registry.url}/ ")
    assert load_trial(ID).id == ID
    monkeypatch.setenv("MGNET_CTR_REGISTRY_URL", tmp_path.as_uri())
    with pytest.raises(InputError, match="MGNET_CTR_REGISTRY_URL"):
        load_trial(OTHER)
