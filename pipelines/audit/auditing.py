"""Audits a document against the record of the trial that it reports."""

from collections.abc import Callable
from contextlib import nullcontext
from importlib.resources import files
from importlib.util import find_spec
from itertools import batched
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from mgnet_ctr.pipelines.audit.audit_context import contexts
from mgnet_ctr.pipelines.audit.audit_entries import (
    block_entry,
    harm_entry,
    outcome_entry,
    passage_entry,
    sentence_entry,
)
from mgnet_ctr.pipelines.audit.harm_audit import audit_harms
from mgnet_ctr.pipelines.audit.outcome_audit import audit_outcomes
from mgnet_ctr.statements.documents.document import Document
from mgnet_ctr.statements.documents.document_files import ENDINGS, read_document, read_text_document
from mgnet_ctr.statements.documents.paper_trial import read_paper_trial
from mgnet_ctr.statements.documents.passages import Paper, read_paper
from mgnet_ctr.statements.documents.reported_trial import reported_trial
from mgnet_ctr.statements.fields import is_blank
from mgnet_ctr.trials.errors import InputError, reading
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.readers.trial_files import PAPER_READERS
from mgnet_ctr.trials.record_limits import check_limit
from mgnet_ctr.trials.trial import Trial

FICTIONAL_TRIAL = "NCT99999901"
NOTHING_TO_CHECK = "The document has no sentences or table rows to check."
MAX_PASSAGES = 5_000
SENTENCES_AT_ONCE = 32
"""The sentences in one pipeline call: enough to fill the members' batches, and few enough to show progress."""

Progress = Callable[[int, int], None]

PAPER_READERS.append(read_paper_trial)


class NamedDocument(NamedTuple):
    content: Document
    name: str | None
    """Its file's name."""


def audit_document(
    check: Any,
    document: str | PathLike[str] | NamedDocument,
    trial: object = None,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Checks a paper's sentences and table rows, its outcomes and its harms. docs/audit.md gives the result's keys.

    Args:
        check: The ctr-entailment pipeline.
        document: The text itself, or a file's `Path`.
        trial: Left out, the trial that the document says it reports.
        progress: Called with the number of sentences done, and their total.
        options: The pipeline's own.
    """
    library = check.library(check.options(**options))
    source, name = document if isinstance(document, NamedDocument) else read_audited(document)
    record = library.get(_own_trial(source, library) if is_blank(trial) else trial)
    paper = _checkable(source, record)
    return {
        "trial": {
            "id": record.id,
            "title": record.title,
            "date": record.updated,
            "has_results": record.tables.no_results_line is None,
        },
        "document": {
            "name": name,
            "title": paper.title,
            "is_abstract": paper.is_abstract,
            "blocks": [block_entry(each.block) for each in paper.blocks],
        },
        "sentences": _checked_sentences(check, paper, record, progress, options),
        "skipped": [
            passage_entry(paper, each) | {"reason": each.unchecked} for each in paper.passages if each.unchecked
        ],
        "outcomes": [outcome_entry(paper, record, each) for each in audit_outcomes(paper, record)],
        "harms": [harm_entry(paper, record, each) for each in audit_harms(paper, record)],
    }


def read_audited(document: str | PathLike[str]) -> NamedDocument:
    """Reads the text or the file to audit. It needs no model."""
    if not isinstance(document, str | PathLike):
        raise InputError(f"A document must be text or a pathlib.Path, not {type(document).__name__}.")
    path = None if isinstance(document, str) else Path(document)
    with reading(path) if path else nullcontext():
        source = read_document(path) if path else _read_text(str(document))
        if not any(block.kind != "heading" and block.text for block in source.blocks):
            raise InputError(NOTHING_TO_CHECK)
    return NamedDocument(source, path.name if path else None)


def _read_text(text: str) -> Document:
    if "\n" not in text and text.strip().lower().endswith(ENDINGS):
        raise InputError(
            f"{text[-200:]!r} looks like a file's name, but a string is read as text. Give Path({text[-200:]!r})."
        )
    return read_text_document(text)


def _own_trial(document: Document, library: TrialLibrary) -> object:
    """Returns the id of the trial that the document reports, or the bundled record's path for the fictional trial."""
    name = reported_trial(document)
    if name == FICTIONAL_TRIAL and library.folder is None and find_spec("mgnet_ctr"):
        return files("mgnet_ctr") / "examples" / "fictional_trial.json"
    return name


def _checkable(document: Document, trial: Trial) -> Paper:
    paper = read_paper(document, trial.id)
    if not paper.passages:
        raise InputError(NOTHING_TO_CHECK)
    check_limit(len(paper.passages), MAX_PASSAGES, "The document", "sentences and table rows")
    return paper


def _checked_sentences(
    check: Any, paper: Paper, trial: Trial, progress: Progress | None, options: dict[str, Any]
) -> list[dict[str, Any]]:
    waiting = list(contexts(paper))
    sentences: list[dict[str, Any]] = []
    if progress:
        progress(0, len(waiting))
    for batch in batched(waiting, SENTENCES_AT_ONCE, strict=False):
        rows = [{"statement": passage.statement, "primary": trial, "context": context} for passage, context in batch]
        results = check(rows, **options | {"rectify": "none"})
        sentences += [
            sentence_entry(paper, passage, result) for (passage, _), result in zip(batch, results, strict=True)
        ]
        if progress:
            progress(len(sentences), len(waiting))
    return sentences
