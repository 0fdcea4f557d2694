"""How large a trial may be. Each limit is far above real records."""

from mgnet_ctr.trials.errors import InputError

MAX_FILE_BYTES = 100_000_000
MAX_DOCUMENT_BYTES = 20_000_000
"""The limit for XML and plain text files, which hold one study."""
MAX_JSON_VALUES = 5_000_000
"""Small values take many times their size in memory."""
MAX_XML_TAGS = 1_000_000
MAX_NESTING = 40
MAX_GROUPS = 500
"""The limit on a trial's arms, and on a table's columns."""
MAX_OUTCOMES = 5_000
"""The limit on outcomes, on baseline measures, and on periods of the participant flow."""
MAX_LINES = 200_000
"""The limit on the lines of one section."""
MAX_SECTION_CHARACTERS = 50_000_000
"""This limit counts each line's headings too, since a small file can repeat them many times."""
MAX_TEXT_CHARACTERS = 100_000
"""The limit on one field or line."""


def check_limit(amount: int, limit: int, subject: str, units: str) -> None:
    if amount > limit:
        raise InputError(f"{subject} has more than the limit of {limit:,} {units}.")
