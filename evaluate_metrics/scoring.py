"""Scores a file of predictions on every metric that its fields allow, beside the trivial baselines."""

import os
from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

from mgnet_ctr.evaluate_metrics import measures
from mgnet_ctr.evaluate_metrics.measures import Scores, by_section
from mgnet_ctr.evaluate_metrics.scored_files import Gold, Lines, Prediction, read_gold, read_predictions
from mgnet_ctr.statements.fields import squeezed
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT
from mgnet_ctr.statements.rows import trial_folder
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import read_trials

SHOWN_IDS = 5


def score_files(gold: str | Path, predictions: str | Path, trials: str | Path | None = None) -> dict[str, Any]:
    """Scores the predictions against the gold file.

    The keys are "entailment", "evidence", "contrast", "calibration" and "review", as far as the files allow, and
    "extra_ids" for predictions that the gold file lacks. `trials` is a folder of NCT….json files, needed only for the
    baseline that chooses every line.
    """
    golds, said = read_gold(gold), read_predictions(predictions)
    extra_ids = [name for name in said if name not in golds]
    said = _matched(golds, said, gold, predictions)
    report = {}
    if any(each.label for each in said.values()):
        if unlabelled := [name for name, each in said.items() if not each.label]:
            raise InputError(f"{predictions} has no label for {name_ids(unlabelled)}.")
        report = _verdict_scores(golds, said)
        _add_baselines(report, golds)
    marked = {name: each for name, each in golds.items() if each.evidence is not None and not each.kind}
    if marked and any(said[name].evidence for name in marked):
        report["evidence"] = _evidence_scores(marked, said, trial_folder(gold, trials))
    if not report:
        raise InputError(f"{predictions} has no predicted labels or evidence. Name the gold file first.")
    return report | {"extra_ids": extra_ids}


def name_ids(ids: Collection[str]) -> str:
    more = f" and {len(ids) - SHOWN_IDS:,} more" if len(ids) > SHOWN_IDS else ""
    return f"the id{'s' if len(ids) > 1 else ''} {', '.join(map(repr, list(ids)[:SHOWN_IDS]))}{more}"


def _matched(
    golds: dict[str, Gold], said: dict[str, Prediction], gold: str | Path, predictions: str | Path
) -> dict[str, Prediction]:
    """Returns the prediction for each gold statement.

    A missing, failed or mismatched one raises `InputError`, since a partial score could be mistaken for a full one.
    """
    if missing := [name for name in golds if name not in said]:
        extra = [name for name in said if name not in golds]
        instead = f" It has {name_ids(extra)}, which {gold} lacks." if extra else ""
        raise InputError(f"{predictions} lacks {name_ids(missing)} of {gold}.{instead}")
    if failed := [name for name in golds if said[name].has_failed]:
        raise InputError(f"{predictions} has an error for {name_ids(failed)}. Mend those rows and predict again.")
    if sources := {each.source for each in golds.values() if each.kind} - golds.keys():
        raise InputError(f"{gold} has rewrites of {name_ids(sorted(sources))}, but not those statements.")
    for name, each in golds.items():
        theirs, ours = each.row.fields.get("statement"), said[name].statement
        if theirs and ours and squeezed(theirs) != squeezed(ours):
            raise InputError(
                f"The id {name!r} is one statement in {gold} ({each.row.place}) and another in {predictions}. "
                "Without an 'id' column, both files must keep the same order."
            )
    return {name: said[name] for name in golds}


def _add_baselines(report: dict[str, Scores], golds: dict[str, Gold]) -> None:
    for label in (ENTAILMENT, CONTRADICTION):
        for group, scores in _verdict_scores(golds, dict.fromkeys(golds, Prediction(label))).items():
            del scores["by_section"]
            report[group].setdefault("baselines", {})[f"Always {label}"] = scores


def _verdict_scores(golds: dict[str, Gold], said: dict[str, Prediction]) -> dict[str, Scores]:
    def scores(measure: Callable[..., Scores], names: list[str], **more: list) -> Scores:
        predictions, references = [said[n].label for n in names], [golds[n].label for n in names]
        sections = [golds[name].section for name in names]
        return by_section(measure, sections, predictions=predictions, references=references, **more)

    # As in SemEval, the rewrites of a contrast set count only towards its own measures.
    originals = [name for name, each in golds.items() if not each.kind]
    if not originals:
        raise InputError("Every gold statement is a rewrite. Add the statements that they were made from.")
    report = {"entailment": scores(measures.entailment_scores, originals)}
    if rewrites := [name for name, each in golds.items() if each.kind]:
        report["contrast"] = scores(
            measures.contrast_scores,
            rewrites,
            kinds=[golds[name].kind for name in rewrites],
            source_predictions=[said[golds[name].source].label for name in rewrites],
            source_references=[golds[golds[name].source].label for name in rewrites],
        )
    if None not in (confidences := [said[name].confidence for name in originals]):
        report["calibration"] = scores(measures.calibration_scores, originals, confidences=confidences)
    if None not in (flags := [said[name].needs_review for name in originals]):
        report["review"] = scores(measures.review_scores, originals, needs_review=flags)
    return report


def _evidence_scores(golds: dict[str, Gold], said: dict[str, Prediction], folder: Path | None) -> Scores:
    references = [each.evidence or () for each in golds.values()]
    found = [
        {(role, section or each.section, index) for role, section, index in said[name].evidence or ()}
        for name, each in golds.items()
    ]
    sections = [each.section for each in golds.values()]
    scores = by_section(measures.evidence_scores, sections, predictions=found, references=references)
    if folder and (everything := _every_line(golds.values(), folder)):
        scores["baselines"] = {"Every line": measures.evidence_scores(everything, references)}
    return scores


def _every_line(golds: Collection[Gold], folder: Path) -> list[Lines] | None:
    """Returns all lines of each statement's section, for the "Every line" baseline, or None if a trial is missing."""
    everything: list[Lines] = []
    read = lru_cache(maxsize=1024)(read_trials)
    for each in golds:
        names = {role: each.row.reference(role) for role in ("primary", "secondary")}
        files = {role: folder / f"{name}.json" for role, name in names.items() if name}
        if not all(map(os.path.isfile, files.values())):
            return None
        lines = ((role, line) for role, file in files.items() for line in read(file)[0].lines(each.section))
        everything.append(frozenset((role, line.section, line.index) for role, line in lines))
    return everything
