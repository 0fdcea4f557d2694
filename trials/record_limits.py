"""How large a trial may be. Each limit is far above the registry's largest records."""

MAX_FILE_BYTES = 200 * 2**20
MAX_NESTING = 40
MAX_LINES = 200_000
"""In each section."""
MAX_TEXT_CHARACTERS = 100_000
"""In one field or line."""
