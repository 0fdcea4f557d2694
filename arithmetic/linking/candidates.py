"""Lists the cells that each figure of a clause could refer to, and whether it agrees with each."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from mgnet_ctr.arithmetic.checks.agreement import Agreement, agreement
from mgnet_ctr.arithmetic.linking.cells import Cell, Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.comparable import comparable_cells, is_named_by_an_arm_alone
from mgnet_ctr.arithmetic.linking.contrast_cells import CHANGE, change_cells, contrast_cells, summed_events
from mgnet_ctr.statements.claims.context import group_sizes
from mgnet_ctr.statements.claims.figure import OF_ONE_ARM, Figure, Part

MOST_FIGURES = 60
"""The most figures linked in one clause. Any more stay unlinked."""
SMALLEST_POPULATION = 10
MOST_ARMS_TO_PAIR = 3
"""With more arms, only the pair that the clause names is compared."""
MOST_ARMS_ALLOCATED = 6
_CONTRASTS = {Part.DIFFERENCE, Part.RATIO, Part.ESTIMATE, Part.COMPARISON, Part.CHANGE}
_OF_COUNTS = re.compile(r"\b(?:more|fewer|number of|as many) (?!common|frequent|often|likely|prevalent|than)")
_ATTACHED = re.compile(r"[)\]]* (?:(?:patients|participants) )?(?:(?:in|on|with|of|for|among) )?(?:the )?")
_IN_EACH_ARM = re.compile(r"(?<!across )\b(?:both|each|every|either|neither)(?: of the)?(?: \w+)? (?:arm|group|cohort)")


@dataclass(frozen=True, slots=True)
class Candidate:
    figure: Figure
    row: Row
    cell: Cell
    agreement: Agreement


class Candidates:
    """The candidate cells for a clause's figures.

    Every figure is compared with every cell of the rows that the search found.
    """

    def __init__(self, view: ClauseView) -> None:
        self.view = view
        self.figures = view.clause.figures[:MOST_FIGURES]
        self.rows = view.index.search(view.words, self.figures, view.query.section)
        self.rows = [row for row in self.rows if not is_named_by_an_arm_alone(row, view)]
        for line in sorted(view.declared.named - {row.line for row in self.rows}):
            self.rows.append(next(row for row in view.index.rows if row.line == line))
        events = [row for row in self.rows if row.kind is RowKind.EVENT and row.label <= view.words]
        events = [row for row in events if not any(row.label < other.label for other in events)]
        self._compares = any(figure.part is Part.COMPARISON for figure in self.figures)
        if (
            view.query.primary.is_extract
            and not self._compares
            and len(events) > 1
            and len({row.arms for row in events}) == 1
        ):
            self.rows.append(summed_events(events))
        self.rarity = {figure: view.index.rarity(figure) for figure in self.figures}
        self.of_figure: dict[Figure, list[Candidate]] = {figure: [] for figure in self.figures}
        self.in_row: defaultdict[tuple[Figure, Row], list[Candidate]] = defaultdict(list)
        comparable = {figure: comparable_cells(figure, view, self.rows) for figure in self.figures}
        for row in self.rows:
            cells = [*row.cells, *self._worked_out(row)]
            for figure in self.figures:
                found = [
                    Candidate(figure, row, cell, fit)
                    for cell in filter(comparable[figure], cells)
                    if (fit := agreement(figure, cell))
                ]
                if figure.part is Part.DIFFERENCE:
                    found = self._readings_of_a_difference(found)
                elif figure.part is Part.DOSE and row.kind is RowKind.TEXT:
                    # A line may give a single dose and so imply a daily one. Either reading will do.
                    found = [each for each in found if each.agreement.holds and each.agreement.is_natural] or found
                self.in_row[figure, row] = found
                self.of_figure[figure] += [
                    each for each in found if not (self._is_of_another_arm(each) or self._is_not_enough(each, found))
                ]
        self._spare_other_populations()
        self.explained = {
            row: {figure for figure in self.figures if any(each.agreement.holds for each in self.in_row[figure, row])}
            for row in self.rows
        }

    def _readings_of_a_difference(self, found: list[Candidate]) -> list[Candidate]:
        """Filters the candidates for a difference, keeping only those that agree if any do.

        "Lowered it by 5" may be one arm's change or the gap between arms, and one reading that fits is enough.
        """
        readings = [
            each
            for each in found
            if each.cell.origin is not Origin.POSTED
            or each.cell.part not in OF_ONE_ARM
            or CHANGE in each.row.words
            or (each.figure.is_exact and each.agreement.holds and not self._compares)
        ]
        fitting = [each for each in readings if each.agreement.holds and not self._is_of_another_arm(each)]
        return fitting or readings

    def _spare_other_populations(self) -> None:
        """Drops the cells that would contradict a subgroup's figures.

        A group size that the write-up repeats, and that no candidate cell matches, is taken to be a subgroup's.
        """
        query = self.view.query
        for run in self.view.runs.values() if query.context else ():
            sizes = [each for each in run if each.part is Part.SIZE] or run[:1]
            size, own = sizes[0], self.of_figure.get(sizes[0], [])
            is_repeated = (
                size.value >= SMALLEST_POPULATION
                and group_sizes(query.context)[size.value] > group_sizes(query.statement)[size.value] > 0
            )
            if is_repeated and not any(each.agreement.holds and each.cell.counts_people for each in own):
                for figure in (each for each in run if each in self.of_figure):
                    # No subgroup has more of an event than the whole trial.
                    self.of_figure[figure] = [
                        each
                        for each in self.of_figure[figure]
                        if each.agreement.holds is not False
                        or (figure.part is Part.AMOUNT and figure is not size and figure.value > each.cell.value)
                    ]

    def _is_of_another_arm(self, candidate: Candidate) -> bool:
        """Whether the figure is given for one arm and the cell belongs to another, and so cannot check it."""
        named, arms = self.view.arms_in(candidate.row), candidate.cell.arms
        own = named.of_run.get(candidate.figure.run)
        is_one_arm = len(arms) == 1 and candidate.row.arms[arms[0]].position > 0
        if (
            own
            and len(arms) == 1
            and all(candidate.row.arms[arms[0]].trial != candidate.row.arms[n].trial for n in own.arms)
        ):
            return True
        if own is None or not is_one_arm or named.is_borrowed or arms[0] in own.arms:
            return False
        # With several figures and no mention of this arm, its name has probably just not been recognised.
        is_alone = sum(run[0].part in OF_ONE_ARM and run[0].is_exact for run in self.view.runs.values()) <= 1
        # With only two arms, though, a name right after its figure leaves the other figure to the other arm.
        gap = self.view.sentence.text[self.view.runs[candidate.figure.run][-1].end : own.start]
        is_attached = sum(bool(arm.position) for arm in candidate.row.arms) == 2 and _ATTACHED.fullmatch(gap)
        return is_alone or bool(is_attached) or any(arms[0] in mention.arms for mention in named.mentions)

    def _is_not_enough(self, candidate: Candidate, of_row: list[Candidate]) -> bool:
        """Whether the cell agrees with a claim on every arm ("5% in both groups") but another arm's does not."""
        cell = candidate.cell
        if not (
            candidate.agreement.holds and candidate.figure.part in OF_ONE_ARM and _IN_EACH_ARM.search(self.view.text)
        ):
            return False
        is_total = len(cell.arms) == 1 and not candidate.row.arms[cell.arms[0]].position
        return not is_total and any(
            not each.agreement.holds and (each.cell.part, each.cell.origin) == (cell.part, cell.origin)
            for each in of_row
            if len(each.cell.arms) == 1 and candidate.row.arms[each.cell.arms[0]].position
        )

    def is_posted_for_another_arm(self, candidate: Candidate) -> bool:
        same_part = (
            each for each in self.in_row[candidate.figure, candidate.row] if each.cell.part is candidate.cell.part
        )
        return any(each.agreement.holds and self._is_of_another_arm(each) for each in same_part)

    def _worked_out(self, row: Row) -> Iterator[Cell]:
        parts = {figure.part for figure in self.figures}
        if parts & {Part.CHANGE, Part.DIFFERENCE}:
            yield from change_cells(row)
        if parts & _CONTRASTS and row.kind is not RowKind.TEXT:
            columns = [place for place, arm in enumerate(row.arms) if arm.position]
            of_counts = bool(_OF_COUNTS.search(self.view.text))
            if row.kind is RowKind.SIZES and self._gives_an_allocation():
                pairs = permutations(columns[:MOST_ARMS_ALLOCATED], 2)
                yield from (c for a, b in pairs for c in contrast_cells(row, a, b, True) if c.part is Part.RATIO)
            elif named := self.view.arms_in(row).compared:
                yield from contrast_cells(row, *named, of_counts)
            elif len(columns) <= MOST_ARMS_TO_PAIR:
                unnamed = (cell for a, b in permutations(columns, 2) for cell in contrast_cells(row, a, b, of_counts))
                # Without the arms' order, only a size or an equality can be checked.
                sizes = (Part.DIFFERENCE,) if self.view.arms_in(row).mentions else (Part.DIFFERENCE, Part.RATIO)
                yield from (cell for cell in unnamed if cell.part in sizes or not cell.value)

    def _gives_an_allocation(self) -> bool:
        """Whether the clause has a ratio such as 2:1, which may list the arms in any order."""
        text = self.view.sentence.text
        return any(each.part is Part.RATIO and ":" in text[each.start : each.end] for each in self.figures)

    def support(self, figures: Sequence[Figure] | set[Figure]) -> float:
        return math.fsum(self.rarity[figure] for figure in figures)

    def run_fit(self, candidate: Candidate) -> tuple[float, int]:
        """Returns the summed rarity of the run's other figures that match this arm's cells, and how many do not."""
        support, misses = 0.0, 0
        is_rest = candidate.cell.origin is Origin.COMPLEMENT
        for other in self.view.runs[candidate.figure.run]:
            if other is not candidate.figure:
                own = [
                    each.agreement.holds
                    for each in self.in_row[other, candidate.row]
                    if each.cell.arms == candidate.cell.arms
                    and each.cell is not candidate.cell
                    and (each.cell.part is Part.SIZE or (each.cell.origin is Origin.COMPLEMENT) == is_rest)
                ]
                support += self.rarity.get(other, 0) * any(own)
                misses += bool(own) and not any(own)
        return support, misses


def count_and_share(figure: Figure, candidates: Candidates) -> tuple[Figure, Figure] | None:
    """Returns the count and the percentage of the figure's run, if it has both, as "62 (31%)" does."""
    run = candidates.view.runs[figure.run]
    count, share = (next((each for each in run if each.part is part), None) for part in (Part.AMOUNT, Part.SHARE))
    return (count, share) if count and share else None
