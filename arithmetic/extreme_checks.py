"""Checks which group, or which event, has the most or the least."""

import re

from mgnet_ctr.arithmetic.claims import Extreme
from mgnet_ctr.arithmetic.event_checks import commonest_event
from mgnet_ctr.arithmetic.event_linking import EventIndex
from mgnet_ctr.arithmetic.figures import Finding, all_of
from mgnet_ctr.arithmetic.lexicon import VALUE_WORDS, Kind
from mgnet_ctr.arithmetic.linking import Link, links_of, reading_of
from mgnet_ctr.arithmetic.table_checks import Attempt, rows_only, settle
from mgnet_ctr.arithmetic.tokens import of_kind, says, text_of
from mgnet_ctr.arithmetic.values import by_size, fits, more_is_better
from mgnet_ctr.statements.query import Query


def check_extreme(claim: Extreme, query: Query) -> Finding:
    places = links_of(claim.subject, query)
    if len(places) != 1:
        return rows_only(claim.subject, query)
    link, tokens = places[0][0], claim.subject.tokens
    of_events = any(token.key == "advers" for token in tokens) or not link.mentions or says(tokens, "event")
    if isinstance(link.table, EventIndex) and of_events and not link.table.is_general(link.words):
        return commonest_event(claim, link, link.table, query)
    if re.search(r"(?:most|least) (?:common|frequent)\w* (?!in|on|with|among)", text_of(tokens)):
        return rows_only(claim.subject, query)  # The rows are ranked, not the groups.
    attempts = [_extreme_group(claim, link) for link in places[0]]
    return settle(attempts, query, is_exact=False)


def _extreme_group(claim: Extreme, link: Link) -> Attempt:
    tokens = claim.subject.tokens
    reading = reading_of(link, [(group,) for group in link.table.arms.places if group in link.match.series[0].figures])
    if not reading or len(reading.cells) < 2 or len(link.match.series) > 1 or [len(m) for m in link.mentions] != [1]:
        return Attempt(None, (link,), link.match.is_fallback)
    figures = {cell.groups: by_size(cell, link.words, tokens) for cell in reading.cells}
    by_count = not of_kind(tokens, Kind.RATE) and all(figure.is_counted for figure in figures.values())
    numbers = {groups: (figure.count if by_count else figure.value) or 0 for groups, figure in figures.items()}
    is_better = more_is_better(link.match.series[0]) if says(tokens, *VALUE_WORDS) else True
    if is_better is None:
        return Attempt(None, (link,), link.match.is_fallback)
    pick = max if claim.is_highest == is_better else min
    winners = [groups for groups, number in numbers.items() if number == pick(numbers.values())]
    holds = None if link.mentions[0] in winners and len(winners) > 1 else link.mentions[0] in winners
    best = figures[winners[0]]
    work = f"the {'highest' if pick is max else 'lowest'} is {best.amount} in {best.name}"
    if holds and claim.quantities:
        holds = all_of([fits(quantity, best, counts_people=False) for quantity in claim.quantities]) or None
        work += f", which {claim.quantities[0].predicate(bool(holds))}"
    return Attempt(holds if holds is None else holds != claim.is_negated, (link,), link.match.is_fallback, work)
