"""Runs comparisons between groups, events and trials."""

from collections.abc import Iterator
from dataclasses import replace

from mgnet_ctr.arithmetic.claims import Comparison
from mgnet_ctr.arithmetic.facts import gap_text
from mgnet_ctr.arithmetic.figures import Figure, Finding, Series, agreed, all_of
from mgnet_ctr.arithmetic.lexicon import STRONG_WORDS, VALUE_WORDS, WEAK_WORDS, Kind
from mgnet_ctr.arithmetic.linking import Link, Reading, links_of, reading_of, readings_of, spread_of
from mgnet_ctr.arithmetic.quantities import Quantity, written
from mgnet_ctr.arithmetic.table_checks import Attempt, rows_only, settle
from mgnet_ctr.arithmetic.tokens import Token, Tokens, of_kind, says
from mgnet_ctr.arithmetic.units import PERCENT, POINTS, TIME_UNITS, TIMES, conversion_factor
from mgnet_ctr.arithmetic.values import by_size, counts_people, more_is_better
from mgnet_ctr.statements.query import Query

_OPPOSITE = {Kind.MORE: Kind.LESS, Kind.LESS: Kind.MORE}


def check_comparison(claim: Comparison, query: Query) -> Finding:
    attempts = [_attempt(claim, left, right) for left, right in _sides(claim, query)]
    if not attempts:
        sides = [rows_only(side, query, needs_group=not claim.is_negated) for side in (claim.left, claim.right) if side]
        return min(sides, key=lambda finding: finding.holds is None)
    is_exact = claim.margin is not None and claim.margin.is_exact and not claim.is_negated
    return settle(attempts, query, is_exact)


def _sides(claim: Comparison, query: Query) -> Iterator[tuple[Reading, Reading]]:
    if claim.right is None:
        yield from _implied_sides(claim, query)
        return
    lefts, rights = readings_of(claim.left, query), readings_of(claim.right, query)
    if says(claim.right.tokens, "rest"):
        yield from _implied_sides(claim, query)
        return
    shared = {_rows(left) for left in lefts} & {_rows(right) for right in rights}
    is_one_measure = bool(lefts and rights) and {_rows(lefts[0]), _rows(rights[0])} <= shared
    for left in lefts:
        for right in rights:
            if _rows(left) == _rows(right) and (not left.links[0].mentions or not right.links[0].mentions):
                yield from _against_the_rest(left, right)
            elif _rows(left) == _rows(right) or not is_one_measure:
                yield left, right


def _rows(reading: Reading) -> tuple[object, ...]:
    return tuple((link.role, id(link.table), series.label) for link in reading.links for series in link.match.series)


def _against_the_rest(left: Reading, right: Reading) -> Iterator[tuple[Reading, Reading]]:
    """In "more on the drug than on placebo", the side that names no group means the others."""
    named = left if left.links[0].mentions else right
    link = named.links[0]
    taken = {group for mention in link.mentions for group in mention}
    others = [(group,) for group in link.table.arms.places if group not in taken]
    for selection in others if taken else ():
        if rest := reading_of(link, [selection]):
            yield (named, rest) if named is left else (rest, named)


def _implied_sides(claim: Comparison, query: Query) -> Iterator[tuple[Reading, Reading]]:
    places = links_of(claim.left, query)
    is_directed = claim.relation in (Kind.MORE, Kind.LESS)
    if len(places) == 2 and not is_directed:
        for reading in readings_of(claim.left, query)[:1]:
            if len(reading.cells) == 2:
                yield replace(reading, cells=reading.cells[:1]), replace(reading, cells=reading.cells[1:])
    for link in places[0] if len(places) == 1 else ():
        present = [group for group in link.table.arms.places if group in link.match.series[0].figures]
        named = list(link.mentions) if len(link.mentions) > 1 else [(g,) for g in (*link.mentions, present)[0]]
        if is_directed and len(link.mentions) == 1 and query.secondary is None:
            if claim.margin and len(named) == 1 and (own := reading_of(link, named)):
                yield from _against_the_rest(own, own)  # A margin is over one other arm, not over all at once.
                continue
            sides = [named, [(group,) for group in present if (group,) not in named]]
        elif is_directed and not link.mentions and query.secondary is not None:
            yield from _against_the_other_trial(claim, link, query)
            continue
        elif (
            not is_directed
            and len(link.match.series) > 1
            and len(link.mentions) < 2
            and spread_of(claim.left.tokens) == "open"
        ):
            # "As many cases of nausea and rash" compares the events.
            if whole := reading_of(link, [tuple(group for mention in named for group in mention)]):
                yield replace(whole, cells=whole.cells[:1]), replace(whole, cells=whole.cells[1:])
            continue
        elif (
            not is_directed
            and len(link.mentions) > 1
            and any(len(mention) > 1 for mention in named)
            and not link.can_pool
        ):
            continue
        elif not is_directed and (len(named) == 2 or (claim.relation is not Kind.DIFFERENT and not claim.is_negated)):
            sides = [named[:1], named[1:]]
        else:
            continue
        left, right = (reading_of(link, side) for side in sides)
        if left and right:
            yield left, right


def _against_the_other_trial(claim: Comparison, link: Link, query: Query) -> Iterator[tuple[Reading, Reading]]:
    other = Token(Kind.TRIAL, "secondary trial" if link.role == "primary" else "primary trial")
    tokens = (*(token for token in claim.left.tokens if token.kind is not Kind.TRIAL), other)
    yield from zip(
        readings_of(claim.left, query), readings_of(replace(claim.left, tokens=tokens), query)[:1], strict=False
    )


def _attempt(claim: Comparison, left: Reading, right: Reading) -> Attempt:
    tokens = claim.left.tokens + (claim.right.tokens if claim.right else ())
    links, is_fallback = left.links + right.links, left.is_fallback or right.is_fallback
    if says(of_kind(tokens, Kind.MORE, Kind.LESS), *VALUE_WORDS):
        if (is_better := more_is_better(left.cells[0].series)) is None:
            return Attempt(None, links, is_fallback)
        claim = claim if is_better else replace(claim, relation=_OPPOSITE.get(claim.relation, claim.relation))
    words = left.links[0].words
    is_list = any(cell.item for cell in left.cells) and any(cell.item for cell in right.cells)
    results = [
        _compare(claim, tokens, by_size(first, words, tokens), by_size(second, words, tokens))
        for first in left.cells
        for second in right.cells
        if (first.item == second.item or not is_list) and first.figure is not second.figure
    ]
    verdicts = [holds if holds is None else holds != claim.is_negated for holds, _ in results]
    is_choice = bool(of_kind(tokens, Kind.OR)) or says(tokens, "either")
    holds = agreed(verdicts) if is_choice and claim.right is None else all_of(verdicts)
    work = next((work for (_, work), verdict in zip(results, verdicts, strict=True) if verdict == holds), "")
    if holds is False and claim.margin and _is_an_estimate(claim.margin, left.cells[0].series):
        holds = None
    return Attempt(holds, links, is_fallback, work)


def _is_an_estimate(margin: Quantity, series: Series) -> bool:
    """Whether the margin is that of an adjusted analysis, which the raw figures need not give."""
    estimates = [abs(each.estimate or 0) for each in series.outcome.analyses] if series.outcome else []
    if margin.unit == PERCENT:
        estimates += [100 * abs(1 - estimate) for estimate in estimates]
    return any(margin.admits(estimate) is not False for estimate in estimates if estimate)


def _compare(claim: Comparison, tokens: Tokens, first: Figure, second: Figure) -> tuple[bool | None, str]:
    factor = conversion_factor(second.unit, first.unit)
    counts = values = None
    if first.count is not None and second.count is not None:
        counts = first.count, second.count
    if first.value is not None and second.value is not None and factor is not None:
        values = first.value, second.value * factor
    wants_rate = bool(of_kind(tokens, Kind.RATE)) or not (first.is_counted and second.is_counted)
    pair = (values if wants_rate else counts) or values or counts
    if pair is None or (counts is None and first.size and counts_people(tokens)):
        return None, ""
    if says(tokens, "faster", "quicker", "slower", "sooner", "earlier") and first.unit not in TIME_UNITS:
        return None, ""  # A faster walk is a higher figure.
    if says(of_kind(tokens, Kind.MORE, Kind.LESS), "longer", "shorter") and first.count is not None:
        return None, ""
    if claim.margin is not None:
        return _by_margin(claim.relation, claim.margin, pair, counts, values, first.unit)
    left, right = pair
    shown = [written(number) for number in pair] if pair is counts else [first.amount, second.amount]
    work = f"{shown[0]} is {'more than' if left > right else 'less than' if left < right else 'equal to'} {shown[1]}"
    gap = abs(left - right) / max(abs(left), abs(right), 1e-9)
    if claim.relation is Kind.SIMILAR or (claim.relation is Kind.SAME and says(tokens, "about", "roughly", "nearly")):
        return (True if gap <= 0.15 else False if gap >= 0.5 and min(counts or (9,)) > 3 else None), work
    if counts and counts[0] == counts[1] and 0 < gap < 0.1:
        return None, work  # The same count in groups of nearly one size.
    if (
        counts
        and values
        and not of_kind(tokens, Kind.RATE)
        and pair is values
        and (left - right) * (counts[0] - counts[1]) < 0
    ):
        return None, work  # More people, but a smaller share.
    is_as_said = left > right if claim.relation is Kind.MORE else left < right
    if is_as_said and (
        (says(tokens, *STRONG_WORDS) and gap < 0.2 and not says(tokens, "as"))
        or (says(tokens, *WEAK_WORDS) and gap > 0.5)
    ):
        return None, work
    relations = {Kind.MORE: left > right, Kind.LESS: left < right, Kind.SAME: gap == 0, Kind.DIFFERENT: gap > 0}
    return relations[claim.relation], work


Pair = tuple[float, float]


def _by_margin(
    relation: Kind, margin: Quantity, pair: Pair, counts: Pair | None, values: Pair | None, unit: str
) -> tuple[bool | None, str]:
    def gap(numbers: Pair) -> float:
        difference = numbers[0] - numbers[1]
        if relation is Kind.DIFFERENT:
            return difference if margin.value < 0 else abs(difference)
        return -difference if relation is Kind.LESS else difference

    options: list[tuple[float, str]] = []
    if margin.unit == TIMES:
        for numbers in filter(None, (pair, values, counts)):
            top, bottom = numbers[::-1] if relation is Kind.LESS else numbers
            if bottom and top / bottom >= 0:
                options.append((top / bottom, f"the ratio is {top / bottom:.2f}"))
        if not options and pair == (0, 0):
            return False, "both are 0"
    elif margin.unit in (PERCENT, POINTS):
        if values and unit == PERCENT:
            options.append((gap(values), f"the difference is {gap_text(gap(values), PERCENT)}"))
        for numbers in filter(None, (values, counts)) if margin.unit == PERCENT else ():
            if numbers[1] and not (options and (margin.relation != "=" and relation is Kind.DIFFERENT)):
                change = 100 * gap(numbers) / abs(numbers[1])
                options.append((change, f"the relative difference is {change:.1f}%"))
    elif counts and not margin.unit and margin.step == 1:
        options.append((gap(counts), f"the difference is {written(gap(counts))}"))
    elif values and (converted := margin.in_unit(unit)):
        margin = converted
        options.append((gap(values), f"the difference is {gap_text(gap(values), unit)}"))
    results = [margin.admits(number) if number >= 0 or margin.value < 0 else False for number, _ in options]
    holds = True if margin.is_exact and True in results else agreed(results)
    work = options[results.index(holds) if holds in results else 0][1] if options else ""
    return holds, f"{work}, which {margin.predicate(bool(holds))}"
