"""The generator, the networks and their trainers. Nothing that parses imports this."""
