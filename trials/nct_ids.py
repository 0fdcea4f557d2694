"""Recognises NCT ids as people type and paste them."""

import re

# The API also takes ids with fewer digits, but a dropped digit would then name another trial.
NCT_ID = r"NCT[-#:]?(?P<digits>[0-9]{8})"
BARE_ID = re.compile(NCT_ID, re.IGNORECASE)
STUDY_URL = re.compile(
    rf"(?:https?://)?(?:\w+\.)?clinicaltrials\.gov/(?:\w+/)+{NCT_ID}/?(?:[?#].*)?", re.IGNORECASE | re.ASCII
)
UNSEEN = re.compile("[\\s\u200b-\u200f\u2060\ufeff]+")


def nct_id(typed: str) -> str | None:
    """Returns the NCT id in text such as "nct 01234567" or a study's web address, or None for anything else."""
    squeezed = UNSEEN.sub("", typed)
    match = BARE_ID.fullmatch(squeezed) or STUDY_URL.fullmatch(squeezed)
    return f"NCT{match['digits']}" if match else None
