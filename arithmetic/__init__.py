"""Checks the figures of a statement against its trials' tables."""
