"""Summaries of diagrams that are never drawn. They vary in more ways than the renderers do, and cost little."""
