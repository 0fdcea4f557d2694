"""Runs claims about values on the figures that they were linked to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.claims import SOME, Value
from mgnet_ctr.arithmetic.clauses import Clause
from mgnet_ctr.arithmetic.event_checks import every_event
from mgnet_ctr.arithmetic.event_linking import UNLISTED, EventIndex
from mgnet_ctr.arithmetic.facts import facts_of
from mgnet_ctr.arithmetic.figures import Figure, Finding, agreed, all_of, judged
from mgnet_ctr.arithmetic.lexicon import MOVES, Kind
from mgnet_ctr.arithmetic.linking import Link, Reading, links_of, reading_of, readings_of
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import is_time, of_kind, says
from mgnet_ctr.arithmetic.values import as_worded, counts_people, fits, is_directed
from mgnet_ctr.statements.query import Query


@dataclass(frozen=True, slots=True)
class Attempt:
    """A claim's result under one reading."""

    holds: bool | None
    links: tuple[Link, ...]
    is_fallback: bool
    work: str = ""
    is_telling: bool = False
    """True where the number has too many digits to fit another row by chance."""
    is_final: bool = False
    """True where a listed event refutes the claim, whatever the unlisted ones are."""


def settle(attempts: Sequence[Attempt], query: Query, is_exact: bool) -> Finding:
    """The verdict on which the readings agree. An exact number also shows which reading was meant."""
    if not attempts:
        return Finding()
    likely = [attempt for attempt in attempts if not attempt.is_fallback] or attempts
    shown, holds = likely[0], agreed([attempt.holds for attempt in likely])
    rivals = [attempt for attempt in attempts if not any(link.match.is_vague for link in attempt.links)]
    if is_exact and (fitting := [attempt for attempt in (*likely, *rivals) if attempt.holds]):
        shown = fitting[0]
        is_as_good = all(link.is_runner_up and not link.match.is_vague for link in shown.links) and shown.is_telling
        holds = True if shown in likely or is_as_good else None
    doubts = any(link.match.unexplained or (link.match.is_vague and not (is_exact and holds)) for link in shown.links)
    if shown.is_final and all(link.match.unexplained <= {UNLISTED} for link in shown.links):
        doubts = False
    finding = facts_of(shown.links, query)
    # A time point or a change that the row lacks makes it another measure.
    is_timely = not any(
        (is_time(token) or token.key in MOVES) and token.key in link.match.unexplained
        for link in shown.links
        for token in link.words
    )
    work = judged(shown.work, holds) if finding.facts and len(finding.unchecked) < 3 and is_timely else ""
    return replace(finding, holds=None if doubts else holds, work=work)


def rows_only(subject: Clause, query: Query, needs_group: bool = False) -> Finding:
    """The rows that a clause seems to speak of, with no verdict unless it needs a cohort that an extract lacks."""
    links = [found[0] for found in links_of(subject, query)]
    lacking = [link for link in links if link.table.arms.is_extract and not all(link.mentions)]
    if not (needs_group and lacking and of_kind(subject.tokens, Kind.COHORT)) or of_kind(subject.tokens, Kind.OR):
        return facts_of(links, query)
    finding, count = facts_of(lacking[:1], query), len(lacking[0].table.arms.places)
    work = judged(f"the trial has only {count} cohort{'s' * (count != 1)}", False)
    return replace(finding, holds=False, work=work) if finding.facts else finding


def check_value(claim: Value, query: Query) -> Finding:
    tokens = claim.subject.tokens
    readings = every_event(claim, query) or readings_of(claim.subject, query)
    if not readings:
        is_positive = not claim.is_negated and all(quantity.admits(0) is False for quantity in claim.quantities)
        return rows_only(claim.subject, query, needs_group=is_positive)
    is_exact = all(quantity.is_exact for quantity in claim.quantities) and not claim.is_negated
    attempt = _exclusive if claim.is_exclusive else _attempt
    if claim.is_respective:
        readings = [reading for reading in readings if len(reading.cells) == len(claim.quantities)] or readings
    attempts = [attempt(claim, reading) for reading in readings]
    if is_exact and of_kind(tokens, Kind.OR, Kind.TOTAL) and len(readings[0].links) == 1:
        attempts += [_attempt(claim, summed) for summed in _summed(readings[0])]
    finding = settle(attempts, query, is_exact)
    if finding.holds is False and says(tokens, "episodes") and not readings[0].links[0].table.arms.is_extract:
        return replace(finding, holds=None, work="")  # The tables count people, who can have several episodes each.
    if of_kind(tokens, Kind.NUMBER):
        return finding
    # Without a number, a clause claims only that an event occurred or that a measure moved.
    is_checkable = all(
        isinstance(link.table, EventIndex)
        or (claim.is_exclusive and readings[0].cells[0].figure.is_counted)
        or (is_directed(link.match.series[0], link.words) and claim.quantities == (SOME,))
        for link in readings[0].links
    )
    if is_checkable and not (finding.unchecked and query.section is None):
        return finding
    return Finding() if len(finding.unchecked) > 1 and query.section is None else replace(finding, holds=None, work="")


def _summed(reading: Reading) -> Iterator[Reading]:
    """The claim "7 had nausea or rash" may add the rows up."""
    first = reading.cells[0]
    if len(reading.cells) > 1 and all(cell.groups == first.groups and cell.figure.is_counted for cell in reading.cells):
        count = sum(cell.figure.count or 0 for cell in reading.cells)
        figure = Figure.of_people("in all", count, first.figure.size, ())
        yield replace(reading, cells=(replace(first, figure=figure),))


def _exclusive(claim: Value, reading: Reading) -> Attempt:
    link = reading.links[0]
    named = {group for mention in link.mentions for group in mention}
    others = reading_of(link, [(group,) for group in link.table.arms.places if group not in named])
    if len(reading.links) > 1 or not named or others is None:
        return Attempt(None, reading.links, reading.is_fallback)
    here, elsewhere = _attempt(claim, reading), _attempt(replace(claim, quantities=(Quantity(0),)), others)
    links = (*reading.links, replace(link, mentions=tuple(cell.groups for cell in others.cells)))
    return replace(here if not here.holds else elsewhere, links=links)


def _attempt(claim: Value, reading: Reading) -> Attempt:
    tokens, words = claim.subject.tokens, reading.links[0].words
    if claim.is_respective and len(claim.quantities) != len(reading.cells):
        return Attempt(None, reading.links, reading.is_fallback)
    results, steps, is_refuted = [], [], False
    for place, cell in enumerate(reading.cells):
        figure = cell.figure.complement() if claim.is_complement else as_worded(cell, words)
        is_signed = is_directed(cell.series, words)
        for quantity in claim.quantities[place : place + 1] if claim.is_respective else claim.quantities:
            if figure is not None and figure is not cell.figure and quantity.value < 0:
                figure = cell.figure  # "A fall of -2"
            fit = fits(quantity, figure, counts_people(tokens), is_signed) if figure else None
            results.append(fit if fit is None else fit != claim.is_negated)
            is_refuted |= results[-1] is False and not cell.series.is_guess
            if is_signed and quantity == SOME:
                steps.append(f"{cell.figure.amount} is {'a fall' if (cell.figure.value or 0) < 0 else 'no fall'}")
            elif figure and not quantity.unit and figure.count is not None and counts_people(tokens):
                steps.append(f"{replace(figure, is_counted=True).amount} {quantity.predicate(bool(fit))}")
            else:
                steps.append(f"{figure.amount} {quantity.predicate(bool(fit))}" if figure else "")
        for size in of_kind(tokens, Kind.SIZE):
            if size.quantity and size.quantity.value != (cell.figure.size or cell.figure.count):
                results.append(None)
                steps.append("")
    is_denial = claim.is_negated or claim.quantities[0] == Quantity(0)
    is_choice = bool(of_kind(tokens, Kind.OR) or says(tokens, "either")) and not is_denial
    holds = agreed(results) if is_choice else all_of(results)
    is_of_both = len(reading.links[0].match.series) > 1 and not (claim.is_respective or says(tokens, "each"))
    if holds is False and is_of_both and claim.quantities[0].is_exact and not reading.links[0].table.arms.is_extract:
        holds = None  # No table says how many had both events.
    work = steps[results.index(False)] if False in results else " and ".join(dict.fromkeys(steps[:2]))
    is_telling = not reading.is_partial and all(not q.hedge and q.value >= 10 * q.step for q in claim.quantities)
    return Attempt(holds, reading.links, reading.is_fallback, work, is_telling, is_refuted and holds is False)
