"""Hierarchies and mind maps."""
