"""Fits the model that links figures to cells."""
