"""Reads a paper or a protocol as a `Trial`, so that statements can be checked against it."""

from pathlib import Path

from mgnet_ctr.statements.documents.document_files import read_document
from mgnet_ctr.statements.documents.passages import read_paper
from mgnet_ctr.statements.documents.section_names import PaperPart
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.readers.section_builder import finish_sections, new_builders
from mgnet_ctr.trials.readers.text_headings import section_heading, section_of_sentence
from mgnet_ctr.trials.trial import INTERVENTION, RESULTS, Trial


def read_paper_trial(path: Path) -> Trial:
    """Builds a `Trial` with one line for each sentence or table row about the paper's own trial, under its headings."""
    paper = read_paper(read_document(path))
    passages = [each for each in paper.passages if each.is_own]
    if not passages:
        raise InputError("It has no sentences or table rows about a trial.")
    builders = new_builders()
    for passage in passages:
        headings = [passage.caption] if passage.caption else paper.blocks[passage.block].section.split(" > ")
        named = [found.section for found in map(section_heading, headings) if found and not found.is_general]
        if named and named[-1] not in (INTERVENTION, RESULTS):
            section = named[-1]
        else:
            usual = RESULTS if named[-1:] == [RESULTS] or passage.part is PaperPart.RESULTS else None
            section = section_of_sentence(f"{passage.caption or ''} {passage.statement}", usual)
        builders[section].add(passage.statement, headings)
    return Trial("", finish_sections(builders), title=paper.title)
