"""Talks to the OpenAI-compatible server that the user named, and to nothing else."""

import logging
import math
import os
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require

KEY_VARIABLE, TIMEOUT_VARIABLE = "MGNET_CTR_READER_KEY", "MGNET_CTR_READER_TIMEOUT"
TIMEOUT_SECONDS = 60
FAILURES_OF_AN_OUTAGE, PAUSE_SECONDS = 3, 60
"""After this many failures in a row, nothing is sent for this long, so that a job does not wait on every claim."""
MAX_REPLY_BYTES = 1_000_000
MAX_REPLY_TOKENS = 200
"""The token limit for a reply, which needs about 60. Without it, a rambling model holds its server for minutes."""
SENT_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "x-stainless-raw-response"}
"""The request headers that are kept. The OpenAI client reads the last one back, to know that it should stream."""
STATUS_ADVICE = {
    **dict.fromkeys((401, 403), f"; check the key in {KEY_VARIABLE}"),
    404: "; check its address and the model's name",
}

logger = logging.getLogger("mgnet_ctr.reader")


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None

    @property
    def text(self) -> str:
        """The reply without the model's <think> reasoning, which some servers leave in the message."""
        after = (self.message.content or "").rpartition("</think>")[2].strip()
        return "" if after.startswith("<think>") else after


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _NoReply(Exception):
    """Raised when the server gives no usable reply.

    The message continues "The reader at ...", and never quotes the server, which may echo the key.
    """


class ReaderClient:
    """A client for one model on one server. Threads may share it."""

    def __init__(self, address: str, model: str) -> None:
        self.address, self.model = _base_address(address), model
        self.outcomes: Counter[str] = Counter()
        """How many claims ended in each way: "verified", "no reply", or why the reply was refused."""
        self._key, self._timeout = _key(), _timeout()
        self._openai, self._httpx = require("openai", "reader"), require("httpx2", "reader")
        # A proxy could read plain HTTP, so only HTTPS goes through the user's. A redirect could lead anywhere.
        http = self._httpx.Client(
            trust_env=self.address.startswith("https:"),
            follow_redirects=False,
            event_hooks={"request": [self._set_headers]},
        )
        self._client = self._openai.OpenAI(
            base_url=self.address, api_key="unused", timeout=self._timeout, max_retries=1, http_client=http
        )
        self._takes_settings = True
        self._lock = threading.Lock()
        self._failures, self._paused_until = 0, 0.0
        self._reported: set[str] = set()

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str | None:
        """Returns the model's reply, or None if the request fails or requests are paused after an outage."""
        if time.monotonic() < self._paused_until:
            return None
        try:
            reply = self._request(messages, schema)
        except _NoReply as fault:
            with self._lock:
                self._failures += 1
                if self._failures >= FAILURES_OF_AN_OUTAGE:
                    self._paused_until = time.monotonic() + PAUSE_SECONDS
            self.report_once("outage", f"{fault}. The claims that it has not read stay flagged.")
            return None
        with self._lock:
            if self._failures >= FAILURES_OF_AN_OUTAGE:
                self._reported.discard("outage")  # The outage is over, so report the next one.
            self._failures = 0
        return reply

    def count(self, outcome: str) -> None:
        with self._lock:
            self.outcomes[outcome] += 1

    def report_once(self, kind: str, message: str) -> None:
        with self._lock:
            if kind not in self._reported:
                self._reported.add(kind)
                logger.warning("The reader at %s %s", self.address, message)

    def _request(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        try:
            if self._takes_settings:
                # Some servers refuse a schema. Reasoning models refuse the other settings, or run out of tokens.
                with suppress(self._openai.BadRequestError, self._openai.UnprocessableEntityError):
                    reply = self._send(messages, temperature=0, max_tokens=MAX_REPLY_TOKENS, response_format=form)
                    if reply.text or reply.finish_reason != "length":
                        return reply.text
            reply = self._send(messages)
            self._takes_settings = False
            return reply.text
        except self._openai.APIStatusError as error:
            raise _NoReply(f"answered {error.status_code}{STATUS_ADVICE.get(error.status_code, '')}") from None
        except self._openai.APITimeoutError, self._httpx.TimeoutException, TimeoutError:
            raise _NoReply(f"did not answer in {self._timeout:g} seconds, which {TIMEOUT_VARIABLE} sets") from None
        except self._openai.APIError, self._httpx.HTTPError:
            raise _NoReply("cannot be reached, or broke off") from None
        except ValidationError:
            raise _NoReply("did not answer as an OpenAI-compatible server does") from None

    def _send(self, messages: list[dict[str, str]], **settings: Any) -> _Choice:
        body, completions = bytearray(), self._client.chat.completions.with_streaming_response
        with completions.create(model=self.model, messages=messages, **settings) as response:
            # The client's timeout is for each read, so a reply that trickles would never reach it.
            deadline = time.monotonic() + self._timeout
            for part in response.iter_bytes():
                body += part
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > MAX_REPLY_BYTES:
                    raise _NoReply(f"sent more than {MAX_REPLY_BYTES:,} bytes in one reply")
        return _Completion.model_validate_json(body).choices[0]

    def _set_headers(self, request: Any) -> None:
        """Drops what the client took from OPENAI_* variables, which is meant for another server, and adds our key."""
        for name in set(request.headers) - SENT_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"


def _base_address(typed: str) -> str:
    """Validates and normalises the server's address. Errors do not repeat it, since it may hold a key."""
    try:
        parts = urlsplit(typed.strip())
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not typed.strip().isprintable():
        raise InputError("The reader must be a server's base address, such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query:
        raise InputError(f"The reader's address may hold no password and no query. Put the key in {KEY_VARIABLE}.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/chat/completions') or '/v1'}"


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds characters that a key cannot have. Copy it again.")
    return key


def _timeout() -> float:
    typed = os.environ.get(TIMEOUT_VARIABLE) or TIMEOUT_SECONDS
    try:
        seconds = float(typed)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds, up to a day, not {typed!r}.")
    return seconds
