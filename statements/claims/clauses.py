"""Splits a statement into clauses that can each be judged alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mgnet_ctr.statements.claims.figure import Figure, Part
from mgnet_ctr.statements.claims.figure_parts import read_figures
from mgnet_ctr.statements.claims.typography import plain, without_references
from mgnet_ctr.statements.claims.verbal_figures import negation_end, verbal_figures
from mgnet_ctr.trials.search.wording import placed_concepts

SHORTEST_CLAUSE = 5
"""The fewest words that each side of a conjunction needs to count as a clause."""

SENTENCE_BREAK = re.compile(r"(?<!\bal)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\b[A-Z])(?<!\b[Nn]o)[.?!] +(?=[A-Z\d])")
_JOINT = re.compile(r"; (?:(?:and|but|however,) )?|,? (?:whereas|but|although) |, (?:and|while) ")
_VERB = re.compile(r"\b(?:was|were|is|are|had|has|have|did|could|occurred|fell|rose|died)\b")
_VERB_OR_PAST_TENSE = re.compile(rf"{_VERB.pattern}|\b[a-z]{{3,}}ed\b")
_NOT_A_SUBJECT = re.compile(rf"(?:not|who|which|that|with|without|[a-z]+(?:ed|ing))\b|{_VERB.pattern}")
_BRACKET = re.compile(r"[(\[]|[)\]]")


class Word(NamedTuple):
    key: str
    """The word's stem, or the stem of its standard term where it is a known synonym."""
    text: str
    start: int
    end: int
    figure: Figure | None
    """The figure whose span contains the word, if any."""


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    figures: tuple[Figure, ...]
    words: tuple[Word, ...]


@dataclass(frozen=True)
class Sentence:
    original: str
    text: str
    """The statement in plain typography, with references blanked. Offsets are the same as in `original`."""
    clauses: tuple[Clause, ...]


@lru_cache(maxsize=64)  # Each sentence of a write-up looks back at those before it, for every table.
def split_claims(statement: str, is_one_clause: bool = False) -> Sentence:
    """Splits a statement into clauses, each with its figures and words. `is_one_clause` keeps it whole."""
    text = without_references(plain(statement))
    numbers = read_figures(text)
    spans = [(0, len(text))] if is_one_clause else list(_clause_spans(statement, text))
    clauses = [_clause(text, *_trimmed(text, *span), numbers) for span in spans]
    return Sentence(statement, text, tuple(clause for clause in clauses if clause.words or clause.figures))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip(" ,;."))
    return start, start + len(piece.strip(" ,;."))


def _clause(text: str, start: int, end: int, numbers: list[Figure]) -> Clause:
    first, last = (bisect_left(numbers, place, key=lambda figure: figure.start) for place in (start, end))
    negated_from = negation_end(text, start, end)
    figures = [
        replace(figure, is_denied=figure.relation != "=" and figure.start >= negated_from)
        if figure.part in (Part.AMOUNT, Part.SHARE, Part.DIFFERENCE, Part.RATIO)
        else figure
        for figure in numbers[first:last]
    ]
    figure_at = {place: figure for figure in figures for place in range(figure.start, figure.end)}
    for figure in verbal_figures(text, start, end):
        if figure_at.keys().isdisjoint(places := range(figure.start, figure.end)):
            figures.append(replace(figure, run=-1 - figure.start))
            figure_at |= dict.fromkeys(places, figures[-1])
    figures.sort(key=lambda figure: figure.start)
    words = [
        Word(key, text[left:right], left, right, figure_at.get(left))
        for key, left, right in placed_concepts(text, start, end)
    ]
    words += [Word("age", "", each.end, each.end, None) for each in figures if _is_an_age(text, each)]
    return Clause(start, end, tuple(figures), tuple(sorted(words, key=lambda word: word.start)))


def _is_an_age(text: str, figure: Figure) -> bool:
    """Whether a figure is an age although the word "age" is absent, as in "a 70-year-old" or "patients over 65"."""
    is_bare_bound = figure.relation != "=" and text[figure.end - 1].isdigit()
    return figure.unit == "year" and (is_bare_bound or text.startswith(("-old", " old"), figure.end))


def _clause_spans(statement: str, text: str) -> Iterator[tuple[int, int]]:
    outside = _outside_brackets(text)
    verbs = [found.start() for found in _VERB_OR_PAST_TENSE.finditer(outside)]
    breaks = [found.end() for found in SENTENCE_BREAK.finditer(statement) if outside[found.start()] == "."]
    for start, end in pairwise([0, *breaks, len(text)]):
        for joint in _JOINT.finditer(outside, start, end):
            if _divides(joint, start, end, verbs):
                yield start, joint.start()
                start = joint.end()
        yield start, end


def _divides(joint: re.Match[str], start: int, end: int, verbs: list[int]) -> bool:
    """Whether a conjunction or semicolon separates two clauses, and not two list items. Both sides need a verb.

    `verbs` holds the offsets of the text's verbs, so that a long list is not searched again at each of its commas.
    """

    def has_verb(offset: int, piece: str) -> bool:
        return bisect_left(verbs, offset) < bisect_left(verbs, offset + len(piece))

    left, right = joint.string[start : joint.start()], joint.string[joint.end() : end].partition(";")[0]
    if not (has_verb(start, left) and has_verb(joint.end(), right)):
        return False
    if joint[0].startswith(";"):
        return True
    opening = right.split(maxsplit=12)[:12]
    if min(len(left.split(maxsplit=SHORTEST_CLAUSE)), len(opening)) < SHORTEST_CLAUSE or _NOT_A_SUBJECT.match(right):
        return False
    last_item = left.rpartition(",")[2]
    is_in_a_list = not has_verb(joint.start() - len(last_item), last_item)
    return "and" not in joint[0] or (bool(_VERB.search(" ".join(opening))) and not is_in_a_list)


def _outside_brackets(text: str) -> str:
    """Returns the text with each pair of brackets and its contents replaced by spaces."""
    characters, opened = list(text), []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            start = opened.pop()
            characters[start : bracket.end()] = " " * (bracket.end() - start)
    return "".join(characters)
