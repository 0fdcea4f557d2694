"""An audit's summary, laid out for a terminal."""

from typing import Any

from rich.text import Text

from mgnet_ctr_app.display.audit_summary import COUNT_WORDS, Audit, place_name, summarize
from mgnet_ctr_app.display.console import DISCLAIMER, highlighted, print_lines, signed
from mgnet_ctr_app.printable import printable


def print_audit(audit: Audit, has_report: bool) -> None:
    summary = summarize(audit)
    advice = "" if has_report else "--html FILE writes the paper, marked up claim by claim. "
    sections = [_header(summary), _conflicts(summary), _outcomes(summary), _harms(summary)]
    lines = [line for section in sections for line in (*section, Text())]
    print_lines([*lines, Text(_tally(summary)), Text(f"{advice}{DISCLAIMER}", "dim")])


def _header(summary: dict[str, Any]) -> list[Text]:
    trial = summary["trial"]
    date = f" (record of {trial['date']})" if trial["date"] else ""
    lines = [Text(printable(summary["title"]), "bold"), Text(printable(f"{trial['id']}  {trial['title']}{date}"))]
    if not trial["has_results"]:
        lines.append(Text("The record has no posted results, so the paper's results cannot be checked.", "yellow"))
    return lines


def _conflicts(summary: dict[str, Any]) -> list[Text]:
    lines = [Text(f"Conflicts with the record: {len(summary['conflicts']) or 'none found'}", "bold")]
    for number, conflict in enumerate(summary["conflicts"], 1):
        doubt = ("  NEEDS REVIEW" * conflict["needs_review"], "bold yellow")
        lines.append(Text.assemble(f"{number}. ", (printable(place_name(conflict["place"])), "dim"), doubt))
        lines.append(Text("   ") + highlighted(conflict["pieces"]))
        lines += [signed("✗", "red", f"{note['parts']}: {note['says']}") for note in conflict["wrong"]]
        if not any(note["record"] for note in conflict["wrong"]):
            lines += [signed("-", "dim", line["text"].strip()) for line in conflict["evidence"]]
    return lines


def _outcomes(summary: dict[str, Any]) -> list[Text]:
    lines = [Text.assemble(("Outcomes. ", "bold"), summary["outcome_tally"])]
    for outcome in summary["outcome_findings"]:
        place = f" ({place_name(outcome['sentences'][0]['place'])})" if outcome["sentences"] else ""
        lines.append(signed("✗", "red", f"{outcome['finding_words']}: {outcome['title']}{place}"))
        lines.append(Text(f"     {printable(outcome['note'])}"))
    return lines


def _harms(summary: dict[str, Any]) -> list[Text]:
    lines = [Text.assemble(("Harms.", "bold"), "" if summary["harms"] else " The record posts none.")]
    for harm in summary["harms"]:
        sign, colour = ("✓", "green") if harm["mentioned"] else ("✗", "red") if harm["finding"] else ("-", "dim")
        status = "Mentioned" if harm["mentioned"] else "Not mentioned"
        lines.append(signed(sign, colour, f"{status}: {harm['title']} ({harm['counts']})"))
    return lines


def _tally(summary: dict[str, Any]) -> str:
    counts = ", ".join(f"{count} {COUNT_WORDS[verdict]}" for verdict, count in summary["counts"].items())
    reasons = f" ({summary['skip_reasons']})" if summary["skip_reasons"] else ""
    return f"Sentences and table rows: {counts or 'none'}{reasons}."
