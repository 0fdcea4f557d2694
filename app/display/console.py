"""Prints styled lines to a terminal, or plain ones to a pipe."""

import re
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.text import Text

from mgnet_ctr.statements.query import CONTRADICTION
from mgnet_ctr_app.printable import printable

DISCLAIMER = "Not for clinical decisions."


def print_lines(lines: list[Text]) -> None:
    console = Console(soft_wrap=True)
    if console.is_terminal:  # Piped output is not wrapped, so that grep sees whole lines.
        lines = [part for line in lines for part in _wrapped(line, console)]
    with console.capture() as captured:  # Captured, because rich exits by itself if it prints to a closed pipe.
        console.print(Text("\n").join(lines))
    print(captured.get(), end="")


def signed(sign: str, colour: str, text: str, indent: int = 3) -> Text:
    """Makes a line such as `✗ "34": the record says 30`."""
    return Text.assemble(" " * indent, (sign, colour), f" {printable(text)}")


def highlighted(pieces: Iterable[dict[str, Any]]) -> Text:
    """Joins a statement's pieces, with the contradicted ones in red."""
    line = Text()
    for piece in pieces:
        wrong = "red reverse" if piece["is_whole"] else "red underline"  # A figure stands out from its clause.
        line.append(printable(piece["text"]), wrong if piece["label"] == CONTRADICTION else None)
    return line


def _wrapped(line: Text, console: Console) -> list[Text]:
    """Wraps a line so that its continuations start under its first word, not under its number or sign."""
    indent = re.match(r" *(?:(?:\d+\.|[✗✓?-]) )?", line.plain).end()  # type: ignore[union-attr]
    first, *rest = line[indent:].wrap(console, max(console.width - indent, 20))
    return [line[:indent] + first, *(Text(" " * indent) + part for part in rest)]
