"""Assigns each number its role (count, p-value, interval limit, ...) from the words and signs next to it."""

import re
from dataclasses import replace
from itertools import count

from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.numerals import numerals
from mgnet_ctr.statements.claims.units import PERCENT, POINTS, TIME_UNITS

REACH = 60
"""How many characters before and after a number are read to decide its role."""

_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[ru]{1,2}ary|ch|il|e|y|ust|t?ember|ober)?\b"
_LINK = r"(?:[ ,;:=(\[]|\b(?:of|was|were|is)\b)*$"
_NAME_BEFORE = re.compile(
    rf"(?:\b(?:type|phase|grade|stage|class|cohort|arm|group|part|step|visit|cycle|period)(?:e?s)?|{_MONTH},?) $"
)
_NAME_AFTER = re.compile(rf" {_MONTH}|[ -](?:sided|tailed)|(?:[ -](?:person|patient|participant|subject))[ -]years")
_PEOPLE = "(?:patients|participants|subjects|people|children|adults|women|men)"
_PEOPLE_BEFORE = re.compile(rf"\b(?:{_PEOPLE}|those|aged) $")
_OF_AGE = re.compile("older|younger")
PEOPLE_AFTER = re.compile(rf"(?: (?!in|for|among|with)[\w-]+){{0,2}} {_PEOPLE}\b")
_OF_A_GROUP = re.compile(r" of (?:the )?(?:[\w/-]+ ){0,3}(?:arm|group|cohort)")
_TIME_BEFORE = re.compile(r"\b(hour|day|week|month|year)s? $")
_TIME_PREPOSITION = re.compile(r"\b(?:at|after|for|during|by|through|until|every|first) $")
_INTERVAL = re.compile(rf"\b(?:cis?|cri|intervals?|iqr|range|limits)\b[)\]]?(?:{_LINK[:-1]}from )?{_LINK}")
_PARTS_BY_WORDS_BEFORE = {
    # The possessive ++ keeps words whole. Trying every way to cut them into six pieces takes seconds.
    Part.P_VALUE: re.compile(r"\bp(?:[ -]?values?)?\b(?: ?\(?(?:for )?[a-z-]++\)?){0,6}? ?(?:=|:|of|was|is)? ?$"),
    Part.SPREAD: re.compile(rf"(?:±|\+/-|\b(?:sd|sem?|standard (?:deviation|error))\b){_LINK}"),
    Part.SIZE: re.compile(r"\bn ?= ?$"),
    Part.ESTIMATE: re.compile(
        rf"(?:\b(?:ratios?|a?hr|[ia]?rr|aor|relative risk|difference)\b|[(\[;] ?or\b)[)\]]?"
        rf"(?: (?:for|in|between|of|vs|versus|with) [a-z][\w /-]*?)?{_LINK}"
    ),
}
_LEVEL_AFTER = re.compile(r" ?-?(?:cis?|cri|confidence|credible)\b")
_COMPARATIVE_AFTER = re.compile(
    r"(?: (?!to|or|and)[a-z]+)? (?:more|less|fewer|higher|lower|greater|longer|shorter|[a-z]{3,}er(?= than))\b"
)
_OUT_OF = re.compile(r"/| / |[\]) ]*(?:[a-z]+ )?[(\[]?(?:out )?of (?:the |all )?")
_LIST_GAP = re.compile(r"-?,? ?(?:(?:and|or|vs\.?|versus|to) )?|-|/| ?± ?")
_RANGE_GAP = re.compile(r" ?(?:-|to|through) ?")
_BRACKET_GAP = re.compile(r"(?: [a-z/-]+){0,3} ?[(\[]|[,;] ")
_DOSE_UNIT = re.compile(r"(?:[mu]?g|iu|gy|mci)(?:/(?:kg|m2|day|week|hour|minute))*")


def read_figures(text: str) -> list[Figure]:
    """Returns the figures in the output of `plain`, in order. Numbers in names and dates ("type 2") are skipped."""
    figures = _with_shared_units(text, _without_names(text, list(numerals(text))))
    placed: list[Figure] = []
    for figure, following in zip(figures, [*figures[1:], None], strict=False):
        previous = placed[-1] if placed else None
        if previous and previous.part is Part.LOWER:
            placed.append(replace(figure, part=Part.UPPER))
        elif (
            previous and text[previous.end : figure.start] in (":", " : ") and figure.value
        ):  # An allocation such as 2:1.
            ratio = previous.value if previous.part is Part.RATIO else previous.value / figure.value
            placed[-1] = Figure(previous.start, figure.end, Part.RATIO, ratio, 0.01, hedge="about")
        else:
            placed.append(replace(figure, part=_part(text, figure, previous, following)))
    return _in_runs(text, _with_ranges(text, placed))


def _before(text: str, figure: Figure) -> str:
    return text[max(figure.start - REACH, 0) : figure.start]


def _without_names(text: str, figures: list[Figure]) -> list[Figure]:
    kept = []
    name_end = None
    for figure in figures:
        before, after = _before(text, figure), text[figure.end : figure.end + REACH]
        goes_on = name_end is not None and re.fullmatch(r"-|/| (?:and|or|to) ", text[name_end : figure.start])
        may_be_year = 1980 < figure.value < 2060 and re.search(r"(?:\b(?:in|since|and|to|from|between)|\d,) $", before)
        is_year = may_be_year and not re.match(r" (?!and|to)[a-z]+s\b| \(", after)
        is_label = _NAME_BEFORE.search(before) and (figure.value < 32 or figure.value > 1980) and figure.step == 1
        is_name = not figure.unit and (
            is_label or is_year or (goes_on and figure.value < 10) or _NAME_AFTER.match(after)
        )
        name_end = figure.end if is_name else None
        kept += [] if is_name else [figure]
    return kept


def _with_shared_units(text: str, figures: list[Figure]) -> list[Figure]:
    """Gives each number in a list the unit that is written only once, as in "weeks 4, 8 and 12" or "5 or 15 mg"."""
    figures = list(figures)
    for place, figure in enumerate(figures):
        if figure.unit or figure.part is Part.RATIO:
            continue
        is_an_age = _PEOPLE_BEFORE.search(_before(text, figure)) or _OF_AGE.search(text, figure.start, figure.end)
        if figure.relation != "=" and is_an_age:  # "Patients over 65", or "65 or older".
            figures[place] = replace(figure, unit="year")
            continue
        named = _TIME_BEFORE.search(_before(text, figure))
        previous = figures[place - 1] if place else None
        if named and not (previous and previous.end > figure.start - len(named[0])) and figure.step == 1:
            figures[place] = replace(figure, start=figure.start - len(named[0]), unit=named[1], part=Part.TIME)
        elif previous and previous.part is Part.TIME and _is_next_time(text, previous, figure):
            figures[place] = replace(figure, unit=previous.unit, part=Part.TIME)
    for place in reversed(range(len(figures) - 1)):
        figure, following = figures[place : place + 2]
        gap = text[figure.end : following.start]
        is_count_and_share = gap == ", " and following.unit == PERCENT and figure.step == 1
        if not figure.unit and following.part is not Part.TIME and _LIST_GAP.fullmatch(gap) and not is_count_and_share:
            figures[place] = replace(figure, unit=following.unit)
    return figures


def _is_next_time(text: str, previous: Figure, figure: Figure) -> bool:
    """True for the 8 of "weeks 4 and 8", but not of "at week 4, 8 patients"."""
    is_listed = re.fullmatch(r"-|,? (?:and|or|to) |, ", text[previous.end : figure.start])
    counts = re.match(r" (?:of|[a-z]+s)\b| ?[(/]", text[figure.end :])
    return bool(is_listed) and not counts and figure.step == 1 and figure.value > previous.value


def _part(text: str, figure: Figure, previous: Figure | None, following: Figure | None) -> Part:
    if figure.part is not Part.AMOUNT:
        return figure.part
    before, after = _before(text, figure), text[figure.end : figure.end + REACH]
    gap = text[previous.end : figure.start] if previous else "."
    if figure.unit == PERCENT and _LEVEL_AFTER.match(after):
        return Part.LEVEL
    if following and _opens_interval(text, figure, previous, following):
        return Part.LOWER
    if previous and previous.part in (Part.AMOUNT, Part.SHARE) and _OUT_OF.fullmatch(gap):
        is_part = previous.unit == PERCENT or (
            not previous.unit and previous.step == 1 and previous.value <= figure.value
        )
        if is_part and not figure.unit and figure.step == 1:
            return Part.SIZE
    for part, pattern in _PARTS_BY_WORDS_BEFORE.items():
        if pattern.search(before) and (part is not Part.P_VALUE or (figure.value <= 1 and not figure.unit)):
            return part
    if figure.unit in TIME_UNITS and not re.match(r"[ -]olds?\b| of age", after):
        is_adjective = re.search(r"-[a-z]+$", text[figure.start : figure.end])
        if is_adjective or (_TIME_PREPOSITION.search(before) and figure.step == 1 and figure.relation == "="):
            return Part.TIME
    is_a_change = before.endswith(" by ") and not (PEOPLE_AFTER.match(after) or _OF_A_GROUP.match(after))
    if _COMPARATIVE_AFTER.match(after) or is_a_change or figure.unit == POINTS:
        return Part.DIFFERENCE
    if _DOSE_UNIT.fullmatch(figure.unit) and figure.value > 0:
        return Part.DOSE
    if previous and previous.part in (Part.AMOUNT, Part.DIFFERENCE) and not figure.unit and _BRACKET_GAP.fullmatch(gap):
        return Part.SPREAD if after[:1] in (")", "]") and gap[-1] in "([" else Part.AMOUNT
    return Part.SHARE if figure.unit == PERCENT else Part.AMOUNT


def _opens_interval(text: str, figure: Figure, previous: Figure | None, following: Figure) -> bool:
    """True for the first number of "95% CI, 0.7 to 0.9", and of a bare "[1.13, 1.55]" after a value."""
    gap = text[figure.end : following.start]
    if not (_RANGE_GAP.fullmatch(gap) or re.fullmatch(r"[,;] ?| and ", gap)):
        return False
    if _INTERVAL.search(_before(text, figure)):
        return True
    if previous and previous.part is Part.LEVEL:  # "The 95% CI for survival was 12 to 17".
        return True
    if previous is None or not _BRACKET_GAP.fullmatch(text[previous.end : figure.start]):
        return False
    # A miscopied value or limit breaks the order, so "62 (74-85)" is known by its shape alone.
    is_alone_in_brackets = (
        text[previous.end : figure.start].strip() in ("(", "[")
        and text[following.end : following.end + 1] in (")", "]")
        and following.unit in ("", previous.unit)
        and (gap.strip() != "and" and previous.relation == figure.relation == following.relation == "=")
        and previous.part not in (Part.TIME, Part.SIZE, Part.DOSE)
    )
    return is_alone_in_brackets or (
        figure.value <= previous.value <= following.value and figure.value < following.value
    )


def _with_ranges(text: str, figures: list[Figure]) -> list[Figure]:
    """Turns the ends of a range into bounds: "aged 18-75" gives >= 18 and <= 75. "From 11.6 to 15.9" is no range."""
    for place in range(len(figures) - 1):
        low, high = figures[place : place + 2]
        gap, before = text[low.end : high.start], _before(text, low)
        is_range = before.endswith("between ") if gap == " and " else _RANGE_GAP.fullmatch(gap)
        if is_range and low.part is not Part.LOWER and low.value < high.value and not before.endswith("from "):
            figures[place] = replace(low, relation=">=") if low.relation == "=" else low
            figures[place + 1] = replace(high, relation="<=") if high.relation == "=" else high
    return figures


def _in_runs(text: str, figures: list[Figure]) -> list[Figure]:
    """Gives one `run` id to neighbouring figures that describe the same table cell, as in "62 of 200 (31%)"."""
    numbers = count()
    runs: list[list[Figure]] = []
    for figure in figures:
        if runs and _continues(text, runs[-1], figure):
            runs[-1].append(figure)
        else:
            runs.append([figure])
    return [replace(figure, run=number) for run, number in zip(runs, numbers, strict=False) for figure in run]


def _continues(text: str, run: list[Figure], figure: Figure) -> bool:
    parts, gap = {each.part for each in run}, text[run[-1].end : figure.start]
    if figure.part in parts or Part.TIME in parts or len(gap) > REACH:
        return False
    if figure.part in (Part.SPREAD, Part.LEVEL, Part.LOWER, Part.UPPER):
        return True
    if figure.part is Part.P_VALUE:
        return bool(parts & {Part.ESTIMATE, Part.DIFFERENCE, Part.LOWER})
    if parts <= {Part.AMOUNT, Part.SHARE, Part.SIZE} and figure.part in (Part.AMOUNT, Part.SHARE, Part.SIZE):
        return figure.part is Part.SIZE or bool(_BRACKET_GAP.fullmatch(gap) and gap[-1] in "([")
    return False
