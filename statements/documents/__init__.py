"""Papers in the formats that they come in, as blocks of text and as sentences."""
