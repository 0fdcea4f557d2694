"""Converts a result to a `Finding`: the plain data that the terminal, the report and the web page display."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Query
from mgnet_ctr.trials.trial import Line, Section, Trial
from mgnet_ctr_app.display.criteria import criteria_groups
from mgnet_ctr_app.display.marking import (
    confirmed_notes,
    pieces,
    reasons_for_silence,
    unaddressed_parts,
    wrong_notes,
)

Finding = dict[str, Any]

PARTLY = "Partly"
"""The verdict shown in place of NotAddressed when the record confirms at least one claim."""
VERDICT_WORDS = {
    ENTAILMENT: "Entailment",
    CONTRADICTION: "Contradiction",
    PARTLY: "Partly confirmed",
    NOT_ADDRESSED: "Not addressed",
    None: "Evidence only",
}


def percent(score: float) -> str:
    """Formats a confidence. It stops at 99%, since no model can promise 100%."""
    return f"{min(score, 0.99):.0%}"


def shown_verdict(result: dict[str, Any]) -> str | None:
    """Returns the verdict to display, as a key of `VERDICT_WORDS`."""
    is_any_confirmed = any(claim["label"] == ENTAILMENT for claim in result.get("claims", ()))
    return PARTLY if result["label"] == NOT_ADDRESSED and is_any_confirmed else result["label"]


def finding(name: str, statement: object, query: Query | None, result: dict[str, Any]) -> Finding:
    """Prepares a result, or a dict with only `error`, for the report.

    A finding is plain JSON, so `predict` can store it on disk and drop the trial from memory.
    """
    shown: Finding = {"id": name, "statement": str(statement or ""), "error": result.get("error"), "trials": []}
    if query is None or shown["error"]:
        return shown
    shown |= statement_finding(query, result)
    shown["section"] = query.section
    shown["trials"] = [_trial_summary(trial) for trial in query.trials.values()]

    chosen: dict[tuple[Any, str], list[int]] = {}  # In the order of each section's best line.
    for line in result["evidence"]:
        chosen.setdefault((line["trial"], line["section"]), []).append(line["index"])
    shown["passages"] = [
        {"trial": query.trials[role].id, "role": role, "section": name, **passage}
        for (role, name), indexes in chosen.items()
        for passage in _passages(query.trials[role].sections[name], indexes)
    ]
    return shown


def statement_finding(query: Query, result: dict[str, Any]) -> Finding:
    """Returns the part of a finding that is about the statement, without the record's passages."""
    statement, claims = query.typed or query.statement, result.get("claims", [])
    # A wrong figure's note already gives the values that the calculation compared.
    is_told = any(c["label"] == CONTRADICTION and c["judged_by"] == "arithmetic" and c["record"] for c in claims)
    return {key: result[key] for key in ("score", "needs_review", "rectified")} | {
        "verdict": shown_verdict(result),
        "calculation": None if is_told else result["calculation"],
        "criteria": criteria_groups(result),
        "pieces": pieces(statement, claims),
        "wrong": wrong_notes(statement, claims),
        "confirmed": confirmed_notes(statement, claims),
        "unaddressed": unaddressed_parts(statement, claims),
        "reasons": reasons_for_silence(claims),
    }


def _trial_summary(trial: Trial) -> dict[str, Any]:
    return {"id": trial.id, "title": trial.title, "updated": trial.updated}


def _passages(section: Section, chosen: list[int]) -> Iterator[dict[str, Any]]:
    """Yields the evidence lines with some context, grouped by heading.

    The context is the adjacent lines or, in a table, the same row's other arms.
    """
    lines = section.lines
    rows = {lines[index].row for index in chosen} - {None}
    shown = set(chosen) | {line.index for line in lines if line.row in rows}
    for index in chosen:
        # In a table, the line above is another event in another arm, which would only distract.
        if lines[index].row is None:
            near = lines[max(index - 1, 0) : index + 2]
            shown |= {line.index for line in near if line.headings == lines[index].headings and not line.is_heading}

    previous: Line | None = None
    for headings, group in groupby((lines[index] for index in sorted(shown)), key=lambda line: line.headings):
        entries = []
        for line in group:
            follows_gap = previous is not None and previous.headings == headings and previous.index + 1 < line.index
            entries.append({"text": line.text.strip(), "chosen": line.index in chosen, "follows_gap": follows_gap})
            previous = line
        yield {"headings": list(headings), "lines": entries}
