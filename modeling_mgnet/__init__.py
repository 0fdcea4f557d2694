"""The models and their ensemble."""
