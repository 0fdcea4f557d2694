"""Chooses the lines to show for a clause."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mgnet_ctr.modeling_mgnet.combination import Calibration
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.verdicts import LIKELY, missing_results
from mgnet_ctr.statements.query import NOT_ADDRESSED, LineKey, Query

MOST_LINES_OF_A_RECORD = 5
"""The most evidence lines shown for each trial. NLI4CT has no limit, since its evidence can be a whole section."""
RUNNERS_UP = 3
WORTH_A_LOOK = 0.12
"""The share of the top score above which a runner-up line is also shown, since records often repeat themselves."""

Scores = dict[LineKey, float]


def chosen_lines(case: Case, calibration: Calibration, label: str | None, needs_review: bool) -> Scores:
    """Returns the evidence lines with their scores, best first. Only a confident NotAddressed may have none."""
    may_be_addressed = label != NOT_ADDRESSED or needs_review
    rescaled = calibration.evidence(np.array(case.evidence_scores), case.query.section)
    scores = dict(zip(case.lines, rescaled.tolist(), strict=False))
    if not case.is_benchmark:
        for link in case.links:
            if link.best and (sureness := max(link.wrong, link.right)) > LIKELY:
                scores |= {key: max(scores.get(key, 0), sureness) for key in link.best.cell.lines}
        if label == NOT_ADDRESSED and (line := missing_results(case)):
            scores[line] = 1.0
    count = max(sum(score > 0.5 for score in scores.values()), may_be_addressed)
    if not case.is_benchmark:
        top = max(scores.values(), default=0)
        runners_up = min(sum(score > WORTH_A_LOOK * top for score in scores.values()), RUNNERS_UP) * may_be_addressed
        count = min(max(count, runners_up), MOST_LINES_OF_A_RECORD * len(case.query.trials))
    return best_first([scores], count)


def best_first(parts: Iterable[Mapping[LineKey, float]], count: int | None = None) -> Scores:
    ranked: Scores = {}
    for key, score in sorted((item for part in parts for item in part.items()), key=lambda item: -item[1]):
        ranked.setdefault(key, score)
    return dict(list(ranked.items())[:count])


def evidence_entries(query: Query, scores: Mapping[LineKey, float]) -> list[dict[str, Any]]:
    lines = ((key, query.line(key), score) for key, score in scores.items())
    return [
        {
            "trial": key.trial,
            "section": line.section,
            "index": line.index,
            "text": line.text,
            "context": line.context,
            "score": score,
        }
        for key, line, score in lines
    ]
