import logging
import socket

import pytest

from mgnet_ctr import InputError
from mgnet_ctr.pipelines.second_reader import reader_client
from mgnet_ctr.pipelines.second_reader.reader_client import KEY_VARIABLE, TIMEOUT_VARIABLE, ReaderClient

KEY = "fictional-key-123"


def ask(reader):
    return reader.complete([{"role": "user", "content": "{}"}], {"type": "object"})


def says_yes(request):
    request.say("yes")


def trickles(request):
    request.send(200, b"", **{"Content-Length": 10**6})
    for _ in range(250):
        request.server.stopping.wait(0.02)
        request.wfile.write(b" ")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: request.send(500, b"{}"), "answered 500"),
        (lambda request: request.send(401, f'{{"error": "Bad key {KEY}"}}'.encode()), f"the key in {KEY_VARIABLE}"),
        (lambda request: request.send(404, b""), "the model's name"),
        (lambda request: request.send(200, b"<html>Log in</html>"), "OpenAI-compatible"),
        (lambda request: request.send(200, b'{"choices": []}'), "OpenAI-compatible"),
        (lambda request: request.send(200, b'{"choi', **{"Content-Length": 99}), "broke off"),
        (lambda request: request.send(200, b" " * 1_000_001), "more than 1,000,000 bytes"),
    ],
)
def test_a_fault_is_reported_once_and_then_nothing_is_sent(stand_in, caplog, monkeypatch, answer, cause):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    caplog.set_level(logging.DEBUG)
    server = stand_in(answer)
    reader = ReaderClient(server.url, "m")
    assert [ask(reader) for _ in range(3)] == [None] * 3
    sent = len(server.requests)
    assert ask(reader) is None and len(server.requests) == sent
    (warning,) = (record for record in caplog.records if record.name == "mgnet_ctr.reader")
    assert cause in warning.getMessage() and KEY not in caplog.text


@pytest.mark.parametrize("answer", [lambda request: request.server.stopping.wait(), trickles])
def test_a_slow_server_times_out(stand_in, caplog, monkeypatch, answer):
    monkeypatch.setenv(TIMEOUT_VARIABLE, "0.1")
    assert ask(ReaderClient(stand_in(answer).url, "m")) is None
    assert "did not answer in 0.1 seconds" in caplog.text


def test_a_server_that_is_down_is_reported(caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert ask(ReaderClient(f"http://127.0.0.1:{closed.getsockname()[1]}", "m")) is None
    assert "cannot be reached" in caplog.text


def test_the_reader_is_asked_again_after_an_outage_and_the_next_is_reported(stand_in, caplog, monkeypatch):
    monkeypatch.setattr(reader_client, "PAUSE_SECONDS", 0)
    server = stand_in(None)
    reader = ReaderClient(server.url, "m")
    for _ in range(2):
        server.answer = lambda request: request.send(503, b"")
        assert [ask(reader) for _ in range(4)] == [None] * 4
        server.answer = says_yes
        assert ask(reader) == "yes"
    assert caplog.text.count("answered 503") == 2


def test_text_follows_neither_a_redirect_nor_a_proxy(stand_in, monkeypatch):
    elsewhere = stand_in(says_yes)
    for name in ("http_proxy", "HTTP_PROXY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, elsewhere.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    named = stand_in(lambda request: request.send(307, b"", Location=f"{elsewhere.url}/chat/completions"))
    assert ask(ReaderClient(named.url, "m")) is None
    assert named.requests and not elsewhere.requests


@pytest.mark.parametrize("key", ["", f"{KEY}\n"])
def test_only_the_readers_own_key_is_sent(stand_in, monkeypatch, key):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "meant-for-another")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: meant-for-another")
    monkeypatch.setenv(KEY_VARIABLE, key)
    server = stand_in(says_yes)
    assert ask(ReaderClient(server.url, "m")) == "yes"
    (request,) = server.requests
    assert request.headers["Authorization"] == (f"Bearer {KEY}" if key else None)
    assert "meant-for-another" not in str(request.headers)


@pytest.mark.parametrize(
    "refuse",
    [
        lambda request: request.send(400, b"{}"),
        lambda request: request.say(None, "length"),
        lambda request: request.say("<think>Let me see", "length"),
    ],
)
def test_a_model_that_cannot_work_with_the_settings_is_asked_without_them(stand_in, refuse):
    server = stand_in(lambda each: refuse(each) if "max_tokens" in each.body else each.say("<think>{no}</think> yes"))
    reader = ReaderClient(server.url, "m")
    assert [ask(reader), ask(reader)] == ["yes", "yes"]
    assert ["response_format" in request.body for request in server.requests] == [True, False, False]


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_address_may_be_typed_in_several_ways(stand_in, ending):
    server = stand_in(says_yes)
    assert ask(ReaderClient(server.url.removesuffix("/v1") + ending, "m")) == "yes"
    assert server.requests[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    "address", ["localhost:8000", "http://", "http://[", "http://a:port", f"http://me:{KEY}@a", f"http://a?key={KEY}"]
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(InputError, match="address") as caught:
        ReaderClient(address, "m")
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(("name", "value"), [(KEY_VARIABLE, "“key”"), (TIMEOUT_VARIABLE, "soon")])
def test_a_bad_setting_is_named(stand_in, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        ReaderClient(stand_in(says_yes).url, "m")
