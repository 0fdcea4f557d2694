"""The grammar that makes typed claims of clauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mgnet_ctr.arithmetic.claims import SOME, Claim, Comparison, Extreme, Statistic, Unparsed, Value
from mgnet_ctr.arithmetic.clauses import Clause, picks_a_subgroup
from mgnet_ctr.arithmetic.lexicon import (
    CHANGE,
    COMPARATIVES,
    FALLS,
    IMPROVES,
    MOVES,
    RISES,
    STATISTICS,
    SUPERLATIVES,
    Kind,
)
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, of_kind, says, split_at, text_of
from mgnet_ctr.arithmetic.units import PERCENT, TIMES

_SPANNING = "includ|contain|cross|span|overlap|straddl|exclud"
_OF_A_PART = re.compile(
    r"\d% of (?:those|them|these|which)\b(?! in| on| who)|^all (?!\d).* were in the (?!.*had).*(?:group|arm)$"
    r"|\bof (?:the )?(?:\S+ )?(?:\w+s|those|people) (?:with|who) .* were (?:on|in|from|taking|given|receiving)\b"
)
"""A share of those just counted, not of a group: "most of them on placebo", "all responders were in the first arm"."""
_OF_THE_OTHERS = re.compile(r"\b(?:patients|participants|those|people) not (?:on|in|given|taking|receiving|treated)\b")


def read_claims(clauses: Sequence[Clause]) -> list[Claim]:
    claims: list[Claim] = []
    sides: list[Clause] = []
    for clause in clauses:
        is_bare = not names_in(clause.tokens) and not of_kind(clause.tokens, Kind.COHORT, Kind.TRIAL, Kind.TOTAL)
        found = list(_claims(clause)) or [Unparsed(clause)]
        if is_bare and sides and isinstance(found[0], Value):  # "... than on placebo (12% vs 5%)"
            found = [replace(found[0], subject=sides.pop(0))]
        elif is_bare and of_kind(clause.tokens[:2], Kind.THAN) and isinstance(found[0], Value):
            others = replace(clause, tokens=(*clause.tokens, Token(Kind.FILLER, "rest")))
            found = [replace(found[0], subject=others)]  # "... more on Drugx (12% vs 5%)"
        elif isinstance(last := found[-1], Comparison) and last.right:
            sides = [last.left, last.right]
        claims += found
    return claims


def _quantities(tokens: Sequence[Token]) -> tuple[Quantity, ...]:
    return tuple(token.quantity for token in of_kind(tokens, Kind.NUMBER) if token.quantity)


def _claims(clause: Clause) -> Iterator[Claim]:
    clause = replace(clause, tokens=_with_effect(clause.tokens))
    tokens = clause.tokens
    is_of_subgroup = any(map(picks_a_subgroup, split_at(tokens, Kind.COMMA)[:-1][:1]))
    is_of_subgroup |= bool(_OF_THE_OTHERS.search(text_of(tokens)))
    if is_of_subgroup or (of_kind(tokens, Kind.INTERVAL) and says(tokens, "limit", "bound", "end")):
        yield Unparsed(clause)
    elif of_kind(tokens, *STATISTICS):
        yield from _statistics(clause)
    elif of_kind(tokens, *COMPARATIVES) or (says(tokens, "as", "that") and _factors(tokens)):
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
    return _with_comparative(tokens, verb)


def effect_of(claim: Value) -> Comparison | None:
    """The words "Drugx lowered the score by 5" may give the change, or its difference from the other arm's."""
    tokens = claim.subject.tokens
    verbs = [token for token in of_kind(tokens[1:], Kind.NAME) if token.key in MOVES and token.text.endswith("ed")]
    if len(verbs) != 1 or len(claim.quantities) != 1 or claim.is_negated or verbs[0].key == CHANGE:
        return None
    if not names_in(tokens[tokens.index(verbs[0]) + 1 :][:2]) or not says(tokens, "by"):
        return None
    found = list(_comparison(replace(claim.subject, tokens=_with_comparative(tokens, verbs[0]))))
    return found[0] if isinstance(found[0], Comparison) and found[0].margin else None


def _with_comparative(tokens: Tokens, verb: Token) -> Tokens:
    comparative = replace(verb, kind=Kind.LESS if verb.key in FALLS else Kind.MORE)
    if verb.key in IMPROVES:
        comparative = replace(comparative, text="better")
    return tuple(comparative if token is verb else token for token in tokens)


def _factors(tokens: Tokens) -> Tokens:
    return tuple(token for token in tokens if token.quantity and token.quantity.unit == TIMES)


def _value(clause: Clause) -> Claim:
    tokens = clause.tokens
    if len(found := of_kind(tokens, Kind.NUMBER)) == 2 and found[1].text == "no" and found[0].text != "neither":
        tokens = tuple(Token(Kind.NOT, "not") if token is found[1] else token for token in tokens)  # "5 had no pain"
    numbers, negations = of_kind(tokens, Kind.NUMBER), of_kind(tokens, Kind.NOT)
    quantities = _quantities(tokens)
    if len(negations) > 1 or of_kind(tokens[2:], Kind.THAN) or _OF_A_PART.search(text_of(tokens)):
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
    if len(numbers) > 2 or (len(numbers) == 2 and (quantities[0].unit == PERCENT) == (quantities[1].unit == PERCENT)):
        return Unparsed(clause)
    follows = bool(negations) and tokens.index(negations[0]) > tokens.index(numbers[0])
    return Value(clause, quantities, is_negated=bool(negations) and not follows, is_complement=follows)


def _comparison(clause: Clause) -> Iterator[Claim]:
    tokens, words = clause.tokens, of_kind(clause.tokens, *COMPARATIVES)
    directed = of_kind(words, Kind.MORE, Kind.LESS)
    head = (directed or words or _factors(tokens))[0]
    at = tokens.index(head)
    relation = head.kind if words else Kind.MORE
    is_adjective = not directed and any(token.key in ("advers", "type") for token in tokens[at + 1 : at + 2])
    is_double = len({word.kind for word in directed}) > 1 or min(len(directed), len(_quantities(tokens))) > 1
    if is_adjective or is_double:
        yield Unparsed(clause)
        return
    pivot = _pivot(tokens, at, takes_as=not directed)
    margin = _margin(tokens, at, relation)
    is_negated = bool(of_kind(tokens[: at + 1], Kind.NOT))
    if margin and margin.text in ("no", "none", "neither"):
        tokens = tuple(replace(token, kind=Kind.FILLER) if token is margin else token for token in tokens)
        is_negated, margin = True, None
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
    if says(tokens[head + 1 : head + 2], "to"):
        return head + 1
    words = ("as", "that") if tokens[head].kind is Kind.NUMBER else ("as",)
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
        elif tokens[start].kind is not Kind.RATIO or len(heads) == 1:  # But "the hazard ratio's interval was ..."
            yield Unparsed(clause)
    if of_kind(tokens, Kind.MORE, Kind.LESS) and not denials:
        spent = [token for token in of_kind(tokens, Kind.NUMBER) if all(token is not kept for _, kept in numbers)]
        yield from _comparison(replace(clause, tokens=tuple(token for token in tokens if token not in spent)))
    elif numbers:
        yield Unparsed(clause)
