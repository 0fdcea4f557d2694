"""The first stage of retrieval: BM25 over every line of a trial, with its headings."""

import logging
from collections.abc import Sequence
from functools import cache

import numpy as np
from bm25s import BM25

from mgnet_ctr.trials.recent_trials import kept_for_recent_trials
from mgnet_ctr.trials.search.wording import concept_tokens
from mgnet_ctr.trials.trial import Trial

logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG, and would fill its users' logs.

NEIGHBOUR_SHARE = 0.3
"""Each line gains this share of the best score under its first heading.

A match in an outcome's description thus also lifts the lines with its values.
"""


class WordIndex:
    """BM25 over token lists, any of which may be empty."""

    def __init__(self, documents: Sequence[list[str]]) -> None:
        self.size = len(documents)
        self.bm25 = BM25(b=0.5) if any(documents) else None
        if self.bm25:
            self.bm25.index(list(documents), show_progress=False)

    def scores(self, tokens: Sequence[str]) -> np.ndarray:
        known = sorted(set(tokens) & self.bm25.vocab_dict.keys()) if self.bm25 else []
        return self.bm25.get_scores(known) if self.bm25 and known else np.zeros(self.size, dtype=np.float32)


class LineIndex:
    def __init__(self, trial: Trial) -> None:
        lines = list(trial.lines())
        tokens = cache(concept_tokens)  # Headings, and many lines, are repeated.
        self.words = WordIndex(
            [[word for text in (line.text, *line.headings) for word in tokens(text)] for line in lines]
        )
        self.starts: dict[str, int] = {}
        topics: dict[object, int] = {}
        for number, line in enumerate(lines):
            self.starts.setdefault(line.section, number)
            topics.setdefault((line.section, line.headings[:1]), len(topics))
        self.topics = np.array([topics[line.section, line.headings[:1]] for line in lines], dtype=np.int64)

    def scores(self, tokens: Sequence[str]) -> np.ndarray:
        """Returns one score for each of `trial.lines()`."""
        own = self.words.scores(tokens)
        best_of_topic = np.zeros(len(own), dtype=own.dtype)
        np.maximum.at(best_of_topic, self.topics, own)
        return own + NEIGHBOUR_SHARE * best_of_topic[self.topics]


@kept_for_recent_trials
def line_index(trial: Trial) -> LineIndex:
    """Returns a trial's index, which is cached for all the statements on that trial."""
    return LineIndex(trial)
