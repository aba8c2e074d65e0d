"""Trains the network that tells the markers at the ends of lines apart."""
