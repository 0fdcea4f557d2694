"""Splits a statement into clauses, and finds the figures in them."""
