"""Draws random diagrams together with their exact truth."""
