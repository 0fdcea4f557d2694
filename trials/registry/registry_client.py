"""Downloads a study from ClinicalTrials.gov's API, version 2. Only the NCT id is sent."""

import logging
import os
import time
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from huggingface_hub.constants import ENV_VARS_TRUE_VALUES

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.record_limits import MAX_FILE_BYTES, check_limit

REGISTRY_URL = "https://clinicaltrials.gov/api/v2"
HEADERS = {"Accept": "application/json", "User-Agent": "mgnet-ctr"}
RETRIES = 3
RETRIES_WHEN_THROTTLED = 6
"""The waits then add up to over a minute, which outlasts a limit on requests a minute."""
LONGEST_WAIT = 120
TIMEOUTS_IN_DOWNLOAD = 6
FAILURE_SECONDS = 60
"""How long a failure is remembered, so that the rows of a job do not each wait for it again."""
WAY_OUT = "download the record as JSON and give its file, or its folder as --trials (trials= in Python)"

logger = logging.getLogger(__name__)


class Download(NamedTuple):
    content: bytes
    was_redirected: bool


class _Unavailable(Exception):
    """The registry would answer no better for another id."""


class _SameHostRedirects(HTTPRedirectHandler):
    """An alias id redirects to its study. Whatever leads to another host, such as a login page, is not the registry."""

    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        old, new = urlsplit(req.full_url), urlsplit(newurl)
        if new.hostname != old.hostname or new.scheme not in (old.scheme, "https"):
            raise HTTPError(req.full_url, code, "a redirect away from the registry", headers, fp)
        return super().redirect_request(req, fp, code, msg, headers, newurl)


class RegistryClient:
    def __init__(self, url: str | None = None, timeout: float = 20, first_wait: float = 1) -> None:
        """`timeout` is the longest silence, and `first_wait` the pause before the first retry, in seconds."""
        self.url = (url or os.environ.get("MGNET_CTR_REGISTRY_URL") or REGISTRY_URL).strip().rstrip("/")
        self.timeout = timeout
        self.first_wait = first_wait
        self._outage = (0.0, "")

    def download(self, nct_id: str) -> Download:
        for switch in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"):
            if os.environ.get(switch, "").upper() in ENV_VARS_TRUE_VALUES:
                raise InputError(f"Cannot download {nct_id} offline: {switch} is set. Unset it, or {WAY_OUT}.")
        if not self.url.lower().startswith(("http://", "https://")):
            raise InputError(f"MGNET_CTR_REGISTRY_URL is {self.url!r}. Give an address such as {REGISTRY_URL}.")
        until, cause = self._outage
        if time.monotonic() >= until:
            try:
                return self._with_retries(nct_id)
            except _Unavailable as error:
                cause = str(error)
                self._outage = (time.monotonic() + FAILURE_SECONDS, cause)
        raise InputError(
            f"Cannot download {nct_id}: the registry at {self.url} {cause}. Try again later, or {WAY_OUT}."
        )

    def _with_retries(self, nct_id: str) -> Download:
        attempt = 0
        while True:
            wait, retries = self.first_wait * 2**attempt, RETRIES
            try:
                return self._request(nct_id)
            except HTTPError as error:
                error.close()
                cause = f"answered {error.code} ({' '.join(error.reason.split())})"
                if error.code == HTTPStatus.NOT_FOUND:
                    raise InputError(f"Trial {nct_id} was not found in the registry (404). Check the id.") from None
                if error.code == HTTPStatus.TOO_MANY_REQUESTS:
                    retries = RETRIES_WHEN_THROTTLED
                elif error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise InputError(f"Cannot download {nct_id}: {self.url} {cause}. Instead, {WAY_OUT}.") from None
                wait = max(wait, _seconds_asked(error.headers.get("Retry-After", "")))
            except URLError as error:  # No connection was made, so there is nothing to wait for.
                raise _Unavailable(f"cannot be reached ({error.reason}); you may be offline") from None
            except TimeoutError:
                cause, retries = "timed out", 1
            except ConnectionError, IncompleteRead:
                cause = "broke off its reply"
            except InputError:
                raise
            except (OSError, HTTPException, ValueError) as error:
                raise _Unavailable(f"cannot be used ({error!r})") from None
            if wait > LONGEST_WAIT:
                raise _Unavailable(f"{cause} and asks for a wait of {wait:,.0f} seconds")
            if attempt >= retries:
                raise _Unavailable(cause)
            logger.warning("The registry %s. Asking for %s again in %.0f s.", cause, nct_id, wait)
            time.sleep(wait)
            attempt += 1

    def _request(self, nct_id: str) -> Download:
        url = f"{self.url}/studies/{nct_id}"  # JSON, with Markdown and all fields, is the API's default.
        with build_opener(_SameHostRedirects).open(Request(url, headers=HEADERS), timeout=self.timeout) as reply:
            return Download(self._read(reply, f"The registry's reply for {nct_id}"), reply.url != url)

    def _read(self, reply: HTTPResponse, subject: str) -> bytes:
        deadline = time.monotonic() + TIMEOUTS_IN_DOWNLOAD * self.timeout
        content = bytearray()
        while chunk := reply.read1(2**16):
            content += chunk
            check_limit(len(content) + (reply.length or 0), MAX_FILE_BYTES, subject, "bytes")
            if time.monotonic() > deadline:
                raise TimeoutError
        if reply.length:
            raise IncompleteRead(b"", reply.length)
        return bytes(content)


def _seconds_asked(retry_after: str) -> float:
    """Retry-After holds a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError, OverflowError:
        return 0
