"""Runs claims about values on the figures that they were linked to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.claims import SOME, Value
from mgnet_ctr.arithmetic.clauses import Clause
from mgnet_ctr.arithmetic.event_linking import EventIndex
from mgnet_ctr.arithmetic.facts import facts_of
from mgnet_ctr.arithmetic.figures import Figure, Finding, Match, agreed, all_of, judged
from mgnet_ctr.arithmetic.lexicon import FALLS, IMPROVES, Kind
from mgnet_ctr.arithmetic.linking import Cell, Link, Reading, links_of, reading_of, readings_of, spread_of
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Tokens, keys_of, names_in, of_kind, says
from mgnet_ctr.arithmetic.units import PERCENT, POINTS, TIMES
from mgnet_ctr.statements.query import Query


@dataclass(frozen=True, slots=True)
class Attempt:
    """A claim's result under one reading."""

    holds: bool | None
    links: tuple[Link, ...]
    is_fallback: bool
    work: str = ""


def settle(attempts: Sequence[Attempt], query: Query, is_exact: bool) -> Finding:
    """The verdict on which the readings agree. An exact number also shows which reading was meant."""
    if not attempts:
        return Finding()
    likely = [attempt for attempt in attempts if not attempt.is_fallback] or attempts
    shown, holds = likely[0], agreed([attempt.holds for attempt in likely])
    if is_exact and (fitting := [attempt for attempt in (*likely, *attempts) if attempt.holds]):
        shown, holds = fitting[0], True if fitting[0] in likely else None
    doubts = frozenset().union(*(link.match.unexplained for link in shown.links))
    finding = facts_of(shown.links, query)
    work = judged(shown.work, holds) if finding.facts and len(finding.unchecked) < 3 else ""
    return replace(finding, holds=None if doubts else holds, work=work)


def rows_only(subject: Clause, query: Query) -> Finding:
    """The rows that a clause seems to speak of, with no verdict."""
    return facts_of([links[0] for links in links_of(subject, query)], query)


def as_worded(cell: Cell, links: Sequence[Link]) -> Figure:
    """A change of -2 is a fall of 2."""
    figure, outcome = cell.figure, cell.series.outcome
    if outcome is None or figure.value is None or figure.count is not None:
        return figure
    moves = names_in(links[0].words) - keys_of(cell.series.label)
    values = [other.value or 0 for other in cell.series.figures.values()]
    if cell.series.is_change and (moves & FALLS or (moves & IMPROVES and max(values) <= 0)):
        return replace(figure, value=-figure.value)
    return figure


def fits(quantity: Quantity, figure: Figure, counts_people: bool) -> bool | None:
    if quantity.out_of is not None:
        return _fits_fraction(quantity, quantity.out_of, figure)
    if quantity.unit in ("", TIMES) and figure.count is not None:
        if quantity.step == 1 and (figure.is_counted or counts_people):
            return quantity.admits(figure.count)
        if 0 < quantity.value < 1 and figure.value is not None:
            return quantity.admits(figure.value / 100)
    if figure.value is None or (counts_people and not quantity.unit and quantity.value):
        return None
    if quantity.unit in (PERCENT, POINTS):
        return quantity.admits(figure.value) if figure.unit == PERCENT else None
    converted = quantity.in_unit(figure.unit)
    if converted is None:
        return None
    if converted.value > 0 > figure.value and converted.admits(-figure.value) != converted.admits(figure.value):
        return None  # People drop the sign of a change.
    return converted.admits(figure.value)


def _fits_fraction(quantity: Quantity, out_of: float, figure: Figure) -> bool | None:
    """The words "3/4" is three of four people, or three quarters."""
    if figure.count is None or not figure.size or not out_of:
        return None
    if out_of == figure.size:
        return quantity.admits(figure.count)
    share = replace(quantity, value=100 * quantity.value / out_of, unit=PERCENT, out_of=None)
    if quantity.relation != "=" or quantity.hedge:
        return share.admits(figure.value or 0)
    return replace(share, hedge="about").admits(figure.value or 0) if out_of <= 10 < figure.size / 2 else False


def _counts_people(tokens: Tokens) -> bool:
    return any(
        token.kind is Kind.NUMBER and any(other.key in ("particip", "case") for other in tokens[place + 1 : place + 3])
        for place, token in enumerate(tokens)
    )


def check_value(claim: Value, query: Query) -> Finding:
    tokens = claim.subject.tokens
    readings = _of_every_event(claim, query) or readings_of(claim.subject, query)
    if not readings:
        return rows_only(claim.subject, query)
    is_exact = all(quantity.is_exact for quantity in claim.quantities) and not claim.is_negated
    finding = settle([_attempt(claim, reading) for reading in readings], query, is_exact)
    if not of_kind(tokens, Kind.NUMBER) and claim.quantities[0] in (SOME, Quantity(0)):
        is_bare = any(not isinstance(link.table, EventIndex) for link in readings[0].links)
        if is_bare or (finding.unchecked and query.section is None):
            return Finding() if len(finding.unchecked) > 1 else replace(finding, holds=None, work="")
    return finding


def _of_every_event(claim: Value, query: Query) -> list[Reading]:
    """The claim "no event affected more than 5%" speaks of each row, not of the total."""
    tokens = claim.subject.tokens
    quantifies = any(
        (token.kind is Kind.EACH or (claim.is_negated and token.text in ("no", "none")))
        and any(other.key == "advers" for other in tokens[place + 1 : place + 5])
        for place, token in enumerate(tokens)
    )
    places = links_of(claim.subject, query) if quantifies and of_kind(tokens, Kind.NUMBER) else []
    if len(places) != 1 or not isinstance(table := (link := places[0][0]).table, EventIndex):
        return []
    rows = [term.series for term in table.terms if term.kind in table.kinds_named(link.words)]
    rows.sort(key=lambda row: -max((figure.value or 0 for figure in row.figures.values()), default=0))
    if not rows or not table.is_general(link.words):
        return []
    groups = [group for mention in link.mentions for group in mention] or list(rows[0].figures)
    selections = [(group,) for group in groups] if spread_of(tokens) == "each" else [tuple(groups)]
    reading = reading_of(replace(link, match=Match(tuple(rows), link.match.score)), selections)
    return [replace(reading, links=(replace(link, match=Match(tuple(rows[:1]), 1)),))] if reading else []


def _attempt(claim: Value, reading: Reading) -> Attempt:
    tokens = claim.subject.tokens
    if claim.is_respective and len(claim.quantities) != len(reading.cells):
        return Attempt(None, reading.links, reading.is_fallback)
    results, steps = [], []
    for place, cell in enumerate(reading.cells):
        figure = cell.figure.complement() if claim.is_complement else as_worded(cell, reading.links)
        for quantity in claim.quantities[place : place + 1] if claim.is_respective else claim.quantities:
            if figure is not None and figure is not cell.figure and quantity.value < 0:
                figure = cell.figure  # "A fall of -2"
            fit = fits(quantity, figure, _counts_people(tokens)) if figure else None
            results.append(fit if fit is None else fit != claim.is_negated)
            steps.append(f"{figure.amount} {quantity.predicate(bool(fit))}" if figure else "")
        for size in of_kind(tokens, Kind.SIZE):
            if size.quantity and size.quantity.value != cell.figure.size:
                results.append(False if cell.figure.size and len(reading.cells) == 1 else None)
                steps.append(f"the group numbers {cell.figure.size}, not {size.quantity}")
    is_denial = claim.is_negated or claim.quantities[0] == Quantity(0)
    is_choice = bool(of_kind(tokens, Kind.OR) or says(tokens, "either")) and not is_denial
    holds = agreed(results) if is_choice else all_of(results)
    work = steps[results.index(False)] if False in results else " and ".join(dict.fromkeys(steps[:2]))
    return Attempt(holds, reading.links, reading.is_fallback, work)
