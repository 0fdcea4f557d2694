"""Matches the outcomes that a paper names with those that its record lists."""
