"""Boxes and arrows of no stricter notation."""
