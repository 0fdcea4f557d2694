"""Gives each sentence of a paper a context of bounded size, so that an audit's time is linear in the paper's length."""

import re
from collections.abc import Iterator

from mgnet_ctr.statements.claims.context import SENTENCES_BEFORE, abbreviations, read_context
from mgnet_ctr.statements.documents.passages import Paper, Passage
from mgnet_ctr.statements.fields import MAX_STATEMENT_CHARACTERS

MOST_OF_A_KIND = 2
_GROUP_SIZES = re.compile(r"(?i)(?:random|assigned|allocated).*\d|\d.*(?:random|assigned|allocated)")


def contexts(paper: Paper) -> Iterator[tuple[Passage, str]]:
    """Yields each passage to check with its context: its abbreviations, key definitions and the text before it."""
    defined = abbreviations(each.block.text for each in paper.blocks)
    shared = _definitions(paper)
    header = ""
    headers = [header := each.block.text if each.block.kind == "header" else header for each in paper.blocks]
    for number, passage in enumerate(paper.passages):
        if passage.unchecked:
            continue
        if passage.caption is None:
            earlier = paper.passages[max(number - SENTENCES_BEFORE, 0) : number]
            before = [each.statement for each in earlier if not each.unchecked and each.caption is None]
        else:
            before = [
                f"{text[:MAX_STATEMENT_CHARACTERS].rstrip('.')}."
                for text in (headers[passage.block], passage.caption)
                if text
            ]
        nearby = [*(each for each in shared if each not in (*before, passage.statement)), *before, passage.statement]
        whole = re.findall(r"[\w-]+", " ".join(nearby))
        words = dict.fromkeys(part.removesuffix("s") for word in whole for part in (word, *word.split("-")))
        yield passage, " ".join([*(f"{defined[word]} ({word})." for word in words if word in defined), *nearby])


def _definitions(paper: Paper) -> list[str]:
    """Returns the first sentences that give the arms' nicknames, the arms' sizes and the primary outcome."""
    own = [each.statement for each in paper.passages if not each.unchecked and each.caption is None]
    read = [(text, read_context(text)) for text in own if re.search(r"primary|(?:group|arm)[)\];,]", text)]
    kinds = (
        [text for text, context in read if context.nicknames],
        [text for text in own if _GROUP_SIZES.search(text)],
        [text for text, context in read if context.primary_outcome][:1],
    )
    return list(dict.fromkeys(text for texts in kinds for text in texts[:MOST_OF_A_KIND]))
