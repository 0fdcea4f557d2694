"""Audits a document against the record of the trial that it reports."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mgnet_ctr.statements.summary import context_of, split_summary
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.nct_ids import BARE_ID


def audit_document(
    check: Any,
    document: str | Path,
    trial: object = None,
    *,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Checks each sentence of a plain text."""
    text = document.read_text(encoding="utf-8") if isinstance(document, Path) else document
    record = TrialLibrary(check.options(**options).trials).get(trial or "".join(re.findall(BARE_ID, text)[:1]))
    statements = split_summary(text)
    rows = [{"statement": each, "primary": record, "context": context_of(statements)} for each in statements]
    sentences = []
    for number, (statement, result) in enumerate(
        zip(statements, check(rows, **options | {"rectify": "none"}), strict=True)
    ):
        place = {
            "block": number,
            "start": 0,
            "end": len(statement),
            "page": None,
            "section": "",
            "paragraph": number + 1,
            "table": None,
        }
        claims = [
            each | {"place": {"cell": None, "start": each["start"], "end": each["end"]}} for each in result["claims"]
        ]
        sentences.append(result | {"statement": statement, "place": place, "claims": claims})
    if progress:
        progress(len(rows), len(rows))
    blocks = [{"kind": "paragraph", "text": each, "page": None, "level": 0, "cells": []} for each in statements]
    has_results = record.tables.no_results_line is None
    return {
        "trial": {"id": record.id, "title": record.title, "date": record.updated, "has_results": has_results},
        "document": {"name": getattr(document, "name", None), "title": "", "is_abstract": False, "blocks": blocks},
        "sentences": sentences,
        "skipped": [],
        "outcomes": [],
        "harms": [],
    }
