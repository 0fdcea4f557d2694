"""Checks a described patient against the eligibility criteria, one by one."""
