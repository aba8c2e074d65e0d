"""A draw.io drawing to its parse graph, with no look at its pixels."""
