"""Finds how many people took part: in the trial, or in each of its groups."""

from collections.abc import Iterator
from functools import partial

from mgnet_ctr.arithmetic.abbreviations import Abbreviations
from mgnet_ctr.arithmetic.arm_linking import ArmIndex
from mgnet_ctr.arithmetic.figures import Figure, Match, Series
from mgnet_ctr.arithmetic.lexicon import PEOPLE, Kind
from mgnet_ctr.arithmetic.near_words import near_keys
from mgnet_ctr.arithmetic.tokens import Tokens, keys_of, names_in
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import Group
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, RESULTS, Trial

_ENROLLED = concepts("enrolled recruited")
_PLANNED = concepts("plan planned aim intend expect target anticipate investigator")
_PLAIN = concepts(
    """participant trial arm clinical number randomized assigned allocated included involved comprised contained
    consisted only just exactly overall between far much approximately around"""
)
"""The words of a clause that says only how many there were."""

Sizes = dict[int, tuple[float | None, int]]
"""Each group's size and line."""


class SizeIndex:
    keys = _ENROLLED

    def __init__(self, trial: Trial, label: str, section: str, arms: ArmIndex, sizes: Sizes) -> None:
        self.section, self.arms = section, arms
        self._topic = keys_of(trial.title) - concepts("female male child") - _drugs(trial)
        self._is_planned = label.startswith("Planned")
        figures = {
            group: Figure(self.arms.name(group), None, count=size, lines=(line,), is_counted=True)
            for group, (size, line) in sizes.items()
            if size is not None
        }
        self._series = Series(label, section, figures)

    def matches(self, tokens: Tokens) -> list[Match]:
        names = names_in(tokens)
        is_plain = all(token.kind is not Kind.FILLER or not token.key or token.key in _PLAIN for token in tokens)
        counts_heads = not names and is_plain and any(token.key == PEOPLE for token in tokens)
        if not self._series.figures or not (names & _ENROLLED or counts_heads):
            return []
        unexplained = names - _ENROLLED - (_PLANNED if self._is_planned else frozenset())
        unexplained = frozenset(
            key for key in unexplained if key not in self._topic and not near_keys(key, self._topic)
        )
        return [Match((self._series,), len(names) + 0.5, unexplained, is_sure=not unexplained)]


def _drugs(trial: Trial) -> frozenset[str]:
    return frozenset().union(
        *(keys_of(name) for arm in trial.tables.arms for name in (arm.group.title, *arm.interventions))
    )


def size_tables(trial: Trial, abbreviations: Abbreviations) -> Iterator[SizeIndex]:
    tables, arms = trial.tables, partial(ArmIndex, trial=trial, abbreviations=abbreviations)
    if enrolment := tables.enrolment:
        label = "Enrolled" if enrolment.is_actual else "Planned enrolment"
        yield SizeIndex(trial, label, RESULTS, arms([Group("the trial")]), {0: (enrolment.count, enrolment.line)})
    if flow := next((outcome for outcome in tables.outcomes if outcome.kind == "flow" and outcome.rows), None):
        started = {cell.group: (cell.value, cell.line) for cell in flow.rows[0].measurements}
        yield SizeIndex(trial, "Started", RESULTS, arms(flow.groups), started)
    if not trial.is_extract:
        return
    for outcome in tables.outcomes:
        analysed: Sizes = {cell.group: (cell.analysed, cell.line) for row in outcome.rows for cell in row.measurements}
        yield SizeIndex(trial, "Participants", RESULTS, arms(outcome.groups), analysed)
    counts = [count for row in tables.events.rows[:1] for count in row.counts]
    at_risk: Sizes = {count.group: (count.at_risk, count.line) for count in counts}
    yield SizeIndex(trial, "Participants", ADVERSE_EVENTS, arms(tables.events.groups), at_risk)
