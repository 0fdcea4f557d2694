"""The lines of a case, written as text for the members."""
