"""The typed claims, and the grammar that makes them of clauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from mgnet_ctr.arithmetic.clauses import COMPARATIVES, STATISTICS, SUPERLATIVES, Clause
from mgnet_ctr.arithmetic.lexicon import FALLS, IMPROVES, PEOPLE, RISES, Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, of_kind, says
from mgnet_ctr.arithmetic.units import PERCENT, TIME_UNITS, TIMES

SOME = Quantity(0, ">")
_SPANNING = "includ|contain|cross|span|overlap|straddl|exclud"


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
    is_exclusive: bool = False
    """Such as "Rash occurred only on Drugx"."""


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
    quantities: tuple[Quantity, ...] = ()
    """What the highest or lowest figure is said to be."""


@dataclass(frozen=True, slots=True)
class Statistic:
    """Such as "The hazard ratio was 0.8", "p < 0.05", "the difference was not significant"."""

    subject: Clause
    kind: Kind
    quantity: Quantity | None = None
    is_negated: bool = False


@dataclass(frozen=True, slots=True)
class Individual:
    """Such as "No patient survived over two years", or "the longest survival was 30 months"."""

    subject: Clause
    who: Literal["none", "one", "several", "all", "lowest", "highest"]
    quantity: Quantity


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
        elif is_bare and of_kind(clause.tokens[:2], Kind.THAN) and isinstance(found[0], Value):
            found = [Unparsed(clause)]
        elif isinstance(last := found[-1], Comparison) and last.right:
            sides = [last.left, last.right]
        claims += found
    return claims


def individual_of(clause: Clause) -> Individual | None:
    """The clause as a claim about single patients' times, which it is only if the outcome is a time."""
    tokens = clause.tokens
    times = [token for token in tokens if token.quantity and token.quantity.unit in TIME_UNITS]
    if len(times) != 1 or not (quantity := times[0].quantity) or of_kind(tokens, Kind.NOT, Kind.THAN, *COMPARATIVES):
        return None
    if says(tokens, "median", "mean"):
        return None
    counts = [token for token in of_kind(tokens, Kind.NUMBER) if token is not times[0]]
    ends = [token for token in tokens if token.kind in SUPERLATIVES or token.text in ("maximum", "minimum")]
    subject = replace(clause, tokens=tuple(token for token in tokens if token not in (*times, *counts, *ends)))
    if len(ends) == 1 and not counts and times[0].kind is Kind.NUMBER:
        is_highest = ends[0].kind is Kind.HIGHEST or ends[0].text == "maximum"
        return Individual(subject, "highest" if is_highest else "lowest", quantity)
    if ends or len(counts) > 1 or not any(token.key == PEOPLE for token in tokens):
        return None
    if not counts or not (count := counts[0].quantity):
        return Individual(subject, "several", quantity) if says(tokens, "some") else None
    if count.value in (0, 100) and count.relation == "=" and not count.hedge:
        return Individual(subject, "all" if count.value else "none", quantity)
    return (
        Individual(subject, "one" if count == Quantity(1, ">=") else "several", quantity) if count.value == 1 else None
    )


def _quantities(tokens: Sequence[Token]) -> tuple[Quantity, ...]:
    return tuple(token.quantity for token in of_kind(tokens, Kind.NUMBER) if token.quantity)


def _claims(clause: Clause) -> Iterator[Claim]:
    clause = replace(clause, tokens=_with_effect(clause.tokens))
    tokens = clause.tokens
    if of_kind(tokens, *STATISTICS):
        yield from _statistics(clause)
    elif of_kind(tokens, *COMPARATIVES) or (says(tokens, "as", "that") and _factor(tokens)):
        yield from _comparison(clause)
    elif superlatives := of_kind(tokens, *SUPERLATIVES):
        if len(superlatives) > 1 or says(tokens, "second", "next", "other"):
            yield Unparsed(clause)
        else:
            yield Extreme(
                clause, superlatives[0].kind is Kind.HIGHEST, bool(of_kind(tokens, Kind.NOT)), _quantities(tokens)
            )
    else:
        yield _value(clause)


def _with_effect(tokens: Tokens) -> Tokens:
    """In "Drugx reduced pain compared with placebo", the verb is the comparative."""
    moves = [token for token in of_kind(tokens, Kind.NAME) if token.key in FALLS | RISES | IMPROVES]
    if len(moves) != 1 or of_kind(tokens, *COMPARATIVES):
        return tokens
    verb = moves[0]
    follows_adverb = says(tokens[: tokens.index(verb)][-1:], "significantly")
    if not (follows_adverb or (says(tokens, "versus") and verb.text.endswith("ed") and len(_quantities(tokens)) < 2)):
        return tokens
    comparative = replace(verb, kind=Kind.LESS if verb.key in FALLS else Kind.MORE)
    if verb.key in IMPROVES:
        comparative = replace(comparative, text="better")
    return tuple(comparative if token is verb else token for token in tokens)


def _factor(tokens: Tokens) -> Token | None:
    return next((token for token in tokens if token.quantity and token.quantity.unit == TIMES), None)


def _value(clause: Clause) -> Claim:
    tokens = clause.tokens
    if len(found := of_kind(tokens, Kind.NUMBER)) == 2 and found[1].text == "no" and found[0].text != "neither":
        tokens = tuple(Token(Kind.NOT, "not") if token is found[1] else token for token in tokens)  # "5 had no pain"
    numbers, negations = of_kind(tokens, Kind.NUMBER), of_kind(tokens, Kind.NOT)
    quantities = _quantities(tokens)
    is_of_a_part = re.search(r"\d%? of (?:those|them|these|which)\b(?! in| on| who)", " ".join(t.text for t in tokens))
    if (
        len(negations) > 1
        or of_kind(tokens[2:], Kind.THAN)
        or (is_of_a_part and PERCENT in {q.unit for q in quantities})
    ):
        return Unparsed(clause)
    if not numbers:
        # Without a number, only the occurrence of an event can be claimed.
        if of_kind(tokens, Kind.ONLY):
            return Unparsed(clause) if negations else Value(clause, (SOME,), is_exclusive=True)
        if names_in(tokens) & (FALLS | RISES):
            return Value(clause, (SOME,), is_negated=bool(negations))
        return Value(clause, (Quantity(0) if negations else SOME,))
    if says(tokens, "respectively"):
        return Value(clause, quantities, is_respective=True)
    if len(numbers) == 2 and numbers[0].text in ("no", "none", "neither") and not negations:
        if numbers[1].text == "0":
            return Unparsed(clause)
        if quantities[1].value == 0:
            return Value(clause, quantities[:1])
        return Value(clause, quantities[1:], is_negated=True) if quantities[1].relation != "=" else Unparsed(clause)
    if (
        not numbers[0].key
        and says(tokens, "were", "belonged")
        and says(tokens[-8:], "in")
        and says(tokens[-2:], "group", "arm")
        and not says(tokens, "had")
    ):
        return Unparsed(clause)  # "All responders were in the first group"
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
    is_adjective = not directed and any(token.key in ("advers", "type") for token in tokens[at + 1 : at + 2])
    if (
        len({word.kind for word in directed}) > 1
        or is_adjective
        or (len(directed) > 1 and len(_quantities(tokens)) > 1)
    ):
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
        left, right = Clause(first, (second, *clause.context), second), Clause(second, (first, *clause.context), first)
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
    if tokens[head].kind is Kind.DIFFERENT:
        return head + 1 if says(tokens[head + 1 : head + 2], "from", "to") else None
    words = ("as", "that") if tokens[head].kind is Kind.NUMBER else ("as", "to")
    later = [
        place
        for place in range(head + 1, len(tokens))
        if tokens[place].text in words
        and not says(tokens[place + 1 : place + 2], "many", "much", "high", "long", "large", "great", "baseline")
        and not of_kind(tokens[place + 1 : place + 2], Kind.RATE)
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


def _span(clause: Clause, numbers: list[Token]) -> Statistic | None:
    """Such as "The interval crossed 1"."""
    words = [token.text for token in clause.tokens if re.match(_SPANNING, token.text)]
    if len(words) != 1 or len(numbers) != 1 or not (point := numbers[0].quantity) or point.relation != "=":
        return None
    spent = tuple(token for token in clause.tokens if token.text not in words)
    is_negated = bool(of_kind(spent, Kind.NOT)) != words[0].startswith("exclu")
    return Statistic(replace(clause, tokens=spent), Kind.INTERVAL, point, is_negated)


def _statistics(clause: Clause) -> Iterator[Claim]:
    tokens = clause.tokens
    heads = [place for place, token in enumerate(tokens) if token.kind in STATISTICS]
    denials = [token for token in tokens if token.kind is Kind.NOT or token.text == "no"]
    numbers = [(place, token) for place, token in enumerate(tokens) if token.kind is Kind.NUMBER and token.text != "no"]
    for start, end in zip(heads, [*heads[1:], len(tokens)], strict=True):
        if tokens[start].kind is Kind.SIGNIFICANT:
            yield Statistic(clause, Kind.SIGNIFICANT, is_negated=bool(denials))
        elif tokens[start].kind is Kind.INTERVAL and (span := _span(clause, [t for at, t in numbers if at > start])):
            numbers.clear()
            yield span
        elif own := [pair for pair in numbers if start < pair[0] < end][:1]:
            numbers.remove(own[0])
            yield Statistic(clause, tokens[start].kind, own[0][1].quantity, bool(denials))
        elif not (tokens[start].kind is Kind.RATIO and end < len(tokens)):  # "The hazard ratio's interval was ..."
            yield Unparsed(clause)
    if says(tokens, "limit", "bound") and of_kind(tokens, Kind.INTERVAL):
        yield Unparsed(clause)
    elif of_kind(tokens, Kind.MORE, Kind.LESS) and not denials:
        spent = [token for token in of_kind(tokens, Kind.NUMBER) if all(token is not kept for _, kept in numbers)]
        yield from _comparison(replace(clause, tokens=tuple(token for token in tokens if token not in spent)))
    elif numbers:
        yield Unparsed(clause)
