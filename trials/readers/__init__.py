"""One reader for each format of trial."""
