"""Networks and control loops as papers draw them: a chain of blocks and operators, with lines that branch off it."""

import itertools
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import arrows, lettering, paint
from undiagram.training.generator.nodes import NodeMaker, Plan, add_container
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.ground_truth.parts import Thing

_SIGNALS = ("x", "y", "Q", "K", "V", "h", "z", "e(t)", "u(t)", "N x d", "F1", "x+1", "in", "out", "clk", "data[7:0]")


class _Chain:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._rng = scene, (rng := scene.rng)
        self._axis, self._sign = rng.weighted({(0, 1): 4, (1, -1): 3, (1, 1): 2})
        self._style = replace(scene.theme.new_arrow(block=False), tail_mark="none", casing=None)
        self._blocks = NodeMaker(scene, {"shape": 1}, upright=0.02 if self._axis or rng.chance(0.7) else 1)
        self._operators = NodeMaker(scene, {"operator": 1})
        self._has_dots, self._has_signs, self._labelled = rng.chance(0.3), rng.chance(0.3), rng.choice((0, 0, 0.6))
        self._gap = self._style.head_length + rng.scale(2, 45)
        self._headless, self._touching = rng.choice((0, 0, 0, 0, 0.3, 0.8)), rng.choice((0, 0, 0.35))
        self._reach = dict.fromkeys((-1, 1), 0.0)  # how far the drawing extends to each side of the chain

    def _point(self, along: float, across: float) -> Array:
        return np.array((along * self._sign, across))[:: -1 if self._axis else 1]

    def _size(self, plan: Plan) -> tuple[float, float]:
        return (plan.height, plan.width) if self._axis else (plan.width, plan.height)

    def _span(self, thing: Thing) -> list[float]:
        return sorted(thing.box[self._axis + end] * self._sign for end in (0, 2))

    def _signal(self) -> lettering.Block:
        rng = self._rng
        return lettering.set_text(
            self._scene, rng.choice(_SIGNALS) if rng.chance(0.7) else lettering.phrase(self._scene, 1)
        )

    def _bare_signal(self) -> Plan:
        scene, block = self._scene, self._signal()
        return Plan(
            block.width + 6,
            block.height + 6,
            lambda at: scene.add_thing(None, lettering.write(scene, block, at, "node")),
        )

    def _link(self, source: Thing | None, target: Thing | None, *points: tuple[float, float]) -> None:
        path = np.array([self._point(*point) for point in points])
        has_head = not (source and target and self._rng.chance(self._headless))
        arrow = arrows.add_arrow(self._scene, path, self._style, (source, target), (False, has_head))
        if self._rng.chance(self._labelled) and source and target:
            arrows.add_descriptor(self._scene, arrow, self._signal(), "beside")

    def _terminal(self, edge: float, outward: int) -> tuple[Thing | None, float]:
        """What lies at one end of the chain, and where the line stops: a name ahead of the line, beside it, or none."""
        scene, rng, plan = self._scene, self._rng, self._bare_signal()
        (length, breadth), stop = self._size(plan), edge + outward * (self._gap + rng.uniform(8, 30))
        if (place := rng.weighted({"ahead": 5, "beside": 3 - 2 * self._axis, "none": 2})) == "none":
            scene.occupied.append(geometry.grown(geometry.spot(self._point(stop, 0)), 12))
            return None, stop
        if place == "ahead":
            return plan.place(self._point(stop + outward * length / 2, 0)), stop
        stop += outward * length * rng.uniform(0.4, 1)
        return plan.place(self._point(stop - outward * length * rng.uniform(0.3, 0.5), -breadth / 2 - 1)), stop

    def _branch(self, source: Thing | None, start: float, room: float, target: Thing, side: int) -> None:
        """From the line that leaves ``source``, round the chain and into the side of ``target``."""
        rng, tap, middle = self._rng, start + room * self._rng.uniform(0.25, 0.5), sum(self._span(target)) / 2
        plan = self._blocks.plan()
        length, breadth = self._size(plan)
        has_block = rng.chance(0.35) and abs(tap - middle) > length + 50
        lane = side * (self._reach[side] + rng.scale(8, 45) + has_block * breadth / 2)
        self._reach[side] = abs(lane) + has_block * breadth / 2
        leaving = [(start, 0.0), (tap, 0.0), (tap, lane)]
        arriving = [(middle, lane), (middle, target.box[1 - self._axis + 1 + side])]
        if has_block:
            block = plan.place(self._point((tap + middle) / 2, lane))
            near, far = self._span(block)[:: 1 if tap < middle else -1]
            self._link(source, block, *leaving, (near, lane))
            self._link(block, target, (far, lane), *arriving)
        else:
            self._link(source, target, *leaving, *arriving)
        if self._has_dots:
            canvas = self._scene.layers[Layer.ARROWS]
            canvas.drawCircle(*self._point(tap, 0), 1.6 + self._style.width, paint.fill(self._style.colour))
        if self._has_signs and not target.text:
            at = self._point(middle + rng.sign() * 11, arriving[1][1] + side * 8)
            lettering.write_if_free(self._scene, lettering.set_text(self._scene, rng.choice("+-")), at, "misc")

    def _add_follower(self, edge: float) -> Thing:
        """A block of another colour that touches the one before it, with no line between them."""
        plan = self._blocks.plan(self._scene.theme.new_box())
        self._widen(self._size(plan)[1])
        return plan.place(self._point(edge + self._size(plan)[0] / 2, 0))

    def _widen(self, breadth: float) -> None:
        self._reach = {side: max(reach, breadth / 2) for side, reach in self._reach.items()}

    def draw(self) -> None:
        rng, things, exits, edge = self._rng, list[Thing](), list[Thing](), 0.0
        for _ in range(rng.randint(3, 8)):
            is_operator = rng.chance(0.36) and not (things and not things[-1].text)
            is_signal = bool(things) and rng.chance(0.08)
            plan = self._operators.plan() if is_operator else self._bare_signal() if is_signal else self._blocks.plan()
            length, breadth = self._size(plan)
            things.append(plan.place(self._point(edge + length / 2, 0)))
            self._widen(breadth)
            is_followed = not (is_operator or is_signal) and rng.chance(self._touching)
            exits.append(self._add_follower(edge + length) if is_followed else things[-1])
            edge = self._span(exits[-1])[1] + self._gap * rng.uniform(1, 1.7)
        spans = [(self._span(first)[0], self._span(last)[1]) for first, last in zip(things, exits, strict=True)]
        (first, start), (last, stop) = self._terminal(spans[0][0], -1), self._terminal(spans[-1][1], 1)
        sources, lines = [first, *exits], list(itertools.pairwise([start, *itertools.chain(*spans), stop]))[::2]
        for source, target, (begin, end) in zip(sources, [*things, last], lines, strict=True):
            self._link(source, target, (begin, 0), (end, 0))
        usual_side, feedback = rng.sign(), rng.choice((0, 0, 0.5, 1))
        for number, target in enumerate(things):
            line = number + rng.randint(2, 4) if rng.chance(feedback) else number - rng.randint(1, 3)
            if rng.chance(0.15 if target.text else 0.95) and (line := min(max(line, 0), len(things))) != number:
                side = usual_side if rng.chance(0.6) else -usual_side
                self._branch(sources[line], lines[line][0], lines[line][1] - lines[line][0], target, side)
        if rng.chance(0.35):
            margin = rng.uniform(5, 14)
            low, high = spans[0][0] - (spans[0][0] - start) * 0.85, spans[-1][1] + margin
            corners = [self._point(low, -self._reach[-1] - margin), self._point(high, self._reach[1] + margin)]
            shape = rng.choice(("rounded", "rectangle"))
            add_container(self._scene, shape, geometry.bounds(np.array(corners)), None, False)


def block_diagram(scene: Scene) -> None:
    _Chain(scene).draw()
