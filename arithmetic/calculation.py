"""What the arithmetic found out about a statement."""

from dataclasses import dataclass

from mgnet_ctr.statements.query import LineKey


@dataclass(frozen=True, slots=True)
class Calculation:
    holds: bool | None
    """Whether the whole statement is true, or None where only a part of it was understood."""
    text: str
    """The work, in words: "131/532 = 24.6%, which is under 25%"."""
    lines: tuple[LineKey, ...]
    """The lines whose numbers were used, most telling first."""
