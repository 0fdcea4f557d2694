"""Shortens a record's text to the part that bears on a statement."""

import re

from mgnet_ctr.trials.search.wording import concept_tokens


def excerpt(text: str, statement: str, limit: int) -> str:
    """Shortens a text to `limit` words: its opening, and the span that shares most words with the statement."""
    words = text.split()
    if len(words) <= limit:
        return " ".join(words)
    opening = limit // 5
    span = limit - opening
    wanted = set(concept_tokens(statement))
    found = [wanted.intersection(concept_tokens(word)) for word in words]
    starts = [*range(opening, len(words) - span, 4), len(words) - span]
    start = max(starts, key=lambda start: len(set().union(*found[:opening], *found[start : start + span])))
    return " ".join(words[:opening] + ["..."] * (start > opening) + words[start : start + span])


def clipped(text: str, limit: int) -> str:
    return " ".join(text.split()[:limit])


def size(text: str) -> int:
    """Counts words and numbers: "3/52 (5.8%)" counts as four."""
    return len(re.findall(r"\w+", text))
