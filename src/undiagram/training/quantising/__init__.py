"""Builds the 8-bit copies of the networks that look at pixels."""
