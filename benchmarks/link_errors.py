"""Sorts the missed links of some test sets by cause, and tells how often links of each confidence are right.

usage: python benchmarks/link_errors.py BENCH RESULTS
BENCH holds score.py and the sets. RESULTS holds a folder for each set, from undiagram parse --to graph.
"""

import argparse
import json
import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np

BANDS = (0, 0.55, 0.75, 0.85, 0.95, 1.01)


def true_names(scorer, graph, truth):
    """The scorer's name for each true node and for each of ours. One that starts with ? matches no true node."""
    theirs = {t["id"]: f"#{t['id']}" if t.get("box") else scorer.squash(t["label"]) for t in truth["nodes"]}
    matched = scorer.assign(graph["nodes"], truth["nodes"], scorer.affinity)
    ours = {graph["nodes"][i]["id"]: theirs[truth["nodes"][j]["id"]] for i, j in matched.items()}
    for node in graph["nodes"]:
        twin = next((t for t in truth["nodes"] if not t.get("box") and scorer.affinity(node, t) == 1), None)
        ours.setdefault(node["id"], theirs[twin["id"]] if twin else f"?{node['id']}")
    return theirs, ours


def share_inside(inner, outer):
    width, height = (min(inner[a + 2], outer[a + 2]) - max(inner[a], outer[a]) for a in (0, 1))
    return max(width, 0) * max(height, 0) / max((inner[2] - inner[0]) * (inner[3] - inner[1]), 1)


def why_unmatched(scorer, node, graph):
    if box := node.get("box"):
        if sum(share_inside(other["box"], box) > 0.9 for other in graph["nodes"]) > 1:
            return "container missed"
        is_merged = any(share_inside(box, other["box"]) > 0.8 for other in graph["nodes"])
        return "node merged or split" if is_merged else "node missed"
    name, names = scorer.squash(node["label"]), [scorer.squash(other["label"]) for other in graph["nodes"]]
    if any(min(len(name), len(other)) > 3 and (name in other or other in name) for other in names):
        return "node merged or split"
    return "name misread" if any(scorer.similarity(name, other) > 0.5 for other in names) else "node missed"


def why_missed(pair, extra):
    if any(set(ends) == set(pair) for ends, _ in extra):
        return "head missed or false"
    if any(ends[0] == pair[0] or ends[1] == pair[1] for ends, _ in extra):
        return "wrong end, or wrong turn at a crossing"
    return "line not traced, or not chosen"


def examine(scorer, graph, truth):
    """The cause of each missed link, and the confidence of each of ours with whether it is right."""
    theirs, ours = true_names(scorer, graph, truth)
    true, found = scorer.link_keys(truth["edges"], theirs.get), scorer.link_keys(graph["edges"], ours.get)
    unmatched = {theirs[node["id"]]: node for node in truth["nodes"] if theirs[node["id"]] not in ours.values()}
    causes = []
    for pair, _ in (true - found).elements():
        lost = [unmatched[name] for name in pair if name in unmatched]
        causes.append(why_unmatched(scorer, lost[0], graph) if lost else why_missed(pair, found - true))
    verdicts, left, forgiven = [], true.copy(), truth.get("unattached", 0)
    for edge in sorted(graph["edges"], key=lambda edge: -edge["confidence"]):
        (key,) = scorer.link_keys([edge], ours.get)
        if forgiven and not any(set(key[0]) == set(pair) for pair, _ in true):
            forgiven -= 1
            continue
        verdicts.append((edge["confidence"], left[key] > 0))
        left[key] -= 1
    return causes, verdicts


def print_bands(name, verdicts):
    confidence, is_right = np.array(verdicts).T
    cells = []
    for low, high in zip(BANDS, BANDS[1:], strict=False):
        if (inside := (confidence >= low) & (confidence < high)).any():
            cells.append(f"{confidence[inside].mean():.2f}: {is_right[inside].mean():.3f} of {inside.sum()}")
    print(f"{name}, share right by mean confidence: {'; '.join(cells)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path)
    parser.add_argument("results", type=Path)
    arguments = parser.parse_args()
    scorer, pooled = SimpleNamespace(**runpy.run_path(arguments.bench / "score.py")), []
    for folder in sorted(path.parent for path in arguments.bench.glob("*/truth.json")):
        causes, verdicts = Counter(), []
        for image, truth in json.loads((folder / "truth.json").read_bytes()).items():
            result = arguments.results / folder.name / f"{Path(image).stem}.graph.json"
            if truth.get("edges") and result.exists():
                missed, judged = examine(scorer, json.loads(result.read_bytes()), truth)
                causes.update(missed)
                verdicts += judged
        if verdicts:
            print(f"{folder.name}, missed links: {'; '.join(f'{cause} {n}' for cause, n in causes.most_common())}")
            print_bands(folder.name, verdicts)
            pooled += verdicts
    print_bands("all", pooled)


if __name__ == "__main__":
    main()
