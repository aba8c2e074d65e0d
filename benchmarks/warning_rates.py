"""Tells how well warnings part exact results from the others, for each test set and pooled.

usage: python benchmarks/warning_rates.py BENCH RESULTS
BENCH holds score.py and the sets. RESULTS holds a folder for each set, from undiagram parse --to graph.
A diagram counts if it has true links and a result. A result without links counts as unwarned if it has no warning.
"""

import argparse
import json
import re
import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace


def outcomes(scorer, folder, results):
    """For each diagram, whether its result is exact, and the codes of its warnings."""
    for name, truth in json.loads((folder / "truth.json").read_text(encoding="utf-8")).items():
        page = truth.get("page") or 1
        if truth.get("edges") and (graph := scorer.predicted(results, name, page)):
            # The scorer joins the diagrams of a page, and drops their warnings.
            pattern = rf"({re.escape(Path(name).stem)}|{re.escape(name)})(\.p{page}\.\d+)?\.graph\.json"
            parts = (json.loads(path.read_bytes()) for path in results.iterdir() if re.fullmatch(pattern, path.name))
            codes = {warning["code"] for part in parts for warning in part["warnings"]}
            yield scorer.is_exact(scorer.score_links(graph, truth)), codes


def share(hits, total):
    return f"{hits / total:.2f} ({hits}/{total})" if total else "-"


def row(name, found):
    exact, unwarned = sum(is_exact for is_exact, _ in found), sum(not codes for _, codes in found)
    both = sum(is_exact and not codes for is_exact, codes in found)
    return f"{name:<14}{share(exact, len(found)):>18}{share(both, unwarned):>20}{share(both, exact):>20}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bench", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--without", nargs="*", default=["sketches"], metavar="SET", help="default: sketches")
    arguments = parser.parse_args()
    scorer, pooled = SimpleNamespace(**runpy.run_path(str(arguments.bench / "score.py"))), []
    print(f"{'set':<14}{'exact':>18}{'exact if unwarned':>20}{'unwarned if exact':>20}")
    for folder in sorted(path.parent for path in arguments.bench.glob("*/truth.json")):
        results = arguments.results / folder.name
        if folder.name not in arguments.without and results.is_dir():
            found = list(outcomes(scorer, folder, results))
            print(row(folder.name, found))
            pooled += found
    print(row("pooled", pooled))
    counts = Counter((code, is_exact) for is_exact, codes in pooled for code in codes)
    print(f"\n{'code':<18}{'on wrong results':>18}{'on exact results':>18}")
    for code in sorted({code for code, _ in counts}):
        print(f"{code:<18}{counts[code, False]:>18}{counts[code, True]:>18}")


if __name__ == "__main__":
    main()
