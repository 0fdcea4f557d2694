"""Answers the web page's two forms. It keeps nothing from one request to the next."""

import json
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline
from mgnet_ctr.statements.answers import WRITERS, Answer
from mgnet_ctr.statements.documents.reported_trial import UnclearTrialError
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.query import Query
from mgnet_ctr.statements.rows import Row
from mgnet_ctr.statements.summary import MAX_SUMMARY_CHARACTERS, context_of, split_summary
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr.trials.registry.registry_client import WAY_OUT
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr_app.arguments import EXAMPLE
from mgnet_ctr_app.display.findings import finding
from mgnet_ctr_app.display.report import audit_fragment, report_fragment, write_audit_report, write_report
from mgnet_ctr_app.sources import EXAMPLE_PAPER, is_example

MAX_STATEMENTS = 500
AUDIT_DOWNLOADS = (".html", ".json")
CHECK_DOWNLOADS = (".csv", ".xlsx", ".html")
SENTENCES, LINES, NOTE = TEXT_KINDS = ("Running text", "One statement a line", "A patient's note")


class Reply(NamedTuple):
    html: str
    downloads: list[Path]
    """The files to download, in the order of `AUDIT_DOWNLOADS` or `CHECK_DOWNLOADS`."""


@dataclass(frozen=True)
class FormHandler:
    check: CtrEntailmentPipeline
    library: TrialLibrary
    folder: Path
    """The folder for uploads and downloads."""

    @cached_property
    def version(self) -> str:
        return self.check.model.version  # A hash of all the weights, too slow to repeat for each request.

    def trial(self, typed: str | None, upload: str | None) -> Trial | None:
        typed = (typed or "").strip()
        if upload and typed:
            raise InputError(f"There is both an uploaded record and the name {typed[:40]!r}. Remove one of them.")
        if upload:
            return TrialLibrary().get(Path(upload))  # A library of its own, so that the upload is not kept.
        if not typed:
            return None
        # Anything else would be taken for a path on the server.
        if not (nct_id(typed) or is_example(typed)):
            raise InputError(
                f"{typed[:40]!r} is not an NCT id. Type NCT and eight digits, or '{EXAMPLE}', or upload a record."
            )
        return self.library.get(typed)

    def audit(self, upload: str | None, text: str, trial: Trial | None, progress: Callable[[int, int], None]) -> Reply:
        if upload and text.strip():
            raise InputError("There is both an uploaded paper and pasted text. Remove one of them.")
        if not upload and not text.strip():
            raise InputError("Upload a paper, or paste its text.")
        if trial is None and text == EXAMPLE_PAPER.read_text(encoding="utf-8"):
            trial = self.library.get(EXAMPLE)  # Its id is in no registry, and in no folder of --trials.
        audit = self.check.audit(Path(upload) if upload else text, trial, progress=progress)
        report, data = downloads = self._new_files("audit", AUDIT_DOWNLOADS)
        write_audit_report(audit, report, self.version)
        data.write_text(json.dumps(audit, indent=2), encoding="utf-8")
        return Reply(audit_fragment(audit, self.version), downloads)

    def check_text(self, primary: Trial | None, secondary: Trial | None, section: str, text: str, kind: str) -> Reply:
        if primary is None:
            raise InputError("Type the trial's NCT id, or upload its record.")
        statements, context = _statements_and_context(text, kind)
        premise = {"primary": primary, "secondary": secondary, "section": section, "context": context}
        queries: dict[int, Query] = {}
        results: dict[int, dict[str, Any]] = {}
        for number, statement in enumerate(statements, 1):
            try:
                queries[number] = read_query({"statement": statement, **premise}, self.library)
            except InputError as error:
                results[number] = {"error": str(error)}
        results.update(zip(queries, self.check(list(queries.values())), strict=True))

        named = {"trial": primary.id, "secondary": secondary.id if secondary else None, "section": section}
        answers, findings = [], []
        for number, statement in enumerate(statements, 1):
            columns = {name: value for name, value in named.items() if value} | {"statement": statement}
            row = Row(str(number), columns, {"number": number} | columns, Path(), f"line {number}")
            answers.append(Answer(row, results[number]))
            findings.append(finding(row.id, statement, queries.get(number), results[number]))

        *tables, report = downloads = self._new_files("verdicts", CHECK_DOWNLOADS)
        for table in tables:
            WRITERS[table.suffix](answers, table)
        rectify = self.check.options().rectify
        write_report(findings, report, self.version, rectify)
        return Reply(report_fragment(findings, self.version, rectify), downloads)

    def explain(self, error: Exception) -> str:
        """Rewrites an error's message for the page: advice names the page's fields, and paths become file names."""
        message = str(error).replace(WAY_OUT, "download the record as JSON from ClinicalTrials.gov and upload it here")
        message = re.sub(rf"{re.escape(str(self.folder))}[/\\]\w+[/\\]", "", message)
        advice = " Type its NCT id in the trial's field, or upload its record."
        return message + advice if isinstance(error, UnclearTrialError) else message

    def _new_files(self, name: str, endings: tuple[str, ...]) -> list[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return [folder / f"{name}{ending}" for ending in endings]


def _statements_and_context(text: str, kind: str) -> tuple[list[str], str]:
    if len(text) > MAX_SUMMARY_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_SUMMARY_CHARACTERS:,} characters. Split it.")
    lines = [re.sub(r"^([-*•]|\d+[.)])\s+", "", line.strip()) for line in text.splitlines() if line.strip()]
    statements = split_summary(text) if kind == SENTENCES else lines if kind == LINES else [text.strip()]
    if not any(statements):
        raise InputError("Paste at least one statement.")
    if len(statements) > MAX_STATEMENTS:
        raise InputError(
            f"There are {len(statements):,} statements; the page's limit is {MAX_STATEMENTS}. Check fewer at a time."
        )
    # Sentences that were typed one a line are separate statements, which do not explain each other.
    return statements, "" if statements == lines else context_of(statements)
