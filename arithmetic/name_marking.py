"""Tells the numbers and words that make a claim from those that only name something in the record."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from mgnet_ctr.arithmetic.lexicon import COMPARATIVES, MOVES, PEOPLE, PREDICATES, SUPERLATIVES, Kind
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, of_kind, says
from mgnet_ctr.arithmetic.trial_index import TrialIndex
from mgnet_ctr.arithmetic.units import PERCENT, TIME_UNITS

_NAMEABLE = (Kind.NUMBER, Kind.MORE, Kind.LESS, Kind.TOTAL, Kind.RATE, Kind.NOT, Kind.SIGNIFICANT, *SUPERLATIVES)
_BEFORE_TIME = ("the", "at", "after", "by", "through", "during", "for", "first", "in", "to", "until")
_BEFORE_LABEL = ("grade", "type", "stage", "phase", "cycle", "visit", "part", "period", "class", "dose", "covid")


def mark_names(tokens: Tokens, indexes: Sequence[TrialIndex]) -> Tokens:
    """Numbers and grammar words can be part of a name: "week 12", "Drugx 10 mg", "lower limb fracture"."""
    tokens = _without_population(tokens, indexes)
    marked = list(tokens)
    for place, token in enumerate(tokens):
        if token.kind is Kind.NUMBER and _is_group_size(tokens, place):
            marked[place] = replace(token, kind=Kind.SIZE)
        elif (token.kind in _NAMEABLE and token.key and _is_in_name(tokens, place, indexes)) or (
            token.key == "overal" and any(other.key == "surviv" for other in tokens[place + 1 : place + 2])
        ):
            marked[place] = replace(token, kind=Kind.NAME)
    for place, token in enumerate(marked):
        if token.kind is not Kind.NUMBER:
            continue
        is_one_of_several = len(of_kind(marked, *PREDICATES)) > 1
        if _is_threshold(tuple(marked), place, indexes) and (is_one_of_several or says(marked[:place][-1:], "with")):
            marked[place] = replace(token, kind=Kind.NAME)
        elif not token.key and is_one_of_several and not says(marked[:place], "not"):
            marked[place] = Token(Kind.FILLER, token.text)  # The "all" of "5% of all patients".
    return tuple(marked)


def _is_threshold(tokens: Tokens, place: int, indexes: Sequence[TrialIndex]) -> bool:
    """A bound that the record's names hold, as the second number of "12% had a fall of at least 50%"."""
    token, after = tokens[place], tokens[place + 1 : place + 2]
    if token.quantity is None or token.quantity.relation == "=" or not token.quantity.unit:
        return False
    is_share = token.quantity.unit == PERCENT and says(after, "of")
    return not is_share and not of_kind(after, *COMPARATIVES) and any(token.key in index.keys for index in indexes)


def _without_population(tokens: Tokens, indexes: Sequence[TrialIndex]) -> Tokens:
    """In a trial on asthma, "children with asthma" says only "participants", and "the asthma trial" "the trial"."""
    people = frozenset.intersection(*(index.people for index in indexes))
    background = frozenset.intersection(*(index.background for index in indexes))
    topic = frozenset.intersection(*(index.topic for index in indexes))
    condition = topic.difference(*(index.group_keys for index in indexes))
    marked = [Token(Kind.FILLER, token.text, PEOPLE) if token.key in people else token for token in tokens]
    marked = [replace(t, kind=Kind.FILLER) if t.kind is Kind.NAME and t.key in background else t for t in marked]

    def drop(run: range, allowed: frozenset[str], opener: tuple[str, ...] = ()) -> None:
        names = list(takewhile(lambda other: marked[other].kind is Kind.NAME, run))
        is_opened = not opener or says(marked[: min(names, default=0)][-1:], *opener)
        if is_opened and all(marked[other].key in allowed for other in names) and len(names_in(marked)) > len(names):
            for other in names:
                marked[other] = Token(Kind.FILLER, marked[other].text)

    for place, token in enumerate(tuple(marked)):
        if token.text in ("trial", "study"):
            drop(range(place - 1, -1, -1), topic, ("the", "this"))
        elif token.key == PEOPLE:
            drop(range(place - 1, -1, -1), condition)
            drop(range(place + 2, len(marked)), condition, ("with",))
    return tuple(marked)


def _is_group_size(tokens: Tokens, place: int) -> bool:
    quantity = tokens[place].quantity
    before = [token.text for token in tokens[max(place - 2, 0) : place] if token.text != "the"]
    is_plain = quantity is not None and quantity.value > 0 and not quantity.unit and quantity.out_of is None
    opens = place <= 2 and before[-1:] in (["of"], ["among"]) and not says(tokens[:1], "total", "a")
    is_of_people = any(token.key == PEOPLE for token in tokens[place + 1 : place + 4])
    is_definite = says(tokens[place - 1 : place], "the", "all")
    return is_plain and (before[-1:] == ["n"] or (is_of_people and (opens or is_definite)))


def _is_in_name(tokens: Tokens, place: int, indexes: Sequence[TrialIndex]) -> bool:
    token, before, after = tokens[place], tokens[:place][-1:], tokens[place + 1 : place + 2]
    if (quantity := token.quantity) is not None and quantity.value:
        if quantity.unit in TIME_UNITS:
            return _is_time_point(tokens, place)
        is_label = says(before, *_BEFORE_LABEL) or (says(before, "age") and says(tokens[:1], "at", "by"))
        is_dose = quantity.unit not in ("", PERCENT) and any(token.key in index.group_keys for index in indexes)
        if is_label or is_dose or says(after, "degree"):
            return True
    pairs = [(other.key, token.key) for other in before if other.kind is Kind.NAME or other.text == "study"]
    pairs += [(token.key, other.key) for other in after if other.kind is Kind.NAME or token.text == "best"]
    return any(pair in index.pairs for pair in pairs for index in indexes)


def _is_margin(tokens: Tokens, place: int) -> bool:
    """Whether "by 4 months" says how much, and not when."""
    is_only_number = len(of_kind(tokens, Kind.NUMBER)) == 1
    is_transitive = any(t.key in MOVES and names_in(tokens[at + 1 : at + 3]) for at, t in enumerate(tokens[:place]))
    return bool(of_kind(tokens[:place], *COMPARATIVES)) or (is_only_number and is_transitive)


def _is_time_point(tokens: Tokens, place: int) -> bool:
    """Whether a time says when something was measured, and is not itself the measurement."""
    token, before, after = tokens[place], tokens[:place][-1:], tokens[place + 1 : place + 2]
    has_company = len(of_kind(tokens, *PREDICATES)) > 1
    if says(before, *_BEFORE_TIME):
        return not (says(before, "by") and _is_margin(tokens, place))
    if token.text.startswith("over") and has_company and not of_kind(after, *COMPARATIVES):
        return not says(before, "was", "of")
    is_adjective = re.search(r"[- ](?:minute|hour|day|week|month|year)$", token.text) and names_in(after)
    is_window = token.text.startswith("within") or (says(before, "with") and says(after, "of"))
    is_bound = token.quantity is not None and token.quantity.relation != "="
    return bool(is_adjective or is_window or (place == 0 and (is_bound or has_company)))
