"""Writes facts for the verdict member about a statement on NLI4CT's extracts that the arithmetic cannot decide."""

import re
from collections.abc import Iterator, Sequence

from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.checks.limits import limit_facts
from mgnet_ctr.arithmetic.checks.steps import VERDICTS, lines_of, short_name, stated, worked_steps
from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import Cell, Row, RowKind
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.contrast_cells import arm_values
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.arithmetic.linking.rows.arm_cells import written
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.units import PERCENT
from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.trials.trial import ADVERSE_EVENTS

MOST_WORDS = 60
"""The word limit for all facts together. They go in front of the premise, and those that do not fit are left out."""
WORTH_TELLING = 0.35
"""The probability above which a confirming link becomes a fact. A contradicting link needs more than 0.5."""
NAMED_SHARE = 0.5
"""The share of a row's name that a clause must contain to count as naming that row."""
MOST_ROWS, MOST_ARMS = 2, 4

Fact = tuple[str, Sequence[LineKey]]


def facts_for(links: Sequence[Link], candidates: Candidates) -> Calculation | None:
    texts: list[str] = []
    lines: dict[LineKey, None] = {}
    for text, own_lines in _facts(links, candidates):
        if text and text not in texts and (not texts or len(" ".join([*texts, text]).split()) <= MOST_WORDS):
            texts.append(text)
            lines |= dict.fromkeys(own_lines)
    return Calculation(None, "; ".join(texts), tuple(lines)) if texts else None


def _facts(links: Sequence[Link], candidates: Candidates) -> Iterator[Fact]:
    """Yields each fact with its lines, most important first."""
    view, sentence = candidates.view, candidates.view.sentence
    linked = [link for link in links if link.best and (link.wrong > 0.5 or link.right > max(link.wrong, WORTH_TELLING))]
    equal = [link for link in linked if link.right > link.wrong and link.best and is_posted_as_stated(link)]
    for link in sorted(linked, key=lambda link: -link.wrong):
        if link not in equal:
            yield worked_steps([link], sentence), lines_of([link])
    if equal:
        yield f"{', '.join(stated(link.figure, sentence) for link in equal)} found, {VERDICTS[True]}", lines_of(equal)
    unlinked = [link.figure for link in links if link not in linked and link.figure.is_exact]
    if len(candidates.figures) <= 4 and unlinked:
        yield from ((text, [line]) for text, line in limit_facts(candidates))
    if absent := [figure for figure in unlinked if not len(view.index.rows_holding(figure))]:
        yield f"not in the record: {', '.join(stated(figure, sentence) for figure in absent[:4])}", ()
    yield from commonest_events(view)
    if len(equal) < 2:
        for row in _named_rows(linked, candidates):
            yield _row_fact(row, view)
            yield from _significance(row, candidates)


def is_posted_as_stated(link: Link) -> bool:
    assert link.best is not None
    figure, cell = link.figure, link.best.cell
    is_restated = figure.value == cell.value and not figure.is_implied
    return is_restated or (
        figure.is_exact and figure.part not in (Part.DIFFERENCE, Part.RATIO) and figure.unit in ("", PERCENT, cell.unit)
    )


def _named_rows(linked: Sequence[Link], candidates: Candidates) -> Iterator[Row]:
    """Yields up to `MOST_ROWS` rows: the linked ones, then those whose names best match the clause's other words."""
    view, weight = candidates.view, candidates.view.index.weight
    rows = [row for row in candidates.rows if row.kind not in (RowKind.TEXT, RowKind.ANALYSIS)]
    sure = [link.best.row for link in linked if link.best and link.best.row in rows]
    words = view.words

    def fit(row: Row) -> float:
        name = row.label | row.title
        share = weight(name & view.words) / max(weight(name), 1)
        return weight(name & words) * (0.4 + share) * (share >= NAMED_SHARE or (weight(name & words) > 5))

    for _ in range(MOST_ROWS):
        row = sure.pop(0) if sure else max(rows, key=fit, default=None)
        if row is None or not (fit(row) or any(link.best and link.best.row is row for link in linked)):
            return
        words -= row.words
        sure = [other for other in sure if other is not row]
        yield row


def _row_fact(row: Row, view: ClauseView) -> Fact:
    """Writes the row's values for the arms named, and compares them if there are two."""
    named = [place for mention in view.arms_in(row).mentions for place in sorted(mention.arms)]
    columns = [place for place, arm in enumerate(row.arms) if arm.position]
    places = list(dict.fromkeys(named + (columns if len(named) < 2 else [])))[:MOST_ARMS] or [0]
    cells = [values[-1] for place in places if (values := arm_values(row, place))]
    if not cells:
        return "", ()
    parts = [", ".join(f"{cell.text} in {short_name(row.arm_text(cell))}" for cell in cells), row.remark]
    by_name = {short_name(row.arm_text(cell)): cell for cell in cells}
    if len(cells) == len(by_name) == 2 and not row.remark:
        parts.append(contrast(by_name))
    if not named:
        totals = (arm_values(row, place) for place, arm in enumerate(row.arms) if not arm.position and columns)
        parts += [f"{values[-1].text} in {row.arm_text(values[-1])}" for values in totals if values]
    return f"{short_name(row.name)}: {'; '.join(filter(None, parts))}", [line for cell in cells for line in cell.lines]


def contrast(cells: dict[str, Cell]) -> str:
    """Compares two arms' values, keyed by arm name: "higher in Fictumab by 16.0 points (2.1 times)"."""
    in_order = sorted(cells.items(), key=lambda item: item[1].value)
    (low_name, low), (high_name, high) = in_order[0], in_order[-1]
    if low.value == high.value:
        return "the same in both"
    gap = high.value - low.value
    amount = f"{gap:.1f} points" if high.unit == PERCENT else written(round(gap, 6))
    if high.value <= 0:
        return f"a larger fall in {low_name} by {amount}"
    ratio = f" ({high.value / low.value:.1f} times)" if 0 < 1.5 * low.value <= high.value else ""
    return f"higher in {high_name} by {amount}{ratio}"


def _significance(row: Row, candidates: Candidates) -> Iterator[Fact]:
    analyses = [other for other in candidates.rows if other.kind is RowKind.ANALYSIS and other.table == row.table]
    if len(analyses) == 1:
        yield from ((cell.text, cell.lines) for cell in analyses[0].cells if cell.part is Part.SIGNIFICANCE)


def commonest_events(view: ClauseView) -> Iterator[Fact]:
    text = view.text
    if view.query.section not in (None, ADVERSE_EVENTS) or not re.search("most (?:common|freq|prev)|commonest", text):
        return
    events = [row for row in view.index.rows if row.kind is RowKind.EVENT]
    if "serious" in text:
        events = [row for row in events if row.name.endswith("(serious)") != ("non-serious" in text)] or events
    for row in events[:1]:
        named = [min(mention.arms) for mention in view.arms_in(row).mentions]
        for place in (named or [n for n, arm in enumerate(row.arms) if not arm.position] or [0])[:2]:
            counted = [(values[0], each) for each in events if (values := arm_values(each, place))]
            top = sorted(counted, key=lambda pair: -pair[0].value)[:3]
            listed = ", ".join(f"{each.name} {cell.value:.0f}" for cell, each in top)
            yield f"most common in {row.arms[place].title}: {listed}", [cell.lines[0] for cell, _ in top]
