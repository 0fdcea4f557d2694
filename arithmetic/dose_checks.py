"""Checks doses, frequencies and treatment durations against the Intervention section."""

import math
import re
from dataclasses import replace

from mgnet_ctr.arithmetic.figures import Finding, all_of, judged, trial_prefix
from mgnet_ctr.arithmetic.lexicon import COMPARATIVES, SUPERLATIVES, Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.regimens import Detail, DosingIndex, DosingLine, dosing_tokens, read_details
from mgnet_ctr.arithmetic.tokens import Tokens, names_in, of_kind, roles_named, says, texts_of
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.arithmetic.units import PERCENT, TIME_UNITS
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import INTERVENTION

_WORDING = concepts(
    "administer administration prescribe dosage deliver supply schedule apply strength tested period continued"
)
_VERBS = re.compile(r"\b(?:given|took|taken?|receive[ds]?|g[eo]t|lasted|continued|administered|dose[ds]?)\b")
_PASSIVE = re.compile(r"\b(?:was|were|be) (?:given|taken|infused|injected|administered|dosed|stepped|titrated)\b")
_ROUTES = concepts("infused injected")
_GIVING = _WORDING | _ROUTES | concepts("started began stepped titrated swallowed tablet capsule")
_ORDER = concepts("start initial first loading maximum maintenance target final begin began switch increase single")
"""Words that pick one of a drug's doses, which only a reader can place."""
_TOP = concepts("maximum target")
_LOGIC = (Kind.NOT, Kind.ONLY, Kind.OR, Kind.BREAK, Kind.THAN, Kind.COHORT, *COMPARATIVES, *SUPERLATIVES)
_SHOWN = 3
_TOLERANCE = 0.09
"""Between periods: three months is 12 or 13 weeks."""


Option = tuple[Detail, DosingLine]


def speaks_of_dosing(text: str) -> bool:
    return bool(_PASSIVE.search(text))


def check_doses(text: str, query: Query) -> list[Finding]:
    """`text` is normalised."""
    tokens = dosing_tokens(text.rstrip(". "))
    is_of_results = any(token.quantity and token.quantity.unit == PERCENT and token.key for token in tokens)
    is_of_results |= bool(re.search(r"\b(?:trial|study|follow-up) (?:lasted|continued)\b", text))
    if query.section is None and (is_of_results or not (_VERBS.search(text) or names_in(tokens) & _GIVING)):
        return []
    findings = [_check(role, tokens, query) for role in roles_named(tokens, query.trials)]
    return findings if len(findings) == 1 else [replace(finding, holds=None, work="") for finding in findings]


def _check(role: Role, tokens: Tokens, query: Query) -> Finding:
    index, finding = index_of(query.trials[role]), Finding()
    dosing = index.dosing
    said = list(read_details(tokens, dosing.drugs, dosing.named(tokens)))
    paired = {detail.interval for detail in said if detail.aspect == "dose"}
    claims = [detail for detail in said if detail.aspect != "interval" or detail.quantity.value not in paired]
    checked_drugs = {key for key, drug in dosing.drugs.items() if any(drug in claim.drugs for claim in claims)}
    others = names_in(tokens) - _WORDING - checked_drugs - index.people
    results: list[bool | None] = [None] * len(claims)
    used: list[DosingLine] = []
    for place, claim in enumerate(claims[:_SHOWN]):
        lines = [line for line in dosing.lines if not claim.drugs or claim.drugs & line.drugs]
        lines.sort(key=lambda line: -len(others & line.words))
        if options := [(detail, line) for line in lines for detail in line.details if _is_comparable(claim, detail)]:
            fitting = [(detail, line) for detail, line in options if _fits(claim, detail)][:1]
            results[place] = _confirmed(claim, options, others) if fitting else _refuted(claim, lines, options)
            used += (line for _, line in fitting or options)
            shown = fitting or _most_telling(claim, options)
            label = trial_prefix(role, query) + _drug_name(claim.drugs or shown[0][0].drugs, tokens, dosing)
            given = (*finding.facts.get(label, "").split(", "), *(_with_total(detail, claim) for detail, _ in shown))
            finding.facts[label] = ", ".join(filter(None, dict.fromkeys(given)))
            finding.lines += [LineKey(role, INTERVENTION, line.index) for _, line in shown]
    stray = _stray_numbers(tokens, said, used)
    finding.unchecked = [*texts_of(tokens, others.difference(_ORDER, _ROUTES, *(line.words for line in used))), *stray]
    if len(finding.unchecked) > 3 or (query.section is None and finding.unchecked and not paired):
        return Finding()
    holds = all_of(results)
    # Two doses may each be given, but in different arms.
    is_loose = stray or (
        len({claim.quantity for claim in claims if claim.aspect == "dose"}) > 1 and says(tokens, "arm", "group")
    )
    if holds is not None and not of_kind(tokens, *_LOGIC) and len(finding.unchecked) < 3 and not (holds and is_loose):
        step = f"this {'matches' if holds else 'does not match'} {claims[results.index(holds)]}"
        finding.work, finding.holds = judged(step, holds), None if finding.unchecked else holds
    return finding


def _drug_name(drugs: frozenset[str], tokens: Tokens, dosing: DosingIndex) -> str:
    """As the statement calls it, where it does."""
    if len(drugs) != 1:
        return "Treatment"
    spoken = (token.text for token in tokens if dosing.drugs.get(token.key) in drugs and " " not in min(drugs))
    return next(spoken, min(drugs)).capitalize()


def _stray_numbers(tokens: Tokens, said: list[Detail], lines: list[DosingLine]) -> list[str]:
    """The numbers that are neither part of a regimen nor a count that the lines give, as in "two capsules"."""
    known = {(detail.quantity.value, detail.quantity.unit) for detail in said}
    known |= {(quantity.value, "") for line in lines for quantity in line.quantities if not quantity.unit}
    known |= {(1, "")} if says(tokens, "arm", "group") else set()
    numbers = of_kind(tokens, Kind.NUMBER)
    return [t.text for t in numbers if t.key and t.quantity and (t.quantity.value, t.quantity.unit) not in known]


def _confirmed(claim: Detail, options: list[Option], words: frozenset[str]) -> bool | None:
    """The stated number is in the record, but may be that of another step of the treatment."""
    if _is_the_exception(claim, options):
        return None
    amounts = {detail.quantity.value: detail.quantity for detail, _ in options}
    if claim.quantity.relation == "<=" or words & _TOP:
        return _equals(claim.quantity, amounts[max(amounts)]) or None
    return None if len(amounts) > 1 and (words & _ORDER or claim.quantity.relation != "=") else True


def _is_the_exception(claim: Detail, options: list[Option]) -> bool:
    """Whether the number is that of one stage of a treatment, or of a schedule that few lines give."""
    if claim.aspect == "for":
        days = [(detail.quantity.in_unit("day") or detail.quantity).value for detail, _ in options]
        return not _fits(claim, options[days.index(max(days))][0])
    rivals = [detail for detail, _ in options if detail.interval and _equals(claim.quantity, detail.quantity)]
    is_one_schedule = claim.interval is not None and not claim.is_total
    return is_one_schedule and 2 * sum(_fits(claim, detail) for detail in rivals) < len(rivals)


def _is_comparable(claim: Detail, detail: Detail) -> bool:
    is_same_drug = not claim.drugs or not detail.drugs or bool(claim.drugs & detail.drugs)
    return claim.aspect == detail.aspect and is_same_drug and claim.quantity.in_unit(detail.quantity.unit) is not None


def _equals(stated: Quantity, given: Quantity, scale: float = 1, tolerance: float = 1e-6) -> bool:
    converted = stated.in_unit(given.unit)
    if converted is None or not given.unit:
        return False
    ends = (given.value, given.upper) if given.relation == "between" else (given.value,)
    if converted.relation == "between":
        return len(ends) == 2 and all(map(math.isclose, (converted.value, converted.upper), ends, strict=False))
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


def _refuted(claim: Detail, lines: list[DosingLine], options: list[Option]) -> bool | None:
    """False, unless the record may hold the stated numbers in a wording that was not understood."""
    details = [detail for detail, _ in options]
    same = [detail for detail in details if _equals(claim.quantity, detail.quantity)]

    def is_written(stated: Quantity) -> bool:
        tolerance = _TOLERANCE if stated.unit in TIME_UNITS else 1e-6
        return any(_equals(stated, quantity, tolerance=tolerance) for line in lines for quantity in line.quantities)

    if claim.aspect != "dose":
        # A treatment in several periods lasts for their sum.
        is_split = claim.aspect == "for" and len({detail.quantity for detail in details}) > 1
        may_hold = is_split or is_written(claim.quantity)
    elif not claim.interval:
        is_daily_total = any(d.interval and _equals(claim.quantity, d.quantity, 1 / d.interval) for d in details)
        may_hold = is_daily_total or is_written(claim.quantity)
    elif not same:
        may_hold = is_written(claim.quantity)
    elif claim.interval < 1 and any(detail.is_total for detail in same):
        may_hold = all(detail.interval != claim.interval for detail in details)
    else:
        unscheduled = [detail.interval is None for detail in same]
        may_hold = all(unscheduled) or (
            any(unscheduled) and not claim.is_total and is_written(Quantity(claim.interval, unit="day"))
        )
    return None if may_hold else False


def _most_telling(claim: Detail, options: list[Option]) -> list[Option]:
    """Each different amount once, with its frequency where any line gives one."""
    shown: dict[Quantity, Option] = {}
    for detail, line in sorted(options, key=lambda o: (not _equals(claim.quantity, o[0].quantity), not o[0].interval)):
        shown.setdefault(detail.quantity, (detail, line))
    return list(shown.values())[:_SHOWN]


def _with_total(detail: Detail, claim: Detail) -> str:
    if not (claim.is_total and detail.interval and detail.interval < 1):
        return str(detail)
    total = replace(detail.quantity, value=detail.quantity.value / detail.interval)
    return f"{detail} ({total} a day)" if total.relation == "=" else str(detail)
