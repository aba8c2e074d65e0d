"""Finds where a finished graph may be wrong or incomplete, and warns of it."""
