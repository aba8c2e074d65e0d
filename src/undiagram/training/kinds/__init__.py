"""Trains the classifier that tells the kinds of diagram apart."""
