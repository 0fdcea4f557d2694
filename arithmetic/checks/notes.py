"""The arithmetic's notes on a record's lines, which the verdict member reads beside them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mgnet_ctr.arithmetic.checks.facts import commonest_events, contrast, is_posted_as_stated
from mgnet_ctr.arithmetic.checks.limits import limit_facts, met_alternatives
from mgnet_ctr.arithmetic.checks.steps import stated, step
from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.contrast_cells import arm_values
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.statements.claims.figure import VERBAL, Figure, Part
from mgnet_ctr.statements.query import LineKey

WORTH_ASKING = 0.25
"""The probability above which a suspected error becomes a note.

Many are false alarms, so the member learns to check.
"""
MOST_UNMATCHED, MOST_FIGURES_OF_A_PATIENT = 4, 4


class Note(NamedTuple):
    text: str
    lines: Sequence[LineKey] = ()
    """The note is shown only if the first of these lines is in the premise. A note without lines is always shown."""
    replaces_the_line: bool = False


def notes_on(links: Sequence[Link], candidates: Candidates) -> Iterator[Note]:
    view = candidates.view
    unmatched = []
    for link in links:
        best, figure = link.best, link.figure
        is_sure = max(link.right, link.wrong) > 0.5
        if figure.part in VERBAL or figure.is_implied:
            # Words such as "higher" are often linked to the wrong row, and the rows already show most of this.
            if best and is_sure and (_is_misnamed(link) or figure.part in (Part.COMPARISON, Part.SHARE)):
                yield Note(step([figure], best, view.sentence), best.cell.lines)
        elif best and (link.wrong > max(link.right, WORTH_ASKING) or _is_worked_out(link)):
            yield Note(step([figure], best, view.sentence), best.cell.lines)
        elif best and is_sure and best.cell.origin in (Origin.DERIVED, Origin.COMPLEMENT):
            is_total = len(best.cell.lines) > 1
            if is_total or best.cell.origin is Origin.COMPLEMENT or figure.part is Part.AMOUNT:
                yield Note(f"{best.cell.text}{' in all' * is_total}", best.cell.lines)
        elif not is_sure and figure.part is not Part.LEVEL and not _is_in_a_text(figure, candidates):
            unmatched.append(figure)
    if len(candidates.figures) <= MOST_FIGURES_OF_A_PATIENT and any(link.right < 0.5 for link in links):
        yield from (Note(text, [line], True) for line, text in met_alternatives(candidates).items())
        yield from (Note(text, [line]) for text, line in limit_facts(candidates))
    yield from (Note(text) for text, _ in commonest_events(view))
    if unmatched:
        yield Note(f"Unmatched: {', '.join(stated(figure, view.sentence) for figure in unmatched[:MOST_UNMATCHED])}")
    elif _all_match(links):
        yield Note("Figures match")


def _all_match(links: Sequence[Link]) -> bool:
    written = [link for link in links if link.figure.is_exact]
    is_misnamed = any(map(_is_misnamed, links))  # The member would take "Figures match" to excuse that.
    return bool(written) and all(link.right > 0.5 for link in written) and not is_misnamed


def _is_misnamed(link: Link) -> bool:
    return link.figure.part in (Part.OUTCOME_RANK, Part.SIGNIFICANCE) and link.wrong > 0.5


def _is_worked_out(link: Link) -> bool:
    assert link.best is not None
    is_a_daily_total = link.best.cell.origin is Origin.TEXT and link.best.cell.text.endswith(" a day")
    if is_a_daily_total:
        return link.right > WORTH_ASKING
    return link.right > 0.5 and not is_posted_as_stated(link)


def _is_in_a_text(figure: Figure, candidates: Candidates) -> bool:
    return any(
        each.agreement.holds and each.cell.origin is Origin.TEXT for each in candidates.of_figure.get(figure, ())
    )


def row_contrast(row: Row, places: Sequence[int], names: Sequence[str]) -> str:
    """Says which of two arms is higher, or which of several are highest and lowest. `names` label the arms."""
    cells = {name: values[-1] for place, name in zip(places, names, strict=True) if (values := arm_values(row, place))}
    if len(cells) < 2 or len(set(names)) < len(names) or row.remark or row.kind is RowKind.SIZES:
        return ""
    affected = [name for name, cell in cells.items() if cell.value]
    if row.kind is RowKind.EVENT and len(affected) == 1 and len(cells) == sum(bool(arm.position) for arm in row.arms):
        return f"occurred only in {affected[0]}"
    if len(cells) == 2:
        return contrast(cells)
    low, *_, high = sorted(cells, key=lambda name: cells[name].value)
    return "the same in all" if cells[low].value == cells[high].value else f"highest in {high}, lowest in {low}"
