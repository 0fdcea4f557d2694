"""Splits examples into a held-out part or into folds, keeping each primary trial's statements together."""

import hashlib
from collections.abc import Sequence

from mgnet_ctr.statements.query import Example


def _groups(examples: Sequence[Example], at_least: int) -> list[list[Example]]:
    """Groups examples by primary trial, or by statement if there are under `at_least` trials, in a fixed shuffle."""
    by_trial = len({example.query.primary.id for example in examples}) >= at_least
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.query.primary.id if by_trial else example.query.statement, []).append(example)
    return [groups[key] for key in sorted(groups, key=lambda key: hashlib.sha256(key.encode()).digest())]


def hold_out(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """Returns the examples to train on and the held-out ones, which are about `share` of the total."""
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
