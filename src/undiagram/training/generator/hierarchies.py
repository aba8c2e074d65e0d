"""Organisation charts and mind maps: deep trees whose lines share a trunk, and mostly have no heads."""

from dataclasses import dataclass, replace

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import arrows, lettering, paint, shapes
from undiagram.training.generator.nodes import NodeMaker, Plan
from undiagram.training.generator.routing import bezier
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.ground_truth.parts import Thing

_KINDS = [*[{"shape": 1.0}] * 6, {"text": 1.0}, {"icon": 1.0, "shape": 0.3}, {"card": 1.0, "shape": 1.0}]


@dataclass
class _Subtree:
    plan: Plan
    children: list["_Subtree"]
    is_underlined: bool
    is_list: bool  # its children hang one below the other, beside a trunk


class _Hierarchy:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._rng = scene, (rng := scene.rng)
        self._maker = NodeMaker(scene, rng.choice(_KINDS))
        self._axis = int(rng.chance(0.42))  # along which the levels follow each other
        self._gap, self._spacing = rng.scale(16, 75), rng.scale(6, 40)
        self._stub = self._gap * (0.5 if rng.chance(0.4) else rng.uniform(0.25, 0.7))
        self._manner = rng.weighted({"bus": 6, "straight": 1.2, "wave": 1.8 - self._axis, "fan": 1.6 - self._axis})
        self._underlined_from = rng.choice((1, 1, 2, 2, 9, 9, 9)) if self._axis == 0 else 9
        self._has_buttons, self._lists = rng.chance(0.4 - 0.25 * self._axis), rng.choice((0, 0, 0.5, 1, 1)) * self._axis
        self._indent = rng.choice((0, rng.uniform(5, 18)))  # of a list's trunk, from the left of its parent
        self._heads = rng.weighted({(False, False): 8, (False, True): 1.6, (True, False): 0.4})
        self._is_colourful = rng.chance(0.2)
        style = scene.theme.new_arrow(block=False)
        faint = paint.legible(paint.mixed(style.colour, scene.theme.background, 0.8), scene.theme.background, 0.07)
        self._style = replace(style, tail_mark="none", casing=None)
        if rng.chance(0.3):
            self._style = replace(self._style, colour=faint, width=max(style.width, 1), dash=())
        if not any(self._heads) and rng.chance(0.7):
            self._style = replace(self._style, dash=())

    def _subtree(self, level: int, depth: int, size: int) -> _Subtree:
        rng, is_underlined = self._rng, level >= self._underlined_from
        count = min(size - 1, rng.choice((1, 2, 2, 3, 3, 4, 5, 6, 8, 11)) + (level == 0)) if level < depth else 0
        shares = np.bincount([rng.randrange(count) for _ in range(size - 1 - count) if count], minlength=count)
        children = [self._subtree(level + 1, depth, 1 + share) for share in shares]
        is_list = bool(children) and not any(child.children for child in children) and rng.chance(self._lists)
        return _Subtree(self._underlined() if is_underlined else self._maker.plan(), children, is_underlined, is_list)

    def _underlined(self) -> Plan:
        scene, rng = self._scene, self._rng
        words = lettering.phrase(scene, rng.choice((1, 1, 2, 2, 3, 5, 8, 12)))
        block = lettering.set_text(scene, words, columns=60, align=0)

        def place(at: Array) -> Thing:
            return scene.add_thing(None, lettering.write(scene, block, at, "node"))

        return Plan(block.width + 4, block.height + 4, place)

    def _size(self, tree: _Subtree) -> tuple[float, float]:
        """Along the levels, and across them."""
        return (tree.plan.height, tree.plan.width) if self._axis else (tree.plan.width, tree.plan.height)

    def _breadth(self, tree: _Subtree) -> float:
        own, parts = self._size(tree)[1], [self._breadth(child) for child in tree.children]
        if tree.is_list:
            return max(own, 2 * (self._stub + max(parts)))
        return max(own, sum(parts) + self._spacing * (len(parts) - 1))

    def _point(self, along: float, across: float) -> Array:
        return np.array((across, along) if self._axis else (along, across))

    def _port(self, tree: _Subtree, thing: Thing, side: int) -> Array:
        box = thing.region.bounds
        across = box[3] if tree.is_underlined else geometry.centre(thing.box)[1 - self._axis]
        return self._point(box[self._axis + 1 + side], across)

    def _path(self, start: Array, end: Array, side: int) -> Array:
        axis = self._axis
        if self._manner == "straight" or abs(start[1 - axis] - end[1 - axis]) < 1:
            return np.array([start, end])
        fork, turn = (self._point(start[axis] + side * self._stub, point[1 - axis]) for point in (start, end))
        if self._manner == "fan":
            return np.vstack([start, bezier(fork, turn, end)])
        return np.array([start, fork, turn, end]) if self._manner == "bus" else bezier(start, fork, turn, end)

    def _add_button(self, at: Array) -> None:
        """The ring that folds a branch away, which is no node."""
        radius, pen = min(self._rng.uniform(3.5, 8), self._stub / 2 + 2), paint.stroke(self._style.colour, 0.9)
        canvas, ring = self._scene.layers[Layer.TEXT], shapes.arc(at[0], at[1], radius, radius, 0, 345, 24)
        canvas.drawPath(paint.polyline(ring, closed=True), paint.fill(self._scene.theme.background))
        canvas.drawPath(paint.polyline(ring, closed=True), pen)
        for arm in np.eye(2)[: self._rng.choice((0, 1, 1, 1, 2))] * radius * 0.6:
            canvas.drawLine(*(at - arm), *(at + arm), pen)

    def _place_list(self, tree: _Subtree, thing: Thing, side: int) -> None:
        start, sides = self._port(tree, thing, side), self._rng.choice(((1,), (1,), (1, -1)))
        stub = self._stub
        if self._indent and thing.blob and thing.blob.shape in ("rectangle", "rounded"):
            start[0], sides, stub = min(thing.box[0] + self._indent, start[0]), (1,), min(stub, 4 + self._indent)
        along, step = start[1] + side * self._gap / 2, max(child.plan.height for child in tree.children) + self._spacing
        for number, child in enumerate(tree.children):
            beside, level = sides[number % len(sides)], along + side * step * (number // len(sides) + 0.5)
            placed = child.plan.place(np.array([start[0] + beside * (stub + child.plan.width / 2), level]))
            y = geometry.centre(placed.box)[1]
            path = np.array([start, (start[0], y), (placed.box[1 - beside], y)])
            arrows.add_arrow(self._scene, path, self._style, (thing, placed), self._heads)

    def _place_children(self, tree: _Subtree, thing: Thing, children: list[_Subtree], side: int) -> None:
        start, breadths = self._port(tree, thing, side), [self._breadth(child) for child in children]
        along = start[self._axis] + side * self._gap
        edge = geometry.centre(thing.box)[1 - self._axis] - (sum(breadths) + self._spacing * (len(children) - 1)) / 2
        for child, breadth in zip(children, breadths, strict=True):
            placed = child.plan.place(self._point(along + side * self._size(child)[0] / 2, edge + breadth / 2))
            edge += breadth + self._spacing
            if self._is_colourful and thing is self._scene.things[0]:
                colour = paint.legible(paint.vivid(self._rng), self._scene.theme.background, 0.15)
                self._style = replace(self._style, colour=colour)
            path = self._path(start, self._port(child, placed, -side), side)
            arrows.add_arrow(self._scene, path, self._style, (thing, placed), self._heads)
            if child.is_underlined:
                pen = paint.stroke(self._style.colour, self._style.width * (1 + 1.5 * (self._gap % 5 < 1)))
                self._scene.layers[Layer.ARROWS].drawLine(*path[-1], *self._port(child, placed, side), pen)
            if child.is_list:
                self._place_list(child, placed, side)
            elif child.children:
                self._place_children(child, placed, child.children, side)
        if self._has_buttons and self._manner != "straight":
            self._add_button(start + self._point(side * min(self._stub, 6 + self._gap % 5), 0))

    def draw(self) -> None:
        rng = self._rng
        tree = self._subtree(
            0, rng.choice((1, 2, 2, 3, 3)), rng.randint(5, 14 + 10 * (self._lists == 1) if self._axis else 20)
        )
        root, side = tree.plan.place(np.zeros(2)), rng.weighted({1: 7, -1: 1})
        half = len(tree.children) // 2 if self._axis == 0 and rng.chance(0.3) else 0
        if tree.is_list:
            self._place_list(tree, root, side)
            return
        self._place_children(tree, root, tree.children[half:], side)
        if half:
            self._place_children(tree, root, tree.children[:half], -side)


def hierarchy(scene: Scene) -> None:
    _Hierarchy(scene).draw()
