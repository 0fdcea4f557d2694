"""Whether a stated number describes a figure, and which way a figure is read."""

import re
from dataclasses import replace
from itertools import takewhile

from mgnet_ctr.arithmetic.figures import Figure, Series
from mgnet_ctr.arithmetic.lexicon import FALLS, IMPROVES, PEOPLE, RISES, Kind
from mgnet_ctr.arithmetic.linking import Cell
from mgnet_ctr.arithmetic.outcome_rows import states_falls
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, text_of
from mgnet_ctr.arithmetic.units import PERCENT, POINTS, TIME_UNITS, TIMES

_OF_SIZE = re.compile(r"\b(?:(?:great|larg|bigg|small)e(?:r|st)|more|less|most)\b")
_GOOD = r"surviv|\b(?:os|pfs|dfs|orr|pcr|cbr)\b|respon|benefit|remission|\bcure|success|free\b|control\b"
_CAPACITY = r"\bf(?:ev1|vc)\b|walk\w* (?:test )?distance|distance walked|ejection fraction|bone mineral density"
_BAD = r"adverse|toxicit|death|died|mortality|progressi|recurren|relapse|\bpain|hospitali|exacerbat|failure|infection"


def as_worded(cell: Cell, words: Tokens) -> Figure:
    """A change of -2 is a fall of 2."""
    figure, series, moves = cell.figure, cell.series, names_in(words)
    if figure.value is None or not series.is_change:
        return figure
    all_fall = all((other.value or 0) <= 0 for other in series.figures.values())
    if (moves & FALLS and (all_fall or not states_falls(series))) or (moves & IMPROVES and all_fall):
        return replace(figure, value=-figure.value)
    return figure


def by_size(cell: Cell, words: Tokens, tokens: Tokens) -> Figure:
    """Of two negative changes, the "greater" is the one further from zero."""
    figure = as_worded(cell, words)
    falls = all((other.value or 0) < 0 for other in cell.series.figures.values())
    if figure is cell.figure and falls and _OF_SIZE.search(text_of(tokens)):
        return replace(figure, value=-(figure.value or 0))
    return figure


def is_directed(series: Series, words: Tokens) -> bool:
    """Whether the words say which way a change went."""
    return series.is_change and bool(names_in(words) & FALLS) != bool(names_in(words) & RISES)


def more_is_better(series: Series) -> bool | None:
    if series.outcome is None:
        return None
    name = f"{series.outcome.title} {series.row}".lower()
    is_good, is_bad = re.search(_GOOD, name), re.search(_BAD, re.sub(r"\w+[ -]free", "", name))
    if re.search(_CAPACITY, name) and not is_bad:
        return True
    if series.is_change or re.search(r"\b(?:not?|without)\b", name) or bool(is_good) == bool(is_bad):
        return None
    is_wait = "time to" in name or next(iter(series.figures.values())).unit in TIME_UNITS
    if is_bad and is_wait:
        return True if "time to" in name else None
    return bool(is_good) != ("time to" in name)


def counts_people(tokens: Tokens) -> bool:
    """Whether a number or a comparative is of people, as in "12 patients", "most women" and "as many people"."""
    return any(
        (token.kind is Kind.NUMBER or token.text in ("more", "fewer", "many", "share", "proportion"))
        and not (token.quantity and token.quantity.unit not in ("", PERCENT))
        and any(other.key in (PEOPLE, "case") for other in takewhile(_is_in_phrase, tokens[place + 1 : place + 4]))
        for place, token in enumerate(tokens)
    )


def _is_in_phrase(token: Token) -> bool:
    return token.text not in ("in", "for", "among", "than", "with", "on")


def fits(quantity: Quantity, figure: Figure, counts_people: bool, is_signed: bool = False) -> bool | None:
    if quantity.out_of is not None:
        return _fits_fraction(quantity, quantity.out_of, figure)
    if quantity.unit in ("", TIMES) and figure.count is not None:
        if figure.size and quantity.value > figure.size and quantity.relation == "=" and not counts_people:
            return None  # More than the whole group, so a number of something else.
        if quantity.step == 1 and (figure.is_counted or counts_people):
            return quantity.admits(figure.count)
        if 0 < quantity.value < 1 and figure.value is not None:
            return quantity.admits(figure.value / 100)
    if figure.value is None or (
        counts_people and quantity.value and (not quantity.unit or (figure.count is None and figure.size))
    ):
        return None
    if figure.is_proportion and not quantity.unit and 0 < quantity.value <= 1:
        return quantity.admits(figure.value / 100)
    if quantity.unit in (PERCENT, POINTS):
        converted = quantity if figure.unit == PERCENT else None
    else:
        converted = quantity.in_unit(figure.unit)
    if converted is None:
        return None
    result = converted.admits(figure.value)
    if converted.value > 0 > figure.value and converted.admits(-figure.value) != result and (result or not is_signed):
        return None  # People drop the sign of a change.
    return result


def _fits_fraction(quantity: Quantity, out_of: float, figure: Figure) -> bool | None:
    """The words "3/4" are three of four people, or three quarters."""
    if figure.count is None or not figure.size or not out_of:
        return None
    if out_of == figure.size:
        return quantity.admits(figure.count)
    share = replace(quantity, value=100 * quantity.value / out_of, unit=PERCENT, out_of=None)
    if quantity.relation != "=" or quantity.hedge:
        return share.admits(figure.value or 0)
    if out_of <= 10 < figure.size / 2:
        return replace(share, hedge="about").admits(figure.value or 0)
    # The same count may be given out of those enrolled rather than those analysed.
    return None if quantity.value == figure.count and abs(out_of - figure.size) <= 0.1 * out_of else False
