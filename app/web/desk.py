"""What the web page does with one visitor's form. It keeps nothing between visitors."""

import re
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mgnet_ctr.pipelines.ctr_entailment import CtrEntailmentPipeline
from mgnet_ctr.statements.answers import WRITERS, Answer
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.query import Query
from mgnet_ctr.statements.rows import Row
from mgnet_ctr.statements.summary import MAX_SUMMARY_CHARACTERS, context_of, split_summary
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.nct_ids import nct_id
from mgnet_ctr.trials.trial import Trial
from mgnet_ctr_app.arguments import EXAMPLE
from mgnet_ctr_app.display.findings import finding
from mgnet_ctr_app.display.report import report_fragment, write_report
from mgnet_ctr_app.sources import is_example

MAX_STATEMENTS = 500
DOWNLOADS = (".csv", ".xlsx", ".html")


class Reply(NamedTuple):
    html: str
    downloads: list[Path]
    """In the order of `DOWNLOADS`."""


@dataclass(frozen=True)
class Desk:
    check: CtrEntailmentPipeline
    library: TrialLibrary
    folder: Path
    """Holds the uploads, and gets the downloads."""
    rectify: str | None = None
    binary: bool = False

    @cached_property
    def version(self) -> str:
        return self.check.model.version  # A hash of all the weights, too slow to repeat for each visitor.

    def trial(self, typed: str | None, upload: str | None) -> Trial | None:
        typed = (typed or "").strip()
        if upload and typed:
            raise InputError(f"There is both an uploaded record and the name {typed[:40]!r}. Remove one of them.")
        if upload:
            try:
                return TrialLibrary().get(Path(upload))  # A library of its own, so that the upload is not kept.
            except InputError as error:
                raise InputError(str(error).replace(upload, Path(upload).name)) from None
        if not typed:
            return None
        # Anything else would be taken for a path on the server.
        if not (nct_id(typed) or is_example(typed)):
            raise InputError(
                f"{typed[:40]!r} is not an NCT id. Type NCT and eight digits, or '{EXAMPLE}', or upload a record."
            )
        return self.library.get(typed)

    def answer(
        self, primary: Trial | None, secondary: Trial | None, section: str, text: str, is_summary: bool
    ) -> Reply:
        if primary is None:
            raise InputError("Type the trial's NCT id, or upload its record.")
        statements = _statements(text, is_summary)
        context = context_of(statements) if is_summary else ""  # Separate statements do not explain each other.
        premise = {"primary": primary, "secondary": secondary, "section": section, "context": context}
        queries: dict[int, Query] = {}
        results: dict[int, dict[str, Any]] = {}
        for number, statement in enumerate(statements, 1):
            try:
                queries[number] = read_query({"statement": statement, **premise}, self.library)
            except InputError as error:
                results[number] = {"error": str(error)}
        checked = self.check(list(queries.values()), rectify=self.rectify, binary=self.binary)
        results.update(zip(queries, checked, strict=True))

        named = {"trial": primary.id, "secondary": secondary.id if secondary else None, "section": section}
        answers, findings = [], []
        for number, statement in enumerate(statements, 1):
            columns = {name: value for name, value in named.items() if value} | {"statement": statement}
            answers.append(Answer(Row(str(number), columns, columns, Path(), f"line {number}"), results[number]))
            findings.append(finding(str(number), statement, queries.get(number), results[number]))

        folder = Path(tempfile.mkdtemp(dir=self.folder))
        *tables, report = downloads = [folder / f"verdicts{ending}" for ending in DOWNLOADS]
        for table in tables:
            WRITERS[table.suffix](answers, table)
        write_report(findings, report, self.version, self.rectify)
        return Reply(report_fragment(findings, self.version, self.rectify), downloads)


def _statements(text: str, is_summary: bool) -> list[str]:
    if len(text) > MAX_SUMMARY_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_SUMMARY_CHARACTERS:,} characters. Split it.")
    if is_summary:
        statements = split_summary(text)
    else:
        statements = [re.sub(r"^([-*•]|\d+[.)])\s+", "", line.strip()) for line in text.splitlines() if line.strip()]
    if not statements:
        raise InputError("Paste at least one statement.")
    if len(statements) > MAX_STATEMENTS:
        raise InputError(
            f"There are {len(statements):,} statements; the page's limit is {MAX_STATEMENTS}. Use 'mgnet-ctr predict'."
        )
    return statements
