"""Reads the JSON of the registry's API, one part of the record a file."""
