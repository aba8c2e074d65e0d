"""What the classifier learns from: a few parsed pictures, the truth of many, and invented summaries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from undiagram.diagram.kind import Kind
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds import detected
from undiagram.training.kinds.truths import Example, kind_of, summary_of_sample
from undiagram.training.rendered.folder import read_sample
from undiagram.weight_folders import Weights

Job = Callable[[], Example | None]

_MOST_ALIKE = 150  # of one kind from one renderer
# Of the pictures that are parsed. The rest are generated, and most of those are no diagram.
_SHARES: dict[Kind, float] = {
    "flow": 0.1, "tree": 0.05, "sequence": 0.04, "class": 0.05, "er": 0.04, "state": 0.04, "process": 0.06,
    "none": 0.08,
}  # fmt: skip


class RenderedExamples:
    def __init__(self, paths: Sequence[Path], rng: RandomGenerator) -> None:
        self.truths: list[Example] = []
        self._small = defaultdict[Kind, list[tuple[int, Path]]](list)
        counts = Counter[tuple[str, Kind]]()
        for path in rng.sample(paths, len(paths)):
            sample = read_sample(path)
            if (kind := kind_of(sample)) and (place := counts[sample.origin.renderer, kind]) < _MOST_ALIKE:
                counts[sample.origin.renderer, kind] += 1
                self.truths.append((summary_of_sample(sample), kind))
                self._small[kind] += [(place, path)] * detected.is_small(sample)

    def jobs(self, weights: Weights, pictures: int) -> Iterator[Job]:
        """The renderers take turns."""
        for kind, share in _SHARES.items():
            for _, path in sorted(self._small[kind])[: int(share * pictures)]:
                yield partial(detected.rendered, weights, path, kind)


def parsing_jobs(rendered: RenderedExamples, pack: Path, weights: Weights, pictures: int, seed: int) -> list[Job]:
    jobs = list(rendered.jobs(weights, pictures))
    return jobs + [partial(detected.generated, weights, pack, f"kinds {seed} {n}") for n in range(pictures - len(jobs))]
