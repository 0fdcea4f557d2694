"""Finds the arms that a sentence names without any word of their titles: by letter, by size of dose, or by contrast."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from mgnet_ctr.arithmetic.linking.cells import ArmName
from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.figure_parts import read_figures
from mgnet_ctr.statements.claims.typography import plain

Found = tuple[int, int, frozenset[int]]
"""A name's start and end, and the indices of its arms."""

_LETTERS = re.compile(r"\b(?:cohort|arm|group)(?: ([a-z])\b|s ([a-z]) and ([a-z])\b)(?!-)")
_RANK = r"(high|low|mid|medium|intermediate)(?:er|est|dle)?"
_DOSE_RANK = re.compile(rf"\b{_RANK}(?=(?:-?,? (?:and |or )?{_RANK}){{0,2}}[ -]dos)")
_NAME = r"(?!the\b)[a-z][\w/-]*"
_JOIN = r" (?:and|vs\.?|versus) (?:the )?"
_LISTED_AFTER = re.compile(rf"(?: (?:arm|group))?{_JOIN}({_NAME})")
_LISTED_BEFORE = re.compile(rf"({_NAME})(?: (?:arm|group))?{_JOIN}$")
_ARM_NOUN = re.compile(r" (?:arm|group)\b")
_RESPECTIVELY = re.compile(r"(?: [\w-]+){0,3},? \(?respectively")
_ATTACHMENT = re.compile(r"[)\]]*(?: [a-z/]+){0,3}?[)\]]* (with|on|in|for|of|during|after) (?:the )?")
_EVERYONE = re.compile(
    r"(?:all|both|each|total|whole|entire|overall|same|patients?|participants?|subjects?|those|whom|which)\b"
)


def lettered_arms(text: str, start: int, end: int, arms: Sequence[ArmName]) -> Iterator[Found]:
    """Yields "arm B", where the titles have such letters."""
    # "A" is a stop word, so it may lie past `end`, the last word that counts.
    for found in takewhile(lambda found: found.start() < end, _LETTERS.finditer(text, start)):
        for group in (group for group in (1, 2, 3) if found[group]):
            title = re.compile(rf"(?i)\b(?:cohort|arm|group) {found[group]}\b")
            if named := frozenset(place for place, arm in enumerate(arms) if title.search(arm.title)):
                yield found.start(group) if group == 3 else found.start(), found.end(group), named


def arms_by_dose(text: str, start: int, end: int, arms: Sequence[ArmName]) -> Iterator[Found]:
    """Yields "the high dose" and "the low dose", where several titles give one dose each."""
    for found in _DOSE_RANK.finditer(text, start, end):
        doses = {place: _dose_in(arm.title) for place, arm in enumerate(arms)}
        known = {place: dose for place, dose in doses.items() if dose}
        ladder = sorted(set(known.values()))
        meant = {"high": ladder[1:][-1:], "low": ladder[:-1][:1]}.get(found[1], ladder[1:-1])
        if named := frozenset(place for place, dose in known.items() if dose in meant):
            yield *found.span(), named


def _dose_in(title: str) -> float | None:
    doses = [figure for figure in read_figures(plain(title)) if figure.part is Part.DOSE]
    return (doses[0].in_unit("mg") or doses[0]).value if len(doses) == 1 else None


def opposite_names(text: str, known: tuple[int, int], runs: Sequence[Sequence[Figure]]) -> Iterator[tuple[int, int]]:
    """Yields the span of each word that stands parallel to a known arm's name, and so names the other of two arms.

    That is "fictumab" in "on placebo and fictumab, respectively", and in "5% with placebo and 9% with fictumab".
    """
    start, end = known
    yield from _listed_beside(text, start, end)
    if noun := _ARM_NOUN.match(text, end):
        others = re.finditer(rf"\bin the ({_NAME}){noun[0]}\b", text)
        yield from (other.span(1) for other in others if not _EVERYONE.match(text, other.start(1)))
    yield from _attached_alike(text, start, runs)


def _listed_beside(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    after, before = _LISTED_AFTER.match(text, end), _LISTED_BEFORE.search(text, max(start - 60, 0), start)
    if after and _RESPECTIVELY.match(text, after.end()):
        yield after.span(1)
    elif before and _RESPECTIVELY.match(text, end):
        yield before.span(1)


def _attached_alike(text: str, start: int, runs: Sequence[Sequence[Figure]]) -> Iterator[tuple[int, int]]:
    """Yields the name that a neighbouring run has after the same preposition as the name at `start`."""
    links = [(run, _ATTACHMENT.match(text, run[-1].end)) for run in runs]
    for place, (own, link) in enumerate(links):
        if link is None or link.end() != start:
            continue
        for run, other in links[max(place - 1, 0) : place + 2]:
            is_parallel = other and run is not own and other[1] == link[1] and _are_joined(text, own, run)
            name = re.compile(_NAME).match(text, other.end()) if other and is_parallel else None
            if name and not _EVERYONE.match(text, name.start()):
                yield name.span()


def _are_joined(text: str, *runs: Sequence[Figure]) -> bool:
    """Whether two runs are of one unit, and the later follows "and" or "versus" directly."""
    first, second = sorted((run[0] for run in runs), key=lambda figure: figure.start)
    is_alike = first.unit == second.unit or not (first.unit and second.unit)
    return is_alike and follows_a_conjunction(text, second)


def follows_a_conjunction(text: str, figure: Figure) -> bool:
    before = text[max(figure.start - 24, 0) : figure.start]
    return bool(re.search(r"\b(?:and|vs\.?|versus|against|compared (?:with|to)) (?:(?:in|by) )?$", before))
