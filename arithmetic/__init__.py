"""Numbers in statements, checked against a trial's tables."""
