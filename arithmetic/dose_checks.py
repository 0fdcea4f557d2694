"""Checks doses, frequencies and treatment durations against the Intervention section."""

import math
import re
from dataclasses import replace

from mgnet_ctr.arithmetic.clauses import COMPARATIVES, SUPERLATIVES
from mgnet_ctr.arithmetic.figures import Finding, all_of, judged
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.regimens import Detail, DosingLine, dosing_tokens, read_details
from mgnet_ctr.arithmetic.tokens import Tokens, names_in, of_kind, roles_named, says, texts_of
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.arithmetic.units import PERCENT
from mgnet_ctr.arithmetic.wording import concepts
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.trial import INTERVENTION

_WORDING = concepts("administer administration prescribe dosage deliver supply schedule apply strength tested period")
_VERBS = (
    "given",
    "took",
    "take",
    "taken",
    "received",
    "receive",
    "receives",
    "got",
    "get",
    "lasted",
    "dose",
    "dosed",
    "doses",
)
_GIVING = _WORDING | concepts("infused injected started began stepped titrated swallowed tablet capsule")
_ORDER = concepts("start initial first loading maximum maintenance target final begin began switch increase single")
"""Words that pick one of a drug's doses, which only a reader can place."""
_TOP = concepts("maximum target")
_LOGIC = (Kind.NOT, Kind.ONLY, Kind.OR, Kind.BREAK, Kind.THAN, Kind.COHORT, *COMPARATIVES, *SUPERLATIVES)
_SHOWN = 3
_TOLERANCE = 0.09
"""Between periods: three months is 12 or 13 weeks."""


def speaks_of_dosing(text: str) -> bool:
    return bool(
        re.search(r"\b(?:was|were|be) (?:given|taken|infused|injected|administered|dosed|stepped|titrated)\b", text)
    )


def check_doses(text: str, query: Query) -> list[Finding]:
    tokens = dosing_tokens(text.rstrip(". "))
    is_of_results = any(token.quantity and token.quantity.unit == PERCENT and token.key for token in tokens)
    if query.section is None and (is_of_results or not (says(tokens, *_VERBS) or names_in(tokens) & _GIVING)):
        return []
    findings = [_check(role, tokens, query) for role in roles_named(tokens, query.trials)]
    return findings if len(findings) == 1 else [replace(finding, holds=None, work="") for finding in findings]


def _check(role: Role, tokens: Tokens, query: Query) -> Finding:
    index, finding = index_of(query.trials[role]), Finding()
    dosing = index.dosing
    named = dosing.named(tokens)
    said = list(read_details(tokens, dosing.drugs, named))
    paired = {detail.interval for detail in said if detail.aspect == "dose"}
    claims = [detail for detail in said if detail.aspect != "interval" or detail.quantity.value not in paired]
    others = names_in(tokens) - _WORDING - dosing.drugs.keys() - index.people
    results: list[bool | None] = []
    steps: list[str] = []
    explained, counts = set(_ORDER | concepts("infused injected")), {1.0} if says(tokens, "arm", "group") else set()
    for claim in claims[:_SHOWN]:
        lines = [line for line in dosing.lines if not claim.drugs or claim.drugs & line.drugs]
        lines.sort(key=lambda line: -len(others & line.words))
        options = [(detail, line) for line in lines for detail in line.details if _is_comparable(claim, detail)]
        if not options:
            results.append(None)
            continue
        fitting = [(detail, line) for detail, line in options if _fits(claim, detail)]
        shown = fitting[:1] or _most_telling(claim, options)
        is_one_of_many = len({detail.quantity.value for detail, _ in options}) > 1
        if fitting:
            holds = None if is_one_of_many and (others & _ORDER or claim.quantity.relation != "=") else True
            if claim.quantity.relation == "<=" or others & _TOP:
                holds = (
                    _equals(claim.quantity, max((detail.quantity for detail, _ in options), key=lambda q: q.value))
                    or None
                )
        else:
            holds = None if _is_mentioned(claim, lines, options) else False
        results.append(holds if not (holds and _is_the_exception(claim, options)) else None)
        holds = results[-1]
        explained.update(*(line.words for _, line in fitting[:1] or options))
        counts.update(each.value for _, line in fitting[:1] or options for each in line.quantities if not each.unit)
        drugs = claim.drugs or shown[0][0].drugs
        spoken = [token.text for token in tokens if dosing.drugs.get(token.key) in drugs and " " not in min(drugs)]
        drug = (spoken or [*drugs])[0].capitalize() if len(drugs) == 1 else "Treatment"
        label = f"{role.capitalize()} trial, {drug}" if query.secondary else drug
        given = (*finding.facts.get(label, "").split(", "), *(_with_total(detail, claim) for detail, _ in shown))
        finding.facts[label] = ", ".join(filter(None, dict.fromkeys(given)))
        finding.lines += [LineKey(role, INTERVENTION, line.index) for _, line in shown]
        steps += [f"this {'matches' if holds else 'does not match'} {claim}"] * (holds is not None)
    numbers = [token for token in of_kind(tokens, Kind.NUMBER, Kind.FREQUENCY) if token.key or token.quantity is None]
    stray = [token.text for token in numbers if token.quantity and all(not _is_of(token.quantity, d) for d in said)]
    stray = [text for text in stray if not (text.isdecimal() and float(text) in counts)]
    finding.unchecked = [*texts_of(tokens, others - explained), *stray]
    holds = all_of(results + [None] * len(claims[_SHOWN:]))
    if len(finding.unchecked) > 3 or (query.section is None and finding.unchecked and not paired):
        return Finding()
    if holds is not None and not of_kind(tokens, *_LOGIC) and len(finding.unchecked) < 3 and not (holds and stray):
        finding.work = judged(next(step for step in steps if holds or "does not" in step), holds)
        finding.holds = None if finding.unchecked else holds
    return finding


def _is_the_exception(claim: Detail, options: list[tuple[Detail, DosingLine]]) -> bool:
    """Whether the number is that of one stage of a treatment, or of a schedule that few lines give."""
    if claim.aspect == "for":
        days = [(detail.quantity.in_unit("day") or detail.quantity).value for detail, _ in options]
        return not _fits(claim, options[days.index(max(days))][0])
    rivals = [detail for detail, _ in options if detail.interval and _equals(claim.quantity, detail.quantity)]
    is_one_schedule = claim.interval is not None and not claim.is_total
    return is_one_schedule and 2 * sum(_fits(claim, detail) for detail in rivals) < len(rivals)


def _is_of(quantity: Quantity, detail: Detail) -> bool:
    return (quantity.value, quantity.unit) == (detail.quantity.value, detail.quantity.unit)


def _is_comparable(claim: Detail, detail: Detail) -> bool:
    is_same_drug = not claim.drugs or not detail.drugs or bool(claim.drugs & detail.drugs)
    return claim.aspect == detail.aspect and is_same_drug and claim.quantity.in_unit(detail.quantity.unit) is not None


def _equals(stated: Quantity, given: Quantity, scale: float = 1, tolerance: float = 1e-6) -> bool:
    converted = stated.in_unit(given.unit)
    if converted is None or not given.unit:
        return False
    ends = (given.value, given.upper) if given.relation == "between" else (given.value,)
    if converted.relation == "between":
        return len(ends) == 2 and all(map(math.isclose, (converted.value, converted.upper), ends))
    if converted.relation in ("<", ">"):
        return all(converted.admits(end * scale) for end in ends)
    # "Up to 50 mg" names the top dose.
    return math.isclose(converted.value, ends[-1] * scale, rel_tol=0.1 if stated.hedge else tolerance)


def _fits(claim: Detail, detail: Detail) -> bool:
    if claim.aspect != "dose":
        return _equals(claim.quantity, detail.quantity, tolerance=_TOLERANCE)
    if claim.interval is None:
        return _equals(claim.quantity, detail.quantity)
    if detail.interval is None:
        return False
    if claim.is_total and detail.interval < claim.interval == 1:
        return _equals(claim.quantity, detail.quantity, 1 / detail.interval)
    return math.isclose(claim.interval, detail.interval, rel_tol=_TOLERANCE) and _equals(
        claim.quantity, detail.quantity
    )


def _is_mentioned(claim: Detail, lines: list[DosingLine], options: list[tuple[Detail, DosingLine]]) -> bool:
    """Whether the record holds the stated numbers in a wording that was not understood."""
    same = [detail for detail, _ in options if _equals(claim.quantity, detail.quantity)]
    quantities = [quantity for line in lines for quantity in line.quantities]
    if claim.aspect == "dose" and same and claim.interval:
        every = Quantity(claim.interval, unit="day")
        is_listed = any(_equals(every, quantity) for quantity in quantities)
        is_daily = any(detail.is_total for detail in same) and claim.interval < 1
        is_in_parts = any(d.interval == claim.interval for d, _ in options)
        return (
            all(detail.interval is None for detail in same)
            or (is_daily and not is_in_parts)
            or (is_listed and not is_daily and not claim.is_total and any(not d.interval for d in same))
        )
    if claim.aspect == "dose":
        is_total = any(
            d.interval and _equals(claim.quantity, d.quantity, (claim.interval or 1) / d.interval) for d, _ in options
        )
        return (is_total and not claim.interval) or any(_equals(claim.quantity, quantity) for quantity in quantities)
    # A treatment in several periods lasts for their sum.
    is_split = claim.aspect == "for" and len({detail.quantity for detail, _ in options}) > 1
    return is_split or any(_equals(claim.quantity, quantity, tolerance=_TOLERANCE) for quantity in quantities)


def _most_telling(claim: Detail, options: list[tuple[Detail, DosingLine]]) -> list[tuple[Detail, DosingLine]]:
    """Each different amount once, with its frequency where any line gives one."""
    shown: dict[Quantity, tuple[Detail, DosingLine]] = {}
    for detail, line in sorted(options, key=lambda o: (not _equals(claim.quantity, o[0].quantity), not o[0].interval)):
        shown.setdefault(detail.quantity, (detail, line))
    return list(shown.values())[:_SHOWN]


def _with_total(detail: Detail, claim: Detail) -> str:
    if not (claim.is_total and detail.interval and detail.interval < 1):
        return str(detail)
    total = replace(detail.quantity, value=detail.quantity.value / detail.interval)
    return f"{detail} ({total} a day)" if total.relation == "=" else str(detail)
