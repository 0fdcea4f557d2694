"""Trials, their readers and the registry client."""
