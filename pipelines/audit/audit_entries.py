"""Writes what an audit found as plain dicts, each tied to its place in the paper and its line in the record."""

from typing import Any

from mgnet_ctr.pipelines.audit.harm_audit import HarmReport
from mgnet_ctr.pipelines.audit.outcome_audit import OutcomeReport
from mgnet_ctr.statements.documents.document import Block
from mgnet_ctr.statements.documents.passages import Paper, Passage, exhibit_name
from mgnet_ctr.trials.trial import ADVERSE_EVENTS, RESULTS, Trial

MOST_SENTENCES = 5
"""The most sentences listed for one outcome or harm."""

Entry = dict[str, Any]


def block_entry(block: Block) -> Entry:
    level = block.level if block.kind == "heading" else 0
    return {
        "kind": block.kind,
        "text": block.text,
        "page": block.page_at(0),
        "level": level,
        "cells": list(block.cells),
    }


def passage_entry(paper: Paper, passage: Passage) -> Entry:
    block, _, section = paper.blocks[passage.block]
    is_afloat = bool(block.cells and block.pages)  # A PDF's table may float outside its section.
    place: Entry = {
        "block": passage.block,
        "start": passage.start,
        "end": passage.end,
        "page": block.page_at(passage.start),
    }
    place |= {"section": "" if is_afloat else section, "paragraph": passage.paragraph}
    table = None if passage.caption is None else exhibit_name(passage.caption) or "Table"
    return {"statement": passage.statement, "place": place | {"table": table}}


def sentence_entry(paper: Paper, passage: Passage, result: Entry) -> Entry:
    cells = paper.blocks[passage.block].block.cells
    claims = [
        claim | {"place": _claim_place(passage, cells, claim["start"], claim["end"])} for claim in result["claims"]
    ]
    return passage_entry(paper, passage) | result | {"claims": claims}


def _claim_place(passage: Passage, cells: tuple[str, ...], start: int, end: int) -> Entry | None:
    """Maps a span of the statement to its place in the paper. A span over several cells is placed in the first."""
    if not cells:
        shift = passage.end - len(passage.statement)
        return (
            {"cell": None, "start": max(start + shift, passage.start), "end": end + shift}
            if end + shift > passage.start
            else None
        )
    sources = [source for source in passage.sources[start:end] if source]
    if not sources:
        return None
    cell = sources[0][0]
    places = [place for own, place in sources if own == cell]
    return {"cell": cell, "start": places[0], "end": places[-1] + 1}


def outcome_entry(paper: Paper, trial: Trial, report: OutcomeReport) -> Entry:
    names = ("type", "title", "time_frame", "status", "called", "finding", "note")
    return {name: getattr(report, name) for name in names} | {
        "sentences": [passage_entry(paper, each) for each in report.passages[:MOST_SENTENCES]],
        "evidence": [] if report.line is None else [_line_entry(trial, RESULTS, report.line)],
    }


def harm_entry(paper: Paper, trial: Trial, report: HarmReport) -> Entry:
    """Writes a harm's entry. An unmentioned harm counts as omitted only in a full paper, and only if someone had it."""
    groups = trial.tables.events.groups
    is_owed = not paper.is_abstract and any(each.affected for each in report.counts)
    return {
        "kind": report.kind,
        "title": report.title,
        "is_serious": report.is_serious,
        "arms": [
            {"arm": groups[each.group].title, "affected": each.affected, "at_risk": each.at_risk}
            for each in report.counts
        ],
        "mentioned": bool(report.passages),
        "finding": "omitted" if is_owed and not report.passages else None,
        "sentences": [passage_entry(paper, each) for each in report.passages[:MOST_SENTENCES]],
        "evidence": [_line_entry(trial, ADVERSE_EVENTS, each.line) for each in report.counts],
    }


def _line_entry(trial: Trial, section: str, index: int) -> Entry:
    line = trial.sections[section].lines[index]
    return {"trial": "primary", "section": section, "index": index, "text": line.text, "context": line.context}
