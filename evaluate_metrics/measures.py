"""Computes every metric, as plain functions on lists. A proportion of zero statements is None."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from mgnet_ctr.statements.query import ENTAILMENT, LABELS
from mgnet_ctr.trials.errors import InputError

Scores = dict[str, Any]

PRESERVING = "Preserving"
ALTERING = "Altering"
CALIBRATION_BINS = 10


class Bin(NamedTuple):
    statements: int
    confidence: float
    accuracy: float


def entailment_scores(predictions: Sequence[str], references: Sequence[str]) -> Scores:
    """Returns F1, precision, recall and accuracy. All but `three_way_accuracy` are binary: entailed or not."""
    pairs = list(zip(_entailed(predictions), _entailed(references), strict=True))
    return {
        "statements": len(pairs),
        **_f1(pairs.count((True, True)), sum(said for said, _ in pairs), sum(gold for _, gold in pairs)),
        "accuracy": _share(said == gold for said, gold in pairs),
        "three_way_accuracy": _share(_right(predictions, references)),
    }


def evidence_scores(predictions: Sequence[Iterable[Hashable]], references: Sequence[Iterable[Hashable]]) -> Scores:
    """Returns F1, precision and recall, micro-averaged over lines. A line repeated in a statement counts once."""
    pairs = [(set(found), set(gold)) for found, gold in zip(predictions, references, strict=True)]
    hits = sum(len(found & gold) for found, gold in pairs)
    return {
        "statements": len(pairs),
        **_f1(hits, sum(len(found) for found, _ in pairs), sum(len(gold) for _, gold in pairs)),
    }


def contrast_scores(
    predictions: Sequence[str],
    references: Sequence[str],
    kinds: Sequence[str],
    source_predictions: Sequence[str],
    source_references: Sequence[str],
) -> Scores:
    """Returns faithfulness, consistency and balanced accuracy. Each argument has one entry for each rewrite.

    Labels are compared as entailed or not, so a change from Contradiction to NotAddressed does not count as faithful.
    """
    if unknown := set(kinds) - {PRESERVING, ALTERING}:
        raise InputError(f"Unknown kind of rewrite {unknown.pop()!r}. Use {PRESERVING} or {ALTERING}.")
    labels = map(_entailed, (predictions, references, source_predictions, source_references))
    rows = list(zip(kinds, *labels, strict=True))
    recalls = [_share(said == gold for _, said, gold, _, _ in rows if gold == side) for side in (True, False)]
    return {
        "statements": len(rows),
        "faithfulness": _share(said != gold for kind, said, _, _, gold in rows if kind == ALTERING),
        "consistency": _share(said == before for kind, said, _, before, _ in rows if kind == PRESERVING),
        "balanced_accuracy": _share(recall for recall in recalls if recall is not None),
    }


def calibration_scores(predictions: Sequence[str], references: Sequence[str], confidences: Sequence[float]) -> Scores:
    """Returns the expected calibration error and mean confidence. `confidences` are the predictions' probabilities."""
    bins = reliability_bins(predictions, references, confidences)
    gaps = sum(each.statements * abs(each.accuracy - each.confidence) for each in bins)
    return {
        "statements": len(predictions),
        "ece": gaps / len(predictions) if bins else None,
        "mean_confidence": _share(confidences),
    }


def reliability_bins(predictions: Sequence[str], references: Sequence[str], confidences: Sequence[float]) -> list[Bin]:
    """Groups the predictions into confidence bins of equal width, and returns the non-empty ones, lowest first."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(CALIBRATION_BINS)]
    for confidence, is_right in zip(confidences, _right(predictions, references), strict=True):
        if not 0 <= confidence <= 1:
            raise InputError(f"A confidence must be a probability from 0 to 1, not {confidence}.")
        bins[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)].append((confidence, is_right))
    return [Bin(len(each), *map(fmean, zip(*each, strict=True))) for each in bins if each]


def review_scores(predictions: Sequence[str], references: Sequence[str], needs_review: Sequence[bool]) -> Scores:
    rows = zip(_right(predictions, references), needs_review, strict=True)
    return {
        "statements": len(predictions),
        "unflagged_share": _share(not is_flagged for is_flagged in needs_review),
        "unflagged_accuracy": _share(is_right for is_right, is_flagged in rows if not is_flagged),
    }


def by_section(measure: Callable[..., Scores], sections: Sequence[str | None] | None, **columns: Sequence) -> Scores:
    """Returns `measure(**columns)`. With `sections`, it adds the scores of each section under "by_section"."""
    scores = measure(**columns)
    if sections is not None:
        scores["by_section"] = {
            section: measure(**{name: _within(section, sections, column) for name, column in columns.items()})
            for section in sorted(set(filter(None, sections)))
        }
    return scores


def _within(section: str, sections: Sequence[str | None], column: Sequence) -> list:
    return [value for own, value in zip(sections, column, strict=True) if own == section]


def _known(labels: Sequence[str]) -> Sequence[str]:
    if unknown := set(labels) - set(LABELS):
        raise InputError(f"Unknown label {unknown.pop()!r}. Use one of {', '.join(LABELS)}.")
    return labels


def _entailed(labels: Sequence[str]) -> list[bool]:
    return [label == ENTAILMENT for label in _known(labels)]


def _right(predictions: Sequence[str], references: Sequence[str]) -> list[bool]:
    return [said == gold for said, gold in zip(_known(predictions), _known(references), strict=True)]


def _share(values: Iterable[float]) -> float | None:
    values = list(values)
    return fmean(values) if values else None


def _f1(hits: int, predicted: int, wanted: int) -> Scores:
    """Returns F1, precision and recall. Each is 0 if its denominator is 0, as in scikit-learn."""
    return {
        "f1": 2 * hits / max(predicted + wanted, 1),
        "precision": hits / max(predicted, 1),
        "recall": hits / max(wanted, 1),
    }
