"""Assigns each eligibility criterion its headings: inclusion or exclusion, cohort, and parent items."""

import re
import textwrap
from collections.abc import Sequence

from mgnet_ctr.trials.readers.registry_markup import Block
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.readers.typed_lists import MARKER

INCLUSION = "Inclusion Criteria"
EXCLUSION = "Exclusion Criteria"
LONGEST_TITLE = 250
LONGEST_HEADING = 120
WORDS_IN_LABEL = 5

OPENS_WITH_TITLE = re.compile(
    r"[\W\d]*(?:(?:key|main|major|general) )?(?P<side>in|ex)clusions?"
    r"(?: criteri(?:a|on)\b(?! #|.{0,30}\bappl(?:y|ies)\b)| ?:|\W*$)",
    re.IGNORECASE,
)
NAMES_SIDE = re.compile(r"(?<!/)\b(?P<side>in|ex)clusion(?: criteria\b|s?\W*$)", re.IGNORECASE)
REFERS_TO_CRITERIA = re.compile(r"\b(?:see|not|any|failing|meets?|meeting|at|of|other|further|apply)\b", re.IGNORECASE)
INELIGIBILITY_TITLE = re.compile(
    r"[\W\d]*(?:conditions? for (?:patient )?ineligibility|ineligibility(?: criteria|\W*$))", re.IGNORECASE
)
ABOUT_PEOPLE = re.compile(
    r"\W*(?:an? |each |potential )?(?:patient|subject|participant|wom[ae]n|infant|the following)", re.IGNORECASE
)
BARS_ENTRY = re.compile(r"\b(?:excluded|ineligible|not (?:be )?eligible)\b", re.IGNORECASE)
ALLOWS_ENTRY = re.compile(r"\beligible\b.*\ball\b", re.IGNORECASE)
CHAINED = re.compile(r"; or,?$")
PDQ_TITLE = re.compile(r"(DISEASE CHARACTERISTICS|PATIENT CHARACTERISTICS|PRIOR CONCURRENT THERAPY)\W*")
PLAIN_TITLE = re.compile(
    r"[\W\d]*(?:(?:key|main|major) )?(?:(?:in|ex)clusions?|ineligibility)(?: criteria)?\W*", re.IGNORECASE
)


def add_criteria(section: SectionBuilder, blocks: Sequence[Block]) -> None:
    """Adds a line for each block, under its side (inclusion or exclusion) and the items that it is nested in."""
    titles = [_titled_side(block.text) for block in blocks]
    titled = set(titles)
    side = cohort = ""
    parents: list[Block] = []
    for place, (block, title) in enumerate(zip(blocks, titles, strict=True)):
        # "Patients are excluded if:" also opens sub-lists, so it counts only if that side has no title of its own.
        announced = _announced_side(block.text)
        if title or (announced not in titled and announced):
            side, parents = title or announced, []
            is_plain = bool(PLAIN_TITLE.fullmatch(block.text) or PDQ_TITLE.fullmatch(block.text))
            is_bare = block.text.endswith(":") or (
                ":" not in block.text and len(block.text.split()) <= 2 * WORDS_IN_LABEL
            )
            names_cohort = title and is_bare and not is_plain and len(block.text.split()) <= 2 * WORDS_IN_LABEL
            cohort = as_heading(block.text) if names_cohort else ""
            section.add(block.text, [side], is_heading=is_plain or is_bare)
            continue
        while parents and parents[-1].depth >= block.depth:
            parents.pop()
        if parents and not parents[-1].depth and _follows_alternatives(blocks, place):
            parents.pop()
        is_short = len(block.text.split()) <= WORDS_IN_LABEL
        headings = [side, cohort, *(as_heading(parent.text) for parent in parents)]
        section.add(block.text, headings, is_heading=is_short and block.text.endswith(":"))
        # A marker that the registry has left in the text shows an item whose depth is not known.
        if block.text.endswith(":") or ((block.depth or is_short) and not MARKER.match(block.text)):
            parents.append(block)


def _follows_alternatives(blocks: Sequence[Block], place: int) -> bool:
    """Whether a block comes right after a finished chain "a; or", "b; or", "c", whose end nothing else marks."""
    before = blocks[max(0, place - 3) : place]
    chained = [bool(CHAINED.search(block.text[-10:])) for block in before if block.depth == blocks[place].depth]
    return chained == [True, True, False]


def _titled_side(text: str) -> str:
    """Returns the side (inclusion or exclusion) that a title such as "Key exclusion criteria:" opens, or ""."""
    opening = text[:LONGEST_TITLE]
    if pdq := PDQ_TITLE.fullmatch(opening):
        return pdq[1]
    if INELIGIBILITY_TITLE.match(opening):
        return EXCLUSION
    match = OPENS_WITH_TITLE.match(opening)
    if match is None and text == opening:
        is_label = len(text.split()) <= WORDS_IN_LABEL and not REFERS_TO_CRITERIA.search(text)
        if is_label or (text.endswith(":") and not BARS_ENTRY.search(text)):
            match = NAMES_SIDE.search(text)
    if match is None:
        return ""
    return INCLUSION if match["side"].lower() == "in" else EXCLUSION


def _announced_side(text: str) -> str:
    """Returns the side that a sentence such as "Patients are excluded if they have:" opens, or ""."""
    if len(text) > LONGEST_TITLE or not text.endswith(":") or not ABOUT_PEOPLE.match(text):
        return ""
    if BARS_ENTRY.search(text):
        return EXCLUSION
    return INCLUSION if ALLOWS_ENTRY.search(text) else ""


def as_heading(text: str) -> str:
    text = text.rstrip(": ")
    return (
        text
        if len(text) <= LONGEST_HEADING
        else textwrap.shorten(text[: 2 * LONGEST_HEADING], LONGEST_HEADING, placeholder=" ...")
    )
