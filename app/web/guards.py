"""Blocks two kinds of request that FastAPI and Gradio allow: foreign Host headers, and URLs given as file paths."""

import json
from contextlib import suppress

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from gradio_client.utils import is_http_url_like


def refuse_other_hosts(app: FastAPI, host: str) -> None:
    """Refuses other Host headers, so that a site cannot reach the server by pointing its own name at 127.0.0.1."""
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost", host])


async def _refuse_web_addresses(request: Request) -> None:
    """Refuses a request that gives a URL in place of a file's path, since Gradio would download it."""
    paths = list(request.path_params.values())
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    if request.method == "POST" and not is_upload:
        with suppress(ValueError):
            json.loads(await request.body(), object_hook=lambda entry: paths.append(entry.get("path")))
    if any(map(is_http_url_like, paths)):
        raise HTTPException(403, "This page downloads nothing from web addresses. Upload the file.")


REFUSE_WEB_ADDRESSES = Depends(_refuse_web_addresses)
