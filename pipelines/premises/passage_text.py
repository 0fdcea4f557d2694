"""Writes one passage of a record in few words, for the verdict member."""

import re
from collections import Counter
from collections.abc import Sequence

from mgnet_ctr.arithmetic.checks.notes import row_contrast
from mgnet_ctr.arithmetic.checks.significance import is_significant, significance_by_interval
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.premises.excerpts import clipped, excerpt
from mgnet_ctr.statements.query import LineKey, Role
from mgnet_ctr.trials.search.record_passages import ARMS, LIMITS, Passage
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.tables import Outcome
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, ELIGIBILITY, INTERVENTION, OVERVIEW, RESULTS, Line, Trial

WORDS_IN_A_TITLE, WORDS_IN_A_TIME_FRAME, WORDS_IN_AN_ARM, WORDS_IN_A_NOTE = 36, 10, 8, 22
_SHORTER = (
    (re.compile(r"(\d+) of (\d+) participants"), r"\1/\2"),
    (re.compile(r", (\d+) participants analysed"), r" (n=\1)"),
    (re.compile(r"(?<=\d) participants\b"), ""),
    (re.compile("standard deviation"), "SD"),
    (re.compile("standard error"), "SE"),
    (re.compile("confidence interval"), "CI"),
    (re.compile(r"(?i) percent(?:age)? of (?:participant|subject|patient)s"), "%"),
)
_SPREAD = re.compile(r" \((?:SD|SE|n=|[\d.]+% CI|[a-z -]*range)[^()]*\)")
_BRACKET = re.compile(r" ?\([^()]*\)")
_CRITERIA = {"Exclusion Criteria": "Excluded from the trial", "Inclusion Criteria": "Required for inclusion"}


class PassageWriter:
    def __init__(self, case: Case, role: Role) -> None:
        self.case, self.role, self.trial = case, role, case.query.trials[role]
        self.statement = case.query.statement
        self.words = concepts(self.statement)
        self.has_numbers = sum(word[0].isdigit() for word in self.words) > 1

    def heading(self, passage: Passage) -> str:
        line = passage.lines[0]
        if outcome := _outcome_above(self.trial, line):
            if outcome.kind in ("flow", "baseline"):
                return passage.topic.replace(" characteristic", "").removesuffix(": Overall Study")
            is_timed = re.search(r"(?i)\b(?:hour|day|week|month|year)", self.statement)
            time_frame = excerpt(outcome.time_frame, self.statement, WORDS_IN_A_TIME_FRAME * (2 if is_timed else 1))
            time_frame *= bool(is_timed) or len(outcome.time_frame.split()) <= WORDS_IN_A_TIME_FRAME // 2
            return clipped(passage.topic, WORDS_IN_A_TITLE) + f" ({time_frame})" * bool(time_frame)
        if passage.section == ELIGIBILITY:
            return ", ".join(_CRITERIA.get(each, clipped(each, 20).rstrip(":")) for each in line.headings)
        if passage.topic == OVERVIEW or (passage.section == ADVERSE_EVENTS and not passage.place):
            return ""
        return clipped(passage.topic, 2 * WORDS_IN_AN_ARM)

    def body(self, passage: Passage, lines: Sequence[Line], limit: int) -> str:
        """Writes a passage without its heading. Only `lines` are shown, and running text is cut to `limit` words."""
        if passage.kind == "title" and _outcome_above(self.trial, lines[0]):
            return ""  # Its heading says it all.
        if passage.kind == "row":
            return self._row(passage, lines)
        if passage.kind == ARMS:
            return _arms(self.trial) or "; ".join(line.text for line in lines)
        if passage.kind == LIMITS:
            return "; ".join(line.text for line in lines)
        if passage.kind == "Design":
            return self._design(lines[0].text)
        if passage.kind == "Sites listed" and self.words.isdisjoint(concepts(lines[0].text.split(": ")[-1])):
            return lines[0].text.rpartition(": ")[0] if lines[0].text.count(": ") > 1 else lines[0].text
        text = self._analysis(lines[0]) or excerpt(lines[0].text, self.statement, limit)
        return text.rstrip(".,;: ")

    def _design(self, text: str) -> str:
        """Shortens the design line. Triple- and quadruple-blind also become "double-blind", as papers call them."""
        text = re.sub(r"(triple|quadruple)-blind", r"double-blind (\1)", text.replace("interventional, ", ""))
        masked = re.search(r" \(masked: [^)]*\)", text)
        if masked and "single" not in text and not re.search(r"(?i)masked|blinded|aware|kn[eo]w", self.statement):
            text = text.replace(masked[0], "")
        return text.removesuffix(", purpose: treatment")

    def _row(self, passage: Passage, lines: Sequence[Line]) -> str:
        names = _short_names([line.headings[-1] if line.headings else "" for line in lines])
        parts = [line.text.removeprefix(f"{passage.label}: ").partition("; ") for line in lines]
        values = [_shorter(value) for value, _, _ in parts]
        if not self.has_numbers and self.words.isdisjoint(concepts("interval range deviation error analysed")):
            values = [_SPREAD.sub("", value) for value in values]
        outcome = _outcome_above(self.trial, lines[0])
        if outcome and len(outcome.unit) > 8:  # Give a long unit only with the first value.
            values[1:] = [value.replace(f" {outcome.unit}", "") for value in values[1:]]
        notes = [excerpt(note, self.statement, WORDS_IN_A_NOTE) for _, _, note in parts]
        shared = notes[0] if len(set(notes)) == 1 else ""
        cells = (
            f"{name} {value}" + f" ({note})" * (note != shared)
            for name, value, note in zip(names, values, notes, strict=True)
        )
        text = ": ".join(filter(None, (clipped(passage.label, WORDS_IN_A_TITLE), ", ".join(cells))))
        return "; ".join(filter(None, (text, shared, self._contrast(lines, names))))

    def _contrast(self, lines: Sequence[Line], names: Sequence[str]) -> str:
        check = self.case.check
        if check is None or sum(link.figure.is_exact and link.right > 0.5 for link in check.links) > 3:
            return ""
        found = [check.view.index.arm_of_line.get(LineKey(self.role, line.section, line.index)) for line in lines]
        arms = {each[1]: name for each, name in zip(found, names, strict=True) if each and name != "Total"}
        row = next((each[0] for each in found if each), None)
        return row_contrast(row, list(arms), list(arms.values())) if row else ""

    def _analysis(self, line: Line) -> str:
        outcome = _outcome_above(self.trial, line)
        analysis = next((each for each in outcome.analyses if each.line == line.index), None) if outcome else None
        if outcome is None or analysis is None:
            return ""
        names = _short_names([group.title for group in outcome.groups])
        titles = " vs ".join(outcome.groups[place].title for place in analysis.groups)
        figures = line.text.removeprefix(f"Analysis of {titles}: ").removesuffix(f"; {analysis.notes}")
        method = re.search(r", method: (?:(?!, test of).)*", figures)
        if method and len(concepts(method[0]) & self.words) == 0:
            figures = figures.replace(method[0], "")
        compared = " vs ".join(names[place] for place in analysis.groups) if len(names) > 2 else "Analysis"
        verdict = is_significant(analysis)
        text = f"{compared}: {_shorter(figures)}" + (f", {'not ' * (not verdict[0])}significant" if verdict else "")
        if not verdict and "superior" in self.statement and (by_interval := significance_by_interval(analysis)):
            text += f", {'not ' * (not by_interval[0])}significant for superiority"
        is_telling = len((concepts(analysis.notes) & self.words) - concepts(f"{text} {outcome.title} {titles}")) > 1
        if analysis.notes and (is_telling or len(outcome.analyses) > len(names) - 1 or "inferior" in figures):
            text += f" ({excerpt(analysis.notes, self.statement, WORDS_IN_A_NOTE if is_telling else 10)})"
        return text


def _outcome_above(trial: Trial, line: Line) -> Outcome | None:
    """Returns the outcome, period or baseline measure that a line belongs to, if any."""
    if line.section != RESULTS or trial.is_extract:
        return None
    outcome = max((each for each in trial.tables.outcomes if each.line <= line.index), key=_line, default=None)
    if outcome is None or outcome.line == line.index:
        return outcome
    return outcome if line.headings and line.headings[0].endswith(outcome.title) else None


def _line(outcome: Outcome) -> int:
    return outcome.line


def _shorter(text: str) -> str:
    for pattern, short in _SHORTER:
        text = pattern.sub(short, text)
    return text


def _short_names(titles: Sequence[str]) -> list[str]:
    """Shortens arms' titles and drops the bracketed parts that several share, as long as they stay distinct."""
    brackets = Counter(found for title in titles for found in set(_BRACKET.findall(title)))
    bare = [_BRACKET.sub(lambda found: found[0] * (brackets[found[0]] == 1), title) for title in titles]
    ways = ([clipped(title, WORDS_IN_AN_ARM) for title in bare], bare)
    return next((way for way in ways if len(set(way)) == len(set(titles)) and all(way)), list(titles))


def _arms(trial: Trial) -> str:
    """Lists the trial's arms, each with its type and any interventions that its title does not name."""
    described = []
    for arm in trial.tables.arms[:8]:
        given = [name for name in arm.interventions if not concepts(name) <= concepts(arm.group.title)]
        about = ", ".join(filter(None, (arm.kind, *(clipped(name, WORDS_IN_AN_ARM) for name in given[:3]))))
        described.append(clipped(arm.group.title, 2 * WORDS_IN_AN_ARM) + f" ({about})" * bool(about))
    count = len(trial.tables.arms)
    has_lines = any(line.text.startswith("Arm: ") for line in trial.lines(INTERVENTION))
    return f"{count} arm{'s' * (count > 1)}: {'; '.join(described)}" if count and has_lines else ""
