"""Verdicts laid out for a terminal."""

import re
from collections import Counter
from typing import Any

from rich.console import Console
from rich.text import Text

from mgnet_ctr.statements.query import Query
from mgnet_ctr_app.findings import VERDICT_WORDS, percent
from mgnet_ctr_app.printable import printable

SHOWN_LINES = 3
_COLOURS = {"Entailment": "green", "Contradiction": "red", "NotAddressed": "blue", None: "default"}


def print_findings(queries: list[Query], results: list[dict[str, Any]]) -> None:
    """All `queries` are on the same trials."""
    lines = []
    for role, trial in queries[0].trials.items():
        name = f"{role.capitalize()}: {trial.id}" if queries[0].secondary else trial.id
        date = f" (record of {trial.updated})" if trial.updated else ""
        lines.append(Text.assemble((printable(name), "bold"), printable(f"  {trial.title}{date}".rstrip())))
    for number, (query, result) in enumerate(zip(queries, results, strict=True), 1):
        lines += [Text(), Text(f"{number}. {printable(query.statement)}", "bold"), *_details(query, result)]
    lines += [Text(), Text(_tally(results), "dim")]

    console = Console(soft_wrap=True)
    if console.is_terminal:  # A pipe gets whole lines, for grep.
        lines = [part for line in lines for part in _wrapped(line, console)]
    with console.capture() as captured:  # Printed by us, because rich would exit by itself on a closed pipe.
        console.print(Text("\n").join(lines))
    print(captured.get(), end="")


def _wrapped(line: Text, console: Console) -> list[Text]:
    """What runs over stands under the line's first word."""
    indent = len(re.split(r"[^\s\d.-]|(?<=[.-] )", line.plain, maxsplit=1)[0])
    first, *rest = line[indent:].wrap(console, max(console.width - indent, 20))
    return [line[:indent] + first, *(Text(" " * indent) + part for part in rest)]


def _details(query: Query, result: dict[str, Any]) -> list[Text]:
    verdict = Text.assemble("   ", (VERDICT_WORDS[result["label"]], f"bold {_COLOURS[result['label']]}"))
    if result["score"] is not None:
        verdict.append(f" {percent(result['score'])}")
    if result["needs_review"]:
        verdict.append("  NEEDS REVIEW", "bold yellow")
    if result["rectified"]:
        verdict.append("  (changed to agree with another statement)")
    lines = [verdict]
    if result["calculation"]:
        lines.append(Text(f"   Calculation: {printable(result['calculation'])}"))
    above = None
    for line in result["evidence"][:SHOWN_LINES]:
        place = [query.trials[line["trial"]].id if query.secondary else "", line["section"], line["context"]]
        if place != above:
            lines.append(Text(f"   {printable(' > '.join(filter(None, place)))}", "dim"))
        lines.append(Text(f"     - {printable(line['text'].strip())}"))
        above = place
    if (hidden := len(result["evidence"]) - SHOWN_LINES) > 0:
        lines.append(Text(f"   and {hidden} more; --html or --json gives all the evidence", "dim"))
    return lines


def _tally(results: list[dict[str, Any]]) -> str:
    counts = Counter(result["label"] for result in results)
    verdicts = ", ".join(f"{counts[label]} {words.lower()}" for label, words in VERDICT_WORDS.items() if counts[label])
    tally = f"{verdicts}; {sum(result['needs_review'] for result in results)} to review. " if len(results) > 1 else ""
    return f"{tally}Not for clinical decisions."
