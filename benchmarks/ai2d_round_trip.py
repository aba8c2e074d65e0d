"""Checks that every annotation in an AI2D folder is read and written without loss.

usage: python benchmarks/ai2d_round_trip.py DATA
"""

import dataclasses
import json
import sys
from pathlib import Path

import undiagram


def without_what_a_graph_lacks(annotation):
    """Arrows' outlines, the texts' letters and unknown orientations aside, a parse graph holds everything."""
    heads = {id_: head["rectangle"] for id_, head in annotation["arrowHeads"].items()}
    texts = {id_: (text["rectangle"], text["value"]) for id_, text in annotation["text"].items()}
    return heads, texts, set(annotation["arrows"]), annotation["blobs"], annotation["relationships"]


def main():
    paths, unchanged, rebuilt = sorted(Path(sys.argv[1], "annotations").glob("*.json")), 0, 0
    for path in paths:
        original, diagram = json.loads(path.read_bytes()), undiagram.load(path, format="ai2d")
        unchanged += json.loads(diagram.export("ai2d")) == original
        from_graph = json.loads(dataclasses.replace(diagram).export("ai2d"))
        rebuilt += without_what_a_graph_lacks(from_graph) == without_what_a_graph_lacks(original)
    print(f"of {len(paths)} annotations, {unchanged} come back unchanged, and {rebuilt} can be rebuilt from the graph")
    return not 0 < len(paths) == unchanged == rebuilt


if __name__ == "__main__":
    sys.exit(main())
