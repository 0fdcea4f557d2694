"""The `predict` command, for files of statements."""
