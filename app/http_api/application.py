"""The HTTP API's routes: /check, /audit and /health."""

import ntpath
import os
import re
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Body, FastAPI, File, Query, Response, UploadFile
from fastapi_offline import FastAPIOffline

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline
from mgnet_ctr.registration import EXAMPLE_TRIAL
from mgnet_ctr.statements.fields import MAX_STATEMENT_CHARACTERS, is_blank
from mgnet_ctr.statements.trial_text import is_trial_text, trial_from_text
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr.trials.trial import section_name
from mgnet_ctr_app.http_api.joined_batches import JoinedBatches
from mgnet_ctr_app.http_api.refusals import MAX_BODY_BYTES, MAX_OPEN_REQUESTS, REFUSALS, JsonReply, RefusingRoute
from mgnet_ctr_app.http_api.reply_bodies import Audit, Health, Result
from mgnet_ctr_app.http_api.request_bodies import (
    EXAMPLE_BODY,
    MAX_STATEMENTS,
    TRIAL_FORMS,
    AuditForm,
    CheckOptions,
    NoOptions,
    Statement,
    Statements,
)
from mgnet_ctr_app.sources import is_example


def create_app(check: CtrEntailmentPipeline) -> FastAPI:
    """Builds the FastAPI app. All requests share `check`, whose options set the trial lookup and the reader."""
    app = FastAPIOffline(
        title="mgnet-ctr",
        version=version("mgnet-ctr"),
        summary="Checks statements and write-ups against clinical trial records.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # Swagger UI would send the schema's URL to its validator.
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.open_requests = 0
    batches = JoinedBatches(check)
    health: Health = {
        "status": "ok",
        "model": check.model.version,
        "has_reader": check.options().reader is not None,
        "limits": {
            "body_bytes": MAX_BODY_BYTES,
            "statements": MAX_STATEMENTS,
            "statement_characters": MAX_STATEMENT_CHARACTERS,
            "open_requests": MAX_OPEN_REQUESTS,
        },
    }
    router = APIRouter(route_class=RefusingRoute, responses=REFUSALS, max_body_size=MAX_BODY_BYTES)

    @router.post("/check", response_model=Result | list[Result])
    def check_statements(
        body: Annotated[Statements, Body(examples=[EXAMPLE_BODY])], options: Annotated[CheckOptions, Query()]
    ) -> Response:
        """One statement gives one result, and a list gives a list in the same order."""
        chosen = check.options(rectify=options.rectify, binary=options.binary)
        queries = check.preprocess(_rows(body if isinstance(body, list) else [body]), chosen)
        results = batches.results(queries, chosen)
        return JsonReply(results if isinstance(body, list) else results[0])

    @router.post("/audit", response_model=Audit)
    def audit_document(form: Annotated[AuditForm, File()], options: Annotated[NoOptions, Query()]) -> Response:
        """Checks each sentence of a write-up, and compares its outcomes and harms with the record's."""
        if form.record and not is_blank(form.trial):
            raise InputError("There is both a `trial` and an uploaded `record`. Remove one of them.")
        with TemporaryDirectory(prefix="mgnet-ctr-") as papers, TemporaryDirectory(prefix="mgnet-ctr-") as records:
            try:
                # An uploaded record gets a library of its own, so that it is not kept.
                trial = TrialLibrary().get(_saved(form.record, records)) if form.record else _trial(form.trial)
                return JsonReply(check.audit(_saved(form.document, papers), trial))
            except InputError as error:
                raise InputError(str(error).replace(papers + os.sep, "").replace(records + os.sep, "")) from None

    @app.get("/health")
    async def get_health() -> Health:
        """Answers at once, even while the model is busy."""
        return health

    app.include_router(router)
    return app


def _rows(statements: list[Statement]) -> list[dict[str, object]]:
    rows = []
    for number, each in enumerate(statements):
        try:
            section = None if is_blank(each.section) else section_name(each.section)
            trials = {"primary": _trial(each.primary, section), "secondary": _trial(each.secondary, section)}
            if trials["primary"] is None:
                raise InputError(f"No trial is given. `primary` must be {TRIAL_FORMS}.")
        except InputError as error:
            raise (InputError(f"Input {number}: {error}") if len(statements) > 1 else error) from None
        rows.append({"statement": each.statement, "section": section, "context": each.context} | trials)
    return rows


def _trial(given: object, section: str | None = None) -> object:
    """Converts a request's trial to a pipeline input.

    The only string passed on is an NCT id, since the pipeline could open any other as a path on the server.
    """
    if is_blank(given):
        return None
    if not isinstance(given, str):
        return given
    if is_example(given):
        return EXAMPLE_TRIAL
    if name := nct_id(given):
        return name
    if is_trial_text(given):
        return trial_from_text(given, section)
    raise InputError(f"{given[:60]!r} is not {TRIAL_FORMS}. The API opens no files and no web addresses.")


def _saved(upload: UploadFile, folder: str) -> Path:
    """Saves an upload in `folder` under a sanitized form of its name, which gives its format and appears in errors."""
    name = re.sub(r"[^\w.-]", "_", re.split(r"[/\\]", upload.filename or "")[-1])[-50:].strip(".")
    path = Path(folder, name if name and not ntpath.isreserved(name) else f"upload_{name}")
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path
