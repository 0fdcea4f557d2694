"""The audit of a whole paper: its sentences, its outcomes and its harms."""
