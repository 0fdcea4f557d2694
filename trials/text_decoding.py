"""Turns the bytes of a file into text."""

from bs4 import UnicodeDammit


def decoded(content: bytes) -> str:
    """Decodes UTF-8, Windows-1252, or UTF-16 with a byte order mark, as spreadsheets and editors save text."""
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
