"""The lines of a case as text: as the papers write them, with their headings, or as a short premise in plain words."""

import re

import numpy as np

from mgnet_ctr.modeling_mgnet.members.member_base import MemberConfig
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.premises.excerpts import clipped, excerpt, size
from mgnet_ctr.pipelines.premises.record_premise import record_premise
from mgnet_ctr.statements.query import LineKey
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, OVERVIEW, RESULTS, Line

WORDS_IN_A_LINE = 28
"""Long lines are first cut to this many words, and then lengthened again while the premise has room."""
WORDS_IN_A_HEADING = 24
WORDS_IN_FACTS = 65
LIKELY_EVIDENCE = 0.15
LINES_AT_LEAST = 2
ROOM_FOR_TWO_TRIALS = 1.3
WEIGHT_OF_WORDS = 0.4
"""The weight of word overlap in ranking lines. It breaks ties, since NLI4CT often marks a whole section as evidence."""
BONUS_FOR_VALUES = 0.3
"""The ranking bonus for an outcome's values, which often decide a statement but share few words with it."""

_LABELS = {"Arm/Group Title:": "", "Arm/Group Description:": "", "Unit of Measure:": "", "Overall Number of ": ""}


def premise_for(case: Case, config: MemberConfig) -> str:
    """Writes the premise as one text, for the members that do not score separate lines."""
    if case.criterion:
        return case.criterion.premise
    if config.reads == "evidence":
        return (extract_premise if case.query.has_extracts else record_premise)(case, config.evidence_words)
    return " ".join(written_lines(case, names_trials=True))


def written_lines(case: Case, names_trials: bool) -> list[str]:
    """Writes the lines as in THiFLY's appendix B. Lines of whole records keep their headings, which they need."""
    texts = []
    for number, key in enumerate(case.lines):
        line = case.query.line(key)
        text = f"{line.context}: {line.text}" if not case.is_benchmark and line.headings else line.text
        if names_trials and case.query.secondary and (number == 0 or case.lines[number - 1].trial != key.trial):
            text = f"{key.trial} trial: {text}"
        texts.append(text)
    return texts


def headed_lines(case: Case) -> list[str]:
    """Prefixes each line with the headings that the line before lacks. In NLI4CT, headings are lines already."""
    if case.is_benchmark:
        return written_lines(case, names_trials=True)
    texts = []
    above: tuple[str, ...] = ()
    for key in case.lines:
        line = case.query.line(key)
        headings = _headings(case, key)
        texts.append(" > ".join([*_new(headings, above), excerpt(line.text, case.query.statement, WORDS_IN_A_LINE)]))
        above = headings
    return texts


def extract_premise(case: Case, room: int) -> str:
    """Writes the computed facts, then the likeliest evidence that fits in about `room` words, in reading order."""
    facts = clipped(case.calculation.text, WORDS_IN_FACTS).rstrip(".") + ". " if case.calculation else ""
    room = int(room * (ROOM_FOR_TWO_TRIALS if case.query.secondary else 1)) - size(facts) // 2
    chosen: dict[int, str] = {}
    for number in _likeliest(case):
        text = _plain(case.query.line(case.lines[number]), case.query.statement, WORDS_IN_A_LINE)
        if text and (len(chosen) < LINES_AT_LEAST or size(_sentences(case, chosen | {number: text})) <= room):
            chosen[number] = text
    for number in chosen:
        if (spare := room - size(_sentences(case, chosen))) <= 0:
            break
        chosen[number] = _plain(case.query.line(case.lines[number]), case.query.statement, WORDS_IN_A_LINE + spare)
    return (facts + _sentences(case, chosen)).strip() or "The report says nothing."


def _likeliest(case: Case) -> list[int]:
    """Ranks the likely evidence as indices into `case.lines`, alternating between two trials.

    Without evidence or passage scores, word overlap decides.
    """
    words = np.array(case.word_scores) / max((*case.word_scores, 1e-6))
    evidence = np.array(case.evidence_scores or case.passage_scores or words)
    lines = [case.query.line(key) for key in case.lines]
    is_value = np.array([line.section == RESULTS and line.row is not None for line in lines])
    priority = evidence + WEIGHT_OF_WORDS * words + BONUS_FOR_VALUES * is_value * evidence
    turns: list[tuple[int, int]] = []
    for role in case.query.trials:
        ranked = [
            number
            for number in np.argsort(-priority, kind="stable").tolist()
            if case.lines[number].trial == role and not _only_introduces(lines[number])
        ]
        likely = [n for place, n in enumerate(ranked) if place < LINES_AT_LEAST or evidence[n] >= LIKELY_EVIDENCE]
        turns += enumerate(likely[:30])
    return [number for _, number in sorted(turns)]


def _only_introduces(line: Line) -> bool:
    return line.is_heading and len(line.text.split()) <= 4


def _sentences(case: Case, chosen: dict[int, str]) -> str:
    parts = []
    above: tuple[str, ...] = ()
    for number in sorted(chosen):
        headings = _headings(case, case.lines[number])
        new = _new(headings, above)
        text = chosen[number]
        if new and new[-1].endswith(text):  # An arm's or outcome's title is its own heading.
            parts.append(", ".join(new) + ".")
        else:
            parts.append(f"{', '.join(new)}: {text}." if new else f"{text}.")
        above = headings
    return " ".join(parts)


def _headings(case: Case, key: LineKey) -> tuple[str, ...]:
    line = case.query.line(key)
    trial = case.query.trials[key.trial]
    headings = [clipped(heading, WORDS_IN_A_HEADING) for heading in line.headings]
    if line.section == ADVERSE_EVENTS and len(headings) == 3:
        del headings[1]  # The organ system costs words and seldom decides.
    elif line.section == ADVERSE_EVENTS and len(headings) == 1 and trial.is_extract:
        headings[0] += " adverse events"
    elif line.section == RESULTS and trial.is_extract and trial.tables.outcomes:
        headings[:1] = ["Outcome: " + clipped(trial.tables.outcomes[0].title, WORDS_IN_A_HEADING)]
    elif headings[:1] == [OVERVIEW]:
        headings = []
    elif line.section == RESULTS and len(headings) > 1 and headings[1].startswith("Time frame"):
        headings[1] = clipped(headings[1], 12)
    elif line.section == ELIGIBILITY and headings[:1] == ["Exclusion Criteria"]:
        headings[0] = "Excluded from the trial"
    elif line.section == ELIGIBILITY and headings[:1] == ["Inclusion Criteria"]:
        headings[0] = "Required for inclusion"
    if case.query.secondary:
        headings.insert(0, f"In the {key.trial} trial")
    return tuple(headings)


def _new(headings: tuple[str, ...], above: tuple[str, ...]) -> tuple[str, ...]:
    """Returns `headings` from the first one that differs from those `above`."""
    shared = 0
    while shared < min(len(headings), len(above)) and headings[shared] == above[shared]:
        shared += 1
    return headings[shared:]


def _plain(line: Line, statement: str, limit: int) -> str:
    text = line.text
    for label, shorter in _LABELS.items():
        text = text.replace(label, shorter)
    if text.startswith(("Measure Type: Number", "[Not Specified]")):
        return ""
    return excerpt(re.sub(r" \* ?", " ", text), statement, limit).rstrip(".,;: ")
