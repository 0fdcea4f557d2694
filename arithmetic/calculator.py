"""Checks a statement clause by clause, and decides the clauses that its figures settle."""

from dataclasses import dataclass, replace

from mgnet_ctr.arithmetic.calculation import Calculation
from mgnet_ctr.arithmetic.checks.facts import facts_for
from mgnet_ctr.arithmetic.checks.notes import Note, notes_on
from mgnet_ctr.arithmetic.checks.steps import lines_of, worked_steps
from mgnet_ctr.arithmetic.linking.arm_mentions import TRIAL_ROLE
from mgnet_ctr.arithmetic.linking.candidates import Candidates
from mgnet_ctr.arithmetic.linking.cells import Origin, RowKind
from mgnet_ctr.arithmetic.linking.clause_view import ClauseView
from mgnet_ctr.arithmetic.linking.link_features import doubt, has_other_statistic
from mgnet_ctr.arithmetic.linking.link_model import Link, fitted_model
from mgnet_ctr.arithmetic.linking.other_readings import without_explained_doubts
from mgnet_ctr.arithmetic.linking.row_headings import with_headings_checked
from mgnet_ctr.arithmetic.linking.rows.row_index import row_index
from mgnet_ctr.statements.claims.clauses import Clause, Sentence, split_claims
from mgnet_ctr.statements.claims.figure import Part
from mgnet_ctr.statements.claims.verbal_figures import NEGATION
from mgnet_ctr.statements.query import Query

SURE, SURE_BY_NUMBERS = 0.8, 0.9
"""The link probability needed to decide a clause without the verdict member.

The second applies where other figures identify the table, and some words may be unmatched.
"""
IDENTIFYING_RARITY = 1.3
"""The summed rarity at which the figures that match a table identify it, whatever the clause's words."""


@dataclass(frozen=True)
class ClauseCheck:
    view: ClauseView
    links: tuple[Link, ...] = ()
    """One for each of the clause's figures."""
    calculation: Calculation | None = None
    swapped_arms: tuple[tuple[int, int], ...] = ()
    """The character spans of arm names whose figures the record posts for another arm."""
    notes: tuple[Note, ...] = ()
    """Hints for the verdict member, where the figures do not settle a clause on whole records."""

    @property
    def clause(self) -> Clause:
        return self.view.clause


def calculate(query: Query) -> Calculation | None:
    """Checks a statement's figures.

    `holds` is None if they do not settle it, and the result is None if there is nothing to report.
    """
    checks = check_clauses(query, split_claims(query.statement))
    found = [check.calculation for check in checks if check.calculation]
    if false := [each for each in found if each.holds is False]:
        return _joined(False, false)
    is_true = len(found) == len(checks) and all(each.holds for each in found)
    return _joined(is_true or None, found) if found else None


def _joined(holds: bool | None, parts: list[Calculation]) -> Calculation:
    lines = dict.fromkeys(line for part in parts for line in part.lines)
    return Calculation(holds, "; ".join(part.text for part in parts), tuple(lines))


def check_clauses(query: Query, sentence: Sentence) -> list[ClauseCheck]:
    index = row_index(query)
    return [_check(Candidates(ClauseView(query, sentence, clause, index))) for clause in sentence.clauses]


def _check(candidates: Candidates) -> ClauseCheck:
    view = candidates.view
    links = with_headings_checked(fitted_model().links(candidates), candidates)
    links = without_explained_doubts(links, candidates)
    check = ClauseCheck(view, tuple(links), swapped_arms=_swapped_arms(links, candidates))
    if wrong := [link for link in links if _is_surely_wrong(link, links, candidates)]:
        return replace(check, calculation=Calculation(False, worked_steps(wrong, view.sentence), lines_of(wrong)))
    if _is_surely_right(links, view):
        return replace(check, calculation=Calculation(True, worked_steps(links, view.sentence), lines_of(links)))
    if view.query.has_extracts:
        return replace(check, calculation=facts_for(links, candidates))
    notes = tuple(notes_on(links, candidates))
    lines = lines_of(link for link in links if max(link.right, link.wrong) > 0.5)
    lines = tuple(dict.fromkeys([*lines, *(line for note in notes for line in note.lines)]))
    facts = Calculation(None, "; ".join(note.text for note in notes), lines) if notes and lines else None
    return replace(check, calculation=facts, notes=notes)


def _swapped_arms(links: list[Link], candidates: Candidates) -> tuple[tuple[int, int], ...]:
    names = {
        (mention.start, mention.end)
        for link in links
        if link.best and link.wrong > 0.5 and candidates.is_posted_for_another_arm(link.best)
        if (mention := candidates.view.arms_in(link.best.row).of_run.get(link.figure.run))
    }
    return tuple(sorted(names)) if len(names) > 1 else ()


def _accounts_for_every_word(links: list[Link], view: ClauseView) -> bool:
    """Whether the clause has every word of the linked rows' labels, and no other word that could change its meaning."""
    linked = [link.best for link in links if link.best and max(link.right, link.wrong) > 0.5]
    rows = [each.row for each in linked]
    if len(linked) < len(links) or any(
        has_other_statistic(view, row) or not (row.label <= view.words or row.kind is RowKind.ANALYSIS) for row in rows
    ):
        return False
    roles = [found for found in TRIAL_ROLE.finditer(view.sentence.text) if found[1] in view.query.trials]
    left_over = [
        word
        for word in view.unexplained(rows, reads_descriptions=False)
        if not any(found.start() <= word.start < found.end() for found in roles)
    ]
    negations = [word for word in left_over if NEGATION.match(view.sentence.text, word.start)]
    if len(negations) != any(each.figure.relation == "!=" or each.cell.origin is Origin.COMPLEMENT for each in linked):
        return False
    others = [word for word in left_over if word not in negations]
    # Even a common word matters if it is the label of another row, as "women" may be.
    return doubt(others, fitted_model().doubts) == 0 and not any(
        frozenset({word.key}) in view.index.labels for word in others
    )


def _is_in_a_table(link: Link) -> bool:
    """Whether the link is to a table cell.

    A number in running text may be a limit or an exception, so it never decides a clause.
    """
    return link.best is not None and link.best.cell.origin is not Origin.TEXT


def _covers_every_arm(links: list[Link], view: ClauseView) -> bool:
    """Whether the links cover every arm named: "no cases in either A or B" is not confirmed by A's cell alone."""
    linked = [link.best for link in links if link.best and link.best.cell.arms]
    used = {each.row.arms[place] for each in linked for place in each.cell.arms}
    totalled = {arm.trial for arm in used if not arm.position}
    return all(
        any(each.row.arms[place] in used or each.row.arms[place].trial in totalled for place in mention.arms)
        for each in linked
        for mention in view.arms_in(each.row).mentions
    )


def _is_surely_right(links: list[Link], view: ClauseView) -> bool:
    has_result = any(link.figure.part not in (Part.TIME, Part.DOSE, Part.OUTCOME_RANK) for link in links)
    are_right = all(link.right >= SURE and _is_in_a_table(link) for link in links)
    return has_result and are_right and _covers_every_arm(links, view) and _accounts_for_every_word(links, view)


def _is_surely_wrong(link: Link, links: list[Link], candidates: Candidates) -> bool:
    if link.wrong < SURE or link.best is None or not _is_in_a_table(link):
        return False
    table = link.best.row.table
    explained = {other.figure for other in links if other.best and other.right > 0.5 and other.best.row.table == table}
    # Matching numbers are not enough here: a comparison, change or rank depends on the clause's words.
    needs_words = link.figure.part in (Part.COMPARISON, Part.CHANGE, Part.OUTCOME_RANK)
    if candidates.support(explained) >= IDENTIFYING_RARITY and link.wrong >= SURE_BY_NUMBERS and not needs_words:
        return True
    # If several runs of figures are wrong, the statement is probably about something else.
    is_one_slip = all(other.figure.run == link.figure.run for other in links if other.wrong > 0.5)
    return (is_one_slip or bool(_swapped_arms(links, candidates))) and _accounts_for_every_word(links, candidates.view)
