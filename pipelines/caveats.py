"""Finds clauses that rest on a value which the record itself qualifies, so that no member may confirm them."""

from mgnet_ctr.arithmetic.linking.comparable import FOR_EACH_PERSON
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.statements.claims.figure import VERBAL, Part
from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import RESULTS

RELEVANT = 0.3
"""The share of the best passage's score from which a row can be what the clause is about."""


def rests_on_a_caveat(case: Case) -> bool:
    key = _named_row(case)
    return key is not None and (
        _misreads_a_missing_value(case, key) or _caps_a_floor(case, key) or _takes_people_for_a_rate(case, key)
    )


def _named_row(case: Case) -> LineKey | None:
    """Returns a line of the relevant table row whose name shares most words with the clause."""
    said, top = concepts(case.query.statement), max(case.passage_scores, default=0)
    rows = [
        (len(said & (passage.topic_words | concepts(passage.label))), score, key)
        for key, passage, score in zip(case.lines, case.passages, case.passage_scores, strict=False)
        if passage.kind == "row" and score >= RELEVANT * top
    ]
    return max(rows)[-1] if rows else None


def _misreads_a_missing_value(case: Case, key: LineKey) -> bool:
    """Whether the line posts NA, with a reason of which the clause says nothing, and no other figure is confirmed.

    NA can mean "not reached" or "not collected". Only the reason tells which, so the NA alone confirms neither.
    """
    confirmed = [link.figure for link in case.links if link.right > 0.5]
    if key.section != RESULTS or any(each.is_exact and each.part not in (Part.TIME, Part.DOSE) for each in confirmed):
        return False
    outcomes = case.query.trials[key.trial].tables.outcomes
    cells = (cell for outcome in outcomes for row in outcome.rows for cell in row.measurements)
    reason = concepts(case.query.line(key).text.partition("; ")[2]) - concepts("no not")
    is_missing = any(cell.line == key.position and cell.written == "NA" for cell in cells)
    return is_missing and reason.isdisjoint(concepts(case.query.statement))


def _caps_a_floor(case: Case, key: LineKey) -> bool:
    """Whether the clause says "none" or "fewer than" of a total that leaves out events under a reporting threshold."""
    if case.check is None or (found := case.check.view.index.arm_of_line.get(key)) is None or not found[0].remark:
        return False
    figures = (each for each in case.check.clause.figures if each.part not in VERBAL)
    return any(each.value == 0 or each.relation[0] == "<" for each in figures)


def _takes_people_for_a_rate(case: Case, key: LineKey) -> bool:
    """Whether the clause gives an unconfirmed number "per patient" for a row that counts patients."""
    if case.check is None or (found := case.check.view.index.arm_of_line.get(key)) is None:
        return False
    text = case.check.view.sentence.text
    return found[0].cells[0].counts_people and any(
        link.right < 0.5 and FOR_EACH_PERSON.match(text, link.figure.end) for link in case.links
    )
