"""Makes text from users and records safe to show."""

import re
import sys

# Control codes drive a terminal, and direction overrides make text read as something else.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Returns `text` on one line, with each control character written out as its escape."""
    line = re.sub(r"[\t\r\n]+", " ", str(text))
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), line)


def say(message: object) -> None:
    """Prints progress or an error to standard error, so that standard output holds only results."""
    print(printable(message), file=sys.stderr)
