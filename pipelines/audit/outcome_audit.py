"""Says what a paper does with each registered outcome, and which of its own outcomes were never registered."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mgnet_ctr.arithmetic.outcomes.outcome_declarations import Declaration, Rank, declarations
from mgnet_ctr.arithmetic.outcomes.outcome_words import SAME_TIME, OutcomeWords, days_in, share_a_time
from mgnet_ctr.arithmetic.outcomes.registered_outcomes import Registered, RegisteredOutcomes, is_telling, words_for
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.figure_parts import read_figures
from mgnet_ctr.statements.claims.typography import plain, without_references
from mgnet_ctr.statements.documents.passages import Paper, Passage
from mgnet_ctr.statements.documents.section_names import PaperPart
from mgnet_ctr.trials.trial import Trial

NAMED, HINTED = 0.72, 0.55
"""The share of an outcome's name that a clause needs to name it, and the lower share that counts as a mention."""

Status = Literal["reported", "mentioned", "omitted"]
Finding = Literal["omitted", "demoted", "promoted", "time frame", "unregistered"]

_PLANS = (PaperPart.METHODS, PaperPart.PROCEDURE, PaperPart.BACKGROUND, PaperPart.REGISTRATION)
_OF_MEASURING = re.compile(r"assess|measur|outcome|end[ -]?point|evaluat|efficacy|recorded|collected|analy[sz]")
_OF_A_RESULT = re.compile(
    r"significan|\b(?:higher|lower|greater|fewer|longer|shorter|similar|superior|non-?inferior|stable|unchanged|unaffected"
    r"|reduced|increased|decreased|improved|differ(?:ed)?|differences?|occurred|observed|fell|rose|died|no)\b"
)
_OF_RECRUITING = re.compile(r"\b(?:assigned|randomi[sz]ed|enrolled|eligible|recruited|excluded|underwent randomi)")
_AT_BASELINE = re.compile(r"(?<!from )(?<!to )(?<!with )\bbaseline\b")
_OF_CHANGE = re.compile(r"chang|reduc|increas|decreas|improv|week|month|year|\bday")
_JOINS_COMPONENTS = re.compile(r"composite|combined|\bor\b|/")


@dataclass
class OutcomeReport:
    type: str
    title: str
    time_frame: str = ""
    line: int | None = None
    """The index of the outcome's line in the record's Results."""
    status: Status = "omitted"
    called: Rank | None = None
    finding: Finding | None = None
    note: str | None = None
    passages: list[Passage] = field(default_factory=list)
    """The paper's passages about the outcome, best first."""


class _Clause(NamedTuple):
    passage: Passage
    text: str
    keys: frozenset[str]
    values: frozenset[float]
    days: list[float]
    is_result: bool


class _Call(NamedTuple):
    passage: Passage
    declaration: Declaration


def audit_outcomes(paper: Paper, trial: Trial) -> list[OutcomeReport]:
    words = words_for(trial, (each.block.text for each in paper.blocks))
    registered = RegisteredOutcomes(trial, words)
    if not registered.all:
        return []
    own = [each for each in paper.passages if each.is_own and each.unchecked != "too long"]
    calls = [_Call(passage, each) for passage in own for each in declarations(passage.statement)]
    named: dict[Registered | None, list[_Call]] = defaultdict(list)
    for call in calls:
        named[registered.named_by(call.declaration)].append(call)
    clauses = [clause for passage in own for clause in _clauses(passage, words)]

    # A paper's own name for an outcome finds its later sentences better than the record's title.
    aliases = {each: [words.keys(call.declaration.name) for call in named[each]] for each in registered.all}
    matches: dict[Registered, list[tuple[float, _Clause]]] = defaultdict(list)
    for clause in clauses:
        for each, strength in _spoken_of(clause, registered, aliases, HINTED if not paper.is_abstract else NAMED):
            matches[each].append((strength, clause))
    references = [call for call in named[None] if not words.keys(call.declaration.name)]
    results = {clause.passage for clause in clauses if clause.is_result}
    reports = [
        _report(each, named, matches, [call for call in references if call.passage in results], results)
        for each in registered.all
    ]
    for each, report in zip(registered.all, reports, strict=True):
        report.finding, report.note = _finding(each, report, named[each], paper.is_abstract)
        if not report.finding:  # Without a finding, show the result before the declaration.
            report.passages.sort(key=lambda passage: passage not in results)
    return [*reports, *(() if trial.is_extract else _unregistered(named[None], registered, clauses))]


def _clauses(passage: Passage, words: OutcomeWords) -> Iterator[_Clause]:
    """Yields the parts of a passage that report a result or describe a measurement.

    Sentences are split at semicolons, so that two outcomes on either side are not read as one composite.
    """
    is_row = passage.caption is not None
    for text in [passage.statement] if is_row else re.split(r";(?![^()\[\]]*[)\]])", passage.statement):
        lowered = without_references(plain(text))
        figures = [
            each for each in read_figures(lowered) if each.part not in (Part.TIME, Part.DOSE, Part.LEVEL, Part.SIZE)
        ]
        is_defining = any(each.is_definition for each in declarations(text))
        has_statistic = any(each.part in (Part.P_VALUE, Part.ESTIMATE, Part.LOWER) for each in figures)
        is_result = passage.part not in _PLANS and bool(
            has_statistic or (not is_defining and (figures or _OF_A_RESULT.search(lowered)))
        )
        is_of_entry = _OF_RECRUITING.search(lowered) or (
            _AT_BASELINE.search(lowered) and not _OF_CHANGE.search(lowered)
        )
        if lowered.startswith("at baseline, ") and is_row:
            continue
        if (is_result and (has_statistic or not is_of_entry)) or _OF_MEASURING.search(lowered):
            values = frozenset(abs(each.value) for each in figures if is_telling(abs(each.value)))
            yield _Clause(passage, lowered, words.keys(text), values, days_in(text, only_time_points=True), is_result)


def _spoken_of(
    clause: _Clause, registered: RegisteredOutcomes, aliases: dict[Registered, list[frozenset[str]]], least: float
) -> Iterator[tuple[Registered, float]]:
    """Yields each outcome that a clause refers to, with a strength.

    A strength above 1 means that the clause gives the outcome's posted figures.
    """
    keys = clause.keys
    if "death" in keys and not keys & {"cardiovascular", "cardiac", "renal", "relat"}:
        keys |= {"allcaus"}
    # Words that merely list a composite's components speak of each of them, and not of the composite.
    is_joined = bool(_JOINS_COMPONENTS.search(clause.text)) or "major" in keys
    by_words = {
        each: max(registered.coverage(name, keys) for name in [*each.names, *aliases[each]])
        * (1 if is_joined or not each.is_composite else HINTED)
        for each in registered.all
    }
    named = [each for each, share in by_words.items() if share >= NAMED]
    for each in registered.all:
        share, shared = by_words.get(each, 0), len(clause.values & each.values)
        needed = 1 if share >= NAMED else 2 if share >= 0.3 else 3 if clause.passage.caption is None else 4
        if clause.is_result and shared >= needed:
            yield each, 1 + shared + share
        elif share >= (HINTED if _deserves_doubt(each, clause, named) else least) and not any(
            _is_meant_instead(other, each, clause, by_words) for other in named
        ):
            yield each, share


def _deserves_doubt(each: Registered, clause: _Clause, named: list[Registered]) -> bool:
    """Whether a partial name is enough: for a non-composite primary outcome, in a result that names none fully."""
    return each.rank == "primary" and not each.is_composite and clause.is_result and not named


def _is_meant_instead(other: Registered, each: Registered, clause: _Clause, shares: dict[Registered, float]) -> bool:
    """Whether the clause refers to `other` rather than `each`.

    A better-matched composite wins over outcomes that share its words. Between outcomes of the same name, the one at
    the clause's time point wins.
    """
    if other.is_composite and other.names[0] != each.names[0] and other.names[0] & each.names[0]:
        return shares[other] > shares[each] or (shares[other] == shares[each] and each.names[0] < other.names[0])
    is_twin = other.names[0] == each.names[0]
    return is_twin and share_a_time(clause.days, other.days) and not share_a_time(clause.days, each.days)


def _report(
    each: Registered,
    named: dict[Registered | None, list[_Call]],
    matches: dict[Registered, list[tuple[float, _Clause]]],
    references: list[_Call],
    results: set[Passage],
) -> OutcomeReport:
    """Reports whether the paper gives a result for an outcome, and which rank it gives it.

    `references` are results that name no outcome, such as "The primary outcome occurred in 12%".
    """
    found = sorted(matches[each], key=lambda match: (not match[1].is_result, -match[0]))
    with_its_figures = {clause.passage for strength, clause in found if strength > 1}
    calls = [call for call in named[each] if call.declaration.is_firm or call.declaration.rank == each.rank]
    ranks = [call.declaration.rank for call in calls]
    with_figures = {clause.passage for own in matches.values() for strength, clause in own if strength > 1}
    referring = [
        call
        for call in references
        if call.passage in with_its_figures
        or (call.passage not in with_figures and call.declaration.rank in ranks and _is_only(each, call, named))
    ]
    ranks = ranks or [
        call.declaration.rank for call in referring if call.declaration.is_firm and _is_best(each, call, matches)
    ]
    reporting = [
        *(call.passage for call in referring),
        *(clause.passage for strength, clause in found if clause.is_result and strength >= NAMED),
        *(call.passage for call in named[each] if call.passage in results and not call.declaration.is_definition),
    ]
    passages = list(
        dict.fromkeys([*(call.passage for call in calls), *reporting, *(clause.passage for _, clause in found)])
    )
    status: Status = "reported" if reporting else "mentioned" if passages else "omitted"
    called = each.rank if each.rank in ranks else next(iter(ranks), None)
    return OutcomeReport(
        each.rank, each.outcome.title, each.outcome.time_frame, each.outcome.line, status, called, passages=passages
    )


def _is_only(each: Registered, call: _Call, named: dict[Registered | None, list[_Call]]) -> bool:
    rank = call.declaration.rank
    return not any(
        other and other is not each and any(own.declaration.rank == rank for own in calls)
        for other, calls in named.items()
    )


def _is_best(each: Registered, call: _Call, matches: dict[Registered, list[tuple[float, _Clause]]]) -> bool:
    """Whether the sentence matches this outcome best, and gives no figures of another that has the rank it names.

    The second condition is waived if this outcome has that rank itself.
    """
    strengths = {
        other: max((s for s, clause in own if clause.passage is call.passage), default=0)
        for other, own in matches.items()
    }
    rivals = [s for other, s in strengths.items() if other is not each and other.rank == call.declaration.rank]
    return strengths[each] == max(strengths.values()) and (
        each.rank == call.declaration.rank or max(rivals, default=0) <= 1
    )


def _finding(
    each: Registered, report: OutcomeReport, calls: list[_Call], is_abstract: bool
) -> tuple[Finding | None, str | None]:
    registered_as = "neither primary nor secondary" if each.rank == "other" else each.rank
    if report.status == "omitted":
        is_owed = each.rank == "primary" or (each.rank == "secondary" and not is_abstract)
        return ("omitted", f"Registered as {each.rank}, but not found in the document.") if is_owed else (None, None)
    if report.called and report.called != each.rank and "primary" in (report.called, each.rank):
        called = "exploratory" if report.called == "other" else report.called
        note = f"Registered as {registered_as}, but the document calls it {called}."
        return "promoted" if called == "primary" else "demoted", note
    timed = [(call, days) for call in calls if (days := days_in(call.declaration.name, only_time_points=True))]
    if each.days and timed and not any(_is_in_time_frame(days, each) for _, days in timed):
        return (
            "time frame",
            f'Registered for "{each.outcome.time_frame}", but the document gives "{timed[0][0].declaration.name}".',
        )
    return None, None


def _is_in_time_frame(days: list[float], each: Registered) -> bool:
    is_open = re.search(r"(?i)up to|until|approximately|maximum|average|median", each.outcome.time_frame)
    is_within = bool(is_open) and max(days) <= (1 + SAME_TIME) * max(each.days)
    return is_within or share_a_time(days, each.days + days_in(each.outcome.title) + days_in(each.outcome.description))


def _unregistered(
    calls: list[_Call], registered: RegisteredOutcomes, clauses: list[_Clause]
) -> Iterator[OutcomeReport]:
    seen: list[frozenset[str]] = []
    for passage, (rank, name, is_definition, is_firm) in calls:
        keys = registered.words.keys(name)
        if (
            is_definition
            and is_firm
            and registered.is_unknown(name)
            and not any(keys <= old or old <= keys for old in seen)
        ):
            seen.append(keys)
            results = [
                each.passage for each in clauses if each.is_result and registered.coverage(keys, each.keys) >= NAMED
            ]
            report = OutcomeReport("unregistered", name[0].upper() + name[1:], called=rank)
            report.status, report.passages = (
                "reported" if results else "mentioned",
                list(dict.fromkeys([passage, *results])),
            )
            if rank != "other":  # An outcome that a paper calls exploratory need not be registered.
                report.finding, report.note = (
                    "unregistered",
                    f"The document calls it {rank}, but the record does not list it.",
                )
            yield report
