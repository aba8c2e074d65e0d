"""Data sets, and how well a parse agrees with them."""
