"""Check statements against clinical trial reports."""
