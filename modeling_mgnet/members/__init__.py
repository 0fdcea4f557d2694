"""The networks that an ensemble can hold."""
