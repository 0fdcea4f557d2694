"""Links each figure to its cell with a small fitted network, which also says how sure the link is."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from mgnet_ctr.arithmetic.linking.candidates import Candidate, Candidates
from mgnet_ctr.arithmetic.linking.cells import Origin
from mgnet_ctr.arithmetic.linking.link_features import LinkFeatures
from mgnet_ctr.arithmetic.linking.link_weights import FITTED
from mgnet_ctr.statements.claims.figure import Figure, Part


@dataclass(frozen=True)
class Link:
    figure: Figure
    wrong: float = 0.0
    """The probability that the record gives another value for it."""
    right: float = 0.0
    """The probability that the record confirms it. `1 - right - wrong` is the probability that no cell settles it."""
    best: Candidate | None = None
    """The likeliest cell that disagrees if `wrong` exceeds `right`, and otherwise the likeliest that agrees."""


@dataclass(frozen=True)
class LinkModel:
    hidden: np.ndarray
    """(features, units)"""
    bias: np.ndarray
    output: np.ndarray
    doubts: dict[str, float]
    """For each word that was common in training, how much it changes a claim when the record lacks it."""

    def links(self, candidates: Candidates) -> list[Link]:
        features = LinkFeatures(candidates, self.doubts)
        links = [
            self._link(figure, own, features.matrix(figure))
            if (own := candidates.of_figure.get(figure))
            else Link(figure)
            for figure in candidates.view.clause.figures
        ]
        return [_following_the_results(link, links, candidates) for link in links]

    def _link(self, figure: Figure, candidates: list[Candidate], features: np.ndarray) -> Link:
        scores = np.maximum(features @ self.hidden + self.bias, 0) @ self.output
        # "No cell" competes with the cells at a score of 0.
        chances = np.exp(scores - np.logaddexp.reduce(np.append(scores, 0)))
        wrong, right = (chances * [each.agreement.holds is side for each in candidates] for side in (False, True))
        likelier = wrong if wrong.sum() > right.sum() else right
        best = candidates[int(likelier.argmax())] if likelier.any() else None
        return Link(figure, float(wrong.sum()), float(right.sum()), best)


def _following_the_results(link: Link, links: list[Link], candidates: Candidates) -> Link:
    """Marks a time point or rank as wrong if it disagrees with the rows that the clause's results are linked to.

    "5.1 at week 12" is wrong if 5.1 is the value at week 24, even though the table also has a row for week 12.
    """
    figure = link.figure
    is_the_only = sum(other.figure.part is figure.part for other in links) == 1
    if figure.part not in (Part.TIME, Part.OUTCOME_RANK) or not (is_the_only and link.best and link.right > 0.5):
        return link
    results = {
        other.best.row: other.right
        for other in sorted(links, key=lambda other: other.right)
        if other.best and other.right > 0.5 and other.figure.is_exact and other.best.cell.origin is Origin.POSTED
        if other.best.cell.part is not Part.SIZE
        if figure.part is Part.OUTCOME_RANK or other.best.row.table == link.best.row.table
    }
    own = [each for row in results for each in candidates.in_row[figure, row]]
    if not own or any(each.agreement.holds is not False for each in own):
        return link
    return Link(figure, wrong=results[own[0].row] * link.right, best=own[0])


@cache
def fitted_model() -> LinkModel:
    fitted = json.loads(FITTED)
    return LinkModel(np.array(fitted["hidden"]), np.array(fitted["bias"]), np.array(fitted["output"]), fitted["doubts"])
