"""Turns bad input, a full queue and other sites' requests into 4xx replies that name the cause."""

import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr_app.http_api.reply_bodies import Refusal
from mgnet_ctr_app.http_api.request_bodies import MANY, ONE

MAX_BODY_BYTES = 50_000_000
MAX_OPEN_REQUESTS = 32
"""Each open request holds one of the server's 40 threads while it waits, and the web page needs some too."""
CAUSES_SHOWN = 5

REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Refusal, "description": "The body cannot be parsed."},
    403: {"model": Refusal, "description": "A page on another site sent the request."},
    413: {"description": f"The body is larger than {MAX_BODY_BYTES:,} bytes."},
    422: {"model": Refusal, "description": "The input cannot be used; `detail` says why."},
    429: {"model": Refusal, "description": f"{MAX_OPEN_REQUESTS} requests are open already."},
}


class JsonReply(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        """Encodes the reply as ASCII JSON, since a request can hold a lone surrogate, which UTF-8 cannot encode."""
        return json.dumps(content, separators=(",", ":")).encode()


class RefusingRoute(APIRoute):
    """A route that refuses cross-site and excess requests before reading the body, and answers bad input with 422.

    It is not middleware, so it does not affect the web page on the same server.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            state = request.app.state
            # A browser lets any site post a form to localhost, and says where the form came from.
            if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
                return _refusal(403, "Pages on other sites may not call this API.")
            if state.open_requests >= MAX_OPEN_REQUESTS:
                return _refusal(429, f"{MAX_OPEN_REQUESTS} requests are open already. Try again.", {"Retry-After": "5"})
            state.open_requests += 1
            try:
                return await handle(request)
            except RequestValidationError as error:
                return _refusal(422, "; ".join(map(_cause, error.errors()[:CAUSES_SHOWN])))
            except InputError as error:
                return _refusal(422, str(error))
            finally:
                state.open_requests -= 1

        return handle_or_refuse


def _refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JsonReply({"detail": detail}, status, headers)


def _cause(error: dict[str, Any]) -> str:
    """Describes a validation error briefly. FastAPI's own reply would repeat the input, which can be megabytes long."""
    if error["type"] == "json_invalid":
        return f"The body is not JSON: {error['ctx']['error']} at character {error['loc'][-1]}"
    if isinstance(error.get("input"), bytes):
        return "The body must be sent with the header Content-Type: application/json"
    place = ".".join(str(part)[:40] for part in error["loc"] if part not in (ONE, MANY))
    return f"{place}: {'There is no such field' if error['type'] == 'extra_forbidden' else error['msg']}"
