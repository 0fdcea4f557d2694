"""Gives each candidate passage its probability of being evidence for a clause, with a small fitted network."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from mgnet_ctr.pipelines.ranking.passage_features import PassageFeatures, marks_of
from mgnet_ctr.pipelines.ranking.passage_weights import FITTED


def presence(names: Iterable[str], known: Mapping[str, int]) -> np.ndarray:
    """Returns a multi-hot vector of shape (known,), with 1 for each known name that is among `names`."""
    present = np.zeros(len(known), dtype=np.float32)
    present[[known[name] for name in names if name in known]] = 1
    return present


def network_inputs(
    features: PassageFeatures, marks: Mapping[str, int], words: Mapping[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the passages' inputs, (passages, features + marks), and the clause's bag of words, (words,)."""
    passages = np.hstack([features.matrix(), [presence(marks_of(each), marks) for each in features.passages]])
    return passages, presence(features.words, words) / math.sqrt(len(features.words) + 1)


@dataclass(frozen=True)
class PassageRanker:
    """Scores passages with one hidden layer, plus a low-rank term for the words of the clause.

    That term lets "blind" favour the design line, even if the line lacks the word.
    """

    marks: dict[str, int]
    words: dict[str, int]
    hidden: np.ndarray
    """(features + marks, units)"""
    bias: np.ndarray
    output: np.ndarray
    """(units,)"""
    wishes: np.ndarray
    """(words, sorts)"""
    sorts: np.ndarray
    """(features + marks, sorts)"""

    def probabilities(self, features: PassageFeatures) -> np.ndarray:
        passages, words = network_inputs(features, self.marks, self.words)
        scores = np.maximum(passages @ self.hidden + self.bias, 0) @ self.output
        scores += passages @ (self.sorts @ (words @ self.wishes))
        return np.exp(-np.logaddexp(0, -scores))


@cache
def fitted_ranker() -> PassageRanker:
    fitted = json.loads(FITTED)
    marks, words = ({name: place for place, name in enumerate(fitted.pop(key))} for key in ("marks", "words"))
    return PassageRanker(marks, words, **{name: np.array(values) for name, values in fitted.items()})
