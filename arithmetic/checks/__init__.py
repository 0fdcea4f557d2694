"""Compares figures with their cells, and explains each comparison in words."""
