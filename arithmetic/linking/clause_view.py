"""A clause as the linker sees it: its words, its runs of figures and the arms that it names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from mgnet_ctr.arithmetic.linking.arm_mentions import (
    Mention,
    arms_of_runs,
    compared_arms,
    find_mentions,
    with_the_other_arm,
)
from mgnet_ctr.arithmetic.linking.cells import ArmName, Row
from mgnet_ctr.arithmetic.linking.implied_arms import follows_a_conjunction
from mgnet_ctr.arithmetic.linking.rows.row_index import RowIndex
from mgnet_ctr.arithmetic.outcomes.declared_outcomes import declared_outcomes
from mgnet_ctr.statements.claims.clauses import Clause, Sentence, Word, split_claims
from mgnet_ctr.statements.claims.context import read_context, sentences_before
from mgnet_ctr.statements.claims.figure import OF_ONE_ARM, VERBAL, Figure, Part
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.search.wording import concepts

NEAR = 45
"""How many characters on each side of a figure hold its nearest words."""
_AXES, _OF_COUNTS = concepts("participant arm"), concepts("number rate percent incidence")
"""Words that need no match in a row: the first set for any table, the second for counts of people."""
_ITEM_END = re.compile(r"[,;] | and ")


@dataclass
class NamedArms:
    """What a clause says of the arms of one table."""

    mentions: list[Mention]
    of_run: dict[int, Mention] = field(default_factory=dict)
    is_borrowed: bool = False
    """True where the arms' order comes from an earlier clause or sentence."""
    compared: tuple[int, int] | None = None


class ClauseView:
    def __init__(self, query: Query, sentence: Sentence, clause: Clause, index: RowIndex) -> None:
        self.query, self.sentence, self.clause, self.index = query, sentence, clause, index
        context = read_context(query.context)
        defined = index.abbreviations | context.abbreviations
        self.meanings = context.nicknames | {
            min(keys): concepts(long) for short, long in defined.items() if len(keys := concepts(short)) == 1
        }
        self.text = sentence.text[clause.start : clause.end]
        self.primary_outcome = context.primary_outcome
        self.declared = declared_outcomes(query, sentence.original[clause.start : clause.end])
        self.words = self.keys(clause.words)
        self.sentence_words = self.keys(word for each in sentence.clauses for word in each.words)
        self.runs = {run: list(own) for run, own in groupby(sorted(clause.figures, key=_run), key=_run)}
        self._named: dict[Sequence[ArmName], NamedArms] = {}

    def keys(self, words: Iterable[Word]) -> frozenset[str]:
        """Returns the words' keys, adding each abbreviation's long form and each long form's abbreviation."""
        said = {word.key for word in words if word.figure is None or not _is_result(word.figure)}
        return frozenset(said).union(
            *(
                long | {short}
                for short, long in self.meanings.items()
                if short in said or (len(long) > 1 and long <= said)
            )
        )

    def words_between(self, start: int, end: int) -> frozenset[str]:
        return self.keys(word for word in self.clause.words if start <= word.start < end)

    def noun_after(self, figure: Figure) -> str:
        return next((word.key for word in self.clause.words if word.start >= figure.end), "")

    def item_of(self, figure: Figure) -> list[Word]:
        """Returns the words of the figure's list item: "2 patients died" in "3 withdrew, 2 patients died"."""
        run = self.runs[figure.run]
        ends = [found.start() for found in _ITEM_END.finditer(self.sentence.text, self.clause.start, self.clause.end)]
        start = max((end for end in ends if end < run[0].start - 3), default=0)
        end = min((end for end in ends if end >= run[-1].end), default=self.clause.end)
        return [word for word in self.clause.words if start <= word.start < end]

    def unexplained(self, rows: Sequence[Row], reads_descriptions: bool = True) -> list[Word]:
        """Returns the clause's words that are not part of a figure, of the rows or of an arm's name."""
        known = frozenset().union(
            *(row.words if reads_descriptions else row.names for row in rows),
            *(arm.words for row in rows for arm in row.arms),
        )
        known |= _AXES | (_OF_COUNTS if any(cell.counts_people for row in rows for cell in row.cells[:1]) else set())
        known = known.union(*(long for short, long in self.meanings.items() if short in known))
        mentions = [mention for row in rows for mention in self.arms_in(row).mentions]
        return [
            word
            for word in self.clause.words
            if word.figure is None
            and word.key not in known
            and not (word.key in self.meanings and self.meanings[word.key] <= known)
            and not any(mention.start <= word.start < mention.end for mention in mentions)
        ]

    def arms_in(self, row: Row) -> NamedArms:
        if row.arms not in self._named:
            self._named[row.arms] = self._name_arms(row.arms)
        return self._named[row.arms]

    def _name_arms(self, arms: Sequence[ArmName]) -> NamedArms:
        text = self.sentence.text
        mentions = find_mentions(text, self.clause.words, arms, self.meanings)
        for found in re.finditer(r"\bthe (former|latter)\b", text[: self.clause.end]):
            if found.start() >= self.clause.start and (earlier := self._earlier_mentions(arms)):
                mentions.append(Mention(*found.span(), earlier[0 if found[1] == "former" else -1].arms))
        mentions.sort(key=lambda mention: mention.start)
        runs = self._runs_of_one_arm()
        in_order = [run[0].run for run in runs]
        mentions = with_the_other_arm(text, mentions, runs, arms)
        mentions = [each for each in mentions if self.clause.start <= each.start < self.clause.end]
        named = NamedArms(mentions, compared=compared_arms(text, self.clause.figures, mentions, arms))
        found_arms = arms_of_runs(text, runs, mentions)
        earlier = self._earlier_mentions(arms) if not mentions and len(in_order) > 1 else []
        if earlier and len(in_order) % len(earlier) == 0:
            found_arms = [earlier[turn % len(earlier)] for turn in range(len(in_order))]
            named.is_borrowed = True
        named.of_run = {number: mention for number, mention in zip(in_order, found_arms, strict=True) if mention}
        return named

    def _runs_of_one_arm(self) -> list[list[Figure]]:
        """Returns the runs that each give one arm's value, in text order.

        "Fell by 3 on A and 5 on B" gives each arm's change, but "3 lower on A than on B" gives neither's.
        """
        text, runs = self.sentence.text, sorted(self.runs.values(), key=lambda run: run[0].start)
        runs = [run for run in runs if run[0].part in OF_ONE_ARM | {Part.DIFFERENCE}]
        changes = sum(run[0].part is Part.DIFFERENCE for run in runs)
        has_a_partner = any(
            run[0].part is Part.DIFFERENCE
            and text.endswith(" by ", 0, run[0].start)
            and follows_a_conjunction(text, following[0])
            for run, following in pairwise(runs)
        )
        return [run for run in runs if run[0].part in OF_ONE_ARM or changes > 1 or has_a_partner]

    def _earlier_mentions(self, arms: Sequence[ArmName]) -> list[Mention]:
        """Returns the arm mentions, in order, of the nearest earlier clause that names several arms."""
        earlier = [(self.sentence, each) for each in reversed(self.sentence.clauses) if each.start < self.clause.start]
        for text in sentences_before(self.query.statement, self.query.context):
            sentence = split_claims(text, is_one_clause=True)
            earlier += [(sentence, each) for each in sentence.clauses]
        for sentence, clause in earlier:
            distinct = {each.arms: each for each in find_mentions(sentence.text, clause.words, arms, self.meanings)}
            if len(distinct) > 1:
                return list(distinct.values())
        return []


def _run(figure: Figure) -> int:
    return figure.run


def _is_result(figure: Figure) -> bool:
    """Whether a figure is a result.

    Times, doses and bounds are not, since they can be part of a row's name: "a fall of at least 30% by week 12".
    """
    return figure.relation == "=" and figure.part not in VERBAL and figure.part not in (Part.TIME, Part.DOSE)
