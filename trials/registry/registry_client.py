"""Downloads a study from ClinicalTrials.gov's API, version 2. Only the NCT id is sent."""

import logging
import os
import time
from email.utils import parsedate_to_datetime
from functools import partial
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead, InvalidURL
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from huggingface_hub.constants import ENV_VARS_TRUE_VALUES
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.json_parsing import is_cut_short
from mgnet_ctr.trials.record_limits import MAX_FILE_BYTES, check_limit

REGISTRY_URL = "https://clinicaltrials.gov/api/v2"
ANY_STUDY = "studies?pageSize=1&fields=NCTId"
"""A small request that names no trial, and shows whether the registry works at all."""
HEADERS = {"Accept": "application/json", "User-Agent": "mgnet-ctr"}
RETRIES = 3
RETRIES_WHEN_THROTTLED = 6
"""With this many retries the waits add up to over a minute, which outlasts a per-minute rate limit."""
LONGEST_WAIT = 120
TIMEOUTS_IN_DOWNLOAD = 6
FAILURE_SECONDS = 60
"""How long a failure is remembered, so that the rows of a job do not each wait for it again."""
WAY_OUT = "download the record as JSON and give its file, or its folder as --trials (trials= in Python)"

logger = logging.getLogger(__name__)


class Download(NamedTuple):
    content: bytes
    was_redirected: bool


class _Failure(Exception):
    """A request that may succeed later. `is_outage` says that it would have failed for any other id too."""

    def __init__(self, cause: str, retries: int = RETRIES, least_wait: float = 0, is_outage: bool = False) -> None:
        super().__init__(cause)
        self.retries, self.least_wait, self.is_outage = retries, least_wait, is_outage


class _SameHostRedirects(HTTPRedirectHandler):
    """Follows redirects on the same host, as from an alias id to its study, and refuses others, such as to a login."""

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
                # JSON, with Markdown and all fields, is the API's default.
                return self._retrying(nct_id)(self._request, f"studies/{nct_id}", nct_id)
            except _Failure as failure:
                cause = str(failure)
                if failure.is_outage or self._is_down():
                    self._outage = (time.monotonic() + FAILURE_SECONDS, cause)
        raise InputError(
            f"Cannot download {nct_id}: the registry at {self.url} {cause}. Try again later, or {WAY_OUT}."
        )

    def _retrying(self, nct_id: str) -> Retrying:
        return Retrying(
            retry=retry_if_exception_type(_Failure),
            stop=lambda state: state.attempt_number > _failure(state).retries,
            wait=lambda state: max(self.first_wait * 2 ** (state.attempt_number - 1), _failure(state).least_wait),
            before_sleep=partial(_announce_retry, nct_id),
            sleep=time.sleep,
            reraise=True,
        )

    def _is_down(self) -> bool:
        """Whether a request for any study fails too. A fault with just one study must not hold up the others."""
        try:
            self._request(ANY_STUDY, "a study")
        except (_Failure, InputError) as error:
            return isinstance(error, _Failure)
        return False

    def _request(self, path: str, nct_id: str) -> Download:
        url = f"{self.url}/{path}"
        try:
            with build_opener(_SameHostRedirects).open(Request(url, headers=HEADERS), timeout=self.timeout) as reply:
                return Download(self._read(reply, f"The registry's reply for {nct_id}"), reply.url != url)
        except HTTPError as error:
            error.close()
            raise self._refusal(error, nct_id) from None
        except URLError as error:  # No connection was made, so there is nothing to wait for.
            raise _Failure(f"cannot be reached ({error.reason}); you may be offline", 0, is_outage=True) from None
        except InputError:
            raise
        except (InvalidURL, ValueError) as error:
            raise _Failure(f"cannot be used ({error!r})", 0) from None
        except TimeoutError:
            raise _Failure("timed out", retries=1) from None
        except OSError, HTTPException:
            raise _Failure("broke off its reply") from None

    def _refusal(self, error: HTTPError, nct_id: str) -> InputError | _Failure:
        cause = f"answered {error.code} ({' '.join(error.reason.split())})"
        is_throttled = error.code == HTTPStatus.TOO_MANY_REQUESTS
        if error.code == HTTPStatus.NOT_FOUND:
            return InputError(f"Trial {nct_id} was not found in the registry (404). Check the id.")
        if error.code < HTTPStatus.INTERNAL_SERVER_ERROR and not is_throttled:
            return InputError(f"Cannot download {nct_id}: {self.url} {cause}. Instead, {WAY_OUT}.")
        wait = _seconds_asked(error.headers.get("Retry-After", ""))
        if wait > LONGEST_WAIT:
            return _Failure(f"{cause} and asks for a wait of {wait:,.0f} seconds", 0, is_outage=is_throttled)
        return _Failure(cause, RETRIES_WHEN_THROTTLED if is_throttled else RETRIES, wait, is_outage=is_throttled)

    def _read(self, reply: HTTPResponse, subject: str) -> bytes:
        deadline = time.monotonic() + TIMEOUTS_IN_DOWNLOAD * self.timeout
        content = bytearray()
        while chunk := reply.read1(2**16):
            content += chunk
            check_limit(len(content) + (reply.length or 0), MAX_FILE_BYTES, subject, "bytes")
            if time.monotonic() > deadline:
                raise TimeoutError
        # A reply need not state its length, and a proxy may state that of the part which it got.
        if reply.length or is_cut_short(content.decode(errors="replace")):
            raise IncompleteRead(b"", reply.length)
        return bytes(content)


def _failure(state: RetryCallState) -> _Failure:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, _Failure)
    return error


def _announce_retry(nct_id: str, state: RetryCallState) -> None:
    logger.warning("The registry %s. Asking for %s again in %.0f s.", _failure(state), nct_id, state.upcoming_sleep)


def _seconds_asked(retry_after: str) -> float:
    """Returns the wait in seconds that a Retry-After header asks for, as a number or as a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError, OverflowError:
        return 0
