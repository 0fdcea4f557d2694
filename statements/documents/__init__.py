"""Reads papers in several formats, and splits them into blocks of text and sentences."""
