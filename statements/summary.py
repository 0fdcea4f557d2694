"""Splits pasted text into statements: a summary in Markdown, or paragraphs copied from a PDF."""

from collections.abc import Iterator

from mgnet_ctr.statements.documents.document import Block
from mgnet_ctr.statements.documents.formats.markdown_reader import markdown_blocks
from mgnet_ctr.statements.documents.placed_sentences import placed_sentences
from mgnet_ctr.statements.documents.sentence_breaks import MAX_PARAGRAPH_CHARACTERS
from mgnet_ctr.trials.errors import InputError

MAX_SUMMARY_CHARACTERS = 100_000


def split_summary(text: str) -> list[str]:
    """Returns one statement for each sentence or table row. Wrapped lines are rejoined, and headings are skipped."""
    if len(text) > MAX_SUMMARY_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_SUMMARY_CHARACTERS:,}. Split it.")
    blocks = [block for block in markdown_blocks(text) if block.kind == "header" or any(map(str.isalnum, block.text))]
    for block in blocks:
        if len(block.text) > MAX_PARAGRAPH_CHARACTERS:
            raise InputError(
                f"The paragraph {block.text[:40]!r}... is longer than the limit of {MAX_PARAGRAPH_CHARACTERS:,} "
                "characters. Break it up with blank lines."
            )
    numbered = [*((each.block, each.statement) for each in placed_sentences(blocks)), *_rows(blocks)]
    return [statement for _, statement in sorted(numbered, key=lambda pair: pair[0])]


def context_of(statements: list[str]) -> str:
    """Joins a text's statements into the context that each is checked with. A single statement gets none."""
    return " ".join(statements) if len(statements) > 1 else ""


def _rows(blocks: list[Block]) -> Iterator[tuple[int, str]]:
    header: tuple[str, ...] = ()
    for number, block in enumerate(blocks):
        if block.kind == "header":
            header = block.cells
        elif block.kind == "row":
            values = [f"{head} {cell}".strip() for head, cell in zip(header[1:], block.cells[1:], strict=True) if cell]
            yield number, f"{block.cells[0]}: {', '.join(values)}".strip(": ")
