"""The data that members learn from."""
