"""A described patient, checked against the entry criteria one by one."""
