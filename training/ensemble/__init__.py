"""Joins trained members, and calibrates them."""
