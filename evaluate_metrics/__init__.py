"""Metrics, as evaluate modules."""
