"""Trains the models that decide when to warn."""
