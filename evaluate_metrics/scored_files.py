"""Reads gold labels and predictions from files, by id. No trial is loaded, so nothing is downloaded."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mgnet_ctr.evaluate_metrics.measures import ALTERING, PRESERVING
from mgnet_ctr.statements.fields import is_blank, squeezed
from mgnet_ctr.statements.labelled import NO_SECTION, marked_lines, read_label
from mgnet_ctr.statements.rows import Row, read_rows
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.trial import section_name

Lines = frozenset[tuple[str, str | None, int]]
"""Each line's trial (primary or secondary), section and index."""


@dataclass(frozen=True)
class Gold:
    row: Row
    label: str
    section: str | None
    evidence: Lines | None
    kind: str | None
    """For a rewrite in a contrast set, Preserving or Altering."""
    source: str


@dataclass(frozen=True)
class Prediction:
    label: str | None = None
    evidence: Lines | None = None
    """The predicted lines. In a SemEval submission their section is None, and the gold statement's is used."""
    confidence: float | None = None
    needs_review: bool | None = None
    statement: str | None = None
    has_failed: bool = False


def read_gold(path: str | Path) -> dict[str, Gold]:
    return _by_id(path, _gold)


def read_predictions(path: str | Path) -> dict[str, Prediction]:
    return _by_id(path, _prediction)


def _by_id[Entry](path: str | Path, read: Callable[[Row], Entry]) -> dict[str, Entry]:
    entries = {}
    for row in read_rows(path):
        try:
            if row.id in entries:
                raise InputError(f"The id {row.id!r} stands twice. Give each row its own.")
            entries[row.id] = read(row)
        except InputError as error:
            raise InputError(f"{path}, {row.place}: {error}") from None
    return entries


def _gold(row: Row) -> Gold:
    if row.problem:
        raise InputError(row.problem)
    section = None if is_blank(row.fields.get("section")) else section_name(row.fields["section"])
    match row.fields.get("Causal_type"):
        case None:
            kind, source = None, ""
        case [str(kind), str(source)] if kind in (PRESERVING, ALTERING):
            pass
        case other:
            raise InputError(f'Causal_type must be ["{PRESERVING}" or "{ALTERING}", the source\'s id], not {other!r}.')
    evidence = _indexed_lines(row, section)
    if evidence and not section:
        raise InputError(NO_SECTION)
    return Gold(row, read_label(row.fields.get("label")), section, evidence, kind, source)


def _prediction(row: Row) -> Prediction:
    if "unread" in row.columns or not is_blank(_ours(row, "error")) or (row.is_keyed and "Error" in row.columns):
        return Prediction(has_failed=True)
    if row.is_keyed:  # A submission.
        label = row.columns.get("Prediction")
        return Prediction(None if label is None else read_label(label), _indexed_lines(row, None))
    label, score, flag, evidence = (_ours(row, name) for name in ("label", "score", "needs_review", "evidence"))
    try:
        # A table's evidence is text, without indexes.
        lines = [(n["trial"], n["section"], n["index"]) for n in evidence] if isinstance(evidence, list) else None
        return Prediction(
            None if is_blank(label) else read_label(label),
            None if lines is None else frozenset(lines),
            None if is_blank(score) else float(str(score).replace(",", ".")),
            {"true": True, "false": False}.get(squeezed(flag)),
            row.fields.get("statement"),
        )
    except (TypeError, KeyError, ValueError) as error:
        raise InputError(f"This is not a result as predict writes it. {error}") from None


def _ours(row: Row, name: str) -> Any:
    """Returns the value that `predict` wrote for `name`.

    If the user's table already had a `label` column, that value is in `predicted_label`, or `predicted_label_2` if that
    was taken too.
    """
    renamed = [key for key in row.columns if re.fullmatch(rf"predicted_{name}(_\d+)?", key)]
    return row.columns.get(renamed[-1] if renamed and row.path.suffix.lower() != ".jsonl" else name)


def _indexed_lines(row: Row, section: str | None) -> Lines | None:
    marked = marked_lines(row)
    return None if marked is None else frozenset((role, section, index) for role, index in marked)
