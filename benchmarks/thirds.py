"""Scores each test set in two parts: the two thirds that we tune on, and the third that is set aside.

usage: python benchmarks/thirds.py BENCH RESULTS [--part tuned|aside]
BENCH holds score.py and the sets. RESULTS holds a folder for each set, from undiagram parse --to graph,ai2d.
"""

import argparse
import hashlib
import json
import runpy
import tempfile
from pathlib import Path


def part_of(name):
    """By the file's name alone, so a picture stays in its part as the set grows."""
    return "tuned" if int(hashlib.sha256(Path(name).stem.encode()).hexdigest(), 16) % 3 else "aside"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bench", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--part", nargs="+", choices=("tuned", "aside"), default=("tuned", "aside"))
    arguments = parser.parse_args()
    score_set = runpy.run_path(str(arguments.bench / "score.py"))["score_set"]
    for path in sorted(arguments.bench.glob("*/truth.json")):
        if not (results := arguments.results / path.parent.name).is_dir():
            continue
        truths = json.loads(path.read_text(encoding="utf-8"))
        for part in arguments.part:
            with tempfile.TemporaryDirectory() as folder:
                kept = {name: truth for name, truth in truths.items() if part_of(name) == part}
                Path(folder, "truth.json").write_text(json.dumps(kept), encoding="utf-8")
                summary, _ = score_set(Path(folder), results)
            print(results.name, part, *(f"{name} {value}" for name, value in summary.items()), sep="  ")


if __name__ == "__main__":
    main()
