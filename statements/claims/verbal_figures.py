"""Finds the words that can be checked like numbers: a direction, significance, an outcome's rank, "none" and "most"."""

import re
from collections.abc import Iterator

from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.units import PERCENT

NEGATION = re.compile(r"\b(?:not?|neither|nor|never|without|failed to)\b|n't\b")
_FALLING_SHORT = re.compile(r"\b(?:missed|missing|short of|approach(?:ed|ing)) (?:\w+ ){0,2}$|\bnone\b[^,;]*$")
"""These negate "significant" alone: "narrowly missed significance", "none of the doses differed significantly"."""
OFTEN = r"(?: (?:common(?:ly)?|frequent(?:ly)?|often|likely))?"
_OUTCOME = r"(?=(?: [\w-]+){0,3} (?:outcome|end[ -]?point)s?\b|\))"
_WORDS = {
    (Part.COMPARISON, 1): rf"more{OFTEN}|higher|greater|larger|longer|commoner|older",
    (Part.COMPARISON, -1): rf"less{OFTEN}|fewer|lower|smaller|shorter|rarer|younger",
    (Part.COMPARISON, 0): rf"same|equal(?:ly{OFTEN})?|identical",
    (Part.CHANGE, 1): r"increas\w+|rose|risen?|gain\w*|raised|(?:prolong|extend|lengthen)ed",
    (Part.CHANGE, -1): r"(?:decreas|reduc|declin|drop)\w*|fell|fall(?:en)?|lowered|shortened",
    (Part.SIGNIFICANCE, 1): r"(?<!clinically )(?<!non-)(?:statistically )?significan(?:t|tly|ce)|superior(?= to)",
    (Part.SIGNIFICANCE, 0): r"(?:non-?|in)significant(?:ly)?",
    (Part.OUTCOME_RANK, 1): rf"(?:co-?)?primary{_OUTCOME}",
    (Part.OUTCOME_RANK, 2): rf"secondary{_OUTCOME}",
    (Part.AMOUNT, 0): r"none|nobody|no one|no(?! \w+ (?:than|between)| (?:more|less|differ|signif|statis))",
    (Part.SHARE, 50): r"(?<!the )most(?= of| \w+s\b)|majority",
}
_CLAIMS_NOTHING_AFTER = {
    # "Heart failure with reduced ejection fraction" describes the patients, and "associated with reduced" a result.
    Part.CHANGE: re.compile(r"(?<!ed)(?<!,) with (?:(?:[\w-]+ ){1,3}and )?(?:mildly )?$"),
    # A component of the primary outcome is often registered as a secondary one.
    Part.OUTCOME_RANK: re.compile(r"\b(?:component|element)s? of (?:the |this )?$"),
}
_PATTERNS = {meaning: re.compile(rf"\b(?:{words})(?!\w)") for meaning, words in _WORDS.items()}


def negation_end(text: str, start: int, end: int) -> int:
    """Returns where the first negation in a clause ends, or `end` if the clause has none."""
    found = NEGATION.search(text, start, end)
    return found.end() if found else end


def verbal_figures(text: str, start: int, end: int) -> Iterator[Figure]:
    """Yields a clause's checkable words as figures. A negation before a direction or "significant" inverts it."""
    negated_from = negation_end(text, start, end)
    for (part, value), pattern in _PATTERNS.items():
        for found in pattern.finditer(text, start, end):
            before = _CLAIMS_NOTHING_AFTER.get(part)
            if before and before.search(text, max(found.start() - 60, 0), found.start()):
                continue
            is_negated = part not in (Part.AMOUNT, Part.OUTCOME_RANK) and found.start() >= negated_from
            is_negated |= part is Part.SIGNIFICANCE and bool(_FALLING_SHORT.search(text, start, found.start()))
            if part is Part.SHARE:
                yield Figure(
                    *found.span(), part, value, unit=PERCENT, relation="<=" if is_negated else ">", is_implied=True
                )
            else:
                yield Figure(*found.span(), part, value, relation="!=" if is_negated else "=", is_implied=True)
