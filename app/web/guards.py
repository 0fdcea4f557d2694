"""Requests that Gradio would serve, and a private page must refuse."""

import json
from contextlib import suppress
from typing import Any

from fastapi import Depends, HTTPException, Request
from fastapi.middleware import Middleware
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from gradio_client.utils import is_http_url_like


def guards() -> dict[str, Any]:
    """Options for the FastAPI app under the page."""
    return {
        # Another site could otherwise reach the page by pointing its own name at 127.0.0.1.
        "middleware": [Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        "dependencies": [Depends(_refuse_web_addresses)],
    }


async def _refuse_web_addresses(request: Request) -> None:
    """Gradio downloads any web address that stands where a file's path should."""
    paths = list(request.path_params.values())
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    if request.method == "POST" and not is_upload:
        with suppress(ValueError):
            json.loads(await request.body(), object_hook=lambda entry: paths.append(entry.get("path")))
    if any(map(is_http_url_like, paths)):
        raise HTTPException(403, "This page downloads nothing from web addresses. Upload the file.")
