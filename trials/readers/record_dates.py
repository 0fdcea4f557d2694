"""Parses a record's date, as the registry writes it or as another program has reformatted it."""

import logging
import re
from contextlib import suppress
from datetime import datetime

DAY_FORMS = ("%Y %m %d", "%Y%m%d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d %m %Y", "%m %d %Y")
MONTH_FORMS = ("%Y %m", "%B %Y", "%b %Y", "%m %Y")
TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")

logger = logging.getLogger(__name__)


def iso_date(written: str, trial_id: str) -> str | None:
    """Returns YYYY-MM-DD, or YYYY-MM if no day is given. An ambiguous date (01/02/2024) gives None and a warning."""
    parts = " ".join(re.findall(r"\w+", TIME_OF_DAY.sub("", written)))
    readings = set()
    # strptime also takes one-digit fields that run together, so "202412" would pass for 2 January.
    for form in () if parts.isdecimal() and len(parts) != len("YYYYMMDD") else (*DAY_FORMS, *MONTH_FORMS):
        with suppress(ValueError):
            day = datetime.strptime(parts, form).date().isoformat()
            readings.add(day if form in DAY_FORMS else day[: len("YYYY-MM")])
    if len(readings) == 1:
        return readings.pop()
    if written:
        logger.warning(
            "The date of %s, %r, is ambiguous or invalid, so the record is shown as undated. Write it as YYYY-MM-DD.",
            trial_id or "the record",
            written[:40],
        )
    return None
