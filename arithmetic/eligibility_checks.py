"""Checks ages, laboratory values, scores and waiting times against a trial's entry criteria."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from mgnet_ctr.arithmetic.criteria import AGE, VARIABLES, Limit, Reference, references
from mgnet_ctr.arithmetic.figures import Finding, agreed, judged, shorten
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity, normalise
from mgnet_ctr.arithmetic.tokens import Tokens, names_in, of_kind, says, split_at, texts_of, tokenise
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.arithmetic.wording import concepts
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.trial import ELIGIBILITY

Stance = Literal["admitted", "meets", "excluded", "required"]
"""What is said of those described: they may enter, meet one criterion, are kept out, or are the only ones let in."""

_STANCES: dict[Stance, str] = {
    "excluded": r"\b(?:exclud\w+|ineligible|barred|bars?|disqualif\w+|rul\w+ (?:\w+ ){0,3}out|turned away|kept out"
    r"|too (?:old|young|high|low|heavy)|outside|fail(?:s|ed)?|exclusion|prevent\w*|closed to)\b",
    "meets": r"\b(?:meets?|met|satisf\w+|fulfil\w*|acceptable|enough|(?:within|in|inside|fits?) the (?:\S+ ){0,4}(?:range|limit|window))\b",
    "required": r"\b(?:must|had to|ha(?:ve|s) to|requir(?:ed|es?)|need(?:ed|s)?|only|minimum|maximum|(?:upper|lower) (?:age )?limit|restricted|limited to)\b",
    "admitted": r"\b(?:el[ie]g\w*ble|eliglbe|qualif\w+|allowed|permitted|accept(?:s|ed)?|open to|admitted|included in"
    r"|(?:can|cannot|could|may|would|able to) (?:\w+ ){0,3}(?:enrol+|enrolled|join|joined|take part|participate|enter|entered|included|start))\b",
}
_OF_ENTRY = re.compile(
    r"\b(?:(?:in)?eligib(?!le (?:patients|participants) (?:took|were|had))|exclu[ds](?!ively)|inclusion|criteri(?:on|a$|a\.)"
    r"|qualif|disqualif|candidates?|requirement|age (?:limit|range)|(?:minimum|maximum) age|barred|ruled? out"
    r"|(?:for|bar|from) (?:entry|enrol)|too (?:old|young|high|low|heavy|light)|(?:old|young|high|low) enough|rul\w+ (?:\w+ ){1,3}out|acceptable|allowed|open to|had to|must"
    r"|(?:meets?|met|satisf\w+|within) the (?:\S+ ){0,4}(?:criteria|threshold|range|limits?|window)"
    r"|(?:can|cannot|could|may|would|able to) (?:\w+ ){0,3}(?:enrol|join|take part|particip|enter|volunteer|randomi))"
)
_WORDING = concepts(
    """eligible eliglbe elgible ineligible exclude exclusion inclusion criterion criteria requirement require must need
    enrol enrolment enter entry join qualify allow permit accept acceptable admit open able candidate someone anyone
    somebody anybody age aged old year satisfy fulfil enough high low range limit window rule turned away kept barred bar
    disqualify too young outside fail minimum maximum upper restricted screening baseline visit first start score status
    performance count serum blood ago prior previous before past last earlier recent history study function fit
    threshold criterion grounds pass resting level reading cut off cutoff participation prevent provided otherwise index left ventricular absolute"""
)
_SEXES = {"male": concepts("male"), "female": concepts("female")}
_NUDGE = 1e-4
_ENTRY = ("this rules a person out", "this does not rule a person out")
_CONCLUSIONS = {
    "admitted": _ENTRY,
    "meets": _ENTRY,
    "excluded": _ENTRY[::-1],
    "required": ("the trial's rule is different", "this is the trial's rule"),
}


def stance_of(text: str) -> Stance | None:
    return next((stance for stance, pattern in _STANCES.items() if re.search(pattern, text)), None)


def speaks_of_entry(sentences: Sequence[str]) -> bool:
    return bool(_OF_ENTRY.search(normalise(" ".join(sentences))))


def check_eligibility(sentences: Sequence[str], query: Query) -> list[Finding]:
    text = normalise(" ".join(sentences))
    tokens = tokenise(text)
    stance = stance_of(text)
    said = list(references(tokens))
    roles = [role for role in query.trials if any(token.text.startswith(role) for token in of_kind(tokens, Kind.TRIAL))]
    denials = len(of_kind(tokens, Kind.NOT)) + says(tokens, "no", "neither", "none")
    is_plain = len(split_at(tokens, Kind.BREAK)) == 1 and denials < 2 and not says(tokens, "unless", "except", "if")
    if denials and stance:
        flipped: dict[Stance, Stance] = {"excluded": "meets", "meets": "excluded", "admitted": "excluded"}
        stance = flipped.get(stance) if _denies_stance(text) else None
    checks = [_check(role, said, tokens, stance if is_plain else None, query) for role in roles or query.trials]
    return checks


def _denies_stance(text: str) -> bool:
    return any(re.search(rf"not (?:\w+ ){{0,2}}(?:{pattern})", text) for pattern in _STANCES.values()) or bool(
        re.search(r"\b(?:cannot|(?:can|could|may|would) not) (?:\w+ )?(?:enrol|join|take|partic|enter)", text)
    )


def _check(role: Role, said: list[Reference], tokens: Tokens, stance: Stance | None, query: Query) -> Finding:
    trial, finding = query.trials[role], Finding()
    results: list[bool | None] = []
    explained = set(_WORDING)
    prefix = f"{role.capitalize()} trial, " if query.secondary else ""
    for reference in said:
        limits = _limits_for(reference, index_of(trial).limits, names_in(tokens) - _WORDING)
        holds, fact = _judge(reference, limits, stance, tokens) if limits else (None, "")
        results.append(holds)
        explained.update(*(limit.line_words for limit in limits), VARIABLES.get(reference.variable, ()))
        if fact:
            finding.facts[f"{prefix}{_name(reference, limits[0], tokens)} {reference.quantity}"] = fact
            finding.lines += [LineKey(role, ELIGIBILITY, limit.line) for limit in limits]
    sexes = [sex for sex, keys in _SEXES.items() if keys <= names_in(tokens)]
    if (admitted := trial.tables.sex) and sexes:
        is_admitted = admitted.admitted == "all" or sexes == [admitted.admitted]
        if is_admitted and said:
            explained.update(*_SEXES.values())
        elif (
            (stance in ("admitted", "excluded")
            and not names_in(tokens) - _WORDING.union(*_SEXES.values()))
            or (not is_admitted
            and stance in ("admitted", "excluded")
            and len(sexes) == 1)
        ):
            explained.update(*_SEXES.values())
            results.append(is_admitted == (stance == "admitted"))
            finding.facts[f"{prefix}Sex"] = (
                "both admitted" if admitted.admitted == "all" else f"{admitted.admitted} only"
            )
            finding.lines.append(LineKey(role, ELIGIBILITY, admitted.line))
    unexplained = names_in(tokens) - explained
    # The condition that the trial is about says nothing more of a person.
    if not trial.is_extract:
        unexplained -= concepts(trial.title) | index_of(trial).group_keys
    finding.unchecked = texts_of(tokens, unexplained)
    if stance is None or not results:
        return finding
    if stance == "excluded" and not of_kind(tokens, Kind.OR):
        holds = True if True in results else agreed(results)
        is_final = holds is True
    else:
        is_final = False in results and stance != "excluded" and not (of_kind(tokens, Kind.OR) and len(results) > 1)
        holds = False if is_final else agreed(results)
    is_of_age = stance == "meets" and says(tokens, "age", "old") and [r.variable for r in said] == [AGE]
    if is_final or is_of_age or not unexplained:
        finding.holds = holds
    if finding.holds is not None or len(unexplained) < 3:
        finding.work = judged(_CONCLUSIONS[stance][bool(holds)], holds)
    return finding


def _name(said: Reference, limit: Limit, tokens: Tokens) -> str:
    words = dict.fromkeys(token.text for token in tokens if token.key in said.words & limit.line_words - _WORDING)
    return (said.variable or shorten(" ".join(words), 3) or "value").capitalize()


def _limits_for(said: Reference, limits: Sequence[Limit], words: frozenset[str]) -> list[Limit]:
    """The limits on what the number measures, in its units."""
    fitting = [
        replace(limit, reference=replace(limit.reference, quantity=converted))
        for limit in limits
        if limit.reference.variable == said.variable
        and (converted := limit.reference.quantity.in_unit(said.quantity.unit or limit.reference.quantity.unit))
        and (said.variable or bool(said.quantity.unit) == bool(limit.reference.quantity.unit))
    ]
    if said.variable:
        return fitting
    own = said.words - _WORDING or words
    scores = [len(own & limit.reference.words) + len(own & limit.line_words) / 2 for limit in fitting]
    best = [limit for limit, score in zip(fitting, scores, strict=True) if score == max(scores)]
    return best if len(best) == 1 and len(own & best[0].line_words) > len(own) / 2 else []


def _samples(quantities: Sequence[Quantity]) -> list[float]:
    """Values on and beside every bound, which stand for all others."""
    bounds = {bound for quantity in quantities for bound in (quantity.value, quantity.upper) if bound != float("inf")}
    return sorted(value for bound in bounds for value in (bound - _NUDGE, bound + _NUDGE) if value >= 0)


def _judge(said: Reference, limits: list[Limit], stance: Stance | None, tokens: Tokens) -> tuple[bool | None, str]:
    quantity = said.quantity
    if stance == "required" and quantity.relation == "=":
        relation = ">=" if says(tokens, "minimum", "lower") else "<=" if says(tokens, "maximum", "upper") else "="
        quantity = replace(quantity, relation=relation)
    bounds = [limit.reference.quantity for limit in limits]
    values = (
        [quantity.value]
        if quantity.relation == "="
        else [v for v in _samples([quantity, *bounds]) if quantity.admits(v)]
    )
    if said.variable == "ecog" and quantity.relation != "=":
        values = [grade for grade in range(5) if quantity.admits(grade)]
    allowed = agreed([all(limit.allows(value) for limit in limits) for value in values])
    place = {True: "within", False: "outside", None: "partly within"}[allowed]
    fact = f"{place} the allowed range ({' and '.join(dict.fromkeys(limit.allowed_range for limit in limits[:2]))})"
    sizes = [bound.value / quantity.value for bound in bounds if bound.value and quantity.value]
    is_ambiguous = len({limit.allows(values[0]) for limit in limits} if values else ()) > 1 and len(
        {(b.relation[0], limit.excludes) for b, limit in zip(bounds, limits, strict=True)}
    ) < len(limits)
    if stance is None or is_ambiguous or (said.variable != AGE and any(not 0.02 < size < 50 for size in sizes)):
        return None, fact if all(0.02 < size < 50 for size in sizes) else ""
    if allowed is False and all(limit.is_conditional for limit in limits):
        return None, fact
    is_range = quantity.relation == "between" and said.variable == AGE and stance == "admitted"
    if stance == "required" and not said.variable and not quantity.unit:
        return None, fact
    if stance == "required" or (is_range and allowed is None):
        return _is_the_rule(quantity, limits, said.variable), fact
    if stance == "excluded":
        return allowed is False, fact
    return allowed, fact


def _is_the_rule(stated: Quantity, limits: list[Limit], variable: str) -> bool | None:
    """Whether a stated requirement is the trial's own, at the ends that it speaks of."""
    if stated.relation == "=":
        return None
    values = _samples([stated, *(limit.reference.quantity for limit in limits)])
    if variable == "ecog":
        values = list(range(5))
    allowed = [value for value in values if all(limit.allows(value) for limit in limits)]
    described = [value for value in values if stated.admits(value)]
    if not allowed or not described:
        return False
    ends = {"<": (-1,), ">": (0,), "b": (0, -1)}[stated.relation[0]]
    return all(allowed[end] == described[end] for end in ends)
