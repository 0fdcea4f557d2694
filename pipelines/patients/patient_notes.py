"""Distinguishes a note on one patient from a statement about a trial, and reads the patient's age and sex."""

import re
from dataclasses import dataclass
from typing import Literal

from mgnet_ctr.statements.claims.clauses import SENTENCE_BREAK
from mgnet_ctr.statements.claims.numerals import numerals
from mgnet_ctr.statements.claims.typography import plain
from mgnet_ctr.statements.claims.verbal_figures import NEGATION
from mgnet_ctr.statements.query import Query

SHORTEST_NOTE = 45
"""The fewest words in a note that has one sentence or is checked against NLI4CT's extracts.

A shorter text is read as a claim about the criteria.
"""
_PERSON = re.compile(
    r"\b(?:i|my|he|she|his|her|(?:the|this) patient(?!s)|pt)\b(?!\.e)(?<!phase i)(?<!stage i)(?<!class i)(?<!type i)"
    r"|\d[ -]?(?:(?:year|yr|month|week|day)s?[ -]old\b(?!s)|y/?o\b|[mf]\b)"
)
_OF_A_TRIAL = re.compile(r"\b(?:patients|participants|subjects|arms?(?= \d)|cohort|placebo|randomi[sz]ed)\b")
_ON_ENTRY = re.compile(r"eligib|\bexclu[ds]|\benrol|qualif|take part|participat(?:e|ing)\b|\bjoin")
_AGE_BEFORE = re.compile(r"\b(?:aged?:?|turned|i am|i'm|s?he is|s?he's)(?: (?:now|just|only|an?))? $")
_AGE_AFTER = re.compile(r"[ -]old\b| of age| ?y/?o\b| ?y\.o| ?[mf]\b| (?:wo|fe)?ma[nl]")
_OTHER_PERSON = re.compile(
    r"\b(?:mother|father|brother|sister|husband|wife|partner|grand\w+|aunt|uncle|cousin|since|at|when|until)\b"
    r"(?:, who)?[^.,;]*$"
)
_SEXES: dict[Literal["female", "male"], re.Pattern[str]] = {
    "female": re.compile(r"\b(?:wom[ae]n|female|girl|lady|\d+ ?(?:y/?o )?f)\b"),
    "male": re.compile(r"\b(?:m[ae]n|male|boy|gentleman|guy|\d+ ?(?:y/?o )?m)\b"),
}

Span = tuple[int, int]


@dataclass(frozen=True)
class PatientNote:
    text: str
    sentences: tuple[Span, ...]
    """The spans of the sentences that describe the patient."""
    says_eligible: bool
    """False if the note says that the patient is ineligible.

    A note that says neither is read as claiming eligibility.
    """
    age: tuple[float, Span] | None
    """The age in years, with the span that gives it."""
    sex: tuple[Literal["female", "male"], Span] | None


def read_note(query: Query) -> PatientNote | None:
    """Parses a statement as a note on one patient, or returns None if it is not one."""
    text, lowered = query.statement, plain(query.statement)
    if query.context or query.secondary or query.section not in (None, "Eligibility"):
        return None
    ends = [found.end() for found in SENTENCE_BREAK.finditer(text)]
    spans = [
        (start, start + len(text[start:end].rstrip())) for start, end in zip([0, *ends], [*ends, None], strict=True)
    ]
    claims = [span for span in (spans[0], spans[-1]) if _ON_ENTRY.search(lowered, *span)]
    described = tuple(span for span in spans if span not in claims or span[1] - span[0] > 100) or tuple(spans)
    is_long = len(text.split()) >= SHORTEST_NOTE or (len(spans) > 1 and not query.has_extracts)
    personal = sum(len(_PERSON.findall(lowered, *span)) for span in described)
    if not is_long or personal <= sum(len(_OF_A_TRIAL.findall(lowered, *span)) for span in described):
        return None
    return PatientNote(text, described, _says_eligible(lowered, claims), _age(lowered), _sex(lowered, described[0]))


def _says_eligible(text: str, claims: list[Span]) -> bool:
    if not claims:
        return True
    start, end = claims[-1]
    word = list(_ON_ENTRY.finditer(text, start, end))[-1]
    is_against = word[0].startswith("exclu") or text.endswith(("in", "dis"), 0, word.start())
    is_negated = bool(NEGATION.search(text.replace("cannot", "an not"), max(start, word.start() - 30), word.start()))
    return is_against == is_negated


def _age(text: str) -> tuple[float, Span] | None:
    for figure in numerals(text):
        before = text[max(figure.start - 60, 0) : figure.start]
        is_bare = (
            not figure.unit and _AGE_BEFORE.search(before) and re.match(r"[.,;!]| and | now|$", text[figure.end :])
        )
        years = figure.in_unit("year") if is_bare or _AGE_AFTER.match(text, figure.end) else None
        if years and figure.relation == "=" and not _OTHER_PERSON.search(before):
            return years.value, (figure.start, figure.end)
    return None


def _sex(text: str, opening: Span) -> tuple[Literal["female", "male"], Span] | None:
    """Reads the patient's sex from the opening sentence only, since later ones may describe other people."""
    found = [(sex, match.span()) for sex, pattern in _SEXES.items() if (match := pattern.search(text, *opening))]
    return found[0] if len(found) == 1 else None
