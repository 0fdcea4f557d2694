"""The numeric limits in a trial's eligibility criteria, and the same shape read from a statement."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Tokens, names_in, of_kind, says, tokenise
from mgnet_ctr.arithmetic.units import TIME_UNITS
from mgnet_ctr.arithmetic.wording import concepts
from mgnet_ctr.trials.trial import ELIGIBILITY, Line, Trial

AGE = "age"
_VARIABLES = """body mass index; hba1c; ecog; karnofsky; hemoglobin; platelet; neutrophil; granulocyte; white blood cell;
creatinine clearance; creatinine; egfr; gfr; bilirubin; alanine aminotransferase; aspartate aminotransferase;
alkaline phosphatase; ejection fraction; life expectancy; systolic; diastolic; potassium; sodium; calcium; albumin;
mmse; fev1; ldl; triglyceride; cd4; inr; qtc; qtcf; psa; ferritin; glucose; weight; weigh; pulse; heart rate"""
VARIABLES = {name.strip(): concepts(name) for name in _VARIABLES.split(";")}
_ALIASES = {"granulocyte": "neutrophil", "gfr": "egfr", "qtcf": "qtc", "weigh": "weight", "pulse": "heart rate"}
_AGE_WORDS = re.compile(r"\b(?:aged?|ages|olds?|older|younger|birthday)\b")
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LOST_SIGN = re.compile(r"(?<=[^\s.:,;])  +(?=\d)")
_FLOORS = (
    "hemoglobin",
    "platelet",
    "neutrophil",
    "white blood cell",
    "creatinine clearance",
    "egfr",
    "karnofsky",
    "ejection fraction",
    "life expectancy",
    "albumin",
    AGE,
)
"""What a trial wants enough of. NLI4CT deleted the signs ≥ and ≤, which must be told from the variable."""
_CEILINGS = (
    "ecog",
    "creatinine",
    "bilirubin",
    "alanine aminotransferase",
    "aspartate aminotransferase",
    "alkaline phosphatase",
    "inr",
    "qtc",
)


@dataclass(frozen=True, slots=True)
class Reference:
    """A number with what it measures."""

    quantity: Quantity
    variable: str
    """A well-known variable, or empty."""
    words: frozenset[str]
    """The words beside the number."""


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

    def allows(self, value: float) -> bool:
        return bool(self.reference.quantity.admits(value)) != self.excludes


def references(tokens: Tokens) -> Iterator[Reference]:
    tokens = _with_ranges(tokens)
    places = [
        place
        for place, token in enumerate(tokens)
        if token.kind is Kind.NUMBER and token.text not in ("no", "none", "neither") and token.key
    ]
    for previous, place, following in zip([-1, *places], places, [*places[1:], len(tokens)], strict=False):
        quantity = tokens[place].quantity
        assert quantity is not None
        before = _last_phrase(tokens[previous + 1 : place])
        after = _last_phrase(tokens[place + 1 : following][::-1], Kind.AND, Kind.OR)[::-1]
        variable = _variable(before) or ("" if names_in(before) and not quantity.unit else _variable(after[:3]))
        is_of_age = _AGE_WORDS.search(" ".join(token.text for token in (*before[-3:], tokens[place], *after[:1])))
        is_of_people = any(token.key in ("particip", "femal", "male", "adult", "child") for token in before[-2:])
        if (
            quantity.unit in ("", *TIME_UNITS)
            and not says(before, "gestational")
            and (
                is_of_age
                or (
                    is_of_people
                    and quantity.relation != "="
                    and not quantity.unit
                    and not variable
                    and not names_in(after[:1])
                )
            )
        ):
            variable, quantity = AGE, replace(quantity, unit=quantity.unit or "year")
        if says(after[:1], "ago", "earlier", "previously") and not variable:
            before = tokens[previous + 1 : place]
        yield Reference(quantity, variable, names_in(before + after))


def _with_ranges(tokens: Tokens) -> Tokens:
    """Joins "0, 1 or 2" and "at least 18 and under 65" into ranges."""
    joined = list(tokens[:1])
    for token in tokens[1:]:
        gap = 0
        while gap < min(2, len(joined) - 1) and joined[-1 - gap].kind in (Kind.AND, Kind.OR, Kind.COMMA):
            gap += 1
        first, second = joined[-1 - gap].quantity, token.quantity
        if first and second and token.kind is joined[-1 - gap].kind is Kind.NUMBER:
            top = first.upper if first.relation == "between" else first.value
            is_run = second.relation == "=" and first.relation in ("=", "between") and second.value == top + 1 <= 5
            is_span = first.relation[0] == ">" and second.relation[0] == "<" and first.value < second.value
            if is_run or is_span:
                low = math.nextafter(first.value + 1e-6, math.inf) if first.relation == ">" else first.value
                high = second.value - 1e-6 if second.relation == "<" else second.value
                span = Quantity(low, "between", second.unit or first.unit, upper=high)
                joined[-1 - gap :] = [replace(token, quantity=span, text=f"{joined[-1 - gap].text} {token.text}")]
                continue
        joined.append(token)
    return tuple(joined)


def _last_phrase(tokens: Tokens, *also: Kind) -> Tokens:
    """The tokens after the last comma that has words after it."""
    start, has_words = len(tokens), False
    while start and not (
        tokens[start - 1].kind in (Kind.BREAK, *also) or (has_words and tokens[start - 1].text == ",")
    ):
        start -= 1
        has_words = has_words or tokens[start].kind is Kind.NAME
    return tokens[start:]


def _variable(tokens: Tokens) -> str:
    """The well-known variable named last."""
    keys = [token.key for token in tokens]
    found = [(max(map(keys.index, words)), len(words), name) for name, words in VARIABLES.items() if words <= set(keys)]
    name = max(found)[2] if found else ""
    return _ALIASES.get(name, name)


def read_limits(trial: Trial) -> list[Limit]:
    limits = []
    youngest, oldest = trial.tables.minimum_age, trial.tables.maximum_age
    structured = {limit.line for limit in (youngest, oldest) if limit}
    for age, relation in ((youngest, ">="), (oldest, "<=")):
        if age:
            limits.append(Limit(Reference(Quantity(age.years, relation, "year"), AGE, frozenset()), False, age.line))
    for line in trial.lines(ELIGIBILITY):
        if line.index not in structured and re.search(r"\d", line.text):
            limits += (
                limit for limit in _line_limits(line, trial) if limit.reference.variable != AGE or not structured
            )
    return limits


def _line_limits(line: Line, trial: Trial) -> Iterator[Limit]:
    tokens = tokenise(line.text)
    is_exclusion = "exclusion" in line.context.lower()
    is_denied = bool(of_kind(tokens, Kind.NOT) or says(tokens, "no", "ineligible", "excluded"))
    is_conditional = says(tokens, "unless", "except", "if", "allowed", "permitted", "eligible", "may")
    for reference in references(tokens):
        quantity, variable = reference.quantity, reference.variable
        if quantity.relation == "=":
            if trial.is_extract and variable in _FLOORS + _CEILINGS and _LOST_SIGN.search(line.text):
                relation = ">=" if (variable in _FLOORS) != is_exclusion else "<="
            elif says(tokens, "within", "past", "last", "previous", "preceding") and quantity.unit in TIME_UNITS:
                relation = "<="
            else:
                continue
            reference = replace(reference, quantity=replace(quantity, relation=relation))
        if variable == AGE and len(names_in(tokens)) > 6:
            continue  # An age inside another criterion, such as the definition of menopause.
        has_choice = (
            says(tokens, "or") and not is_exclusion and len(of_kind(tokens, Kind.NUMBER)) > 1 and variable != "ecog"
        )
        yield Limit(
            reference,
            is_exclusion or (is_denied and not variable),
            line.index,
            names_in(tokens),
            is_conditional or has_choice or (is_denied and (is_exclusion or bool(variable))),
        )
