"""The benchmark of what vision encoders see in diagrams."""
