"""Pixels to scored blobs, texts, arrows and arrowheads."""
