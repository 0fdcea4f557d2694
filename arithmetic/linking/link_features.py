"""Computes the features from which the link model scores each candidate cell."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from mgnet_ctr.arithmetic.linking.candidates import Candidate, Candidates, count_and_share
from mgnet_ctr.arithmetic.linking.cells import Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.clause_view import NEAR, ClauseView
from mgnet_ctr.statements.claims.clauses import Word
from mgnet_ctr.statements.claims.context import telling_figures
from mgnet_ctr.statements.claims.figure import OF_ONE_ARM, VERBAL, Figure, Part
from mgnet_ctr.statements.claims.figure_parts import PEOPLE_AFTER
from mgnet_ctr.statements.claims.verbal_figures import NEGATION

_OPENING = re.compile(r"(?:among|in|for|at|after|when|within)\b[^,]*,")
"""An opening phrase that may restrict the clause to a subgroup, a time or an analysis: "among smokers,"."""
_STATISTICS = (("mean", "median"), ("hazard", "odds"))


def doubt(words: Sequence[Word], doubts: Mapping[str, float]) -> float:
    """Sums how much each unmatched word could change a claim. A word that is not in `doubts` counts as 1."""
    return math.fsum(doubts.get(text, 1.0) for text in {word.text for word in words})


def has_other_statistic(view: ClauseView, row: Row) -> bool:
    """Whether the clause and the row use different statistics: mean and median, or hazard and odds."""
    return any(
        re.search(rf"\b{said}", view.text) and posted in row.statistic and posted not in view.text
        for pair in _STATISTICS
        for said, posted in (pair, pair[::-1])
    )


class LinkFeatures:
    def __init__(self, candidates: Candidates, doubts: Mapping[str, float]) -> None:
        self.found, self.view, self._doubts = candidates, candidates.view, doubts
        self._left_over = {row: self.view.unexplained([row]) for row in candidates.rows}
        opening = _OPENING.match(self.view.text)
        self._opening_end = self.view.clause.start + opening.end() if opening else 0
        self._of_row = {row: self._row_features(row, doubts) for row in candidates.rows}
        self._best_name = max((own[0] for own in self._of_row.values()), default=0)
        self._by_table: dict[object, set[Figure]] = {}
        for row, explained in candidates.explained.items():
            self._by_table.setdefault(row.table, set()).update(explained)
        self._best_holder = {
            figure: max(
                (self._of_row[row][0] for row in candidates.rows if figure in candidates.explained[row]), default=0
            )
            * candidates.rarity[figure]
            for figure in candidates.figures
        }
        self._share_held = self._held_by_the_record()
        self._runs = sorted(self.view.runs.values(), key=lambda run: run[0].start)

    def _held_by_the_record(self) -> float:
        """Returns the smoothed share of the write-up's other distinctive figures that appear in some row."""
        own = {figure.value for figure in self.found.figures}
        others = [figure for figure in telling_figures(self.view.query.context) if figure.value not in own]
        return (sum(len(self.view.index.rows_holding(figure)) > 0 for figure in others) + 1) / (len(others) + 2)

    def matrix(self, figure: Figure) -> np.ndarray:
        """Returns the features of the figure's candidates, as (candidates, features)."""
        own = self._figure_features(figure)
        left, right = self._phrases(figure)
        near = self.view.words_between(figure.start - NEAR, figure.end + NEAR)
        of_row: dict[Row, list[float]] = {}
        rows = []
        for each in self.found.of_figure[figure]:
            if each.row not in of_row:
                of_row[each.row] = self._place_features(figure, each.row, left, right)
            rows.append(
                [
                    *own,
                    *self._of_row[each.row],
                    *of_row[each.row],
                    *self._cell_features(each, near),
                    *self._slip_features(each),
                    *self._arm_features(each),
                ]
            )
        return np.array(rows, dtype=np.float32)

    def _share(self, words: frozenset[str], said: frozenset[str]) -> float:
        shared = words & said
        return self.view.index.weight(shared) / max(self.view.index.weight(words), 1) if shared else 0.0

    def _phrases(self, figure: Figure) -> tuple[frozenset[str], frozenset[str]]:
        """Returns the words before the figure's run, back to the start of its list item, and those just after it."""
        run, text = self.view.runs[figure.run], self.view.sentence.text
        start = max(self.view.clause.start, text.rfind("); ", 0, run[0].start), text.rfind("), ", 0, run[0].start))
        later = [each.start for each in self.found.figures if each.start > run[-1].end and each.part not in VERBAL]
        end = min([*later, run[-1].end + 2 * NEAR])
        return self.view.words_between(max(start, run[0].start - 2 * NEAR), run[0].start), self.view.words_between(
            run[-1].end, end
        )

    def _figure_features(self, figure: Figure) -> list[float]:
        text, clause = self.view.sentence.text, self.view.clause
        return [
            *(figure.part is part for part in Part),
            figure.relation != "=",
            bool(figure.hedge),
            figure.is_implied,
            self.found.rarity[figure],
            len(self.view.runs[figure.run]) > 1,
            math.log(len(clause.words) + 1) / 3,
            math.log(len(self.found.figures)) / 2,
            bool(NEGATION.search(text, clause.start, clause.end)),
            sum(each.part in (Part.COMPARISON, Part.CHANGE) for each in self.found.figures) > 1,
            self.view.query.primary.is_extract,
            text.endswith("from ", 0, self.view.runs[figure.run][0].start),
            # A number that the write-up repeats, or that the record has in another place, is less likely a slip.
            self._is_repeated(figure),
            # A paper on a subgroup or a substudy has few figures that the record holds.
            bool(self.view.query.context),
            self._share_held,
            self.found.rarity[figure] * any(each.agreement.holds for each in self.found.of_figure[figure]),
        ]

    def _is_repeated(self, figure: Figure) -> bool:
        query = self.view.query
        digits = re.search(r"\d[\d.,·]*\d", query.statement[figure.start : figure.end])
        pattern = digits and re.compile(rf"(?<![\d.,·]){re.escape(digits[0])}(?![.,·]?\d)")
        return bool(pattern and len(pattern.findall(query.context)) > len(pattern.findall(query.statement)))

    def _row_features(self, row: Row, doubts: Mapping[str, float]) -> list[float]:
        view, name = self.view, row.label | row.title
        left_over = self._left_over[row]
        times = [each for each in self.found.figures if each.part is Part.TIME]
        has_times = any(cell.part is Part.TIME for cell in row.cells)
        ranks = [each for each in self.found.figures if each.part is Part.OUTCOME_RANK and self.found.in_row[each, row]]
        explained = self.found.explained[row]
        return [
            math.log1p(view.index.weight(name & view.words) * (0.4 + self._share(name, view.words))) / 2,
            *(row.kind is kind for kind in RowKind),
            bool(row.label),
            self._share(row.label, view.words),
            bool(row.label) and row.label <= view.words,
            self._share(row.title, view.words),
            self._share(name, view.sentence_words),
            math.log1p(view.index.weight((row.details | row.described) & view.words)) / 3,
            math.log1p(doubt(left_over, doubts)),
            doubt(left_over, doubts) == 0,
            math.log1p(doubt([word for word in left_over if word.end <= self._opening_end], doubts)),
            math.log1p(doubt(self._qualifiers(row, left_over), doubts)),
            len(left_over) / max(len(view.clause.words), 1),
            has_other_statistic(view, row),
            any(each in explained for each in times),
            bool(times) and has_times and not any(each in explained for each in times),
            bool(times) and not has_times,
            any(each in explained for each in ranks),
            any(each not in explained for each in ranks),
            bool(ranks) * self._share(view.primary_outcome, row.words),
            any(cell.part is Part.OUTCOME_RANK and cell.value == 1 for cell in row.cells),
            row.line in view.declared.named,
            bool(view.declared.named) and row.line not in view.declared.named,
            view.declared.likeness.get(row.line, 0),
            view.declared.likeness.get(row.line, 0) - max(view.declared.likeness.values(), default=0),
        ]

    def _qualifiers(self, row: Row, left_over: Sequence[Word]) -> list[Word]:
        """Returns the unmatched words next to the row's name, which may narrow it: "drug-related" serious events."""
        named = [word for word in self.view.clause.words if word.key in (row.label or row.title)]
        return [
            word
            for word in left_over
            if any(min(abs(word.start - each.end), abs(each.start - word.end)) < 2 for each in named)
        ]

    def _place_features(self, figure: Figure, row: Row, left: frozenset[str], right: frozenset[str]) -> list[float]:
        """Returns features for how well the clause's other figures, and the words around this one, match the row."""
        found, run = self.found, self.view.runs[figure.run]
        in_row, in_table = found.explained[row] - set(run), self._by_table[row.table] - set(run)
        others = [
            each for each in found.figures if each.run != figure.run and each.is_exact and each.part is not Part.LEVEL
        ]
        place = self._runs.index(run)
        neighbours = [self._runs[n] if 0 <= n < len(self._runs) else [] for n in (place - 1, place + 1)]
        name, item = row.label or row.title, self.view.item_of(figure)
        item_words, left_over = self.view.keys(item), [word for word in item if word in self._left_over[row]]
        return [
            self._share(name, item_words),
            math.log1p(self.view.index.weight((row.label | row.title) & item_words)) / 2,
            math.log1p(doubt(left_over, self._doubts)),
            found.support(found.explained[row].intersection(run)),
            self._of_row[row][0] - self._best_name,
            math.log1p(found.support(in_row)),
            math.log1p(found.support(in_table)),
            sum(each in in_table for each in others) / max(len(others), 1),
            math.log1p(sum(each not in in_table and bool(found.in_row[each, row]) for each in others)),
            *(found.support(explained.intersection(near)) for near in neighbours for explained in (in_row, in_table)),
            self._share(name, left),
            self._share(name, right),
        ]

    def _cell_features(self, candidate: Candidate, near: frozenset[str]) -> list[float]:
        figure, cell, fit = candidate.figure, candidate.cell, candidate.agreement
        support, misses = self.found.run_fit(candidate)
        rivals = self.found.in_row[figure, candidate.row]
        is_taken = not fit.holds and any(
            each.cell is cell and each.agreement.holds and each.agreement.is_natural
            for other in self.found.explained[candidate.row]
            if other.is_exact
            for each in self.found.in_row[other, candidate.row]
        )
        return [
            bool(fit.holds),
            fit.holds is None,
            bool(fit.holds) * self.found.rarity[figure],
            cell.part is figure.part,
            fit.is_natural,
            fit.is_flipped,
            fit.distance,
            fit.holds is False and fit.distance < 0.25,
            bool(cell.unit) and cell.unit == figure.unit,
            bool(cell.unit) != bool(figure.unit),
            cell.counts_people,
            cell.part is Part.SIZE,
            cell.relation != "=",
            cell.value == 0,
            *(cell.origin is origin for origin in Origin),
            support,
            misses,
            is_taken,
            any(each.agreement.holds and each.cell.part is cell.part and each.cell is not cell for each in rivals),
            math.log(len(rivals)) / 2,
            math.log1p(self.view.index.weight(cell.near & near)) / 2,
            self._share(cell.near, near),
            bool(cell.noun) and cell.noun == self.view.noun_after(figure),
            bool(cell.noun) and cell.noun != self.view.noun_after(figure),
            bool(fit.holds) and abs(cell.value) != abs(figure.value) and figure.is_exact,
        ]

    def _slip_features(self, candidate: Candidate) -> list[float]:
        """Returns features that tell a miscopied figure from one that is about something else."""
        figure, cell, fit = candidate.figure, candidate.cell, candidate.agreement
        differs = fit.holds is False
        sizes = [each.value for each in candidate.row.cells if each.part is Part.SIZE and each.arms == cell.arms]
        pair = count_and_share(figure, self.found)
        # "9 (69.2%)" is out of 13, so it is about an arm of 13 even if the record has 8 (61.5%).
        fits_size = [pair[1].admits(100 * pair[0].value / size) is not False for size in sizes if size] if pair else []
        decimals = max(round(-math.log10(figure.step)), 0)
        stated, posted = (f"{abs(value):.{decimals}f}" for value in (figure.value, cell.value))
        changed_digits = sum(own != other for own, other in zip(stated, posted, strict=False))
        is_as_long = differs and len(stated) == len(posted) > 1
        others = [each for clause in self.view.sentence.clauses for each in clause.figures if each is not figure]
        is_of_people = bool(PEOPLE_AFTER.match(self.view.sentence.text, figure.end))
        rivals = self.found.in_row[figure, candidate.row]
        return [
            bool(fits_size) and all(fits_size),
            bool(fits_size) and not any(fits_size),
            is_as_long and changed_digits == 1,
            is_as_long and sorted(stated) == sorted(posted),
            differs and all(fit.distance <= each.agreement.distance for each in rivals if each.cell.part is cell.part),
            differs and any(each.is_exact and each.admits(cell.value) for each in others if each.part is figure.part),
            bool(cell.step) and figure.step < cell.step / 2,
            is_of_people and cell.counts_people,
            is_of_people and not cell.counts_people and cell.origin is not Origin.TEXT,
            is_of_people and bool(cell.unit),
            figure.relation != "=" and figure.relation == cell.relation,
            # A figure is seldom a slip if another row that the clause names holds it.
            differs and self._best_holder[figure],
        ]

    def _arm_features(self, candidate: Candidate) -> list[float]:
        row, arms = candidate.row, frozenset(candidate.cell.arms)
        named = self.view.arms_in(row)
        own = named.of_run.get(candidate.figure.run)
        mentioned = frozenset().union(*(mention.arms for mention in named.mentions))
        columns = sum(bool(arm.position) for arm in row.arms)
        is_total = len(arms) == 1 and (not row.arms[min(arms)].position or columns == 1)
        before = [mention for mention in named.mentions if mention.end <= candidate.figure.start]
        turn = [run[0].run for run in self._runs if run[0].part in OF_ONE_ARM]
        return [
            bool(own and own.arms == arms),
            bool(own and own.arms > arms > frozenset()),
            bool(own and arms and own.arms.isdisjoint(arms)),
            named.is_borrowed,
            is_total,
            is_total and not named.mentions,
            is_total and len(mentioned) >= columns > 0,
            bool(arms) and arms <= mentioned,
            bool(arms and mentioned) and arms.isdisjoint(mentioned),
            bool(arms and before) and not arms.isdisjoint(before[-1].arms),
            named.compared is not None and frozenset(named.compared) == arms,
            named.compared == candidate.cell.arms,
            len(arms) == 1
            and any(mention.arms == arms for run, mention in named.of_run.items() if run != candidate.figure.run),
            len(turn) > 1
            and candidate.figure.run in turn
            and arms == {turn.index(candidate.figure.run) % max(columns, 1)},
            not named.mentions and len(arms) == 1 and not is_total,
            math.log1p(columns) / 2,
        ]
