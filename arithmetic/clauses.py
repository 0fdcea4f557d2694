"""Cuts a statement into clauses that each make one claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mgnet_ctr.arithmetic.lexicon import COMPARATIVES, PREDICATES, STATISTICS, VERBS, Kind
from mgnet_ctr.arithmetic.name_marking import mark_names
from mgnet_ctr.arithmetic.tokens import Tokens, names_in, of_kind, says, split_at, tokenise
from mgnet_ctr.arithmetic.trial_index import TrialIndex


@dataclass(frozen=True, slots=True)
class Clause:
    tokens: Tokens
    context: tuple[Tokens, ...]
    """The clauses that supply what this one leaves unsaid, nearest first."""
    opposite: Tokens | None = None
    """The other side of a comparison, which is in `context` too."""


def read_clauses(sentences: Sequence[str], indexes: Sequence[TrialIndex]) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in sentences:
        for part in _parts(tokenise(sentence)):
            runs = _runs(_unbracketed(mark_names(part, indexes)))
            earlier = [clause.tokens for clause in reversed(clauses)]
            for place, run in enumerate(runs):
                clauses.append(Clause(run, (*reversed(runs[:place]), *runs[place + 1 :], *earlier)))
    return clauses


def stands_alone(clause: Clause) -> bool:
    """Whether the clause has a verb and a subject of its own."""
    return _has_verb(clause.tokens) and bool(names_in(clause.tokens))


def _has_verb(tokens: Tokens) -> bool:
    return any(token.text in VERBS or token.text.endswith("ed") for token in tokens)


def _parts(tokens: Tokens) -> list[Tokens]:
    parts = split_at(tokens, Kind.BREAK)
    return [part for part in parts if any(token.key or token.kind is Kind.TRIAL for token in part)]


def _unbracketed(tokens: Tokens) -> Tokens:
    """Drops the brackets of "12 patients (5%)", which hold no clause of their own."""
    brackets = [place for place, token in enumerate(tokens) if token.kind is Kind.BRACKET]
    dropped: set[int] = set()
    for start, end in zip(brackets[::2], brackets[1::2], strict=False):
        inside = tokens[start + 1 : end]
        if len(of_kind(inside, *PREDICATES)) < 2 or not of_kind(inside, Kind.THAN, Kind.AND, *STATISTICS):
            dropped.update((start, end), (place for place in range(start, end) if tokens[place].kind is Kind.COMMA))
    return tuple(token for place, token in enumerate(tokens) if place not in dropped)


def _chunks(tokens: Tokens) -> Iterator[Tokens]:
    """Each chunk but the first starts with the token that may begin a new clause."""
    start = 0
    for place in range(1, len(tokens)):
        if _may_begin(tokens[start:place], tokens[place:]):
            yield tokens[start:place]
            start = place
    yield tokens[start:]


def _may_begin(chunk: Tokens, rest: Tokens) -> bool:
    token = rest[0]
    if token.kind is Kind.THAN:  # "12% versus 5%"
        has_numbers = bool(of_kind(chunk, Kind.NUMBER) and of_kind(rest, Kind.NUMBER))
        return has_numbers and token.text != "than" and not of_kind(chunk, *COMPARATIVES)
    if token.text == "with":  # "..., with 3 on placebo"
        return bool(of_kind(chunk, *PREDICATES) and of_kind(rest[:3], *PREDICATES)) and not says(rest[1:2], "0", "no")
    if token.kind is Kind.AND:
        return not says(chunk, "between", "both") or bool(of_kind(chunk[1:], Kind.AND))
    counts_kinds = says(chunk, "types", "type", "categories", "different") and says(
        rest[1:3], "which", "that", "occurred"
    )
    return token.kind is Kind.BRACKET or (token.kind is Kind.COMMA and not counts_kinds)


def picks_a_subgroup(chunk: Tokens) -> bool:
    """The words "Among patients over 75" claim nothing about age."""
    is_bounded = any(token.quantity and token.quantity.relation != "=" for token in of_kind(chunk, Kind.NUMBER))
    return says(chunk[:1], "among", "amongst", "in", "for") and is_bounded and not _has_verb(chunk)


def _runs(tokens: Tokens) -> list[Tokens]:
    """Joins the chunks that claim nothing, such as the items of a list, to the claim that they belong to."""
    if says(tokens, "respectively"):
        return [tokens]
    runs: list[Tokens] = []
    opening: Tokens = ()
    for chunk in _chunks(tokens):
        if all(of_kind(part, Kind.TRIAL) and says(part, *VERBS) for part in (opening, chunk)):
            runs.append(opening)
            opening = ()
        last = runs[-1] if runs else ()
        has_verb = says(chunk, *VERBS) and _has_verb(last) and chunk[0].kind is Kind.AND
        completes = of_kind(chunk[:2], Kind.THAN) and of_kind(last, *COMPARATIVES) and not of_kind(last, Kind.THAN)
        if (of_kind(chunk, *PREDICATES) or has_verb) and not completes and not picks_a_subgroup(chunk):
            runs.append(opening + chunk)
            opening = ()
        elif runs and not opening and not (chunk[0].kind is Kind.AND and last[-1].kind is Kind.COMMA):
            runs[-1] += chunk
        else:
            opening += chunk
    return [*runs[:-1], runs[-1] + opening] if runs else [opening]
