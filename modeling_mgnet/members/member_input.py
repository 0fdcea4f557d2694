"""The text that a member reads. Members know nothing else of a statement or a trial."""

from dataclasses import dataclass
from typing import Literal

LINE_FEATURE_COUNT = 37

TextForm = Literal["no premise", "one text", "bare lines", "lines", "lines with trials", "lines with features"]
"""How a member wants its premise. "lines" keep their headings on whole records, and "bare lines" never do."""


@dataclass(frozen=True)
class MemberInput:
    statement: str
    premise: str = ""
    """The premise, for the members that read it as one text."""
    lines: tuple[str, ...] = ()
    """The premise, for the members that read it as separate lines."""
    line_trials: tuple[str, ...] = ()
    """Which trial each line is from."""
    line_features: tuple[list[float], ...] = ()
    """`LINE_FEATURE_COUNT` numbers for each line."""
    other_statement: str = ""
    """The second statement of a pair, for the joint network."""
