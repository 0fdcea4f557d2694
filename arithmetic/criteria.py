"""The numeric limits in a trial's eligibility criteria."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.references import AGE, Reference, references, with_ranges
from mgnet_ctr.arithmetic.tokens import names_in, of_kind, says, tokenise
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.trials.trial import ELIGIBILITY, Line, Trial

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LOST_SIGN = re.compile(r"(?<=[^\s.:,;])  +(?=\d)")
_FLOORS = {AGE, "hemoglobin", "platelet", "neutrophil", "white blood cell", "creatinine clearance", "egfr", "albumin"}
_FLOORS |= {"karnofsky", "ejection fraction", "life expectancy"}
"""What a trial wants enough of. NLI4CT deleted the signs ≥ and ≤, which must be told from the variable."""
_CEILINGS = {"ecog", "creatinine", "bilirubin", "alkaline phosphatase", "inr", "qtc"}
_CEILINGS |= {"alanine aminotransferase", "aspartate aminotransferase"}
_EXCEPTION = re.compile(r"\([^()]*\b(?:not|allowed|permitted)\b[^()]*\)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Limit:
    reference: Reference
    excludes: bool
    """Whether those whom the number describes are kept out."""
    line: int
    line_words: frozenset[str] = frozenset()
    is_conditional: bool = False
    """True where the line has alternatives or exceptions, so that failing it may not keep a person out."""

    @property
    def allowed_range(self) -> str:
        quantity = self.reference.quantity
        if self.excludes and quantity.relation in _OPPOSITES:
            return str(replace(quantity, relation=_OPPOSITES[quantity.relation]))
        return f"{'not ' * self.excludes}{quantity}"

    @property
    def side(self) -> str:
        """ ">" for a floor, "<" for a ceiling, "b" for a range."""
        relation = self.reference.quantity.relation
        return (_OPPOSITES.get(relation, relation) if self.excludes else relation)[0]

    def allows(self, value: float) -> bool:
        return bool(self.reference.quantity.admits(value)) != self.excludes


def read_limits(trial: Trial) -> list[Limit]:
    limits = []
    youngest, oldest = trial.tables.minimum_age, trial.tables.maximum_age
    structured = {limit.line for limit in (youngest, oldest) if limit}
    for age, relation in ((youngest, ">="), (oldest, "<=")):
        if age:
            limits.append(Limit(Reference(Quantity(age.years, relation, "year"), AGE), False, age.line))
    sides = {limit.side for limit in limits}
    for line in trial.lines(ELIGIBILITY):
        if line.index not in structured and re.search(r"\d", line.text):
            # The registry's own fields outrank the text, which may only add the end that they leave open.
            limits += (
                limit
                for limit in _line_limits(line, trial)
                if limit.reference.variable != AGE or not structured or _adds_an_end(limit, sides)
            )
    return limits


def _adds_an_end(limit: Limit, sides: set[str]) -> bool:
    return limit.side not in sides and len(sides) < 2 and len(limit.line_words) <= 3


def _line_limits(line: Line, trial: Trial) -> Iterator[Limit]:
    text = _EXCEPTION.sub("", line.text)
    tokens = with_ranges(tokenise(text))
    names, has_lost_sign = names_in(tokens), trial.is_extract and _LOST_SIGN.search(line.text)
    is_of_the_past = says(tokens, "within", "past", "last", "previous", "preceding")
    is_exclusion = "exclusion" in line.context.lower()
    is_denied = bool(of_kind(tokens, Kind.NOT) or says(tokens, "no", "ineligible", "excluded"))
    has_exception = says(tokens, "unless", "except", "if", "allowed", "permitted", "eligible", "may")
    for reference in references(tokens):
        quantity, variable = reference.quantity, reference.variable
        if quantity.relation == "=":
            if has_lost_sign and variable in _FLOORS | _CEILINGS:
                relation = ">=" if (variable in _FLOORS) != is_exclusion else "<="
            elif is_of_the_past and quantity.unit in TIME_UNITS:
                relation = "<="
            else:
                continue
            reference = replace(reference, quantity=replace(quantity, relation=relation))
        if variable == AGE and len(names) > 6:
            continue  # An age inside another criterion, such as the definition of menopause.
        has_choice = reference.has_alternative and not is_exclusion
        yield Limit(
            reference,
            is_exclusion or (is_denied and not variable),
            line.index,
            names,
            has_exception or has_choice or (is_denied and (is_exclusion or bool(variable))),
        )
