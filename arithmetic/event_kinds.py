"""Counts kinds of adverse event: in one trial, or those that two trials share."""

import re

from mgnet_ctr.arithmetic.event_linking import Term
from mgnet_ctr.arithmetic.figures import Finding, judged, pooled, shorten
from mgnet_ctr.arithmetic.lexicon import Kind
from mgnet_ctr.arithmetic.quantities import Quantity
from mgnet_ctr.arithmetic.tokens import Tokens, names_in, of_kind, roles_named, texts_of
from mgnet_ctr.arithmetic.trial_index import index_of
from mgnet_ctr.arithmetic.values import fits
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import ADVERSE_EVENTS

_EVENTS = r"(?:serious )?adverse events?"
_COUNTED = re.compile(
    rf"# (?:(?:different |distinct )?(?:types?|kinds?|categor\w+) of {_EVENTS}|(?:different|distinct) {_EVENTS}"
    rf"|{_EVENTS} (?:types?|categor\w+)|{_EVENTS}[^#]* (?:that|which) (?:occurred|affected))"
)
_SHARED = re.compile(rf"(?:#|any) of the same {_EVENTS}|# overlap|# {_EVENTS} in common")
_WORDING = concepts("adverse event serious type category distinct overlap")
_SOME = Quantity(0, ">")


def check_kinds(tokens: Tokens, query: Query) -> Finding | None:
    """None where the clause counts no kinds. Only an extract lists every event, so only there can they be counted."""
    text = " ".join("#" if token.kind is Kind.NUMBER else token.text for token in tokens)
    is_shared = bool(_SHARED.search(text)) and "adverse" in text
    if not (is_shared or _COUNTED.search(text)):
        return None
    roles, numbers = roles_named(tokens, query.trials), of_kind(tokens, Kind.NUMBER)
    quantities = [token.quantity for token in numbers if token.quantity]
    if is_shared and not quantities and of_kind(tokens, Kind.NOT):
        quantities = [Quantity(0)]
    elif of_kind(tokens, Kind.NOT) or (len(quantities) > 1 and quantities[0].value == 0 and not is_shared):
        return None if quantities and quantities[0].value == 0 else Finding()
    is_complete = all(query.trials[role].is_extract for role in roles)
    if not is_complete or len(roles) != 1 + is_shared or not 0 < len(quantities) <= 2 - is_shared:
        return Finding()
    if len(quantities) > 1 and quantities[1].admits(0):
        return Finding()  # An extract leaves out the rows that hold only zeros.
    condition = quantities[1] if len(quantities) > 1 else _SOME
    terms = _kinds(roles[0], tokens, condition, query)
    if is_shared:
        others = {term.keys for term in _kinds(roles[1], tokens, condition, query)}
        terms = [term for term in terms if term.keys in others]
    label = "Events in both trials" if is_shared else f"Events with a count of {condition}"
    names = shorten(", ".join(term.text for term in terms), 12)
    holds = None if quantities[0].out_of else quantities[0].admits(len(terms))
    figures = [figure for term in terms for figure in term.series.figures.values()]
    unchecked = texts_of(tokens, names_in(tokens) - _WORDING)
    return Finding(
        None if unchecked else holds,
        {label: f"{len(terms)} ({names})" if terms else "0"},
        [LineKey(roles[0], ADVERSE_EVENTS, line) for figure in figures for line in figure.lines],
        "" if unchecked else judged(f"{len(terms)} {quantities[0].predicate(bool(holds))}", holds),
        unchecked=unchecked,
    )


def _kinds(role: Role, tokens: Tokens, condition: Quantity, query: Query) -> list[Term]:
    events = index_of(query.trials[role]).events
    mentions = events.arms.divide(of_kind(tokens, Kind.COHORT), events.keys).mentions
    groups = [group for mention in mentions for group in mention] if mentions else events.arms.places
    totals = [(t, pooled([t.series.figures[g] for g in groups if g in t.series.figures])) for t in events.terms]
    return [term for term, total in totals if total and fits(condition, total, counts_people=True)]
