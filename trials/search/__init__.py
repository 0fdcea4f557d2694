"""Word search over a trial's lines."""
