"""A parse graph as the things that a drawing editor moves: what draw.io and Excalidraw have in common."""
