"""Turns labelled statements into targets for the link model: for each figure, the cells that it may refer to."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mgnet_ctr.arithmetic.checks.agreement import agreement
from mgnet_ctr.arithmetic.linking.candidates import Candidate, Candidates
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.link_features import LinkFeatures
from mgnet_ctr.arithmetic.linking.rows.row_index import row_index
from mgnet_ctr.statements.claims.clauses import split_claims
from mgnet_ctr.statements.claims.figure import OF_ONE_ARM, VERBAL, Figure, Part
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Example, Mark

BESIDE_AN_ERROR = 0.3
"""The weight of a correct figure in a sentence with an error. It is low since the correct sentence has it too."""


@dataclass(frozen=True)
class LinkTarget:
    features: np.ndarray
    """(candidates, features)"""
    allowed: np.ndarray
    """(candidates + 1,): whether each candidate agrees with the label. The last entry means "no cell"."""
    weight: float


def with_marks(example: Example, sound: Example | None) -> Example:
    """Gives an example marks. In an unmarked false statement, the error is the span that differs from `sound`."""
    if example.marks is not None or example.label == ENTAILMENT:
        return replace(example, marks=example.marks or ())
    text, true = example.query.statement, sound.query.statement if sound else ""
    start = _shared_start(text, true)
    tail = _shared_start(text[start:][::-1], true[start:][::-1])
    mark = Mark(start, len(text) - tail, example.label, "unknown", true[start : len(true) - tail])
    return replace(example, marks=(mark,))


def _shared_start(first: str, second: str) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def with_a_wrong_number(example: Example, chance: random.Random) -> Example | None:
    """Returns a false copy of a correct sentence, with one confirmed figure changed. None if it has no such figure."""
    text = example.query.statement
    figures = [
        (figure, found)
        for clause in split_claims(text).clauses
        for figure in clause.figures
        if example.label_of(figure.start, figure.end) == ENTAILMENT
        and figure.is_exact
        and figure.part is not Part.LEVEL
        if (found := re.compile(r"\d+(?:[.·]\d+)?(?![\d,])").search(text, figure.start, figure.end))
    ]
    if not figures:
        return None
    _, found = chance.choice(figures)
    value, decimals = float(found[0].replace("·", ".")), len(re.sub(r"^\d*\D?", "", found[0]))
    gap = max(value * chance.choice((0.03, 0.08, 0.2, 0.4)), chance.randint(2, 4) * 10.0**-decimals)
    wrong = f"{value + gap if gap >= value or chance.random() < 0.5 else value - gap:.{decimals}f}"
    changed, shift = text[: found.start()] + wrong + text[found.end() :], len(wrong) - len(found[0])
    marks = [
        mark if mark.end <= found.start() else mark._replace(start=mark.start + shift, end=mark.end + shift)
        for mark in example.marks or ()
    ]
    marks.append(Mark(found.start(), found.end() + shift, CONTRADICTION, "number", found[0]))
    query = replace(example.query, statement=changed, context=example.query.context.replace(text, changed))
    return replace(example, query=query, label=CONTRADICTION, marks=tuple(marks))


def with_swapped_arms(example: Example) -> Example | None:
    """Returns a false copy of a correct sentence, with two arms' names swapped. None unless it has figures for both."""
    query, sentence = example.query, split_claims(example.query.statement)
    index = row_index(query)
    row = next(
        (
            row
            for row in index.rows
            if any(example.evidence and cell.lines[0] in example.evidence for cell in row.cells[:9])
            and len(row.arms) > 2
        ),
        None,
    )
    for clause in sentence.clauses if row and not example.marks else ():
        assert row is not None
        named = list(dict.fromkeys(ClauseView(query, sentence, clause, index).arms_in(row).of_run.values()))
        if len(named) == 2 and named[0].arms.isdisjoint(named[1].arms) and named[0].end < named[1].start:
            text, (first, second) = query.statement, named
            was = text[first.start : second.end]
            wrong = text[second.start : second.end] + text[first.end : second.start] + text[first.start : first.end]
            mark = Mark(first.start, second.end, CONTRADICTION, "arms", was)
            return replace(
                example, query=replace(query, statement=text.replace(was, wrong)), label=CONTRADICTION, marks=(mark,)
            )
    return None


def link_targets(example: Example, doubts: Mapping[str, float]) -> Iterator[LinkTarget]:
    query, sentence = example.query, split_claims(example.query.statement)
    error = next((mark for mark in example.marks or () if mark.label == CONTRADICTION), None)
    for clause in sentence.clauses:
        if not clause.figures or (error and not (clause.start <= error.end and error.start <= clause.end)):
            continue
        found = Candidates(ClauseView(query, sentence, clause, row_index(query)))
        features = LinkFeatures(found, doubts)
        for figure, candidates in found.of_figure.items():
            if candidates and (allowed := _allowed(example, error, figure, found)) is not None:
                # A cell that neither confirms nor contradicts the figure is allowed wherever "no cell" is.
                allowed[:-1] = [
                    ok or (allowed[-1] and each.agreement.holds is None)
                    for ok, each in zip(allowed, candidates, strict=False)
                ]
                is_spared = error and any(
                    ok and each.agreement.holds for ok, each in zip(allowed, candidates, strict=False)
                )
                yield LinkTarget(features.matrix(figure), np.array(allowed), BESIDE_AN_ERROR if is_spared else 1.0)


def _allowed(example: Example, error: Mark | None, figure: Figure, found: Candidates) -> list[bool] | None:
    """Returns `LinkTarget.allowed` for a figure, or None if the labels do not say whether the figure is correct."""
    candidates, label = found.of_figure[figure], example.label_of(figure.start, figure.end)

    def is_marked(each: Candidate) -> bool:
        return not {each.row.line, *each.cell.lines}.isdisjoint(example.evidence or ())

    right = [bool(each.agreement.holds) and is_marked(each) for each in candidates]
    wrong = [each.agreement.holds is False and is_marked(each) for each in candidates]
    is_alone = len(found.figures) == 1
    if label == NOT_ADDRESSED:
        is_known = is_alone or figure.part not in (Part.TIME, Part.DOSE, Part.OUTCOME_RANK)
        return [*[False] * len(candidates), True] if is_known else None
    if error and error.kind in ("arms", "unknown") and (label != CONTRADICTION or not _is_new(example, error, figure)):
        return _allowed_by_arm(error, figure, found, right, wrong)
    if error and label == CONTRADICTION and _is_new(example, error, figure):
        true = _true_figures(example, error)
        if error.kind != "unknown" and figure.part not in VERBAL:
            wrong = [
                ok and any(_agrees(other, each) for other in true) for ok, each in zip(wrong, candidates, strict=True)
            ]
        return [*wrong, not any(wrong)]
    if error and error.kind == "role" and figure.part is Part.OUTCOME_RANK:  # Another outcome's name was put in.
        named = [not each.agreement.holds and each.row.line in found.view.declared.named for each in candidates]
        return [*named, False] if any(named) else [*(not each.agreement.holds for each in candidates), True]
    if error and error.kind != "number":
        return None
    return [*right, False] if any(right) else [*(bool(each.agreement.holds) for each in candidates), True]


def _allowed_by_arm(
    error: Mark, figure: Figure, found: Candidates, right: Sequence[bool], wrong: Sequence[bool]
) -> list[bool] | None:
    """Does `_allowed`'s job where arms may have been swapped.

    A figure links to the named arm's cell, which contradicts it, if another cell in that row has its value.
    """
    if figure.part in (Part.COMPARISON, Part.CHANGE) or len(found.figures) == 1:
        return [*wrong, False] if any(wrong) and (error.kind == "arms" or len(found.figures) == 1) else None
    if figure.part not in OF_ONE_ARM | {Part.SPREAD, Part.LOWER, Part.UPPER, Part.DIFFERENCE}:
        return None
    candidates = found.of_figure[figure]
    mentions = (found.view.arms_in(each.row).of_run.get(figure.run) for each in candidates)
    is_named = [
        bool(own and each.cell.arms and own.arms >= set(each.cell.arms))
        for own, each in zip(mentions, candidates, strict=True)
    ]
    holding = {
        (row, each.cell.part) for row in found.rows for each in found.in_row[figure, row] if each.agreement.holds
    }
    if any(ok and named for ok, named in zip(right, is_named, strict=True)):
        return None
    swapped = [
        ok and named and (each.row, each.cell.part) in holding
        for ok, named, each in zip(wrong, is_named, candidates, strict=True)
    ]
    return [*swapped, False] if any(swapped) else None


def _true_figures(example: Example, error: Mark) -> list[Figure]:
    text = example.query.statement
    sound = split_claims(text[: error.start] + error.was + text[error.end :])
    end = error.start + len(error.was)
    return [
        each for clause in sound.clauses for each in clause.figures if each.start <= end and error.start <= each.end
    ]


def _is_new(example: Example, error: Mark, figure: Figure) -> bool:
    said = (figure.part, figure.value, figure.relation)
    return all((each.part, each.value, each.relation) != said for each in _true_figures(example, error))


def _agrees(figure: Figure, candidate: Candidate) -> bool:
    fit = agreement(figure, candidate.cell)
    return bool(fit and fit.holds)
