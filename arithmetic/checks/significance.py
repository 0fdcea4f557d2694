"""Whether an analysis is significant at its own level."""

import re

from mgnet_ctr.trials.tables import Analysis

USUAL_LEVEL = 0.05
_NAMES_A_LEVEL = re.compile(r"significan|alpha|α|threshold|boundary|type (?:i|1) error", re.IGNORECASE)
_LEVEL = re.compile(r"(?<![\d.])(?:(0?\.\d+)(?! ?%)|(\d\d?(?:\.\d+)?) ?%)")
_ONE_SIDED = re.compile(r"\b(?:one|1)[ -](?:sided|tailed)", re.IGNORECASE)


def is_significant(analysis: Analysis) -> tuple[bool, str] | None:
    """Returns whether the analysis is significant, and why.

    Returns None if that is unclear, or for a test of non-inferiority or equivalence.
    """
    if "inferiority" in analysis.hypothesis or "equivalence" in analysis.hypothesis:
        return None
    p, relation = analysis.p_value, analysis.p_relation
    if p is None:
        return significance_by_interval(analysis)
    levels = _levels(analysis)
    if relation[0] != ">" and (p < min(levels) or (p == min(levels) and relation == "<")):
        # Some records post the level as their p-value.
        if (interval := significance_by_interval(analysis)) and not interval[0]:
            return None
        return True, f"p {relation} {p:g}, which is significant at {min(levels):g}"
    if relation[0] != "<" and (p > max(levels) or (p == max(levels) and relation == ">")):
        return False, f"p {relation} {p:g}, which is not significant at {max(levels):g}"
    return None


def _levels(analysis: Analysis) -> set[float]:
    """Returns the significance levels that the analysis's notes state, or else those that its design suggests."""
    stated = {
        float(fraction) if fraction else float(percent) / 100
        for sentence in re.split(r"[.;] ", analysis.notes)
        if _NAMES_A_LEVEL.search(sentence)
        for fraction, percent in _LEVEL.findall(sentence)
    }
    if stated := {level for level in stated if 0 < level <= 0.2}:
        return stated
    own = round(1 - analysis.confidence_level / 100, 6) if analysis.confidence_level else USUAL_LEVEL
    return {USUAL_LEVEL, own, own / 2 if _ONE_SIDED.search(analysis.notes) else own}


def significance_by_interval(analysis: Analysis) -> tuple[bool, str] | None:
    is_ratio, is_difference = (re.search(word, analysis.parameter, re.IGNORECASE) for word in ("ratio", "differ"))
    if analysis.lower is None or analysis.upper is None or bool(is_ratio) == bool(is_difference):
        return None
    no_effect = 1 if is_ratio else 0
    excludes = not analysis.lower <= no_effect <= analysis.upper
    verdict = f"excludes {no_effect}, so it is" if excludes else f"includes {no_effect}, so it is not"
    return excludes, f"the interval {analysis.lower:g} to {analysis.upper:g} {verdict} significant"
