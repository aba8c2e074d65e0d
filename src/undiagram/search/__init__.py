"""Diagrams and sentences in one vector space; the index, and the comparison of two diagrams."""
