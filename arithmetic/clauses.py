"""Cuts a statement into clauses that each make one claim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from mgnet_ctr.arithmetic.lexicon import PEOPLE, VERBS, Kind
from mgnet_ctr.arithmetic.tokens import Token, Tokens, names_in, of_kind, says, split_at, tokenise
from mgnet_ctr.arithmetic.trial_index import TrialIndex
from mgnet_ctr.arithmetic.units import PERCENT, TIME_UNITS

COMPARATIVES = (Kind.MORE, Kind.LESS, Kind.SAME, Kind.SIMILAR, Kind.DIFFERENT)
SUPERLATIVES = (Kind.HIGHEST, Kind.LOWEST)
STATISTICS = (Kind.P_VALUE, Kind.RATIO, Kind.INTERVAL, Kind.SIGNIFICANT)
_PREDICATES = (Kind.NUMBER, *COMPARATIVES, *SUPERLATIVES, *STATISTICS)
_SEPARATORS = (Kind.AND, Kind.COMMA, Kind.BRACKET)
_NAMEABLE = (Kind.NUMBER, Kind.MORE, Kind.LESS, Kind.TOTAL, Kind.RATE, Kind.NOT, Kind.SIGNIFICANT, *SUPERLATIVES)
_BEFORE_TIME = ("the", "at", "after", "by", "through", "during", "for", "first", "in", "to", "until")
_BEFORE_LABEL = ("grade", "type", "stage", "phase", "cycle", "visit", "part", "period", "class", "dose", "covid")
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\bapprox)(?<!\be\.g)(?<!\bi\.e)[.!?]+\s+(?!than\b)|(?<=\btrial)\s+(?=[A-Z][a-z]* .{0,80}\b(?:is|are|refers|means)\b)"
)
_NAME = r"[A-Z][A-Z-]{3,}(?:[ -]\d)?"
_ACRONYM = re.compile(
    rf"^{_NAME}(?= (?:enrol|recruit|randomi|includ))|(?<=part in ){_NAME}|(?<=enrolled in ){_NAME}(?=\.)"
)
_DEFINES = re.compile(r"\b(?:(?:is|are) (?!more|less|higher|lower|not)|refers? to|means|characteri[sz]ed|defined)")
_REPORTS = re.compile(
    r"\d|\b(?:affected|occurred|reached|experienced|received|lasted|fell|rose|enrolled|placebo|nobody|than|no \w+s"
    r"|(?:more|less) (?:common|frequent|likely|often))\b",
    re.IGNORECASE,
)
_ABOUT_TRIAL = re.compile(
    r"\b(?:(?:primary|secondary|this|the) (?:clinical )?(?:trial|study)|(?:cohort|arm|group) \d|placebo (?:arm|group)"
    r"|was|were|had|did|died|eligible|excluded|however|\d+%? (?:of )?(?:patient|participant)s?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Clause:
    tokens: Tokens
    context: tuple[Tokens, ...]
    """The clauses that supply what this one leaves unsaid, nearest first."""
    opposite: Tokens | None = None
    """The other side of a comparison, which is in `context` too."""


def without_asides(statement: str) -> list[str]:
    """The sentences, less those that say nothing of a trial, such as a term's definition."""
    statement = _ACRONYM.sub("the trial", statement)
    sentences = [sentence for sentence in _SENTENCE_END.split(statement) if sentence.strip()]
    return [sentence for sentence in sentences if not _is_aside(sentence)] or sentences[:1]


def _is_aside(sentence: str) -> bool:
    return not _ABOUT_TRIAL.search(sentence) and bool(_DEFINES.search(sentence) or not _REPORTS.search(sentence))


def read_clauses(sentences: Sequence[str], indexes: Sequence[TrialIndex]) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in sentences:
        for part in _parts(tokenise(sentence)):
            runs = _runs(_unbracketed(_mark_names(part, indexes)))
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


def _mark_names(tokens: Tokens, indexes: Sequence[TrialIndex]) -> Tokens:
    """Numbers and grammar words can be part of a name: "week 12", "Drugx 10 mg", "lower limb fracture"."""
    tokens = _without_population(tokens, indexes)
    marked = list(tokens)
    for place, token in enumerate(tokens):
        if token.kind is Kind.NUMBER and _is_group_size(tokens, place):
            marked[place] = replace(token, kind=Kind.SIZE)
        elif (token.kind in _NAMEABLE and token.key and _is_in_name(tokens, place, indexes)) or (
            token.quantity
            and token.quantity.relation != "="
            and says(tokens[place - 1 : place], "with")
            and token.quantity.unit == PERCENT
            and any(token.key in index.keys for index in indexes)
            and not says(tokens[place + 1 : place + 2], "of")
        ):
            marked[place] = replace(token, kind=Kind.NAME)
    # A number that the record's names hold yields to any other claim: "12% had a fall of at least 50%".
    for place, token in enumerate(marked):
        others = of_kind(marked[:place] + marked[place + 1 :], *_PREDICATES)
        if token.kind is not Kind.NUMBER or token.quantity is None or not others:
            continue
        is_share = token.quantity.unit == PERCENT and says(marked[place + 1 : place + 2], "of")
        is_margin = of_kind(marked[place + 1 : place + 2], *COMPARATIVES)
        is_limit = token.quantity.relation != "=" and not is_share and not is_margin
        if is_limit and token.quantity.unit and any(token.key in index.keys for index in indexes):
            marked[place] = replace(token, kind=Kind.NAME)
        elif (
            not token.key and len(others) == len(of_kind(marked, *_PREDICATES)) - 1 and not says(marked[:place], "not")
        ):
            marked[place] = Token(Kind.FILLER, token.text)  # The "all" of "5% of all patients".
    return tuple(marked)


def _without_population(tokens: Tokens, indexes: Sequence[TrialIndex]) -> Tokens:
    """In a trial on asthma, "children with asthma" and "asthma patients" only say "participants"."""
    people = frozenset.intersection(*(index.people for index in indexes))
    topic = frozenset.intersection(*(index.topic - index.group_keys for index in indexes))
    marked = [Token(Kind.FILLER, token.text, PEOPLE) if token.key in people else token for token in tokens]
    background = frozenset.intersection(*(index.background for index in indexes))
    marked = [replace(t, kind=Kind.FILLER) if t.kind is Kind.NAME and t.key in background else t for t in marked]
    for place in [place for place, token in enumerate(marked) if token.text in ("trial", "study", "extension")]:
        names = list(takewhile(lambda other: marked[other].kind is Kind.NAME, range(place - 1, -1, -1)))
        if says(marked[: place - len(names)][-1:], "the", "this") and all(
            marked[o].key in indexes[0].topic for o in names
        ):
            marked[place - len(names) : place] = [Token(Kind.FILLER, "")] * len(names)  # "The Drugx trial"
    for place in [place for place, token in enumerate(marked) if token.key == PEOPLE]:
        later = range(place + 2, len(marked)) if says(marked[place + 1 : place + 2], "with") else range(0)
        for run in (range(place - 1, -1, -1), later):
            names = list(takewhile(lambda other: marked[other].kind is Kind.NAME, run))
            if all(marked[other].key in topic for other in names) and len(names_in(marked)) > len(names):
                for other in names:
                    marked[other] = Token(Kind.FILLER, marked[other].text)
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
    token, before, after = tokens[place], tokens[max(place - 1, 0) : place], tokens[place + 1 : place + 2]
    if (quantity := token.quantity) is not None and quantity.value:
        if quantity.unit in TIME_UNITS:
            is_margin = says(before, "by") and of_kind(tokens[:place], *COMPARATIVES)
            opens = place == 0 and bool(quantity.relation != "=" or of_kind(tokens[1:], *_PREDICATES))
            is_adjective = re.search(r"[- ](?:minute|hour|day|week|month|year)$", token.text) and names_in(after)
            is_window = (
                token.text.startswith("within")
                or (says(before, "with") and says(after, "of"))
                or (
                    token.text.startswith("over")
                    and not of_kind(after, *COMPARATIVES)
                    and not says(before, "by", "was", "of", "for")
                    and len(of_kind(tokens, *_PREDICATES)) > 1
                )
            )
            return bool((says(before, *_BEFORE_TIME) and not is_margin) or opens or is_adjective or is_window)
        if (
            says(before, *_BEFORE_LABEL)
            or (says(before, "age") and says(tokens[:1], "at", "by"))
            or says(after, "degree")
            or (quantity.unit not in ("", PERCENT) and any(token.key in index.group_keys for index in indexes))
        ):
            return True
    pairs = [(other.key, token.key) for other in before if other.kind is Kind.NAME or other.text == "study"]
    pairs += [(token.key, other.key) for other in after if other.kind is Kind.NAME or token.text == "best"]
    return any(pair in index.pairs for pair in pairs for index in indexes)


def _unbracketed(tokens: Tokens) -> Tokens:
    """Drops the brackets of "12 patients (5%)", which hold no clause of their own."""
    brackets = [place for place, token in enumerate(tokens) if token.kind is Kind.BRACKET]
    dropped: set[int] = set()
    for start, end in zip(brackets[::2], brackets[1::2], strict=False):
        inside = tokens[start + 1 : end]
        if len(of_kind(inside, *_PREDICATES)) < 2 or not of_kind(inside, Kind.THAN, Kind.AND, *STATISTICS):
            dropped.update((start, end), (place for place in range(start, end) if tokens[place].kind is Kind.COMMA))
    return tuple(token for place, token in enumerate(tokens) if place not in dropped)


def _chunks(tokens: Tokens) -> Iterator[Tokens]:
    """Each chunk but the first starts with the token that may begin a new clause."""
    start = 0
    for place, token in enumerate(tokens):
        chunk = tokens[start:place]
        contrasts = token.kind is Kind.THAN and of_kind(chunk, Kind.NUMBER) and not of_kind(chunk, *COMPARATIVES)
        contrasts = contrasts and token.text != "than" and of_kind(tokens[place:], Kind.NUMBER)
        adds = (
            token.text == "with"
            and of_kind(chunk, *_PREDICATES)
            and not says(tokens[place + 1 : place + 2], "0", "no")
            and of_kind(tokens[place : place + 3], *_PREDICATES)
        )
        is_pair = token.kind is Kind.AND and says(chunk, "between", "both") and not of_kind(chunk[1:], Kind.AND)
        is_relative = token.kind is Kind.COMMA and says(tokens[place + 1 : place + 3], "which", "that", "occurred")
        is_relative = is_relative and says(chunk, "types", "type", "categories", "different")
        if chunk and not is_pair and not is_relative and (token.kind in _SEPARATORS or contrasts or adds):
            yield chunk
            start = place
    yield tokens[start:]


def _runs(tokens: Tokens) -> list[Tokens]:
    """Joins the chunks that claim nothing, such as the items of a list, to the claim that they belong to."""
    if says(tokens, "respectively"):
        return [tokens]
    runs: list[Tokens] = []
    opening: Tokens = ()
    for chunk in _chunks(tokens):
        if (
            of_kind(opening, Kind.TRIAL)
            and of_kind(chunk, Kind.TRIAL)
            and says(opening, *VERBS)
            and says(chunk, *VERBS)
        ):
            runs.append(opening)
            opening = ()
        last = runs[-1] if runs else ()
        has_verb = says(chunk, *VERBS) and _has_verb(last) and chunk[0].kind is Kind.AND
        completes = of_kind(chunk[:2], Kind.THAN) and of_kind(last, *COMPARATIVES) and not of_kind(last, Kind.THAN)
        if (of_kind(chunk, *_PREDICATES) or has_verb) and not completes:
            runs.append(opening + chunk)
            opening = ()
        elif runs and not opening and not (chunk[0].kind is Kind.AND and last[-1].kind is Kind.COMMA):
            runs[-1] += chunk
        else:
            opening += chunk
    return [*runs[:-1], runs[-1] + opening] if runs else [opening]
