"""Candidates to a parse graph."""
