"""The ctr-entailment pipeline."""
