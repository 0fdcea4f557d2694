"""Builds rows from the numbers in a record's running text: criteria, doses, descriptions and comments."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mgnet_ctr.arithmetic.linking.cells import Cell, Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.rows.arm_cells import written
from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.figure_parts import read_figures
from mgnet_ctr.statements.claims.typography import plain, without_references
from mgnet_ctr.statements.query import LineKey, Role
from mgnet_ctr.trials.search.wording import concept_tokens, concepts
from mgnet_ctr.trials.trial import RESULTS, Trial

NEAR = 45
"""How many characters on each side of a number are taken as its context."""
LONGEST_TEXT = 2000
_TIMES_A_DAY = {2: r"twice[ -](?:a |per )?da|\bbid\b|b\.i\.d", 3: r"three times (?:a |per )?da|\btid\b|t\.i\.d"}


def text_rows(trial: Trial, role: Role) -> Iterator[Row]:
    """Yields one row for each line outside the tables that contains a number."""
    tables = trial.tables
    in_tables = {line for outcome in tables.outcomes for line in (outcome.line, *(a.line for a in outcome.analyses))}
    if tables.enrolment:  # A planned enrolment is not an actual count, so it is left to the verdict member.
        in_tables.add(tables.enrolment.line)
    limits = {limit.line: sign for limit, sign in ((tables.minimum_age, ">="), (tables.maximum_age, "<=")) if limit}
    seen = set()
    for line in trial.lines():
        is_tabled = line.row is not None or (line.section == RESULTS and line.index in in_tables)
        if is_tabled or line.text in seen or (line.is_heading and len(line.text) < 40):
            continue
        seen.add(line.text)
        key = LineKey(role, line.section, line.index)
        if cells := list(text_cells(line.text, key)):
            if line.text.startswith(("Minimum age", "Maximum age")) and line.index in limits:
                cells = [cell._replace(relation=limits[line.index]) for cell in cells]
            details = concepts(f"{line.text[:LONGEST_TEXT]} {line.context[:200]}")
            near = frozenset().union(*(cell.near for cell in cells))
            yield Row(RowKind.TEXT, "", key, frozenset(), near, details, cells=cells)


@lru_cache(maxsize=2048)  # Arms' titles and rows' labels come again in every table.
def _read(original: str) -> tuple[str, list[Figure]]:
    text = without_references(plain(original))
    return text, read_figures(text)


def text_cells(original: str, line: LineKey) -> Iterator[Cell]:
    text, figures = _read(original[:LONGEST_TEXT])
    for figure in figures:
        start, end = max(figure.start - NEAR, 0), figure.end + NEAR
        near = concepts(f"{text[start : figure.start]} {text[figure.end : end]}")
        shown = original[figure.start : figure.end]
        cell = Cell(
            figure.part,
            figure.value,
            shown,
            (line,),
            (),
            0.2 * figure.value * bool(figure.hedge),
            figure.unit,
            figure.relation,
            Origin.TEXT,
        )
        cell = cell._replace(near=near, noun=next(iter(concept_tokens(text[figure.end : end])), ""))
        yield cell
        if figure.part is Part.DOSE and "/day" not in figure.unit:
            for times in (times for times, words in _TIMES_A_DAY.items() if re.search(words, text[figure.end : end])):
                total = figure.value * times
                yield cell._replace(value=total, text=f"{shown} {times} times a day, or {written(total)} a day")
