"""Splits that keep a premise's statements together."""

import hashlib
from collections.abc import Sequence

from mgnet_ctr.statements.query import Example


def _groups(examples: Sequence[Example], at_least: int) -> list[list[Example]]:
    """By primary trial, in a fixed shuffled order. A file on very few trials can only be split by statement."""
    by_trial = len({example.query.primary.id for example in examples}) >= at_least
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.query.primary.id if by_trial else example.query.statement, []).append(example)
    return [groups[key] for key in sorted(groups, key=lambda key: hashlib.sha256(key.encode()).digest())]


def hold_out(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The part to train on, and about `share` of the examples."""
    kept: list[Example] = []
    held: list[Example] = []
    groups = _groups(examples, at_least=5)
    for group in groups:
        (held if len(held) < share * len(examples) and group is not groups[-1] else kept).extend(group)
    return kept, held


def folds(examples: Sequence[Example], count: int) -> list[list[Example]]:
    parts: list[list[Example]] = [[] for _ in range(count)]
    for group in _groups(examples, at_least=count):
        min(parts, key=len).extend(group)
    return parts
