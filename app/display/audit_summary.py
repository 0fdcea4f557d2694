"""Summarizes an audit for the terminal and the report, with the most important findings first."""

from collections import Counter
from typing import Any

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED
from mgnet_ctr_app.display.findings import PARTLY, shown_verdict
from mgnet_ctr_app.display.marking import pieces, wrong_notes

Audit = dict[str, Any]
"""The result of `check.audit`."""

MOST_LISTED = 3
"""The most arms, or omitted secondary outcomes, to list one by one. More are summarized in one line."""
SKIPPED = "Skipped"
COUNT_WORDS = {
    CONTRADICTION: "contradicted",
    ENTAILMENT: "confirmed",
    PARTLY: "partly confirmed",
    NOT_ADDRESSED: "not in the record",
    SKIPPED: "not checked",
}
SKIP_REASONS = {
    "background": "background",
    "other study": "about other studies",
    "procedure": "study procedure",
    "too long": "too long",
    "unread table": "in a table that could not be read",
}
OUTCOME_FINDINGS = {
    "demoted": "Demoted",
    "promoted": "Promoted",
    "omitted": "Not found",
    "time frame": "Time frame changed",
    "unregistered": "Not registered",
}
OUTCOME_STATUSES = {"reported": "reported", "mentioned": "only mentioned", "omitted": "not found"}


def summarize(audit: Audit) -> dict[str, Any]:
    outcomes = [_outcome(outcome) for outcome in audit["outcomes"]]
    harms = [harm | {"counts": _arm_counts(harm["arms"])} for harm in audit["harms"]]
    conflicts = [_conflict(sentence) for sentence in audit["sentences"] if sentence["label"] == CONTRADICTION]
    counts = Counter(map(shown_verdict, audit["sentences"])) + Counter({SKIPPED: len(audit["skipped"])})
    reasons = Counter(SKIP_REASONS.get(each["reason"], each["reason"]) for each in audit["skipped"])
    return {
        "title": audit["document"]["title"] or audit["document"]["name"] or "Untitled text",
        "trial": audit["trial"],
        "conflicts": sorted(conflicts, key=lambda each: (each["needs_review"], not each["has_wrong_figure"])),
        "outcomes": outcomes,
        "outcome_findings": _outcome_findings(outcomes),
        "queried_outcomes": [outcome for outcome in outcomes if outcome["finding"]],
        "outcome_tally": _outcome_tally(outcomes, audit["document"]["is_abstract"]),
        "harms": sorted(harms, key=lambda harm: not harm["finding"]),
        "harm_findings": [harm for harm in harms if harm["finding"]],
        "counts": {verdict: counts[verdict] for verdict in COUNT_WORDS if counts[verdict]},
        "skip_reasons": ", ".join(f"{count} {reason}" for reason, count in reasons.most_common()),
    }


def place_name(place: dict[str, Any]) -> str:
    """Formats a sentence's location: "Results > Safety, paragraph 2, page 4", or "Table 2, page 5"."""
    parts = [
        place["table"] or place["section"],
        place["paragraph"] and f"paragraph {place['paragraph']}",
        place["page"] and f"page {place['page']}",
    ]
    name = ", ".join(filter(None, parts)) or "table"
    return name[0].upper() + name[1:]


def _conflict(sentence: dict[str, Any]) -> dict[str, Any]:
    statement, claims = sentence["statement"], sentence["claims"]
    return {
        "place": sentence["place"],
        "pieces": pieces(statement, claims),
        "wrong": wrong_notes(statement, claims),
        "evidence": sentence["evidence"][:1],
        "score": sentence["score"],
        "needs_review": sentence["needs_review"],
        "has_wrong_figure": any(c["label"] == CONTRADICTION and c["judged_by"] == "arithmetic" for c in claims),
    }


def _outcome(outcome: dict[str, Any]) -> dict[str, Any]:
    return outcome | {
        "finding_words": OUTCOME_FINDINGS.get(outcome["finding"]),
        "status_words": OUTCOME_STATUSES[outcome["status"]],
        "is_primary": "primary" in (outcome["type"], outcome["called"]),
    }


def _outcome_findings(outcomes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Lists the outcomes that have a finding, primary ones first.

    If more than `MOST_LISTED` other outcomes are omitted, they are merged into one last entry.
    """
    findings = sorted((each for each in outcomes if each["finding"]), key=lambda each: not each["is_primary"])
    minor = [each for each in findings if each["finding"] == "omitted" and not each["is_primary"]]
    if len(minor) <= MOST_LISTED:
        return findings
    titles = "; ".join(each["title"] for each in minor[:MOST_LISTED])
    together = {
        "title": f"{len(minor)} outcomes that are not primary",
        "note": f"{titles}; and {len(minor) - MOST_LISTED} more.",
        "sentences": [],
        "evidence": [],
    }
    return [*(each for each in findings if each not in minor), minor[0] | together]


def _outcome_tally(outcomes: list[dict[str, Any]], is_abstract: bool) -> str:
    """Counts the registered outcomes by status, as in "Of 4 registered: 3 reported, 1 not found."."""
    counts = Counter(outcome["status"] for outcome in outcomes if outcome["type"] != "unregistered")
    if not counts:
        return "The record registers no outcomes."
    tally = ", ".join(f"{counts[status]} {words}" for status, words in OUTCOME_STATUSES.items() if counts[status])
    excuse = " An abstract need not report secondary outcomes." if is_abstract and counts["omitted"] else ""
    return f"Of {counts.total()} registered: {tally}.{excuse}"


def _arm_counts(arms: list[dict[str, Any]]) -> str:
    shares = [arm["affected"] / arm["at_risk"] for arm in arms if arm["affected"] is not None and arm["at_risk"]]
    if len(shares) > MOST_LISTED:
        return f"{min(shares):.1%} to {max(shares):.1%} across {len(shares)} arms"
    counts = [
        f"{arm['arm']} {arm['affected']}" + (f"/{arm['at_risk']}" if arm["at_risk"] else "")
        for arm in arms
        if arm["affected"] is not None
    ]
    return ", ".join(counts) or "no counts in the record"
