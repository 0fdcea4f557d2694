"""Statements and labels read from files, and results written to files."""
