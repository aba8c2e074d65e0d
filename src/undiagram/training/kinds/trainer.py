"""Trains the two networks that tell a diagram's kind: without its straight lines, and with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from operator import call
from pathlib import Path

import numpy as np
from tqdm import tqdm

from undiagram.diagram.kind import KINDS
from undiagram.geometry import Array
from undiagram.kinds.classifier.features import bounded, features_without_rules
from undiagram.kinds.classifier.networks import WITH_RULES, WITHOUT_RULES
from undiagram.kinds.classifier.rules import rule_features
from undiagram.kinds.classifier.summary import Summary
from undiagram.runtime.features import FeatureMatrix
from undiagram.training.feature_sets import FeatureSet, workers
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds.examples import RenderedExamples, parsing_jobs
from undiagram.training.kinds.faults import as_stated, with_faults
from undiagram.training.kinds.invented.mix import invented
from undiagram.training.kinds.network import write_classifier
from undiagram.training.kinds.truths import Example
from undiagram.weight_folders import CLASSIFIER, Weights

_ROWS_PER_PICTURE = 16
_STATED_SHARE = 0.12


def _varied(examples: Sequence[Example], count: int, rng: RandomGenerator, faulty: float) -> Iterator[Example]:
    """A kind with few examples has more copies of each."""
    sizes = Counter(kind for _, kind in examples)
    weights = [sizes[kind] ** -0.3 for _, kind in examples]
    for summary, kind in rng.choices(examples, weights, k=count) if examples else ():
        yield with_faults(summary, kind, rng) if rng.chance(faulty) else summary, kind


def training_rows(
    parsed: Sequence[Example], truths: Sequence[Example], count: int, rng: RandomGenerator
) -> tuple[FeatureMatrix, Array]:
    """With the number of each row's kind."""
    made_up = [invented(rng) for _ in range(round(0.4 * count))]
    examples = [
        *parsed,
        *_varied(parsed, round(0.3 * count), rng, 0.7),
        *_varied(truths, round(0.24 * count), rng, 0.9),
        *((with_faults(summary, kind, rng), kind) for summary, kind in made_up),
    ]
    summaries = (as_stated(summary) if rng.chance(_STATED_SHARE) else summary for summary, _ in examples)
    rows = [features_without_rules(summary) | rule_features(bounded(summary)) for summary in summaries]
    return FeatureMatrix.from_rows(rows), np.array([KINDS.index(kind) for _, kind in examples])


def write_models(features: FeatureMatrix, kinds: Array, seed: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    names = tuple(features_without_rules(Summary(1, [], [], [])))
    alone = FeatureMatrix(names, features.values[:, list(map(features.names.index, names))])
    for name, taken in ((WITHOUT_RULES, alone), (WITH_RULES, features)):
        write_classifier(FeatureSet(name, taken, kinds, KINDS), seed, folder)


def train_kinds(samples: Sequence[Path], pack: Path, folder: Path, pictures: int, seed: int, processes: int) -> None:
    """Parses ``pictures`` pictures with the weights in ``folder``, and writes the classifier beside them."""
    rng = RandomGenerator(f"kinds {seed}")
    rendered = RenderedExamples(samples, rng)
    jobs = parsing_jobs(rendered, pack, Weights(folder), pictures, seed)
    with ExitStack() as stack:
        results = stack.enter_context(workers(processes)).map(call, jobs) if processes > 1 else map(call, jobs)
        parsed = list(filter(None, tqdm(results, total=len(jobs), unit="picture", mininterval=2)))
    write_models(*training_rows(parsed, rendered.truths, _ROWS_PER_PICTURE * pictures, rng), seed, folder / CLASSIFIER)
