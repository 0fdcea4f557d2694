"""Statements made from trials' own lines and tables, labelled by construction."""
