"""Changes a paper or a record by rule, so that the right answer is known without the audit's help."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mgnet_ctr import Trial
from mgnet_ctr.arithmetic.outcomes.registered_outcomes import outcomes_of
from mgnet_ctr.statements.documents.document import Document, table_block
from mgnet_ctr.statements.documents.sentence_breaks import sentence_spans
from mgnet_ctr.trials.search.wording import concept_tokens, concepts
from mgnet_ctr.trials.tables import Outcome

NUMBER = re.compile(r"(?<![\w.·,])\d+(?:[.·]\d+)?(?![\w]|[.·,]\d)(?!\s?mg\b(?!/))")
"""A dose names an arm, and is no result."""
RANK = re.compile(r"(?i)\b(primary|secondary)(?=(?:[ -][\w-]+){0,2} (?:outcome|end[ -]?point|measure|variable))")
OF_ANY_TITLE = concepts("number participants percentage change baseline time first occurrence week month day score")


class Error(NamedTuple):
    """A figure of a document's block, and the wrong one that replaces it."""

    block: int
    cell: int | None
    start: int
    end: int
    wrong: str


def posted_values(outcome: Outcome) -> Iterator[set[float]]:
    """The figures of each row and each analysis."""
    for row in outcome.rows:
        yield _distinctive(
            value for cell in row.measurements for value in (cell.value, cell.spread, cell.lower, cell.upper)
        )
    for analysis in outcome.analyses:
        yield _distinctive((analysis.estimate, analysis.lower, analysis.upper))


def _distinctive(values) -> set[float]:
    return {abs(value) for value in values if value and (abs(value) > 10 or value != int(value))} - {95, 100}


def _value(written: str) -> float:
    return float(written.replace("·", "."))


def _named_values(trial: Trial) -> Iterator[tuple[set[float], str]]:
    """The figures of each row and analysis, once for each name that a paper may call them by."""
    for outcome in trial.tables.outcomes:
        titles = [] if outcome.kind == "flow" else re.split(r"[()]", outcome.title)
        labels = [*(row.label for row in outcome.rows), *[""] * len(outcome.analyses)]
        for values, label in zip(posted_values(outcome), labels, strict=True):
            own = ("randomized", "enrolled") if label == "Started" else (label.rpartition(":")[2],)
            yield from ((values, name) for name in (*titles, *own))
    for row in trial.tables.events.rows:
        yield _distinctive(count.affected for count in row.counts), row.term or f"{row.kind} adverse event"


def possible_errors(document: Document, trial: Trial, chance: random.Random) -> Iterator[Error]:
    """One for each sentence or row that has two figures of one row of the record, and over half of its name's words.

    One shared word is not enough: "treatment" and two numbers also match rows that are about something else.
    """
    rows = [
        (values, {word for word in concepts(name) - OF_ANY_TITLE if word[0].isalpha() and len(word) > 2})
        for values, name in _named_values(trial)
    ]
    for number, block in enumerate(document.blocks):
        if block.kind == "row":
            units = [(block.text, [(cell, 0, len(text)) for cell, text in enumerate(block.cells) if cell])]
        else:
            spans = sentence_spans(block.text) if block.kind == "paragraph" else []
            units = [(block.text[start:end], [(None, start, end)]) for start, end in spans]
        for text, stretches in units:
            figures = [
                (cell, found)
                for cell, start, end in stretches
                for found in NUMBER.finditer(block.text if cell is None else block.cells[cell], start, end)
            ]
            own, words = {_value(found[0]) for _, found in figures}, concepts(text)
            named = (values for values, name in rows if 2 * len(words & name) > len(name))
            shared = max((own & values for values in named), key=len, default=set())
            if len(shared) >= 2:
                cell, found = chance.choice([pair for pair in figures if _value(pair[1][0]) in shared])
                decimals = len(re.split(r"[.·]", f"{found[0]}.")[1])
                wrong = _value(found[0]) * chance.choice((0.7, 0.8, 1.2, 1.3)) + 2 * 10**-decimals * (
                    _value(found[0]) < 10 ** (1 - decimals)
                )
                yield Error(number, cell, *found.span(), f"{wrong:.{decimals}f}")


def with_error(document: Document, error: Error) -> Document:
    block = document.blocks[error.block]
    texts = list(block.cells or [block.text])
    text = texts[error.cell or 0]
    texts[error.cell or 0] = text[: error.start] + error.wrong + text[error.end :]
    changed = replace(table_block("row", texts), pages=block.pages) if block.cells else replace(block, text=texts[0])
    return replace(document, blocks=(*document.blocks[: error.block], changed, *document.blocks[error.block + 1 :]))


def without_primary_outcome(abstract: str, trial: Trial) -> str:
    """Cuts each sentence that says "primary", or has the first primary outcome's figures, words or abbreviation."""
    outcome = next(each for each in outcomes_of(trial) if each.kind == "primary")
    title = concepts(re.sub(r"\([^()]*\)|\d+", "", outcome.title)) - OF_ANY_TITLE
    short_forms = set(re.findall(r"\b\w*[A-Z]\w*[A-Z]\w*\b", outcome.title))
    in_order = [word for word in concept_tokens(outcome.title) if word not in OF_ANY_TITLE]
    phrases = set(zip(in_order, in_order[1:], in_order[2:], strict=False))
    values = set().union(*posted_values(outcome))

    def reports_it(sentence: str) -> bool:
        has_figures = len({_value(number) for number in NUMBER.findall(sentence)} & values) >= 2
        has_words = 2 * len(concepts(sentence) & title) >= len(title) or any(short in sentence for short in short_forms)
        own = concept_tokens(sentence)
        has_phrase = not phrases.isdisjoint(zip(own, own[1:], own[2:], strict=False))
        return has_figures or has_words or has_phrase or "primary" in sentence.lower()

    def kept(sentence: str) -> str:
        label = re.match(r"[A-Z][A-Za-z ,]{2,40}: ", sentence)
        return sentence if not reports_it(sentence) else f"{label[0]}Cut." if label else ""

    lines = abstract.splitlines()
    return "\n".join(" ".join(kept(line[start:end]) for start, end in sentence_spans(line)) for line in lines)


def with_ranks_swapped(abstract: str) -> str:
    return RANK.sub(lambda found: "secondary" if found[1].lower() == "primary" else "primary", abstract)


def with_primary_demoted(trial: Trial) -> Trial:
    """The record with its primary outcomes made secondary, and its first secondary one made primary."""
    promoted = next((each for each in trial.tables.outcomes if each.kind == "secondary"), None)
    outcomes = tuple(
        replace(each, kind="primary" if each is promoted else "secondary" if each.kind == "primary" else each.kind)
        for each in trial.tables.outcomes
    )
    return replace(trial, tables=replace(trial.tables, outcomes=outcomes))
