"""Reads sequence diagrams."""
