"""Sends flagged claims to the user's own language model, and keeps only the answers that can be verified."""
