"""Claims about an adverse event table as a whole: its commonest event, every event, or how many events."""

import re
from dataclasses import replace

from mgnet_ctr.arithmetic.claims import Extreme, Value
from mgnet_ctr.arithmetic.event_linking import EventIndex
from mgnet_ctr.arithmetic.facts import facts_of
from mgnet_ctr.arithmetic.figures import Finding, Match, Series, all_of, judged, pooled
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.linking import Cell, Link, Reading, links_of, reading_of, spread_of
from mgnet_ctr.arithmetic.quantities import written
from mgnet_ctr.arithmetic.tokens import of_kind, says, text_of
from mgnet_ctr.arithmetic.values import fits
from mgnet_ctr.statements.query import Query

_EVENTS = r"(?:of )?(?:the )?(?:recorded |reported |single |types? of |(?:non)?serious )*(?:adverse event|aes?\b)"


def _rows(link: Link, table: EventIndex) -> list[Series]:
    return [term.series for term in table.terms if term.kind in table.kinds_named(link.words)]


def every_event(claim: Value, query: Query) -> list[Reading]:
    """The claim "no event affected more than 5%" speaks of each row, not of the total."""
    tokens = claim.subject.tokens
    text = text_of(tokens)
    quantifies = re.search(rf"\b(?:all|each|every{'|no|none|any' * claim.is_negated}) {_EVENTS}", text)
    places = links_of(claim.subject, query) if quantifies and of_kind(tokens, Kind.NUMBER) else []
    is_by_group = spread_of(tokens) == "each" or any(token.key == "arm" for token in tokens)
    cells: list[Cell] = []
    links = []
    for link in (found[0] for found in places):
        if not isinstance(link.table, EventIndex) or not link.table.is_general(link.words):
            return []
        rows = sorted(
            _rows(link, link.table), key=lambda row: -max((f.value or 0 for f in row.figures.values()), default=0)
        )
        groups = [group for mention in link.mentions for group in mention] or list(link.match.series[0].figures)
        selections = [(group,) for group in groups] if is_by_group else [tuple(groups)]
        if not (reading := reading_of(replace(link, match=Match(tuple(rows), 1)), selections)):
            return []
        cells += reading.cells
        links.append(replace(link, match=Match(tuple(rows[:1]), 1)))
    return [Reading(tuple(cells), tuple(links))] if cells else []


def commonest_event(claim: Extreme, link: Link, table: EventIndex, query: Query) -> Finding:
    finding, tokens, rows = facts_of([link], query), claim.subject.tokens, _rows(link, table)
    groups = [group for mention in link.mentions for group in mention] or table.arms.places
    if not rows or not claim.is_highest or not groups:
        return finding
    results: list[bool | None] = []
    for selection in [[group] for group in groups] if spread_of(tokens) == "each" else [list(groups)]:
        totals = [
            pooled([row.figures[group] for group in selection if group in row.figures])
            for row in (*link.match.series, *rows)
        ]
        counts = [total.count or 0 if total else 0 for total in totals]
        named, listed = counts[: len(link.match.series)], counts[len(link.match.series) :]
        ranked = sorted(listed, reverse=True)
        results.append(min(named) > 0 and min(named) >= ranked[min(len(named), len(ranked)) - 1])
        top = rows[listed.index(ranked[0])]
    finding.lines += facts_of([replace(link, match=Match((top,), 0))], query).lines
    label = f"{link.role.capitalize()} trial, most common event" if query.secondary else "Most common event"
    finding.facts[label] = f"{top.label} ({written(ranked[0])})"
    is_top = all(results)
    work = f"the named event is {'' if is_top else 'not '}the most common"
    if is_top and (figure := totals[0]):
        for quantity in claim.quantities:
            results.append(fits(quantity, figure, counts_people=False) if len(named) == 1 else None)
            work += f", and {figure.amount} {quantity.predicate(bool(results[-1]))}"
    holds = all_of(results)
    is_loose = says(tokens, "among") or " of the most" in text_of(tokens)
    if holds is None or (is_loose and not is_top):
        return finding
    holds = holds != claim.is_negated
    return replace(finding, holds=None if link.match.unexplained else holds, work=judged(work, holds))
