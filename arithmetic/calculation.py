"""What the arithmetic found out about a statement or one of its clauses."""

from dataclasses import dataclass

from mgnet_ctr.statements.query import LineKey


@dataclass(frozen=True, slots=True)
class Calculation:
    holds: bool | None
    """Whether the text is true, or None where the figures alone do not settle it."""
    text: str
    """The calculation in words: "131/532 (24.6%) is under 25%, as stated"."""
    lines: tuple[LineKey, ...]
    """The lines whose numbers were used, most relevant first."""
