"""Builds the 8-bit copies of the OCR networks."""
