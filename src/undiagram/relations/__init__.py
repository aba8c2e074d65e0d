"""Constituents to scored candidates for relationships."""
