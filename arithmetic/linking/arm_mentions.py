"""Finds where a sentence names a table's arms, and which arm each figure is given for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from mgnet_ctr.arithmetic.linking.cells import ArmName
from mgnet_ctr.statements.claims.clauses import Word
from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.trials.search.wording import concepts

GENERAL_WORDS = concepts("arm participant trial treatment dose mg day daily week therapy all only phase")
"""These stand in arms' titles and descriptions without naming one."""
_SEPARATOR = re.compile(r"\b(?:and|or|vs|versus|than|compared|against|whereas|but)\b|;|/(?=[ \d])")
_CONTRAST = re.compile(r"\b(?:than|vs|versus|compared|relative|against|over|as (?:with|on|in|among|for))\b[^,;]*$")
_COHORT = re.compile(r"\b(?:cohort|arm|group)s? (\d|one|two)\b|\b(first|second) (?:cohort|arm|group)")
_TRIAL = re.compile(r"\b(primary|secondary)(?: clinical)? (?:trial|study)\b")
_POSITIONS = {"one": "1", "two": "2", "first": "1", "second": "2"}


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    arms: frozenset[int]
    """More than one where the words fit several, as a drug's name fits each of its doses."""


def find_mentions(
    text: str, words: Sequence[Word], arms: Sequence[ArmName], meanings: dict[str, frozenset[str]]
) -> list[Mention]:
    """`meanings` gives the words behind an abbreviation or a nickname."""
    found = [*_numbered_mentions(text, words, arms)]
    columns = [place for place, arm in enumerate(arms) if arm.position]
    for word in words:
        is_figure = word.figure is not None and word.figure.part is not Part.DOSE
        if is_figure or word.key in GENERAL_WORDS or any(each.start <= word.start < each.end for each in found):
            continue
        for keys in ({word.key}, meanings.get(word.key, frozenset()) - GENERAL_WORDS):
            named = {place for place in columns if keys & arms[place].words}
            named = named or {place for place in columns if keys & arms[place].described and not word.key[0].isdigit()}
            if 0 < len(named) < len(columns):
                found.append(Mention(word.start, word.end, frozenset(named)))
                break
    mentions: list[Mention] = []
    for mention in sorted(found, key=lambda each: each.start):
        last = mentions[-1] if mentions else None
        gap = text[last.end : mention.start] if last else ""
        if last and last.arms & mention.arms and len(gap) < 22 and not _SEPARATOR.search(gap) and "," not in gap:
            mentions[-1] = Mention(last.start, mention.end, last.arms & mention.arms)
        else:
            mentions.append(mention)
    return [_plainest(mention, words, arms) for mention in mentions]


def _numbered_mentions(text: str, words: Sequence[Word], arms: Sequence[ArmName]) -> list[Mention]:
    """ "Cohort 2" and "the secondary trial"."""
    start, end = (words[0].start, words[-1].end) if words else (0, 0)
    mentions = []
    for found in _COHORT.finditer(text, start, end):
        number = _POSITIONS.get(found[1] or found[2], found[1])
        titled = {
            place for place, arm in enumerate(arms) if re.search(rf"(?i)(cohort|arm|group) {number}\b", arm.title)
        }
        placed = {place for place, arm in enumerate(arms) if str(arm.position) == number}
        mentions.append(Mention(*found.span(), frozenset(titled or placed)))
    if len({arm.trial for arm in arms}) > 1:
        for found in _TRIAL.finditer(text, start, end):
            mentions.append(Mention(*found.span(), frozenset(n for n, arm in enumerate(arms) if arm.trial == found[1])))
    return [mention for mention in mentions if mention.arms]


def _plainest(mention: Mention, words: Sequence[Word], arms: Sequence[ArmName]) -> Mention:
    """Breaks a tie between arms: "the primary trial" is its total, and "X" is not "X plus Y"."""
    if totals := frozenset(place for place in mention.arms if not arms[place].position):
        return Mention(mention.start, mention.end, totals)
    said = {word.key for word in words if mention.start <= word.start < mention.end}
    whole = frozenset(place for place in mention.arms if arms[place].words - GENERAL_WORDS <= said)
    return Mention(mention.start, mention.end, whole or mention.arms)


def arms_of_runs(text: str, runs: Sequence[Sequence[Figure]], mentions: Sequence[Mention]) -> list[Mention | None]:
    """The arm of each run of figures: "5% on A and 9% on B", "on A 5%, on B 9%", "5% and 9% on A and B"."""
    items = sorted(
        [*((run[0].start, n) for n, run in enumerate(runs)), *((m.start, -1 - n) for n, m in enumerate(mentions))]
    )
    blocks = [[n for _, n in block] for _, block in groupby(items, key=lambda item: item[1] < 0)]
    named: list[Mention | None] = [None] * len(runs)
    taken: set[Mention] = set()
    for place, block in enumerate(blocks):
        if block[0] < 0:
            continue
        before = [mentions[-1 - n] for n in blocks[place - 1]] if place else []
        after = [mentions[-1 - n] for n in blocks[place + 1]] if place + 1 < len(blocks) else []
        before = [mention for mention in before if mention not in taken]
        gap = text[runs[block[-1]][-1].end : after[0].start] if after else ";"
        is_attached = len(gap) < 60 and not _SEPARATOR.search(gap) and not re.search(r", (?!respectively)", gap)
        in_order = next(
            (own for own in (after if is_attached else [], before[-len(block) :], mentions) if _lists(own, block)), []
        )
        if len(block) > 1 and in_order:
            for turn, number in enumerate(block):
                named[number] = in_order[turn % len(in_order)]
            taken.update(in_order)
            continue
        if is_attached:
            named[block[-1]] = after[0]
            taken.add(after[0])
        if before and named[block[0]] is None:
            named[block[0]] = before[-1]
    return named


def _lists(mentions: Sequence[Mention], block: Sequence[int]) -> bool:
    """Whether different arms are named, one for each run, or for each of the same number of runs in turn."""
    return (
        len(mentions) > 1 and len(block) % len(mentions) == 0 and len({each.arms for each in mentions}) == len(mentions)
    )


def compared_arms(text: str, mentions: Sequence[Mention], arms: Sequence[ArmName]) -> tuple[int, int] | None:
    """The arm that a comparison is about and the one that it is set against, where each is one arm."""
    against = [mention for mention in mentions if _CONTRAST.search(text[max(mention.start - 40, 0) : mention.start])]
    sides = [
        {place for each in own for place in each.arms} for own in ([m for m in mentions if m not in against], against)
    ]
    columns = {place for place, arm in enumerate(arms) if arm.position}
    if len(columns) == 2:
        sides = [sides[0] or columns - sides[1], sides[1] or columns - sides[0]]
    is_clear = len(sides[0]) == len(sides[1]) == 1 and sides[0] != sides[1]
    return (min(sides[0]), min(sides[1])) if is_clear else None
