"""Finds the few rows that a clause may refer to, by its words and by its numbers."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from mgnet_ctr.arithmetic.linking.cells import Origin, Row, RowKind
from mgnet_ctr.arithmetic.linking.rows.table_rows import table_rows
from mgnet_ctr.arithmetic.linking.rows.text_rows import text_rows
from mgnet_ctr.arithmetic.linking.rows.two_trials import joined_rows
from mgnet_ctr.statements.claims.context import abbreviations
from mgnet_ctr.statements.claims.figure import SLACK, Figure, Part
from mgnet_ctr.statements.query import LineKey, Query, Role
from mgnet_ctr.trials.recent_trials import kept_for_recent_trials
from mgnet_ctr.trials.trial import Trial

ROWS_BY_WORDS, ROWS_BY_WORDS_AND_NUMBERS, TEXT_ROWS, SIZE_ROWS = 6, 10, 5, 3
WEIGHT_OF_NUMBERS = 5.0


class RowIndex:
    def __init__(self, rows: Sequence[Row], defined: dict[str, str]) -> None:
        self.rows = rows
        self.abbreviations = defined
        self.labels = {row.label for row in rows}
        holders: dict[str, list[int]] = {}
        for number, row in enumerate(rows):
            for word in row.label | row.title:
                holders.setdefault(word, []).append(number)
        self._holders = {word: np.array(numbers) for word, numbers in holders.items()}
        tables: dict[object, int] = {}
        self._tables = np.array([tables.setdefault(row.table, len(tables)) for row in rows], dtype=np.int64)
        self._weights = {word: 1 + 2 / math.sqrt(len(set(self._tables[own]))) for word, own in self._holders.items()}
        self._name_sizes = np.array([self.weight(row.label | row.title) for row in rows])
        values = sorted(
            (abs(cell.value), number)
            for number, row in enumerate(rows)
            for cell in row.cells
            if cell.origin is not Origin.COMPLEMENT
        )
        self._values = np.array([value for value, _ in values])
        self._rows_of_values = np.array([number for _, number in values], dtype=np.int64)
        self._sections = np.array([row.line.section for row in rows], dtype=str)
        self._is_text = np.array([row.kind is RowKind.TEXT for row in rows], dtype=bool)
        self._is_size = np.array([row.kind is RowKind.SIZES for row in rows], dtype=bool)

    @cached_property
    def arm_of_line(self) -> dict[LineKey, tuple[Row, int]]:
        """Maps each line of a table to its row and the index of its arm."""
        return {
            cell.lines[0]: (row, cell.arms[0])
            for row in self.rows
            if row.kind is not RowKind.ANALYSIS
            for cell in row.cells
            if cell.origin is Origin.POSTED and len(cell.arms) == len(cell.lines) == 1
        }

    @cached_property
    def arm_words(self) -> frozenset[str]:
        return frozenset(word for arms in {row.arms for row in self.rows} for arm in arms for word in arm.words)

    def weight(self, words: Iterable[str]) -> float:
        """Returns the summed weight of the words. A word that few tables have weighs more."""
        return math.fsum(self._weights.get(word, 1.5) for word in words)

    def rows_holding(self, figure: Figure) -> np.ndarray:
        value, reach = abs(figure.value), figure.step / 2 + SLACK
        start, end = np.searchsorted(self._values, [value - reach, value + reach])
        return np.unique(self._rows_of_values[start:end])

    def rarity(self, figure: Figure) -> float:
        """Scores from 0 to 1 how unlikely a row is to match this figure by chance."""
        if not figure.is_exact or figure.part is Part.LEVEL:
            return 0.1
        digits = len(str(round(abs(figure.value) / figure.step)))
        return min(digits, 3) / 3 / max(len(set(self._tables[self.rows_holding(figure)])), 1) ** 0.3

    def search(self, words: Iterable[str], figures: Sequence[Figure], section: str | None) -> list[Row]:
        shared, numbers = np.zeros(len(self.rows)), np.zeros(len(self.rows))
        for word in sorted(set(words) & self._holders.keys()):
            shared[self._holders[word]] += self._weights[word]
        for figure in figures:
            if figure.is_exact:
                numbers[self.rows_holding(figure)] += self.rarity(figure)
        by_words = shared * (0.4 + shared / np.maximum(self._name_sizes, 1))
        by_both = by_words + WEIGHT_OF_NUMBERS * numbers
        allowed = self._sections == section if section else np.ones(len(self.rows), dtype=bool)
        in_tables = allowed & ~self._is_text
        found = [
            *_best(by_both * in_tables, ROWS_BY_WORDS_AND_NUMBERS + len(figures) // 2),
            *_best(by_words * in_tables, ROWS_BY_WORDS),
            *_best(numbers * in_tables, ROWS_BY_WORDS),
            *_best((numbers + 1) * allowed * self._is_size, SIZE_ROWS),
            *_best((shared + WEIGHT_OF_NUMBERS * numbers) * allowed * self._is_text, TEXT_ROWS),
        ]
        return [self.rows[number] for number in dict.fromkeys(found)]


def _best(scores: np.ndarray, count: int) -> list[int]:
    return [number for number in np.argsort(-scores, kind="stable")[:count].tolist() if scores[number] > 0]


def row_index(query: Query) -> RowIndex:
    """Returns the row index of the query's trials, which is cached for other statements on the same trials."""
    return _index_of(*query.trials.values())


@kept_for_recent_trials
def _index_of(*trials: Trial) -> RowIndex:
    rows = _rows(trials[0], "primary")
    if len(trials) > 1:
        rows = list(joined_rows(rows, _rows(trials[1], "secondary"), all(trial.is_extract for trial in trials)))
    texts = (line.text for trial in trials for line in trial.lines() if line.row is None and "(" in line.text)
    return RowIndex(rows, abbreviations(texts))


def _rows(trial: Trial, role: Role) -> list[Row]:
    return [*table_rows(trial, role), *text_rows(trial, role)]
