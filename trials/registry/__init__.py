"""Downloads and caches ClinicalTrials.gov records."""
