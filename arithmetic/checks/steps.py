"""Puts a linked figure's check into words."""

from collections.abc import Iterable, Sequence
from textwrap import shorten

from mgnet_ctr.arithmetic.linking.candidates import Candidate
from mgnet_ctr.arithmetic.linking.cells import Origin, RowKind
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.statements.claims.clauses import Sentence
from mgnet_ctr.statements.claims.figure import VERBAL, Figure
from mgnet_ctr.statements.query import LineKey

LONGEST_NAME = 90
"""The most characters in a row's or an arm's name. The evidence still shows the full name."""
VERDICTS = {True: "as stated", False: "contrary to the statement"}


def stated(figure: Figure, sentence: Sentence) -> str:
    return sentence.original[figure.start : figure.end]


def short_name(name: str) -> str:
    """Shortens a long name, keeping the row's own label after the last comma if that label is short."""
    head, _, label = name.rpartition(", ")
    if len(name) > LONGEST_NAME and head and len(label) < LONGEST_NAME // 2:
        return f"{shorten(head, LONGEST_NAME - len(label), placeholder='…')}, {label}"
    return shorten(name, LONGEST_NAME, placeholder="…")


def place_of(candidate: Candidate) -> str:
    row, cell = candidate.row, candidate.cell
    arms = "" if row.kind is RowKind.ANALYSIS and len(row.arms) <= 3 else row.arm_text(cell)
    return ", ".join(filter(None, (short_name(row.name), short_name(arms))))


def record_says(candidate: Candidate) -> str:
    """Writes the record's value with its row and arm: "Nausea, Fictumab: 62/200 (31.0%)"."""
    said = ": ".join(filter(None, (place_of(candidate), candidate.cell.text)))
    return f"{said} ({candidate.row.remark})" if candidate.row.remark else said


def worked_steps(links: Iterable[Link], sentence: Sentence) -> str:
    """Explains the links' comparisons, one step for each cell, under the name of its row and arm."""
    by_cell: dict[tuple[str, str, bool], tuple[Candidate, list[Figure]]] = {}
    for link in links:
        if best := link.best:
            key = (place_of(best), best.cell.text, bool(best.agreement.holds))
            by_cell.setdefault(key, (best, []))[1].append(link.figure)
    steps, above = [], ""
    for (place, _, _), (best, figures) in by_cell.items():
        # After "62/200 is more than 30/200", a bare "62/200, as stated" says nothing new.
        wider = (each for each, _ in by_cell.values() if each.row is best.row and each.cell.text != best.cell.text)
        if (
            best.agreement.holds
            and not _relation(figures, True, sentence)
            and any(best.cell.text in each.cell.text for each in wider)
        ):
            continue
        steps.append(f"{place}: " * (place not in ("", above)) + step(figures, best, sentence))
        above = place
    return said_once(steps)


def said_once(steps: Sequence[str]) -> str:
    """Joins steps with semicolons. A verdict that they all share, such as "as stated", is given only at the end."""
    steps = list(dict.fromkeys(steps))
    for ending in (f", {verdict}" for verdict in VERDICTS.values()):
        if steps and all(each.endswith(ending) for each in steps):
            return "; ".join(each.removesuffix(ending) for each in steps) + ending
    return "; ".join(steps)


def step(figures: Sequence[Figure], candidate: Candidate, sentence: Sentence) -> str:
    holds = bool(candidate.agreement.holds)
    return f"{candidate.cell.text}{_relation(figures, holds, sentence)}, {VERDICTS[holds]}"


def _relation(figures: Sequence[Figure], holds: bool, sentence: Sentence) -> str:
    words = " and ".join(stated(figure, sentence) for figure in figures if figure.part not in VERBAL)
    if not words or (holds and all(figure.is_exact or figure.is_implied for figure in figures)):
        return ""
    if figures[0].is_implied:
        return " is not zero" if figures[0].value == 0 else " is not a majority"
    return f" is {'' if holds else 'not '}{words[0].lower()}{words[1:]}"


def lines_of(links: Iterable[Link]) -> tuple[LineKey, ...]:
    """Returns the linked cells' lines: those of values first, then the headings that gave a time point or a dose."""
    cells = sorted((link.best.cell for link in links if link.best), key=lambda cell: cell.origin is Origin.HEADING)
    return tuple(dict.fromkeys(line for cell in cells for line in cell.lines))
