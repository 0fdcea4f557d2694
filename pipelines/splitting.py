"""Splits a statement into clauses, runs the arithmetic on each, and words it for the members."""

import re
from dataclasses import replace

from mgnet_ctr.arithmetic.calculator import ClauseCheck, check_clauses
from mgnet_ctr.pipelines.cases import Case, domain_of
from mgnet_ctr.pipelines.shortlisting import prepare_case
from mgnet_ctr.statements.claims.clauses import Clause, Sentence, split_claims
from mgnet_ctr.statements.claims.context import read_context
from mgnet_ctr.statements.claims.typography import plain_signs
from mgnet_ctr.statements.query import Query


def cases_of(query: Query, uses_arithmetic: bool) -> list[Case]:
    """Returns one case for each clause. NLI4CT's statements, and all statements in the papers' systems, stay whole."""
    if not uses_arithmetic:
        return [prepare_case(query)]
    cases = [prepare_case(clause, check) for clause, check in worded_clauses(query)]
    return cases or [Case(query)]  # A mere reference claims nothing, so it has no lines.


def worded_clauses(query: Query) -> list[tuple[Query, ClauseCheck]]:
    is_whole = domain_of(query) == "benchmark"
    sentence = split_claims(query.statement, is_whole)
    return [
        (query if is_whole else replace(query, statement=_worded(sentence, check.clause, query.context)), check)
        for check in check_clauses(query, sentence)
    ]


def _worded(sentence: Sentence, clause: Clause, context: str) -> str:
    """Rewrites a clause as a sentence, dropping references and expanding the abbreviations that its context defines."""
    pairs = zip(plain_signs(sentence.original), sentence.text, strict=True)
    text = "".join(own if kept != " " else " " for own, kept in pairs)[clause.start : clause.end]
    text = re.sub(r" (?=[,;.)])", "", " ".join(text.split()))
    if text.startswith("(") and text.find(")") in (-1, len(text) - 1):
        text = text.strip("()., ")
    for short, long in read_context(context).abbreviations.items():
        if short in text and long.lower() not in text.lower() and f"({short}" not in text:
            text = re.sub(rf"\b{re.escape(short)}\b", lambda found, long=long: f"{long} ({found[0]})", text, count=1)  # type: ignore[misc]
    return f"{text[:1].upper()}{text[1:]}."
