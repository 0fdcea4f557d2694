"""Finds where a statement on two trials names one by its id, its acronym or its drug, and puts its role there.

The arithmetic and the members know two trials as NLI4CT does: the primary trial and the secondary trial.
"""

import re
from dataclasses import dataclass, replace

from mgnet_ctr.statements.query import Query, Role
from mgnet_ctr.trials.search.wording import concepts
from mgnet_ctr.trials.trial import INTERVENTION, Trial

_ACRONYM = re.compile(r"(?:; |\()([A-Z][\w-]*[A-Z\d][\w-]*(?: [A-Z\d][A-Z\d-]*){0,2})(?:\)|$)")
_BY_A_WORD = re.compile(r"(?i)\bthe ([\w-]+) (?:trial|study)\b(?! of)|\bthe (?:trial|study) of ([\w-]+)")
_IN_ORDER: dict[str, Role] = {"first": "primary", "second": "secondary"}


@dataclass(frozen=True)
class Renaming:
    query: Query
    """The query, with "the primary trial" and "the secondary trial" in place of the names."""
    changes: tuple[tuple[int, int, int], ...] = ()
    """For each name: its start and end in the original statement, and the length of what replaced it."""

    def original_place(self, place: int, is_end: bool) -> int:
        for start, end, length in self.changes:
            if start < place < start + length:
                return end if is_end else start
            place += (end - start - length) * (place >= start + length)
        return place


def with_roles(query: Query) -> Renaming:
    if query.secondary is None:
        return Renaming(query)
    text = query.statement
    found: dict[tuple[int, int], Role] = {}
    names = {role: _names(trial) for role, trial in query.trials.items()}
    for role, own in names.items():
        for name in own - set().union(*(other for other in names.values() if other is not own)):
            pattern = rf"(?:\b(?i:the) )?(?:(?i:trial|study) )?(?<![\w-]){name}(?![\w-])(?: (?i:trial|study)\b)?"
            found |= {match.span(): role for match in re.finditer(pattern, text)}
    for match in _BY_A_WORD.finditer(text):
        word = (match[1] or match[2]).lower()
        holders = [role for role, trial in query.trials.items() if _treatments(trial) >= concepts(word) > frozenset()]
        if role_of_word := _IN_ORDER.get(word) or (holders[0] if len(holders) == 1 else None):
            found.setdefault(match.span(), role_of_word)

    pieces, changes, done = [], [], 0
    for (start, end), role in sorted(found.items(), key=lambda item: (item[0][0], -item[0][1])):
        if start >= done:
            pieces += [text[done:start], words := f"{'the' if start else 'The'} {role} trial"]
            changes.append((start, end, len(words)))
            done = end
    return Renaming(replace(query, statement="".join(pieces) + text[done:], typed=""), tuple(changes))


def _names(trial: Trial) -> set[str]:
    """Returns regular expressions for a trial's id and acronyms.

    The id matches in any letter case. An acronym does not, since one such as "CARE" is also a word.
    """
    titles = [trial.title, *(line.text for line in trial.lines(INTERVENTION) if line.text.startswith("Title: "))]
    ids = {f"(?i:{re.escape(trial.id)})"} if any(map(str.isdigit, trial.id)) else set()
    acronyms = {name for title in titles for name in _ACRONYM.findall(title)[-1:]}
    # "(HF)" in a title explains an abbreviation, unless it ends the title or follows its semicolon.
    return ids | {
        re.escape(name)
        for name in acronyms
        if any(title.endswith((name, f"({name})")) for title in titles) and len(name) > 3
    }


def _treatments(trial: Trial) -> frozenset[str]:
    names = (name for arm in trial.tables.arms for name in (arm.group.title, *arm.interventions))
    return concepts(" ".join(names)) - concepts("primary secondary clinical phase arm")
