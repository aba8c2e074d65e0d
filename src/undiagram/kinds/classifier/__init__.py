"""Tells the kind of a diagram from its words, shapes, links and straight lines."""
