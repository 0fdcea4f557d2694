"""Loads pretrained backbones and makes them fast."""
