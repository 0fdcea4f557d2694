"""The HTML reports, on statements and on a paper. Each is one file, with no scripts and no requests."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mgnet_ctr.statements.query import CONTRADICTION
from mgnet_ctr_app.display.audit_summary import COUNT_WORDS, Audit, place_name, summarize
from mgnet_ctr_app.display.findings import VERDICT_WORDS, Finding, percent
from mgnet_ctr_app.display.marked_paper import cited_record, line_anchor, marked_parts
from mgnet_ctr_app.printable import printable


def write_report(findings: Iterable[Finding], path: Path, version: str, rectify: str | None) -> None:
    """Writes the report on statements. It iterates over `findings` several times, and keeps none in memory."""
    _write(path, _statements_content(findings, version, rectify))


def write_audit_report(audit: Audit, path: Path, version: str) -> None:
    _write(path, _audit_content(audit, version))


def report_fragment(findings: Iterable[Finding], version: str, rectify: str | None) -> str:
    """Renders the report's body alone, for a page that already has the report's styles."""
    return _render(_statements_content(findings, version, rectify))


def audit_fragment(audit: Audit, version: str) -> str:
    return _render(_audit_content(audit, version))


def _write(path: Path, content: dict[str, Any]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_templates().get_template("report.html").generate(content))


def _render(content: dict[str, Any]) -> str:
    return _templates().get_template(content["body"]).render(content)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("mgnet_ctr_app"),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),  # Runs before escaping.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "place_name": place_name, "anchor": line_anchor}
    environment.globals |= {"words": VERDICT_WORDS, "count_words": COUNT_WORDS, "today": date.today}
    return environment


def _part(finding: Finding) -> str:
    if finding["error"]:
        return "failed"
    return "wrong" if finding["verdict"] == CONTRADICTION else "review" if finding["needs_review"] else "settled"


def _audit_content(audit: Audit, version: str) -> dict[str, Any]:
    return summarize(audit) | {
        "body": "audit.html",
        "page_title": f"Audit: {audit['trial']['id']}",
        "file_name": audit["document"]["name"],
        "paper": marked_parts(audit),
        "record": cited_record(audit),
        "version": version,
    }


def _statements_content(findings: Iterable[Finding], version: str, rectify: str | None) -> dict[str, Any]:
    parts: Counter[str] = Counter()
    verdicts: Counter[str | None] = Counter()
    to_review = 0
    trials = {}
    sections = set()
    for finding in findings:
        parts[_part(finding)] += 1
        if not finding["error"]:
            verdicts[finding["verdict"]] += 1
            to_review += finding["needs_review"]
            sections.add(finding["section"])
        trials.update({tuple(trial.values()): trial for trial in finding["trials"]})
    return {
        "body": "findings.html",
        "page_title": "Statement check" + (f": {next(iter(trials))[0]}" if len(trials) == 1 else ""),
        "only_section": sections.pop() if len(sections) == 1 else None,
        "findings_in": lambda part: (finding for finding in findings if _part(finding) == part),
        "parts": parts,
        "verdicts": verdicts,
        "to_review": to_review,
        "trials": list(trials.values()),
        "version": version,
        "rectify": rectify,
    }
