"""Turns a clause's subject into readings: the figures that it may mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from mgnet_ctr.arithmetic.arm_linking import Division, Mention, narrowed
from mgnet_ctr.arithmetic.clauses import Clause
from mgnet_ctr.arithmetic.event_linking import UNLISTED
from mgnet_ctr.arithmetic.figures import Figure, Match, Series, pooled
from mgnet_ctr.arithmetic.lexicon import MOVES, Kind
from mgnet_ctr.arithmetic.size_linking import SizeIndex
from mgnet_ctr.arithmetic.tokens import Token, Tokens, is_time, names_in, of_kind, says
from mgnet_ctr.arithmetic.trial_index import Table, index_of
from mgnet_ctr.statements.query import LineKey, Query, Role

_TIE = 0.25
"""Matches whose scores differ by less are equally good."""
_NEAR = 0.9
_MOST_LINKS = 24


@dataclass(frozen=True, slots=True)
class Link:
    """A match in one trial, with the groups named beside it."""

    role: Role
    table: Table
    match: Match
    mentions: tuple[Mention, ...]
    words: Tokens
    can_pool: bool
    """False where the groups overlap, as in a crossover trial."""
    guesses: int = 0
    is_runner_up: bool = False
    """True for a fallback that holds the phrase's words as well as the best link does."""


@dataclass(frozen=True, slots=True)
class Cell:
    role: Role
    series: Series
    item: int
    """The place of its series in a list such as "nausea and rash"."""
    groups: tuple[int, ...]
    figure: Figure

    @property
    def lines(self) -> list[LineKey]:
        return [LineKey(self.role, self.series.section, line) for line in self.figure.lines]


@dataclass(frozen=True, slots=True)
class Reading:
    """A claim holds under a reading if it holds of every cell."""

    cells: tuple[Cell, ...]
    links: tuple[Link, ...]
    is_fallback: bool = False
    is_partial: bool = False


Spread = Literal["each", "total", "open"]


def links_of(subject: Clause, query: Query, needs_analysis: bool = False) -> list[list[Link]]:
    """For each trial or cohort that the subject names, the best links, best first."""
    places = _places(subject, query)
    found = (_links(subject, query, role, cohorts) for role, cohorts in places if role in query.trials)
    links = [_best([link for link in each if not needs_analysis or _has_analysis(link)]) for each in found]
    return links if len(links) == len(places) and all(links) else []


def _has_analysis(link: Link) -> bool:
    return bool((outcome := link.match.series[0].outcome) and outcome.analyses)


def _places(subject: Clause, query: Query) -> list[tuple[Role, Tokens | None]]:
    """Each trial named, with its own cohorts where several trials are named."""
    named = next((tokens for tokens in (subject.tokens, *subject.context) if of_kind(tokens, Kind.TRIAL)), ())
    places: dict[Role, Tokens] = {}
    cohorts: Tokens = ()
    for token in named:
        if token.kind is Kind.COHORT:
            cohorts += (token,)
        elif token.kind is Kind.TRIAL:
            role: Role = "primary" if token.text.startswith("primary") else "secondary"
            places[role], cohorts = places.get(role, ()) + cohorts, ()
    if len(places) > 1:
        return [(role, own or cohorts) for role, own in places.items()]
    return [(role, None) for role in places or (query.trials if query.secondary is None else ())]


def _links(subject: Clause, query: Query, role: Role, cohorts: Tokens | None) -> Iterator[Link]:
    trial = query.trials[role]
    tokens = subject.tokens
    if cohorts is not None:
        tokens = tuple(token for token in tokens if token.kind is not Kind.COHORT) + cohorts
    said = names_in(tokens).union(*map(names_in, subject.context))
    enrolment = trial.tables.enrolment
    for table in index_of(trial).tables(query.section, said):
        division = _divide(tokens, subject, table)
        words = division.rest
        for match in () if isinstance(table, SizeIndex) and division.guesses else table.matches(words):
            sizes = sum(figure.size or 0 for g, figure in match.series[0].figures.items() if g != table.arms.total)
            can_pool = enrolment is None or sizes <= 1.1 * enrolment.count
            vouched = _vouched(match, words, query, role)
            yield Link(role, table, vouched, division.mentions, words, can_pool, len(division.guesses))


def _vouched(match: Match, words: Tokens, query: Query, role: Role) -> Match:
    """A name that the other trial lists is an event's name, so not finding it here means something."""
    if match.unexplained != {UNLISTED}:
        return match
    others = (index_of(trial).events for other, trial in query.trials.items() if other != role)
    listed = (each.series[0] for events in others for each in events.matches(words) if not each.unexplained)
    if any(figure.lines for series in listed for figure in series.figures.values()):
        return replace(match, unexplained=frozenset(), is_sure=True, score=len(names_in(words)))
    return match


def _divide(tokens: Tokens, subject: Clause, table: Table) -> Division:
    """The groups and the measure that a clause names, or takes from its neighbours."""
    own = table.arms.divide(tokens, table.keys)
    mentions, words = own.mentions, own.rest
    stands_alone = (
        of_kind(tokens, Kind.TRIAL, Kind.TOTAL)
        or spread_of(tokens) == "each"
        or says(tokens, "rest")
        or of_kind(tokens[:2], Kind.THAN)
    )
    has_measure = _names_measure(words, table)
    for other in subject.context:
        inherited = table.arms.divide(other, table.keys)
        if other is subject.opposite:
            # In "more nausea than rash on placebo" the sides differ in their measure, and so share the group.
            shares_groups = bool(names_in(inherited.rest))
        else:
            shares_groups = not has_measure or _names_measure(inherited.rest, table)
        is_elsewhere = of_kind(other, Kind.TRIAL) and of_kind(tokens, Kind.TRIAL)
        if not mentions and says(tokens, "rest") and inherited.mentions:
            taken = {group for mention in inherited.mentions for group in mention}
            mentions = (tuple(group for group in table.arms.places if group not in taken),)
        elif mentions and not is_elsewhere:
            mentions = narrowed(mentions, [mention for mention in inherited.mentions if len(mention) > 1])
        elif not mentions and not stands_alone and shares_groups:
            mentions = inherited.mentions
        if not _names_measure(words, table):
            words += _lent(inherited.rest, words)
        elif not any(map(is_time, of_kind(words, Kind.NAME))) and other is subject.opposite:
            words += tuple(token for token in of_kind(inherited.rest, Kind.NAME) if is_time(token))
    return Division(mentions, words, own.guesses)


def _is_detail(token: Token) -> bool:
    return token.quantity is not None or token.text in ("baseline", "mean", "median", "rest") or token.key in MOVES


def _names_measure(words: Tokens, table: Table) -> bool:
    return any(not _is_detail(token) and token.key not in table.arms.drugs for token in of_kind(words, Kind.NAME))


def _lent(inherited: Tokens, own: Tokens) -> Tokens:
    """What a clause borrows from its neighbour: the measure, and the time point unless it has its own."""
    has_time = any(map(is_time, of_kind(own, Kind.NAME)))
    kept = of_kind(inherited, Kind.NAME, Kind.FILLER, Kind.AND, Kind.OR, Kind.COMMA, Kind.RATE)
    own_moves = MOVES if names_in(own) & MOVES else frozenset()
    return tuple(token for token in kept if not (has_time and is_time(token)) and token.key not in own_moves)


def _merit(link: Link) -> float:
    """Zero where every word is found. Words that name a group count as found."""
    return link.match.score - len(names_in(link.words)) - len(link.match.unexplained) - link.guesses / 3


def _beats(first: Match, second: Match) -> bool:
    """Of two rows that hold the same words, the one meant has less left unsaid, or is the primary outcome."""
    if first.unsaid < second.unsaid or (not first.unsaid and second.unsaid):
        return True
    is_near = len(first.unsaid) <= len(second.unsaid) + 2 and not second.unsaid < first.unsaid
    return (first.is_primary > second.is_primary and is_near) or len(first.unsaid) + 4 <= len(second.unsaid)


def _best(links: list[Link]) -> list[Link]:
    merits = [(_merit(link), link) for link in links if link.match.is_sure]
    top = max((merit for merit, _ in merits), default=0)
    merits = [(merit, link) for merit, link in merits if top - merit < _NEAR]
    merits.sort(key=lambda pair: -pair[0] + len(pair[1].match.unsaid) / 20 - pair[1].match.is_primary / 8)
    leaders = [link for merit, link in merits if top - merit < _TIE and not link.match.is_fallback][:_MOST_LINKS]
    likely = [link for link in leaders if not any(_beats(other.match, link.match) for other in leaders)] or leaders
    others = [link for _, link in merits[:_MOST_LINKS] if all(link is not other for other in likely)]
    return likely + [
        replace(link, match=replace(link.match, is_fallback=True), is_runner_up=any(link is other for other in leaders))
        for link in others
    ]


def spread_of(tokens: Tokens) -> Spread:
    """Whether a claim is made of each group, of their sum, or leaves that open."""
    for place, token in enumerate(tokens):
        is_quantifier = token.kind in (Kind.EACH, Kind.EITHER) or token.text in ("no", "neither")
        if is_quantifier and any(other.key == "arm" for other in tokens[place + 1 : place + 5]):
            return "total" if of_kind(tokens, Kind.TOTAL) and token.text not in ("each", "either") else "each"
    if of_kind(tokens, Kind.TOTAL):
        return "total"
    return "each" if says(tokens, "both", "each") and len(of_kind(tokens, Kind.TRIAL)) < 2 else "open"


def readings_of(subject: Clause, query: Query) -> list[Reading]:
    spread = spread_of(subject.tokens)
    places = [
        [reading for link in links for reading in _readings(link, spread, subject.tokens)]
        for links in links_of(subject, query)
    ]
    if len(places) == 1 or not all(places):
        return places[0] if len(places) == 1 else []
    if not places or any(len({r.links[0].match for r in readings if not r.is_fallback}) != 1 for readings in places):
        return []
    cells = tuple(cell for readings in places for cell in readings[0].cells)
    each = Reading(cells, tuple(readings[0].links[0] for readings in places))
    total = pooled([cell.figure for cell in cells], "both trials") if not any(cell.item for cell in cells) else None
    if total is None or spread == "each" or (spread == "open" and says(subject.tokens, "both")):
        return [each]
    # The lines belong to two trials, so they are taken from the links.
    both = replace(each, cells=(replace(cells[0], figure=replace(total, lines=())),))
    return [both] if spread == "total" else [each, both]


def _readings(link: Link, spread: Spread, tokens: Tokens) -> Iterator[Reading]:
    arms = link.table.arms
    present = [group for group in arms.places if all(group in series.figures for series in link.match.series)]
    mentions = link.mentions or (tuple(present),)
    groups = tuple(dict.fromkeys(group for mention in mentions for group in mention))
    if not all(mentions):
        return
    separately = reading_of(link, [(group,) for group in groups])
    if not link.mentions and arms.total is not None:
        together = reading_of(link, [(arms.total,)])
    else:
        together = reading_of(link, [groups]) if link.can_pool or len(groups) == 1 else None
    of_arms = link.mentions or any(token.key == "arm" for token in tokens)
    if len(groups) == 1 or (spread == "each" and of_arms):
        options = [separately]
    elif together is None:
        options = [separately] if len(mentions) == len(groups) else [reading_of(link, [(group,)]) for group in groups]
    elif spread == "total" or not link.mentions:
        options = [together]
    else:
        options = [separately, together]
    yield from filter(None, options)
    if len(groups) > len(mentions) and together is not None and spread == "open":
        # Writers often give one group's number without naming the group.
        singles = filter(None, (reading_of(link, [(group,)]) for group in groups))
        yield from (replace(single, is_fallback=True, is_partial=True) for single in singles)


def reading_of(link: Link, selections: Sequence[tuple[int, ...]]) -> Reading | None:
    """One cell for each series and selection of groups; None if a number is missing."""
    cells = []
    for item, series in enumerate(link.match.series):
        for groups in selections:
            if not all(group in series.figures for group in groups):
                return None
            parts = [series.figures[group] for group in groups]
            is_whole = len(groups) >= len(series.figures) - (link.table.arms.total is not None)
            figure = pooled(parts, "in all" if is_whole else " + ".join(part.name for part in parts))
            if figure is None:
                return None
            cells.append(Cell(link.role, series, item, groups, figure))
    return Reading(tuple(cells), (link,), link.match.is_fallback) if cells else None
