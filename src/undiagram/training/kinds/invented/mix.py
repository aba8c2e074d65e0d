"""One invented diagram of any kind."""

from collections.abc import Callable
from functools import partial

from undiagram import geometry
from undiagram.diagram.kind import Kind
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds.invented import boxes, notations
from undiagram.training.kinds.invented.page import Page
from undiagram.training.kinds.truths import Example
from undiagram.training.rendered import words

_INVENTORS: dict[Callable[[Page], Kind], float] = {
    boxes.network: 4, boxes.few: 1, boxes.fan: 0.9, boxes.flowchart: 2, boxes.architecture: 1.5, boxes.blocks: 0.8,
    boxes.mind_map: 1, notations.states: 0.8, notations.sequence: 2, notations.process: 1.4,
    notations.bare_classes: 1, partial(notations.schema, kind="class"): 2.5, partial(notations.schema, kind="er"): 2.5,
}  # fmt: skip


def invented(rng: RandomGenerator) -> Example:
    kind = rng.weighted(_INVENTORS)(page := Page(rng))
    if rng.chance(0.25):
        x0, y0, x1, _ = geometry.union(thing.box for thing in page.summary.things)
        page.write(words.phrase(rng, 5), (x0 + x1) / 2, y0 - 3, "title")
    return page.summary, kind
