"""Makes the verdicts on one premise agree with each other, given how the statements are related."""

from collections.abc import Collection, Sequence

import numpy as np

from mgnet_ctr.statements.query import FALSE, TRUE

Pair = tuple[int, int]


def rectify_as_paper(probabilities: np.ndarray, equivalent: Collection[Pair]) -> np.ndarray:
    """Applies THiFLY's equation 24 to (statements, 2). Every pair that is not equivalent counts as opposed."""
    same = np.eye(len(probabilities))
    for first, second in equivalent:
        same[first, second] = same[second, first] = 1
    return (same @ probabilities + (1 - same) @ (1 - probabilities)) / len(probabilities)


def rectify_by_logic(
    probabilities: np.ndarray, equivalent: Sequence[Pair], exclusive: Sequence[Pair], fixed: Collection[int] = ()
) -> np.ndarray:
    """Adjusts probabilities so that equivalent statements share a label and exclusive ones are not both entailed.

    `probabilities` is (statements, labels). Statements in `fixed` never change. Ties go to the lower number.
    """
    rivals: dict[int, set[int]] = {number: set() for number in range(len(probabilities))}
    for first, second in exclusive:
        rivals[first].add(second)
        rivals[second].add(first)
    labels = probabilities.argmax(axis=1)
    groups = _equivalence_groups(equivalent, rivals, {number: labels[number] for number in fixed})

    rectified = probabilities.copy()
    for group in groups:
        if len({labels[number] for number in group}) > 1:
            voters = [number for number in group if number in fixed] or group
            rectified[[number for number in group if number not in fixed]] = probabilities[voters].mean(axis=0)

    def is_fixed(group: list[int]) -> bool:
        return any(number in fixed for number in group)

    entailed = [group for group in groups if rectified[group[0]].argmax() == TRUE]
    accepted: dict[int, float] = {}
    for group in sorted(entailed, key=lambda group: (not is_fixed(group), -rectified[group, TRUE].max())):
        belief = rectified[group, TRUE].max()
        against = [accepted[rival] for number in group for rival in rivals[number] if rival in accepted]
        if against and not is_fixed(group):
            rectified[group] = _given_rival(belief, max(against), probabilities.shape[1])
        else:
            accepted |= dict.fromkeys(group, belief)
    return rectified


def _equivalence_groups(
    equivalent: Sequence[Pair], rivals: dict[int, set[int]], fixed_labels: dict[int, int]
) -> list[list[int]]:
    """Groups equivalent statements, unless a group would hold an exclusive pair or different fixed labels."""
    group_of = {number: [number] for number in rivals}
    for first, second in sorted(equivalent):
        if group_of[first] is group_of[second]:
            continue
        joined = {*group_of[first], *group_of[second]}
        has_rivals = any(rivals[number] & joined for number in joined)
        if not has_rivals and len({fixed_labels[number] for number in joined & fixed_labels.keys()}) <= 1:
            group_of |= dict.fromkeys(joined, sorted(joined))
    return [group for number, group in group_of.items() if group[0] == number]


def _given_rival(belief: float, rival_belief: float, label_count: int) -> np.ndarray:
    """Returns the probabilities of the weaker of two exclusive statements, given that not both are true."""
    rival_belief = max(rival_belief, belief)
    true = min(belief * (1 - rival_belief) / max(1 - belief * rival_belief, 1e-12), 0.499)
    probabilities = np.zeros(label_count)
    probabilities[[FALSE, TRUE]] = 1 - true, true
    return probabilities
