"""The encoding of text that people have saved."""

import math

import charset_normalizer

CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}


def codec_of(content: bytes) -> str | None:
    """Editors and spreadsheets save text as UTF-8, UTF-16 or Windows-1252. None for anything else."""
    # No threshold, and the first that decodes: the library's own ranking can take valid UTF-8 for Windows-1252.
    matches = charset_normalizer.from_bytes(content, cp_isolation=list(CODECS), threshold=math.inf)
    possible = {name for match in matches for name in match.could_be_from_charset}
    return next((codec for name, codec in CODECS.items() if name in possible), None)
