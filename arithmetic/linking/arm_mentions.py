"""Finds where a sentence names a table's arms, and which arm each figure is given for."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from mgnet_ctr.arithmetic.linking.cells import ArmName
from mgnet_ctr.arithmetic.linking.implied_arms import arms_by_dose, lettered_arms, opposite_names
from mgnet_ctr.statements.claims.clauses import Word
from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.trials.search.wording import concepts, stem

GENERAL_WORDS = concepts("arm participant trial treatment dose mg day daily week therapy all only phase compared")
"""Words that appear in arms' titles and descriptions but do not identify an arm."""
LONGEST_GAP_IN_A_LIST = 30
_BEFORE_AN_ARM = re.compile(r"\b(?:with|on|to|in|for|among|receiv\w+|given|taking|than|vs\.?|versus|and|the) $")
_AFTER_AN_ARM = re.compile(r"[\w-]*(?: [\w-]+)? (?:arm|group|cohort|patient|participant|recipient)")
_NAMES_AN_ARM = re.compile(r" (?:arm|group|patient|participant)")
_OPENS_A_NAME = re.compile(r"(?:\b(?:the|of|in|among)|\d) $")
_UP_TO = re.compile(r"[)\]]?(?: at baseline)? to ")
_LIST_GOES_ON = re.compile(r"[^;\d]{0,80}\brespectively")
_CONTROL = stem("control")
_SEPARATOR = re.compile(r"\b(?:and|or|vs|versus|than|compared|against|whereas|but)\b|;|/(?=[ \d])")
_CONTRAST = re.compile(
    r"\b(?:than|vs\.?|versus|compared|relative|against|over|unlike|as(?= with| on| in| among| for))(?: [\w-]+){0,4} $"
)
_COHORT = re.compile(r"\b(?:cohort|arm|group)s? (\d|one|two)\b|\b(first|second) (?:cohort|arm|group)")
TRIAL_ROLE = re.compile(r"\b(primary|secondary)(?: clinical)? (?:trial|study)\b")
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
    """Finds the phrases that name `arms`, in text order. `meanings` expands abbreviations and nicknames."""
    found = [*_numbered_mentions(text, words, arms)]
    columns = [place for place, arm in enumerate(arms) if arm.position]
    for word in words:
        is_figure = word.figure is not None and word.figure.part is not Part.DOSE
        if word.text in ("treated", "treatment") and _NAMES_AN_ARM.match(text, word.end):
            tested = {place for place in columns if _CONTROL not in arms[place].described}
            if 0 < len(tested) < len(columns) and _OPENS_A_NAME.search(text[max(word.start - 12, 0) : word.start]):
                found.append(Mention(word.start, word.end, frozenset(tested)))
        if is_figure or word.key in GENERAL_WORDS or any(each.start <= word.start < each.end for each in found):
            continue
        if text.startswith((" trial", " study"), word.end) and not _AFTER_AN_ARM.match(text, word.end + 1):
            continue  # "The fictumab trial" names the whole trial, not an arm.
        for keys in ({word.key}, meanings.get(word.key, frozenset()) - GENERAL_WORDS):
            named = _sharing_most(keys, {place: arms[place].words for place in columns})
            # Descriptions have many ordinary words, so a match counts only where an arm's name is expected.
            is_placed = _BEFORE_AN_ARM.search(text[max(word.start - 12, 0) : word.start]) or _AFTER_AN_ARM.match(
                text, word.end
            )
            if not named and not word.key[0].isdigit() and (is_placed or not word.start or word.text == "controls"):
                named = _sharing_most(keys, {place: arms[place].described for place in columns})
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


def with_the_other_arm(
    text: str, mentions: Sequence[Mention], runs: Sequence[Sequence[Figure]], arms: Sequence[ArmName]
) -> list[Mention]:
    """Adds the second of two arms where only the first was recognised. Records often know a drug by its code alone."""
    columns = frozenset(place for place, arm in enumerate(arms) if arm.position)
    others = columns.difference(*(mention.arms for mention in mentions))
    if len(columns) != 2 or len(others) != 1:
        return list(mentions)
    spans = {span for each in mentions for span in opposite_names(text, (each.start, each.end), runs)}
    new = [
        Mention(start, end, others)
        for start, end in spans
        if not any(each.start < end and start < each.end for each in mentions)
    ]
    return sorted([*mentions, *new], key=lambda mention: mention.start)


def _sharing_most(keys: Set[str], words: dict[int, frozenset[str]]) -> set[int]:
    """Returns the arms with the most of the keys, so that an abbreviation's common words do not make it ambiguous."""
    most = max((len(keys & own) for own in words.values()), default=0)
    return {place for place, own in words.items() if len(keys & own) == most > 0}


def _numbered_mentions(text: str, words: Sequence[Word], arms: Sequence[ArmName]) -> list[Mention]:
    """Finds arms named by number, letter, dose or trial, as in "cohort 2" and "the secondary trial"."""
    start, end = (words[0].start, words[-1].end) if words else (0, 0)
    mentions = [Mention(*found) for find in (lettered_arms, arms_by_dose) for found in find(text, start, end, arms)]
    for found in _COHORT.finditer(text, start, end):
        number = _POSITIONS.get(found[1] or found[2], found[1])
        titled = {
            place for place, arm in enumerate(arms) if re.search(rf"(?i)(cohort|arm|group) {number}\b", arm.title)
        }
        placed = {place for place, arm in enumerate(arms) if str(arm.position) == number}
        mentions.append(Mention(*found.span(), frozenset(titled or placed)))
    if len({arm.trial for arm in arms}) > 1:
        for found in TRIAL_ROLE.finditer(text, start, end):
            mentions.append(Mention(*found.span(), frozenset(n for n, arm in enumerate(arms) if arm.trial == found[1])))
    return [mention for mention in mentions if mention.arms]


def _plainest(mention: Mention, words: Sequence[Word], arms: Sequence[ArmName]) -> Mention:
    """Breaks a tie between arms: "the primary trial" picks that trial's total, and "X" picks "X" over "X plus Y"."""
    if totals := frozenset(place for place in mention.arms if not arms[place].position):
        return Mention(mention.start, mention.end, totals)
    said = {word.key for word in words if mention.start <= word.start < mention.end}
    whole = frozenset(place for place in mention.arms if arms[place].words - GENERAL_WORDS <= said)
    return Mention(mention.start, mention.end, whole or mention.arms)


def arms_of_runs(text: str, runs: Sequence[Sequence[Figure]], mentions: Sequence[Mention]) -> list[Mention | None]:
    """Finds the arm of each run of figures: "5% on A and 9% on B", "on A 5%, on B 9%", "5% and 9% on A and B".

    The two ends of "from 19 to 21" belong to one arm, as do both units of "7% (53 mmol/mol)".
    """
    spans: list[list[Figure]] = []
    span_of_run = []
    for run in runs:
        gap = text[spans[-1][-1].end : run[0].start] if spans else ""
        is_converted = gap in (" (", " [") and spans[-1][0].unit and run[0].unit not in ("", spans[-1][0].unit)
        if _UP_TO.fullmatch(gap) or is_converted:
            spans[-1] += run
        else:
            spans.append(list(run))
        span_of_run.append(len(spans) - 1)
    named = _arms_in_turn(text, spans, mentions)
    return [named[number] for number in span_of_run]


def _arms_in_turn(text: str, runs: Sequence[Sequence[Figure]], mentions: Sequence[Mention]) -> list[Mention | None]:
    named: list[Mention | None] = [None] * len(runs)
    taken: set[Mention] = set()
    for block in _parallel_runs(runs, mentions):
        first, last = block[0], block[-1]
        since, start = runs[first - 1][-1].end if first else 0, runs[first][0].start
        end, until = runs[last][-1].end, runs[last + 1][0].start if last + 1 < len(runs) else len(text)
        before = [mention for mention in mentions if since <= mention.start < start and mention not in taken]
        after = [mention for mention in mentions if end <= mention.start < until]
        gap = text[end : after[0].start] if after else ";"
        is_attached = len(gap) < 60 and not _SEPARATOR.search(gap) and not re.search(r", (?!respectively)", gap)
        # Arms that are named far from the list give its order only if no other run stands beside them.
        unclaimed = [mention for mention in mentions if mention.start < until or not is_attached]
        lists = (after[: len(block)] if is_attached else [], before[-len(block) :], unclaimed)
        if len(block) > 1 and (in_order := next((own for own in lists if _lists(own, block)), None)):
            for turn, number in enumerate(block):
                named[number] = in_order[turn % len(in_order)]
            taken.update(in_order)
            continue
        if len(block) > 1 and is_attached and _LIST_GOES_ON.match(text, after[0].end, until):
            continue  # Some name in the list was not recognised, so its order is unknown.
        if is_attached:
            named[last] = after[0]
            taken.add(after[0])
        if before and named[first] is None:
            named[first] = before[-1]
    return named


def _parallel_runs(runs: Sequence[Sequence[Figure]], mentions: Sequence[Mention]) -> list[list[int]]:
    """Groups the runs that are listed together, as in "5% vs 9%": alike, close, and with no arm between them."""
    blocks: list[list[int]] = []
    for number, run in enumerate(runs):
        last = runs[number - 1]
        is_close = number and run[0].start - last[-1].end < LONGEST_GAP_IN_A_LIST
        is_alike = is_close and run[0].part is last[0].part and run[0].unit == last[0].unit
        if is_alike and not any(last[-1].end <= mention.start < run[0].start for mention in mentions):
            blocks[-1].append(number)
        else:
            blocks.append([number])
    return blocks


def _lists(mentions: Sequence[Mention], block: Sequence[int]) -> bool:
    """Whether the mentions name different arms that pair off with the block's runs in turn, with none left over."""
    return (
        len(mentions) > 1 and len(block) % len(mentions) == 0 and len({each.arms for each in mentions}) == len(mentions)
    )


def compared_arms(
    text: str, figures: Sequence[Figure], mentions: Sequence[Mention], arms: Sequence[ArmName]
) -> tuple[int, int] | None:
    """Returns the two arms of a comparison, (A, B) for "higher on A than on B", or None unless each side is one arm."""
    against = [
        mention
        for mention in mentions
        if (found := _CONTRAST.search(text[max(mention.start - 60, 0) : mention.start]))
        # In "more than twice as common on A", "than" belongs to the number.
        and not any(figure.start < mention.start - len(found[0]) < figure.end for figure in figures)
    ]
    sides = [
        {place for each in own for place in each.arms} for own in ([m for m in mentions if m not in against], against)
    ]
    columns = {place for place, arm in enumerate(arms) if arm.position}
    # With two trials, each is represented by its total or, lacking one, by its only arm.
    trials = {arm.trial: place for place, arm in sorted(enumerate(arms), key=lambda item: -item[1].position)}
    columns = set(trials.values()) if len(trials) == 2 else columns
    if len(columns) == 2:
        sides = [sides[0] or columns - sides[1], sides[1] or columns - sides[0]]
    is_clear = len(sides[0]) == len(sides[1]) == 1 and sides[0] != sides[1]
    return (min(sides[0]), min(sides[1])) if is_clear else None
