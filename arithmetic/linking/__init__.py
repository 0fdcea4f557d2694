"""Finds the cell of the record that each figure refers to."""
