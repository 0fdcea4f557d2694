"""Recipes, data and the trainer."""
