"""Links each figure to its cell with a small fitted network, which also says how sure the link is."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from mgnet_ctr.arithmetic.linking.candidates import Candidate, Candidates
from mgnet_ctr.arithmetic.linking.link_features import LinkFeatures
from mgnet_ctr.arithmetic.linking.link_weights import FITTED
from mgnet_ctr.statements.claims.figure import Figure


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
        return [
            self._link(figure, own, features.matrix(figure))
            if (own := candidates.of_figure.get(figure))
            else Link(figure)
            for figure in candidates.view.clause.figures
        ]

    def _link(self, figure: Figure, candidates: list[Candidate], features: np.ndarray) -> Link:
        scores = np.maximum(features @ self.hidden + self.bias, 0) @ self.output
        # "No cell" competes with the cells at a score of 0.
        chances = np.exp(scores - np.logaddexp.reduce(np.append(scores, 0)))
        wrong, right = (chances * [each.agreement.holds is side for each in candidates] for side in (False, True))
        likelier = wrong if wrong.sum() > right.sum() else right
        best = candidates[int(likelier.argmax())] if likelier.any() else None
        return Link(figure, float(wrong.sum()), float(right.sum()), best)


@cache
def fitted_model() -> LinkModel:
    fitted = json.loads(FITTED)
    return LinkModel(np.array(fitted["hidden"]), np.array(fitted["bias"]), np.array(fitted["output"]), fitted["doubts"])
