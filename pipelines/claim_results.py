"""Splits a clause's verdict into claims, so that a result can point at the one figure that is wrong."""

from dataclasses import dataclass, replace
from textwrap import shorten

from mgnet_ctr.arithmetic.calculator import SURE
from mgnet_ctr.arithmetic.checks.steps import record_says
from mgnet_ctr.arithmetic.linking.cells import Origin
from mgnet_ctr.arithmetic.linking.link_model import Link
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.evidence import Scores, best_first
from mgnet_ctr.pipelines.premises.excerpts import excerpt
from mgnet_ctr.pipelines.verdicts import LIKELY, missing_results
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, LineKey

SUSPECT = 0.15
"""The least probability of being wrong at which a figure is blamed for a contradicted clause."""
SWAPPED_ARMS = "Its figures are posted for another arm"
WORDS_OF_A_LINE = 24
LINES_OF_A_CLAIM = 3


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    label: str
    score: float
    record: str | None
    evidence: Scores
    judged_by: str


def claims_of(case: Case, scores: dict[str, float], evidence: Scores) -> list[Claim]:
    """Returns a claim for each figure, and one for the whole clause unless the figures explain its verdict."""
    label = max(scores, key=scores.__getitem__)
    evidence = best_first([evidence], LINES_OF_A_CLAIM)
    line = missing_results(case) if label == NOT_ADDRESSED else None
    line = line or (next(iter(evidence), None) if label != NOT_ADDRESSED else None)
    span = (case.check.clause.start, case.check.clause.end) if case.check else (0, len(case.query.statement))
    words = Claim(*span, label, scores[label], line and _quoted(case, line), evidence, "model")

    links = case.links
    blamed = _blamed(case) if label == CONTRADICTION else []
    claims = []
    for link in links:
        is_confirmed = link.right > (SURE if label == NOT_ADDRESSED else LIKELY)
        if link in blamed:
            claims.append(_linked(case, link, words))
        elif is_confirmed:
            claims.append(_linked(case, link, replace(words, label=ENTAILMENT, score=link.right)))
        elif not link.figure.is_implied and link.figure.part is not Part.LEVEL:
            own = replace(words, start=link.figure.start, end=link.figure.end)
            unposted = replace(
                own, label=NOT_ADDRESSED, score=1 - max(link.wrong, link.right), record=None, evidence={}
            )
            claims.append(unposted if label == CONTRADICTION else own)
    if blamed and case.check:
        claims += [
            replace(_linked(case, blamed[0], words), start=start, end=end, record=SWAPPED_ARMS)
            for start, end in case.check.swapped_arms
        ]
    if case.calculated_verdict is None and not any(link.wrong > LIKELY for link in blamed):
        claims.append(words)
    return sorted(claims, key=lambda claim: (claim.start, -claim.end))


def _blamed(case: Case) -> list[Link]:
    links = [link for link in case.links if link.best and link.wrong > link.right]
    worst = max((link.wrong for link in links), default=0)
    return [link for link in links if link.wrong >= max(0.8 * worst, SUSPECT)]


def _linked(case: Case, link: Link, claim: Claim) -> Claim:
    assert link.best is not None
    cell, sureness = link.best.cell, max(link.wrong, link.right)
    record = _quoted(case, cell.lines[0], cell.text) if cell.origin is Origin.TEXT else record_says(link.best)
    evidence = dict.fromkeys(cell.lines, sureness)
    judged_by = "arithmetic" if sureness > LIKELY else "model"
    return Claim(link.figure.start, link.figure.end, claim.label, claim.score, record, evidence, judged_by)


def _quoted(case: Case, key: LineKey, figure: str = "") -> str:
    """Quotes the part of a line that is relevant to the clause, after its headings, such as the outcome and arm."""
    line = case.query.line(key)
    headings = [line.headings[0], line.headings[-1]] if line.row is not None and line.headings else line.headings[:1]
    place = ", ".join(
        shorten(heading, 70, placeholder="…") for heading in dict.fromkeys(headings) if heading not in line.text
    )
    text = excerpt(line.text, f"{case.query.statement} {figure}", WORDS_OF_A_LINE)
    return f"{place}: {text}" if place else text
