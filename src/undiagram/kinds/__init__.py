"""Tells what kind of diagram a parse graph shows, and reads what is particular to that kind."""
