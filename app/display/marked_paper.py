"""Prepares an audit's marked-up paper for the report, and the record lines that its marks link to."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from mgnet_ctr.statements.query import CONTRADICTION, NOT_ADDRESSED
from mgnet_ctr.trials.trial import SECTIONS
from mgnet_ctr_app.display.audit_summary import SKIP_REASONS, SKIPPED, Audit
from mgnet_ctr_app.display.marking import Claim, Note, pieces, wrong_notes

TABLE_KINDS = ("header", "row")


def marked_parts(audit: Audit) -> list[dict[str, Any]]:
    """Returns the paper's marked-up blocks in groups. Each group is a table, or the text between tables."""
    marks: dict[tuple[int, int | None], list[Claim]] = defaultdict(list)  # By block and cell.
    notes: dict[int, list[Note]] = defaultdict(list)
    for sentence in audit["sentences"]:
        block = sentence["place"]["block"]
        notes[block] += wrong_notes(sentence["statement"], sentence["claims"])
        for claim in sentence["claims"]:
            if place := claim["place"]:
                marks[block, place["cell"]].append(claim | place | {"evidence": _cited_lines(claim)})
    for skipped in audit["skipped"]:
        reason = SKIP_REASONS.get(skipped["reason"], skipped["reason"])
        marks[skipped["place"]["block"], None].append(skipped["place"] | {"label": SKIPPED, "record": reason})

    blocks = []
    for index, block in enumerate(audit["document"]["blocks"]):
        own = marks[index, None]
        if block["kind"] in TABLE_KINDS:
            cells = [pieces(cell, marks[index, column]) for column, cell in enumerate(block["cells"])]
            content = {"cells": cells, "is_skipped": any(mark["label"] == SKIPPED for mark in own)}
        else:
            content = {"pieces": pieces(block["text"], own)}
        blocks.append(block | content | {"index": index, "wrong": notes[index]})
    runs = groupby(blocks, key=lambda block: block["kind"] in TABLE_KINDS)
    return [{"is_table": is_table, "blocks": list(run)} for is_table, run in runs]


def cited_record(audit: Audit) -> list[dict[str, Any]]:
    """Returns the cited lines in the record's order, grouped by heading, each with the places that cite it."""
    citations = [(line, None) for each in (*audit["outcomes"], *audit["harms"]) for line in each["evidence"]]
    for sentence in audit["sentences"]:
        cited = [line for claim in sentence["claims"] for line in _cited_lines(claim)]
        cited += sentence["evidence"][:1] if sentence["label"] == CONTRADICTION else []
        citations += [(line, sentence["place"]) for line in cited]

    lines: dict[tuple[int, int], dict[str, Any]] = {}
    for line, place in citations:
        entry = lines.setdefault((SECTIONS.index(line["section"]), line["index"]), line | {"places": {}})
        if place:
            entry["places"][place["block"]] = place
    groups = groupby((lines[key] for key in sorted(lines)), key=lambda line: (line["section"], line["context"]))
    return [{"section": section, "context": context, "lines": list(group)} for (section, context), group in groups]


def line_anchor(line: dict[str, Any]) -> str:
    return f"record-{SECTIONS.index(line['section'])}-{line['index']}"


def _cited_lines(claim: Claim) -> list[dict[str, Any]]:
    """Returns the lines that a claim cites: all for the arithmetic, none if unaddressed, and otherwise the best."""
    if claim["label"] == NOT_ADDRESSED:
        return []
    return claim["evidence"] if claim["judged_by"] == "arithmetic" else claim["evidence"][:1]
