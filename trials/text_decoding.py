"""Turns the bytes of a file into text."""

from bs4 import UnicodeDammit


def decoded(content: bytes) -> str:
    """Spreadsheets and editors save text as UTF-8, Windows-1252, or UTF-16 with a byte order mark."""
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
