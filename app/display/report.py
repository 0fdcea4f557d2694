"""The HTML report: one file, with no scripts and no requests."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mgnet_ctr.statements.query import CONTRADICTION
from mgnet_ctr_app.display.findings import VERDICT_WORDS, Finding, percent
from mgnet_ctr_app.printable import printable


def write_report(findings: Iterable[Finding], path: Path, version: str, rectify: str | None) -> None:
    """`findings` is gone through several times, so that no more than one need be in memory."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_templates().get_template("report.html").generate(_content(findings, version, rectify)))


def report_fragment(findings: Iterable[Finding], version: str, rectify: str | None) -> str:
    """The report's body, for a page that has `report_style`."""
    return _templates().get_template("findings.html").render(_content(findings, version, rectify))


def report_style() -> str:
    return _templates().get_template("report.css").render()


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
    environment.filters["percent"] = percent
    return environment


def _part(finding: Finding) -> str:
    if finding["error"]:
        return "failed"
    return "wrong" if finding["verdict"] == CONTRADICTION else "review" if finding["needs_review"] else "settled"


def _content(findings: Iterable[Finding], version: str, rectify: str | None) -> dict[str, Any]:
    parts: Counter[str] = Counter()
    verdicts: Counter[str | None] = Counter()
    to_review = 0
    trials = {}
    for finding in findings:
        parts[_part(finding)] += 1
        if not finding["error"]:
            verdicts[finding["verdict"]] += 1
            to_review += finding["needs_review"]
        trials.update({tuple(trial.values()): trial for trial in finding["trials"]})
    return {
        "findings_in": lambda part: (finding for finding in findings if _part(finding) == part),
        "parts": parts,
        "verdicts": verdicts,
        "to_review": to_review,
        "words": VERDICT_WORDS,
        "trials": list(trials.values()),
        "version": version,
        "rectify": rectify,
        "today": date.today().isoformat(),
    }
