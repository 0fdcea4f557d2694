"""Compares figures with their cells, and puts the work into words."""
