"""Builds rows of cells from a record, and finds the rows that a clause may refer to."""
