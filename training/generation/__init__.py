"""Exactly labelled statements, generated from trials."""
