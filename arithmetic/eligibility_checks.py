"""Checks ages, laboratory values, scores and waiting times against a trial's entry criteria."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from mgnet_ctr.arithmetic.criteria import Limit
from mgnet_ctr.arithmetic.figures import Finding, agreed, all_of, judged, shorten, trial_prefix
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.references import AGE, VARIABLE_WORDS, Reference, references, with_ranges
from mgnet_ctr.arithmetic.stances import (
    Stance,
    is_about_one_rule,
    lists_groups,
    rule_named,
    sets_a_condition,
    stance_of,
)
from mgnet_ctr.arithmetic.tokens import (
    Tokens,
    names_in,
    of_kind,
    roles_named,
    says,
    split_at,
    text_of,
    texts_of,
    tokenise,
)
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import ELIGIBILITY

_WORDING = concepts(
    """eligible eliglbe elgible ineligible exclude exclusion inclusion criterion criteria requirement require must need
    enrol enrolment enter entry join qualify allow permit accept acceptable admit open able candidate someone anyone
    somebody anybody age aged old year satisfy fulfil enough high low range limit window rule turned away kept barred
    bar disqualify too young outside fail minimum maximum upper restricted screening baseline visit first start score
    status performance count serum blood ago prior previous before past last earlier recent history function fit
    threshold grounds pass resting cut off cutoff participation prevent provided otherwise index left ventricular
    absolute sufficient necessary recruited because due basis inside fall keep"""
)
_SEXES = {"male": concepts("male"), "female": concepts("female")}
_NO_AGE_LIMIT = re.compile(r"\bno (upper|maximum|lower|minimum) (?:age(?: limit)?|limit on age)\b")
_NUDGE = 1e-4
_ENTRY = ("this rules a person out", "this does not rule a person out")
_CONCLUSIONS = {
    "admitted": _ENTRY,
    "meets": _ENTRY,
    "excluded": _ENTRY[::-1],
    "required": ("the trial's rule is different", "this is the trial's rule"),
}


def check_eligibility(text: str, query: Query) -> list[Finding]:
    """`text` is normalised."""
    tokens = tokenise(text)
    roles = roles_named(tokens, query.trials)
    if (found := _NO_AGE_LIMIT.search(text)) and not names_in(tokens) - _WORDING:
        return [_check_open_age(role, "<" if found[1] in ("upper", "maximum") else ">", query) for role in roles]
    denials = len(of_kind(tokens, Kind.NOT)) + says(tokens, "no", "neither", "none")
    is_plain = len(split_at(tokens, Kind.BREAK)) == 1 and denials < 2 and not says(tokens, "unless", "except", "if")
    stance = stance_of(text, bool(denials)) if is_plain else None
    return [_check(role, text, stance, query) for role in roles]


def _check_open_age(role: Role, side: str, query: Query) -> Finding:
    limits = [limit for limit in index_of(query.trials[role]).limits if limit.reference.variable == AGE]
    if not limits:
        return Finding()
    holds = not any(limit.side in (side, "b") for limit in limits)
    facts = {f"{trial_prefix(role, query)}Age": _allowed_range(limits)}
    lines = [LineKey(role, ELIGIBILITY, limit.line) for limit in limits]
    return Finding(holds, facts, lines, judged(_CONCLUSIONS["required"][holds], holds))


def _check(role: Role, text: str, stance: Stance | None, query: Query) -> Finding:
    trial, finding, tokens = query.trials[role], Finding(), with_ranges(tokenise(text))
    index, said, names = index_of(trial), list(references(tokens)), names_in(tokens)
    results: list[bool | None] = []
    explained = set(_WORDING)
    for reference in said:
        limits = _limits_for(reference, index.limits, names - _WORDING)
        holds, fact = _judge(reference, limits, stance, tokens) if limits else (None, "")
        results.append(None if trial.is_extract and not (reference.variable or reference.quantity.unit) else holds)
        explained.update(*(limit.line_words for limit in limits), VARIABLE_WORDS.get(reference.variable, ()))
        if fact:
            finding.facts[f"{trial_prefix(role, query)}{_name(reference, limits[0], tokens)} {reference.quantity}"] = (
                fact
            )
            finding.lines += [LineKey(role, ELIGIBILITY, limit.line) for limit in limits]
    results = _under_the_rule_named(text, said, results)
    sexes = [sex for sex, keys in _SEXES.items() if keys <= names]
    if (sex := trial.tables.sex) and sexes:
        is_admitted = sex.admitted == "all" or sexes == [sex.admitted]
        is_own_group = stance == "excluded" and lists_groups(text)  # "Those over 75 and men were excluded"
        explained.update(*_SEXES.values() if is_admitted and not is_own_group else ())
        is_all_said = not said and not names - _WORDING.union(*_SEXES.values())
        if stance in ("admitted", "excluded") and (is_all_said or (not is_admitted and len(sexes) == 1)):
            explained.update(*_SEXES.values())
            results.append(is_admitted == (stance == "admitted"))
            fact = "both admitted" if sex.admitted == "all" else f"{sex.admitted} only"
            finding.facts[f"{trial_prefix(role, query)}Sex"] = fact
            finding.lines.append(LineKey(role, ELIGIBILITY, sex.line))
    # The condition that the trial is about says nothing more of a person.
    explained |= set() if trial.is_extract else index.abbreviations.expanded(index.topic | index.people)
    explained |= set() if trial.is_extract else index.group_keys
    unexplained = {key for key in names - explained if not near_keys(key, explained - _WORDING)}
    if stance in ("meets", "excluded") and said and is_about_one_rule(text, all(r.variable == AGE for r in said)):
        unexplained = set()
    finding.unchecked = texts_of(tokens, unexplained)
    return _concluded(finding, results, stance, tokens, text) if stance and results else finding


def _under_the_rule_named(text: str, said: list[Reference], results: list[bool | None]) -> list[bool | None]:
    """An 80-year-old can meet the ECOG criterion, so only the values of the criterion named count."""
    if not (rule := rule_named(text)):
        return results
    words = concepts(rule)
    named = {name for name in (AGE, *VARIABLE_WORDS) if concepts(name) <= words}
    if named and any(reference.variable for reference in said):
        return [holds for each, holds in zip(said, results, strict=True) if each.variable in named] or [None]
    return [None] if {True, False} <= set(results) else results


def _concluded(finding: Finding, results: list[bool | None], stance: Stance, tokens: Tokens, text: str) -> Finding:
    """One value out of range settles a statement, whatever else it says of the person."""
    if of_kind(tokens, Kind.OR) and (len(results) > 1 or stance in ("excluded", "required")):
        holds, is_final = agreed(results) if stance != "required" else None, False
    elif stance == "excluded" and lists_groups(text):
        holds, is_final = agreed(results), False
    elif stance == "required" and sets_a_condition(text):
        holds, is_final = all_of(results), False
    elif stance == "excluded":
        holds, is_final = True if True in results else agreed(results), True in results
    else:
        holds, is_final = all_of(results), False in results
    is_decided = is_final or not finding.unchecked
    work = judged(_CONCLUSIONS[stance][bool(holds)], holds) if is_decided or len(finding.unchecked) < 3 else ""
    return replace(finding, holds=holds if is_decided else None, work=work)


def _name(said: Reference, limit: Limit, tokens: Tokens) -> str:
    words = texts_of(tokens, said.words & limit.line_words - _WORDING)
    return (said.variable or shorten(" ".join(words), 3) or "value").capitalize()


def _allowed_range(limits: Sequence[Limit]) -> str:
    return " and ".join(list(dict.fromkeys(limit.allowed_range for limit in limits))[:2])


def _limits_for(said: Reference, limits: Sequence[Limit], words: frozenset[str]) -> list[Limit]:
    """The limits on what the number measures, in its units."""
    fitting = [
        replace(limit, reference=replace(limit.reference, quantity=converted))
        for limit in limits
        if limit.reference.variable == said.variable
        and (converted := _in_stated_unit(limit.reference.quantity, said.quantity))
        and (said.variable or bool(said.quantity.unit) == bool(limit.reference.quantity.unit))
    ]
    if said.variable or not fitting:
        return fitting
    own = said.words - _WORDING or words
    found = [{key for key in own if key in limit.line_words or near_keys(key, limit.line_words)} for limit in fitting]
    scores = [len(own & limit.reference.words) + len(keys) for limit, keys in zip(fitting, found, strict=True)]
    best = [limit for limit, score in zip(fitting, scores, strict=True) if score == max(scores)]
    is_one_range = len({limit.side for limit in best}) == len(best)
    return best if is_one_range and len(found[scores.index(max(scores))]) > len(own) / 2 else []


def _in_stated_unit(bound: Quantity, stated: Quantity) -> Quantity | None:
    """Twelve weeks and three months are one limit."""
    converted = bound.in_unit(stated.unit or bound.unit)
    is_rough = bound.unit != stated.unit and stated.unit in TIME_UNITS and stated.relation != "="
    if converted and is_rough and math.isclose(converted.value, stated.value, rel_tol=0.09):
        return replace(converted, value=stated.value)
    return converted


def _ends(quantity: Quantity, variable: str) -> list[float]:
    """The values that a statement stands or falls by: the one it gives, or those just inside its bounds."""
    if quantity.relation == "=":
        return [quantity.value]
    if variable == "ecog":
        grades = [float(grade) for grade in range(6) if quantity.admits(grade)] or [quantity.value]
        return {"<": grades[-1:], ">": grades[:1]}.get(quantity.relation[0], [grades[0], grades[-1]])
    low, high = quantity.value + _NUDGE, (quantity.upper if quantity.relation == "between" else quantity.value) - _NUDGE
    return {"<": [high], ">": [low]}.get(quantity.relation[0], [low, high])


def _judge(said: Reference, limits: list[Limit], stance: Stance | None, tokens: Tokens) -> tuple[bool | None, str]:
    quantity = said.quantity
    if stance == "required" and quantity.relation == "=":
        relation = ">=" if says(tokens, "minimum", "lower") else "<=" if says(tokens, "maximum", "upper") else "="
        quantity = replace(quantity, relation=relation)
    sizes = [limit.reference.quantity.value / quantity.value for limit in limits if quantity.value]
    if said.variable != AGE and any(size and not 0.02 < size < 50 for size in sizes):
        return None, ""  # The units must differ in a way that was not read.
    values = _ends(quantity, said.variable)
    allowed = agreed([all(limit.allows(value) for limit in limits) for value in values])
    place = {True: "within", False: "outside", None: "partly within"}[allowed]
    fact = f"{place} the allowed range ({_allowed_range(limits)})"
    # Two floors that differ are for different people, such as men and women.
    verdicts = {(limit.side, limit.allows(values[0])) for limit in limits}
    if stance is None or len(verdicts) > len({side for side, _ in verdicts}):
        return None, fact
    broken = [limit for limit in limits if not all(map(limit.allows, values))]
    if broken and all(limit.is_conditional for limit in broken):
        return None, fact
    if stance == "required":
        is_vague = quantity.relation == "=" or not (said.variable or quantity.unit)
        return None if is_vague else _is_the_rule(quantity, limits, said.variable), fact
    if stance == "excluded" and any(limit.side == _side_not_meant(tokens) for limit in broken):
        return None, fact
    if stance == "excluded":
        return None if allowed is None else not allowed, fact
    is_of_all = says(tokens, "any", "all", "every") and quantity.relation[0] in "<>"
    return bool(allowed) and not (
        is_of_all and any(limit.side not in (quantity.relation[0],) for limit in limits)
    ), fact


def _side_not_meant(tokens: Tokens) -> str:
    """Someone who is "too young" is not kept out by a ceiling."""
    found = re.search(r"\btoo (?:(young|low|light|short|small)|old|high|heavy|long|large)\b", text_of(tokens))
    return "" if found is None else "<" if found[1] else ">"


def _is_the_rule(stated: Quantity, limits: list[Limit], variable: str) -> bool:
    """Whether a stated requirement is the trial's own, at the ends that it speaks of."""
    inside = _ends(stated, variable)
    step = 1 if variable == "ecog" else 2 * _NUDGE
    beyond = {"<": [inside[0] + step], ">": [inside[0] - step]}.get(stated.relation[0])
    beyond = beyond or [inside[0] - step, inside[1] + step]

    def allows(value: float) -> bool:
        return value >= 0 and all(limit.allows(value) for limit in limits)

    return all(map(allows, inside)) and not any(map(allows, beyond))
