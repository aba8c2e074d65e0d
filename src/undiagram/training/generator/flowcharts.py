"""Flowcharts as courses teach them: a row of steps, with loops and bypasses that end on a line and not on a step."""

import itertools
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import arrows, lettering
from undiagram.training.generator.nodes import NodeMaker
from undiagram.training.generator.scene import Scene
from undiagram.training.ground_truth.parts import Thing


class _Flowchart:
    """Points are given as (along the row, across it)."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._rng = scene, (rng := scene.rng)
        self._axis = int(rng.chance(0.85))
        self._style = replace(scene.theme.new_arrow(block=False), tail_mark="none", casing=None, head_at=1)
        self._headed_merges = rng.choice((0, 1, 1, 1, 1))
        self._steps = self._placed_steps()
        self._reach = dict.fromkeys((-1, 1), max(self._edge(step, 1) for step in self._steps))
        self._free_sides = set(itertools.product(range(len(self._steps)), (-1, 1)))

    def _path(self, *points: tuple[float, float]) -> Array:
        return np.array(points, float)[:, :: -1 if self._axis else 1]

    def _edge(self, step: Thing, side: int) -> float:
        return step.box[2 - self._axis + side]

    def _placed_steps(self) -> list[Thing]:
        rng, steps, edge = self._rng, [], 0.0
        boxes, decisions = (NodeMaker(self._scene, {kind: 1}) for kind in ("shape", "decision"))
        gap = 2 * self._style.head_length + rng.scale(3, 45)
        for number in range(rng.randint(4, 9)):
            plan = (decisions if number and rng.chance(0.35) else boxes).plan()
            length = plan.height if self._axis else plan.width
            steps.append(plan.place(self._path((edge + length / 2, 0))[0]))
            edge += length + gap * rng.uniform(1, 1.6)
        return steps

    def _line_into(self, number: int) -> tuple[float, float]:
        return self._steps[number - 1].box[self._axis + 2], self._steps[number].box[self._axis]

    def _link(self, source: Thing, target: Thing, path: Array, merges: tuple[int, ...] = ()) -> None:
        """``merges`` are the points of the path at which it meets another line, often with a head of its own."""
        arrow = arrows.add_arrow(self._scene, path, self._style, (source, target))
        for last in merges if self._headed_merges else ():
            arrows.draw_head(self._scene, path[: last + 1], self._style, self._style.head)
        if source.blob and source.blob.shape == "diamond" and self._rng.chance(0.85):
            arrows.add_descriptor(self._scene, arrow, lettering.descriptor_block(self._scene, True, False), "beside")

    def _add_lane(self, side: int) -> None:
        """A line beside the row. It gathers some steps, and leads into the line before another."""
        rng, count = self._rng, len(self._steps)
        target = rng.randrange(1, count)
        later, earlier = range(count - 1, target - rng.chance(0.2), -1), range(target - 1)
        free = [number for number in (later if rng.chance(0.7) else earlier) if (number, side) in self._free_sides]
        sources = sorted(rng.sample(free, min(len(free), rng.choice((1, 1, 1, 2, 3)))), key=free.index)
        self._reach[side] += rng.scale(12, 130) * bool(sources)
        lane, (begin, end) = side * self._reach[side], self._line_into(target)
        join = begin + (end - begin) * rng.uniform(0.25, 0.5)
        for number in sources:
            self._free_sides.remove((number, side))
            middle = geometry.centre((source := self._steps[number]).box)[self._axis]
            points = (middle, self._edge(source, side)), (middle, lane), (join, lane), (join, 0), (end, 0)
            self._link(source, self._steps[target], self._path(*points), (3,) if number == sources[0] else (1,))

    def draw(self) -> None:
        for number, (source, target) in enumerate(itertools.pairwise(self._steps), 1):
            self._link(source, target, self._path(*((at, 0) for at in self._line_into(number))))
        for _ in range(self._rng.randint(1, 3)):
            self._add_lane(self._rng.sign())


def flowchart(scene: Scene) -> None:
    _Flowchart(scene).draw()
