"""Verdicts laid out for a terminal."""

import re
from collections import Counter
from typing import Any

from rich.console import Console
from rich.text import Text

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Query
from mgnet_ctr_app.display.findings import PARTLY, VERDICT_WORDS, Finding, percent, verdict_shown
from mgnet_ctr_app.printable import printable

SHOWN_LINES = 3
MOST_IN_DETAIL = 3
"""With more statements than this, the evidence for sound ones would bury the wrong ones."""
_COLOURS = {ENTAILMENT: "green", CONTRADICTION: "red", PARTLY: "cyan", NOT_ADDRESSED: "blue", None: "default"}


def print_findings(queries: list[Query], results: list[dict[str, Any]]) -> None:
    """All `queries` are on the same trials."""
    lines = []
    for role, trial in queries[0].trials.items():
        name = f"{role.capitalize()}: {trial.id}" if queries[0].secondary else trial.id
        date = f" (record of {trial.updated})" if trial.updated else ""
        lines.append(Text.assemble((printable(name), "bold"), printable(f"  {trial.title}{date}".rstrip())))
    verdicts = [verdict_shown(query, result) for query, result in zip(queries, results, strict=True)]
    for number, (query, result, shown) in enumerate(zip(queries, results, verdicts, strict=True), 1):
        lines += [Text(), _statement(number, shown), _verdict(shown), *_notes(shown)]
        if _needs_grounds(shown, is_brief=len(results) > MOST_IN_DETAIL):
            lines += _grounds(query, shown["calculation"], result["evidence"])
    lines += [Text(), Text(_tally(verdicts), "dim")]

    console = Console(soft_wrap=True)
    if console.is_terminal:  # A pipe gets whole lines, for grep.
        lines = [part for line in lines for part in _wrapped(line, console)]
    with console.capture() as captured:  # Printed by us, because rich would exit by itself on a closed pipe.
        console.print(Text("\n").join(lines))
    print(captured.get(), end="")


def _wrapped(line: Text, console: Console) -> list[Text]:
    """What runs over stands under the line's first word."""
    indent = len(re.split(r"[^\s\d.✗✓?-]|(?<=[.✗✓?-] )", line.plain, maxsplit=1)[0])
    first, *rest = line[indent:].wrap(console, max(console.width - indent, 20))
    return [line[:indent] + first, *(Text(" " * indent) + part for part in rest)]


def _statement(number: int, shown: Finding) -> Text:
    line = Text(f"{number}. ", "bold")
    for piece in shown["pieces"]:
        wrong = "red reverse" if piece["is_whole"] else "red underline"  # A figure stands out from its clause.
        line.append(printable(piece["text"]), wrong if piece["label"] == CONTRADICTION else None)
    return line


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
    return [Text.assemble("   ", (sign, _COLOURS[label]), f" {printable(text)}") for sign, label, text in notes]


def _needs_grounds(shown: Finding, is_brief: bool) -> bool:
    """An accusation always has its grounds, but not twice. An evidence-only model has nothing else to show."""
    if shown["verdict"] == CONTRADICTION:
        return not (shown["wrong"] and all(note["record"] for note in shown["wrong"]))
    return shown["verdict"] is None or not (is_brief or shown["reasons"])


def _grounds(query: Query, calculation: str | None, evidence: list[dict[str, Any]]) -> list[Text]:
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
    return f"{tally}{advice}Not for clinical decisions."
