"""Times one attribute's grid of probes beside one scikit-learn fit for each cell, on an encoder's real features.

python benchmarks/probe_time.py google/siglip-base-patch16-224 runs/probe --sample 2700
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.cross_decomposition import PLSRegression

from undiagram.probing import probes
from undiagram.probing.dataset import sample
from undiagram.probing.encoders import loader
from undiagram.probing.features import features


def one_fit(layer, task, components):
    training, test = ~task.is_test, task.is_test
    regression = PLSRegression(components, scale=True, max_iter=500, tol=1e-6, copy=True)
    predicted = regression.fit(layer[task.rows[training]], 1.0 * task.truth[training]).predict(layer[task.rows[test]])
    return ((predicted >= probes.THRESHOLD) == task.truth[test]).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path, help="as given to undiagram probe, whose cache is used")
    parser.add_argument("--sample", type=int, default=2700)
    arguments = parser.parse_args()
    layers = features(arguments.model, loader(arguments.model)(), arguments.sample, arguments.output / "features")
    (task,) = probes.tasks(sample(arguments.sample), "edge_direction", "paper")
    start = time.perf_counter()
    ours = probes.accuracy_grid(layers, [task])
    middle = time.perf_counter()
    theirs = [[one_fit(layer, task, count + 1) for count in range(probes.COMPONENTS)] for layer in layers]
    fast, slow = middle - start, time.perf_counter() - middle
    print(f"{ours.size} cells: {fast:.2f} s against {slow:.1f} s, which is {slow / fast:.0f} times faster")
    print(f"largest difference in accuracy: {np.abs(ours - theirs).max():.4f}")


if __name__ == "__main__":
    main()
