"""The typed claims, and the grammar that makes them of clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.clauses import COMPARATIVES, STATISTICS, SUPERLATIVES, Clause
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, of_kind, says
from mgnet_ctr.arithmetic.units import PERCENT, TIMES

SOME = Quantity(0, ">")


@dataclass(frozen=True, slots=True)
class Value:
    """Such as "12 patients (5%) on Drugx had nausea"."""

    subject: Clause
    quantities: tuple[Quantity, ...]
    is_negated: bool = False
    """Such as "No arm had a rate over 5%"."""
    is_complement: bool = False
    """Such as "90% did not have nausea"."""
    is_respective: bool = False


@dataclass(frozen=True, slots=True)
class Comparison:
    """Such as "Nausea was twice as common on Drugx as on placebo". Without `right`, `left` names or implies both sides."""

    left: Clause
    right: Clause | None
    relation: Kind
    margin: Quantity | None = None
    is_negated: bool = False


@dataclass(frozen=True, slots=True)
class Extreme:
    """Such as "Nausea was the most common event", or "nausea was most common on Drugx"."""

    subject: Clause
    is_highest: bool
    is_negated: bool = False


@dataclass(frozen=True, slots=True)
class Statistic:
    """Such as "The hazard ratio was 0.8", "p < 0.05", "the difference was not significant"."""

    subject: Clause
    kind: Kind
    quantity: Quantity | None = None
    is_negated: bool = False


@dataclass(frozen=True, slots=True)
class Unparsed:
    subject: Clause


Claim = Value | Comparison | Extreme | Statistic | Unparsed


def read_claims(clauses: Sequence[Clause]) -> list[Claim]:
    claims: list[Claim] = []
    sides: list[Clause] = []
    for clause in clauses:
        is_bare = not names_in(clause.tokens) and not of_kind(clause.tokens, Kind.COHORT, Kind.TRIAL, Kind.TOTAL)
        found = list(_claims(clause))
        if is_bare and sides and isinstance(found[0], Value):  # "... than on placebo (12% vs 5%)"
            found = [replace(found[0], subject=sides.pop(0))]
        elif isinstance(last := found[-1], Comparison) and last.right:
            sides = [last.left, last.right]
        claims += found
    return claims


def _quantities(tokens: Sequence[Token]) -> tuple[Quantity, ...]:
    return tuple(token.quantity for token in of_kind(tokens, Kind.NUMBER) if token.quantity)


def _claims(clause: Clause) -> Iterator[Claim]:
    tokens = clause.tokens
    if of_kind(tokens, *STATISTICS):
        yield from _statistics(clause)
    elif of_kind(tokens, *COMPARATIVES) or (says(tokens, "as", "that") and _factor(tokens)):
        yield from _comparison(clause)
    elif superlatives := of_kind(tokens, *SUPERLATIVES):
        if len(superlatives) > 1 or _quantities(tokens):
            yield Unparsed(clause)
        else:
            yield Extreme(clause, superlatives[0].kind is Kind.HIGHEST, bool(of_kind(tokens, Kind.NOT)))
    else:
        yield _value(clause)


def _factor(tokens: Tokens) -> Token | None:
    return next((token for token in tokens if token.quantity and token.quantity.unit == TIMES), None)


def _value(clause: Clause) -> Claim:
    tokens = clause.tokens
    numbers, negations = of_kind(tokens, Kind.NUMBER), of_kind(tokens, Kind.NOT)
    quantities = _quantities(tokens)
    if len(negations) > 1 or of_kind(tokens[1:], Kind.THAN):
        return Unparsed(clause)
    if not numbers:
        # Without a number, only the occurrence of an event can be claimed.
        return Unparsed(clause) if of_kind(tokens, Kind.ONLY) else Value(clause, (Quantity(0) if negations else SOME,))
    if says(tokens, "respectively"):
        return Value(clause, quantities, is_respective=True)
    if len(numbers) == 2 and numbers[0].text in ("no", "none", "neither") and not negations:
        if quantities[1].value == 0:
            return Value(clause, quantities[:1])
        return Value(clause, quantities[1:], is_negated=True) if quantities[1].relation != "=" else Unparsed(clause)
    if len(numbers) > 2 or (len(numbers) == 2 and (quantities[0].unit == PERCENT) == (quantities[1].unit == PERCENT)):
        return Unparsed(clause)
    follows = bool(negations) and tokens.index(negations[0]) > tokens.index(numbers[0])
    return Value(clause, quantities, is_negated=bool(negations) and not follows, is_complement=follows)


def _comparison(clause: Clause) -> Iterator[Claim]:
    tokens, words = clause.tokens, of_kind(clause.tokens, *COMPARATIVES)
    directed = of_kind(words, Kind.MORE, Kind.LESS)
    head = (directed or words or (_factor(tokens),))[0]
    assert head is not None
    at = tokens.index(head)
    relation = head.kind if words else Kind.MORE
    if len({word.kind for word in directed}) > 1:
        yield Unparsed(clause)
        return
    pivot = _pivot(tokens, at, takes_as=not directed)
    margin = _margin(tokens, at, relation)
    is_negated = bool(of_kind(tokens[: at + 1], Kind.NOT))
    if margin and margin.text in ("no", "none", "neither"):
        is_negated, tokens, margin = (
            True,
            tuple(replace(t, kind=Kind.FILLER) if t is margin else t for t in tokens),
            None,
        )
    rest = [token for token in tokens if token is not margin]
    left, right = clause, None
    if pivot is not None:
        cut = rest.index(tokens[pivot]) if tokens[pivot].kind is Kind.THAN else pivot - (margin in tokens[:pivot])
        first, second = tuple(rest[:cut]), tuple(rest[cut + 1 :])
        if not of_kind(first, *COMPARATIVES) and of_kind(second, *COMPARATIVES):  # "Compared with A, B had more"
            comma = next((place for place, token in enumerate(second) if token.kind is Kind.COMMA), 0)
            first, second = first + second[comma:], second[:comma]
        left, right = Clause(first, (second, *clause.context)), Clause(second, (first, *clause.context))
        for side in (left, right):
            if _quantities(side.tokens):
                yield _value(side)
    elif _quantities(rest):
        yield Unparsed(clause)
        return
    if of_kind(tokens[at:], Kind.NOT):
        yield Unparsed(clause)
    else:
        yield Comparison(left, right, relation, margin.quantity if margin else None, is_negated)


def _pivot(tokens: Tokens, head: int, takes_as: bool) -> int | None:
    """Where the second thing compared begins."""
    if thans := [place for place, token in enumerate(tokens) if token.kind is Kind.THAN]:
        return thans[0]
    if tokens[head].text in ("exceeded", "exceeds", "outnumbered"):
        return head + 1 if head + 1 < len(tokens) and tokens[head + 1].kind is Kind.FILLER else None
    words = ("as", "that") if tokens[head].kind is Kind.NUMBER else ("as", "to", "from")
    later = [
        place
        for place in range(head + 1, len(tokens))
        if tokens[place].text in words
        and not says(tokens[place + 1 : place + 2], "many", "much", "often", "common", "likely", "high", "baseline")
    ]
    return later[-1] if later and takes_as and not says(tokens[head:], "between") else None


def _margin(tokens: Tokens, head: int, relation: Kind) -> Token | None:
    """The number that says by how much: "5 more", "higher by 5", "a difference of 5", "twice as many"."""
    for place, token in enumerate(tokens):
        if token.kind is not Kind.NUMBER:
            continue
        leads = 0 <= head - place <= 3 and not says(tokens[place:head], "had", "of", "was", "were", "in", "on")
        if leads or says(tokens[place - 1 : place], "by") or relation is Kind.DIFFERENT:
            return token
    return None


def _statistics(clause: Clause) -> Iterator[Claim]:
    tokens = clause.tokens
    heads = [place for place, token in enumerate(tokens) if token.kind in STATISTICS]
    denials = [token for token in tokens if token.kind is Kind.NOT or token.text == "no"]
    numbers = [(place, token) for place, token in enumerate(tokens) if token.kind is Kind.NUMBER and token.text != "no"]
    for start, end in zip(heads, [*heads[1:], len(tokens)], strict=True):
        if tokens[start].kind is Kind.SIGNIFICANT:
            yield Statistic(clause, Kind.SIGNIFICANT, is_negated=bool(denials))
        elif own := [pair for pair in numbers if start < pair[0] < end][:1]:
            numbers.remove(own[0])
            yield Statistic(clause, tokens[start].kind, own[0][1].quantity, bool(denials))
        elif not (tokens[start].kind is Kind.RATIO and end < len(tokens)):  # "The hazard ratio's interval was ..."
            yield Unparsed(clause)
    if of_kind(tokens, Kind.MORE, Kind.LESS) and not denials:
        spent = [token for token in of_kind(tokens, Kind.NUMBER) if all(token is not kept for _, kept in numbers)]
        yield from _comparison(replace(clause, tokens=tuple(token for token in tokens if token not in spent)))
    elif numbers:
        yield Unparsed(clause)
