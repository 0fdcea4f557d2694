"""Verdicts laid out for a terminal."""

from collections import Counter
from typing import Any

from rich.text import Text

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Query
from mgnet_ctr_app.display.console import DISCLAIMER, highlighted, print_lines, signed
from mgnet_ctr_app.display.criteria import FAILED, MET, NOT_STATED
from mgnet_ctr_app.display.findings import PARTLY, VERDICT_WORDS, Finding, percent, statement_finding
from mgnet_ctr_app.printable import printable

SHOWN_LINES = 3
MOST_IN_DETAIL = 3
"""With more statements than this, verdicts other than Contradiction get no evidence, so that errors stand out."""
_COLOURS = {ENTAILMENT: "green", CONTRADICTION: "red", PARTLY: "cyan", NOT_ADDRESSED: "blue", None: "default"}
_CRITERION_SIGNS = {FAILED: ("✗", "red"), NOT_STATED: ("?", "blue")}


def print_findings(queries: list[Query], results: list[dict[str, Any]]) -> None:
    """Prints the verdicts. All `queries` must have the same trials and section."""
    lines = []
    for role, trial in queries[0].trials.items():
        name = f"{role.capitalize()}: {trial.id}" if queries[0].secondary else trial.id
        date = f" (record of {trial.updated})" if trial.updated else ""
        lines.append(Text.assemble((printable(name), "bold"), printable(f"  {trial.title}{date}".rstrip())))
    if section := queries[0].section:
        lines.append(Text(f"Only the {section} section of the record was read."))
    verdicts = [statement_finding(query, result) for query, result in zip(queries, results, strict=True)]
    for number, (query, result, shown) in enumerate(zip(queries, results, verdicts, strict=True), 1):
        lines += [Text(), Text(f"{number}. ", "bold") + highlighted(shown["pieces"]), _verdict(shown)]
        lines += _criteria(shown["criteria"]) or _notes(shown)
        if _needs_evidence(shown, is_brief=len(results) > MOST_IN_DETAIL):
            lines += _evidence(query, shown["calculation"], result["evidence"])
    lines += [Text(), Text(_tally(verdicts), "dim")]

    print_lines(lines)


def _verdict(shown: Finding) -> Text:
    line = Text.assemble("   ", (VERDICT_WORDS[shown["verdict"]], f"bold {_COLOURS[shown['verdict']]}"))
    if shown["score"] is not None:
        line.append(f" {percent(shown['score'])}")
    if shown["needs_review"]:
        line.append("  NEEDS REVIEW", "bold yellow")
    if shown["rectified"]:
        line.append("  (changed to agree with another statement)")
    return line


def _notes(shown: Finding) -> list[Text]:
    notes = [("✗", CONTRADICTION, f"{note['parts']}: {note['says']}") for note in shown["wrong"]]
    if shown["verdict"] == PARTLY:
        notes.append(("✓", ENTAILMENT, f"Confirmed: {', '.join(note['parts'] for note in shown['confirmed'])}"))
        notes.append(("?", NOT_ADDRESSED, f"Not addressed: {', '.join(shown['unaddressed']) or 'the rest'}"))
    notes += [("?", NOT_ADDRESSED, reason) for reason in shown["reasons"]]
    return [signed(sign, _COLOURS[label], text) for sign, label, text in notes]


def _criteria(groups: list[dict[str, Any]]) -> list[Text]:
    """Lists the criteria that need attention, and counts the others."""
    lines = []
    for group in groups:
        lines.append(Text(f"   {group['title']}: {len(group['criteria'])}", "bold"))
        for criterion in group["criteria"] if group["status"] != MET else ():
            quote = f' (the note says "{criterion["quote"]}")' if criterion["quote"] else ""
            text = f"{criterion['kind'].capitalize()}: {criterion['text']}{quote}"
            lines.append(signed(*_CRITERION_SIGNS[group["status"]], text, indent=5))
    return lines


def _needs_evidence(shown: Finding, is_brief: bool) -> bool:
    """Decides whether to print evidence lines. A contradiction gets them unless its notes quote the record."""
    if shown["criteria"]:
        return False
    if shown["verdict"] == CONTRADICTION:
        return not (shown["wrong"] and all(note["record"] for note in shown["wrong"]))
    return shown["verdict"] is None or not (is_brief or shown["reasons"])


def _evidence(query: Query, calculation: str | None, evidence: list[dict[str, Any]]) -> list[Text]:
    lines = [Text(f"   Calculation: {printable(calculation)}")] if calculation else []
    above = None
    for line in evidence[:SHOWN_LINES]:
        place = [query.trials[line["trial"]].id if query.secondary else "", line["section"], line["context"]]
        if place != above:
            lines.append(Text(f"   {printable(' > '.join(filter(None, place)))}", "dim"))
        lines.append(Text(f"     - {printable(line['text'].strip())}"))
        above = place
    if (hidden := len(evidence) - SHOWN_LINES) > 0:
        lines.append(Text(f"   and {hidden} more; --html or --json gives all the evidence", "dim"))
    return lines


def _tally(verdicts: list[Finding]) -> str:
    counts = Counter(shown["verdict"] for shown in verdicts)
    words = ", ".join(f"{counts[verdict]} {name.lower()}" for verdict, name in VERDICT_WORDS.items() if counts[verdict])
    tally = f"{words}; {sum(shown['needs_review'] for shown in verdicts)} to review. " if len(verdicts) > 1 else ""
    advice = "--html or --json gives the evidence. " if len(verdicts) > MOST_IN_DETAIL else ""
    return f"{tally}{advice}{DISCLAIMER}"
