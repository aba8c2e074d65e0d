"""Finds paths between things, as an author or a diagram editor would."""

import itertools
from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import arrows, lettering
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.scene import Scene
from undiagram.training.generator.theme import ArrowStyle
from undiagram.training.ground_truth.parts import Thing, TrueArrow

_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
_Point = tuple[float, float]


def bezier(*controls: Array) -> Array:
    share = np.linspace(0, 1, 24)[:, None, None]
    points = np.broadcast_to(np.array(controls, float), (24, len(controls), 2))
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - share) + points[:, 1:] * share
    return points[:, 0]


def smoothed(path: Array) -> Array:
    """The curve that diagram editors draw through a path's corners."""
    if len(path) < 3:
        return path
    joints = [path[0], *(path[1:-2] + path[2:-1]) / 2, path[-1]]
    return np.vstack(
        [bezier(a, corner, b)[::2] for a, corner, b in zip(joints, path[1:-1], joints[1:], strict=False)] + [path[-1:]]
    )


def clipped(path: Array, source: Thing, target: Thing, gaps: tuple[float, float]) -> Array | None:
    """The part of a path that lies between its two things."""
    along = geometry.distances_along(path)
    distances = np.arange(0, along[-1], 1.0)
    points = geometry.points_at(path, distances)
    in_source, in_target = (
        shapely.intersects_xy(thing.region.buffer(gap, quad_segs=2) if gap else thing.region, points)
        for thing, gap in zip((source, target), gaps, strict=True)
    )
    outside = np.flatnonzero(~in_source & ~in_target)
    if len(outside) < 5 or outside[-1] - outside[0] >= len(outside):
        return None
    return geometry.trimmed(path, max(0, distances[outside[0]] - 0.5), max(0, along[-1] - distances[outside[-1]] - 0.5))


def _port(rng: RandomGenerator, thing: Thing, side: tuple[int, int], centred: bool) -> _Point:
    (x, y), (width, height) = geometry.centre(thing.box), geometry.size(thing.box)
    slide = (
        0 if centred or (thing.blob and thing.blob.shape == "diamond") else rng.choice((-0.3, -0.25, 0.1, 0.25, 0.3))
    )
    return x + width * (side[0] / 2 + slide * abs(side[1])), y + height * (side[1] / 2 + slide * abs(side[0]))


def _corners_only(points: list[_Point]) -> list[_Point] | None:
    """Drop points on straight runs; None if the path doubles back."""
    kept, heading = [points[0]], None
    for point in points[1:]:
        step = tuple(
            0 if abs(d) < 0.01 else 1 if d > 0 else -1 for d in (point[0] - kept[-1][0], point[1] - kept[-1][1])
        )
        if step == (0, 0):
            continue
        if heading == (-step[0], -step[1]):
            return None
        if step == heading:
            kept.pop()
        kept.append(point)
        heading = step
    return kept


class Router:
    """Connects the things of one diagram, in one manner: straight, curved, elbow or flowing."""

    def __init__(self, scene: Scene, manner: str, stub: float = 16) -> None:
        self._scene = scene
        self._rng = rng = scene.rng
        self._manner = manner
        self._stub = stub
        self._centred = rng.choice((1, 1, 0.85, 0.4))
        self._heads = {
            (False, True): 20,
            (True, True): rng.choice((0, 0, 2, 8)),
            (False, False): rng.choice((0, 0, 0, 0, 2)),
        }
        if rng.chance(0.11 if scene.theme.illustrated else 0.04):
            self._heads = {(False, False): 1}
        self._labelled = rng.choice((0, 0, 0.15, 0.4, 0.9))
        self._placement = rng.weighted({"on": 1 if scene.theme.illustrated else 4, "beside": 5, "along": 1})
        self._wordy = rng.chance(0.2)
        self._detours = rng.choice((0, 0, 0.1, 0.35))
        self._is_careless = scene.theme.illustrated and rng.chance(0.3)  # lines pass over the edges of other things
        self._heads_at_merges = rng.chance(0.5)
        self._heads_at_bus = manner == "straight" and rng.chance(0.15)  # drawn piece by piece, each with a head
        self._routes: list[tuple[TrueArrow, shapely.LineString]] = []

    def connect(self, source: Thing, target: Thing, paths: list[Array] | None = None) -> TrueArrow | None:
        """Draw a link along the first of ``paths`` (or of the router's own) that is clear."""
        style = self._scene.theme.arrow()
        gaps = style.gap * self._rng.uniform(0.5, 1.5), style.gap * self._rng.uniform(0.5, 1.5)
        obstacles = self._obstacles(source, target, style)
        for proposal in itertools.islice(paths or self._proposals(source, target), 7):
            if shapely.intersects(shapely.LineString(proposal), obstacles).any():
                continue
            path = clipped(proposal, source, target, gaps)
            if path is not None and self._is_readable(path, source, target, style):
                return self._draw(path, style, source, target)
        return None

    def loop(self, thing: Thing) -> None:
        rng, middle = self._rng, geometry.centre(thing.box)
        half = np.array(geometry.size(thing.box)) / 2
        out = np.array(rng.choice(_SIDES), float)
        across, far = out[::-1] * half * rng.uniform(0.35, 0.6) * rng.sign(), out * (half + rng.uniform(18, 36))
        path = middle + np.array([across, across + far, far - across, -across])
        curve = bezier(middle, middle + (far + across * 1.7) * 1.45, middle + (far - across * 1.7) * 1.45, middle)
        edge = out * (half - 2)
        ear = bezier(path[0] + edge, path[1] + out * 8, path[2] + out * 8, path[3] + edge)
        self.connect(thing, thing, [path if self._manner == "elbow" else rng.choice((curve, ear))])

    def add_descriptors(self) -> None:
        for arrow, _ in self._routes:
            branch = bool(arrow.source and arrow.source.blob and arrow.source.blob.shape == "diamond")
            if self._rng.chance(0.85 if branch else self._labelled):
                placement = self._placement if self._rng.chance(0.85) else "beside"
                block = lettering.descriptor_block(self._scene, branch or self._rng.chance(0.1), self._wordy)
                arrows.add_descriptor(self._scene, arrow, block, placement)

    def _obstacles(self, source: Thing, target: Thing, style: ArrowStyle) -> Array:
        others = [thing for thing in self._scene.things if thing not in (source, target) and not thing.is_container]
        boxes = np.array([thing.region.bounds for thing in others]).reshape(-1, 4)
        may_pass = self._is_careless and not style.block
        margins = -0.33 * (boxes[:, 2:] - boxes[:, :2]) if may_pass else 3 + style.width / 2
        obstacles: Array = shapely.box(*(boxes[:, :2] - margins).T, *(boxes[:, 2:] + margins).T)
        return obstacles

    def _is_readable(self, path: Array, source: Thing, target: Thing, style: ArrowStyle) -> bool:
        """Lines may run together only where they fork from one thing or merge into one."""
        if geometry.length(path) < (style.width * 0.9 + 5 if style.block else style.head_length + 2):
            return False
        corridor = shapely.LineString(path).buffer(3 + style.width / 2, quad_segs=1)
        for other, line in self._routes:
            if corridor.intersects(line):
                together = corridor.intersection(line).length
                forks, merges = other.source is source, other.target is target
                if forks != merges and together < 0.9 * min(line.length, geometry.length(path)):
                    continue
                if together > 22 + 2 * style.width or together > 0.5 * line.length:
                    return False
        return True

    def _draw(self, path: Array, style: ArrowStyle, source: Thing, target: Thing) -> TrueArrow:
        heads = self._rng.weighted(self._heads)
        if all(heads) and not style.block and geometry.length(path) < 2 * style.head_length:
            heads = (False, True)
        if style.width > 16 and not any(heads):
            heads = (False, True)
        arrow = arrows.add_arrow(self._scene, path, style, (source, target), heads)
        for other, line in self._routes:
            joins = other.target is target and len(path) > 2 and line.distance(shapely.Point(path[-2])) < 1
            if joins and heads[1] and self._heads_at_merges and not style.block:
                on_other = [line.distance(shapely.Point(point)) < 1 for point in path]
                if (first := on_other.index(True)) > 0 and len(path) < 8:
                    arrows.draw_head(self._scene, path[: first + 1], style, style.head)
                break
        if self._heads_at_bus and len(path) == 4 and heads == (False, True) and not style.block:
            arrows.draw_head(self._scene, path[:2], style, style.head)
        self._routes.append((arrow, shapely.LineString(path)))
        return arrow

    def _proposals(self, source: Thing, target: Thing) -> Iterator[Array]:
        rng = self._rng
        manner = self._manner if rng.chance(0.9) else rng.choice(("straight", "curved", "elbow"))
        if manner in ("elbow", "flowing"):
            for path in self._elbows(source, target):
                yield smoothed(path) if manner == "flowing" else path
            return
        for attempt in range(5):
            wander = 0 if attempt == 0 and rng.chance(self._centred * 0.7) else 0.33
            start, end = (
                geometry.centre(thing.region.bounds)
                + np.array(geometry.size(thing.box)) * (rng.uniform(-wander, wander), rng.uniform(-wander, wander))
                for thing in (source, target)
            )
            if manner == "straight" and attempt < 3:
                yield np.array([start, end])
                continue
            across = geometry.perpendicular(end - start) * rng.sign()
            bulges = rng.uniform(0.08, 0.45), rng.uniform(0.08, 0.45) * rng.choice((1, 1, 1, -1))
            yield bezier(
                start, (2 * start + end) / 3 + across * bulges[0], (start + 2 * end) / 3 + across * bulges[1], end
            )

    def _detour(self, source: Thing, target: Thing) -> Array:
        """A long way round, whose far side looks like a container's."""
        path = np.repeat([geometry.centre(source.box), geometry.centre(target.box)], 2, axis=0)
        axis, extent = int(np.abs(path[-1] - path[0]).argmin()), geometry.union((source.box, target.box))
        reach = self._rng.scale(30, 220)
        path[1:3, axis] = self._rng.choice((extent[axis] - reach, extent[axis + 2] + reach))
        return path

    def _elbows(self, source: Thing, target: Thing) -> Iterator[Array]:
        rng, options = self._rng, []
        a, b = source.box, target.box
        if geometry.box_gap(a, b) > 70 and rng.chance(self._detours):
            yield self._detour(source, target)
        for axis in (0, 1):
            low, high = max(a[axis], b[axis]) + 6, min(a[axis + 2], b[axis + 2]) - 6
            if low < high:
                level = (low + high) / 2 if rng.chance(self._centred) else rng.uniform(low, high)
                direct = np.array([geometry.centre(a), geometry.centre(b)])
                direct[:, axis] = level
                if abs(geometry.centre(a)[axis] - geometry.centre(b)[axis]) < 3 or rng.chance(0.7):
                    yield direct
        centred = rng.chance(self._centred)
        stub = self._stub * (1 if rng.chance(0.6) else rng.uniform(0.7, 2.5))
        exits, entries = ({side: _port(rng, thing, side, centred) for side in _SIDES} for thing in (source, target))
        for (out, p), (into, q) in itertools.product(exits.items(), entries.items()):
            p1, q1 = (p[0] + out[0] * stub, p[1] + out[1] * stub), (q[0] + into[0] * stub, q[1] + into[1] * stub)
            for corner in ((p1[0], q1[1]), (q1[0], p1[1])):
                if points := _corners_only([p, p1, corner, q1, q]):
                    span = sum(abs(m[0] - n[0]) + abs(m[1] - n[1]) for m, n in itertools.pairwise(points))
                    options.append((span + 45 * len(points) + rng.uniform(0, 70), points, out, into))
        for _, points, out, into in sorted(options, key=lambda option: option[0]):
            path = np.array(points, np.float32)
            # Start inside, so that clipping finds the outline of a shape that does not fill its box.
            path[0] -= np.array(out) * geometry.size(a) / 2
            path[-1] -= np.array(into) * geometry.size(b) / 2
            yield cv2.approxPolyDP(path, 0.1, False).reshape(-1, 2).astype(float)
