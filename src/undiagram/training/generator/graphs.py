"""Node-and-link layouts: grids, trees, cycles, webs and nested containers."""

import itertools
import math

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import arrows, lettering, standalone_texts
from undiagram.training.generator.nodes import NodeMaker, Plan, add_container
from undiagram.training.generator.routing import Router, bezier
from undiagram.training.generator.scene import Scene
from undiagram.training.generator.shapes import arc
from undiagram.training.generator.theme import FONT_SIZE
from undiagram.training.ground_truth.parts import Thing

_EDITOR_KINDS: list[dict[str, float]] = [
    {"shape": 1},
    {"shape": 1},
    {"shape": 1, "dot": 0.08, "text": 0.05},
    {"shape": 1, "text": 0.25, "operator": 0.12},
    {"shape": 1, "icon": 0.5, "card": 0.15, "dot": 0.1, "text": 0.08, "table": 0.05},
    {"shape": 0.2, "icon": 1, "card": 0.1},
    {"shape": 1, "table": 0.4, "card": 0.2, "icon": 0.1},
]
_TEXTBOOK_KINDS: list[dict[str, float]] = [
    {"picture": 1},
    {"picture": 1},
    {"picture": 1},
    {"picture": 1, "text": 0.3, "shape": 0.2, "dot": 0.3},
    {"picture": 0.4, "text": 0.5, "shape": 0.5},
    {"text": 1},
    {"text": 1, "picture": 0.1},
    {"shape": 1, "text": 0.1, "table": 0.2},
    {"card": 1, "picture": 0.2},
]

_CONTAINER_SHAPES = {
    "rectangle": 10, "rounded": 7, "cube": 0.3, "note": 0.2, "ellipse": 1.6, "cloud": 0.7, "cylinder": 1.8,
}  # fmt: skip
_ROOM_INSIDE = {"ellipse": 1.35, "cloud": 1.55, "cylinder": 1.15}


def _node_maker(scene: Scene) -> NodeMaker:
    return NodeMaker(scene, scene.rng.choice(_TEXTBOOK_KINDS if scene.theme.illustrated else _EDITOR_KINDS))


def _directed(first: Thing, second: Thing, direction: int) -> tuple[Thing, Thing]:
    return (first, second) if direction > 0 else (second, first)


def _track_centres(sizes: list[float], gap: float) -> Array:
    extents = np.array(sizes)
    centres: Array = np.cumsum(extents + gap) - gap - extents / 2
    return centres


def _link_nearby(scene: Scene, router: Router, things: list[Thing], count: int, reach: float) -> None:
    rng = scene.rng
    for _ in range(count if len(things) > 1 else 0):
        source = rng.choice(things)
        others = [thing for thing in things if geometry.box_gap(thing.box, source.box) > 0]
        others.sort(key=lambda thing: geometry.box_gap(thing.box, source.box))
        if others:
            target = others[min(len(others) - 1, int(rng.expovariate(1 / reach)))]
            if not any(a.source is source and a.target is target for a in scene.arrows):
                router.connect(source, target)


def _finish(scene: Scene, router: Router) -> None:
    rng = scene.rng
    if rng.chance(0.25):
        for thing in rng.choices(scene.things, k=rng.randint(1, 3)):
            if not thing.is_container:
                router.loop(thing)
    if rng.chance(0.12):
        for thing in rng.choices(scene.things, k=rng.randint(1, 3)):
            _add_loose_arrow(scene, thing)
    router.add_descriptors()


def _add_loose_arrow(scene: Scene, thing: Thing) -> None:
    """An input or output whose far end touches nothing."""
    rng = scene.rng
    out = np.array(rng.choice(((0, 1), (1, 0), (0, -1), (-1, 0))))
    start = geometry.centre(thing.box) + out * (np.array(geometry.size(thing.box)) / 2 + 1)
    path = np.array([start, start + out * rng.uniform(22, 60)])
    room = geometry.grown(geometry.bounds(np.array([start + out * 25, path[1] + out * 25])), 20)
    if scene.is_free(room) and not any(
        geometry.box_distances(geometry.resampled(a.path, 6), room).min() < 6 for a in scene.arrows
    ):
        forward = rng.sign()
        arrows.add_arrow(scene, path[::forward], scene.theme.arrow(), (thing, None) if forward > 0 else (None, thing))
        scene.occupied.append(room)


def grid(scene: Scene) -> None:
    """Flowcharts, block diagrams and chains."""
    rng, maker = scene.rng, _node_maker(scene)
    lanes, steps = rng.choice((1, 2, 2, 3, 3, 4)), rng.randint(3, 6)
    spine, density, downwards = rng.randrange(lanes), rng.uniform(0.35, 0.95), rng.chance(0.6)
    plans = {
        cell: maker.plan()
        for cell in itertools.product(range(lanes), range(steps))
        if cell[0] == spine or rng.chance(density)
    }
    sizes = {cell: (plan.width, plan.height)[:: 1 if downwards else -1] for cell, plan in plans.items()}
    gaps = rng.scale(24, 90), rng.scale(28 if scene.theme.illustrated else 9, 90)
    if rng.chance(0.12):
        gaps = gaps[0] * 2.5, gaps[1] * 2
    elif not scene.theme.illustrated and rng.chance(0.15):  # large text leaves little room for the lines
        gaps = gaps[0], rng.uniform(6, 14)
    tracks = [
        _track_centres(
            [
                max((size[axis] for cell, size in sizes.items() if cell[axis] == track), default=10)
                for track in range(count)
            ],
            gaps[axis],
        )
        for axis, count in enumerate((lanes, steps))
    ]
    wander = min(gaps) * 0.3 * rng.chance(0.25)
    things = {}
    for (lane, step), plan in plans.items():
        at = np.array([tracks[0][lane] + rng.uniform(-wander, wander), tracks[1][step] + rng.uniform(-wander, wander)])
        things[lane, step] = plan.place(at if downwards else at[::-1])
    manners = {"elbow": 2 if scene.theme.illustrated else 8, "straight": 2, "flowing": 0.6, "curved": 0.4}
    router, forward = Router(scene, rng.weighted(manners), max(11, gaps[1] / 2)), rng.weighted({1: 5, -1: 1})
    for (lane, step), thing in things.items():
        later = next((things[lane, s] for s in range(step + 1, steps) if (lane, s) in things), None)
        if later and rng.chance(0.92 if lane == spine else 0.6):
            router.connect(*_directed(thing, later, forward))
        if (lane + 1, step) in things and rng.chance(0.5):
            router.connect(*_directed(thing, things[lane + 1, step], rng.sign()))
    _link_nearby(scene, router, list(things.values()), rng.randint(0, 2 + len(things) // 2), 4)
    _finish(scene, router)


def tree(scene: Scene) -> None:
    """Hierarchies and layered graphs, with buses or fans between the layers."""
    rng, maker = scene.rng, _node_maker(scene)
    axis, gap, spacing = int(rng.chance(0.65)), rng.scale(28, 100), rng.scale(8, 60)
    counts = [rng.choice((1, 1, 2, 3))] + [rng.randint(1, 5) for _ in range(rng.randint(1, 3))]
    rows: list[list[Thing]] = []
    levels, depth = [], 0.0
    for count in counts:
        plans = [maker.plan() for _ in range(count)]
        sizes = np.array([(plan.width, plan.height) for plan in plans])
        offsets = _track_centres(list(sizes[:, 1 - axis]), spacing)
        middle = depth + sizes[:, axis].max() / 2
        rows.append(
            [
                plan.place(np.array([middle, offset - offsets.mean()])[:: -1 if axis else 1])
                for plan, offset in zip(plans, offsets, strict=True)
            ]
        )
        depth += sizes[:, axis].max() + gap
        levels.append(depth - gap * rng.uniform(0.45, 0.65))
    manner = rng.weighted({"bus": 4, "fan": 2, "straight": 3, "flowing": 1})
    router, forward = Router(scene, "straight"), rng.weighted({1: 3, -1: 1})
    for upper, lower, level in zip(rows, rows[1:], levels, strict=False):
        many = max(len(upper), len(lower))
        pairs = {(index * len(upper) // many, index * len(lower) // many) for index in range(many)}
        if manner != "bus":
            pairs |= {(rng.randrange(len(upper)), rng.randrange(len(lower))) for _ in range(rng.choice((0, 0, 2, 5)))}
        for i, j in sorted(pairs):
            start, end = geometry.centre(upper[i].box), geometry.centre(lower[j].box)
            bends = np.array([start, end])
            bends[:, axis] = level if manner != "fan" else (upper[i].box[axis + 2], lower[j].box[axis])
            path = {"flowing": bezier(start, *bends, end), "straight": np.array([start, end])}.get(
                manner, np.vstack([start, bends, end])
            )
            router.connect(
                *_directed(upper[i], lower[j], forward),
                [(path[[0, -1]] if abs(start[1 - axis] - end[1 - axis]) < 2 else path)[::forward]],
            )
    _finish(scene, router)


def cycle(scene: Scene) -> None:
    """Life cycles, and hubs with spokes."""
    rng, maker = scene.rng, _node_maker(scene)
    plans = [maker.plan() for _ in range(rng.randint(3, 8))]
    spans = np.array([math.hypot(plan.width, plan.height) * 0.8 for plan in plans]) + rng.scale(35, 130)
    hub = maker.plan() if rng.chance(0.2) else None
    radius = max(spans.sum() / (2 * np.pi) * 1.1, spans.max() * (1.15 if hub else 0.6))
    x_radius, y_radius = radius * rng.uniform(1, 1.4), radius * rng.uniform(0.95, 1.1)
    angles = ((np.cumsum(spans) - spans / 2) / spans.sum() * 360 + rng.uniform(0, 360)) * rng.weighted({1: 3, -1: 1})
    things = [
        plan.place(arc(0, 0, x_radius, y_radius, angle, angle, 1)[0]) for plan, angle in zip(plans, angles, strict=True)
    ]
    router = Router(scene, "straight" if hub or rng.chance(0.7) else "curved")
    if hub:
        middle, outwards = hub.place(np.zeros(2)), rng.choice((0.1, 0.5, 1, 1))
        for thing in things:
            router.connect(*_directed(middle, thing, 1 if rng.chance(outwards) else -1))
    elif rng.chance(0.4):
        block = lettering.set_text(
            scene, standalone_texts.title(scene), FONT_SIZE * rng.uniform(1, 1.8), rng.randint(9, 24)
        )
        lettering.write_if_free(scene, block, np.zeros(2), "title")
    arcs, shortening, both_ways = rng.chance(0.7), rng.choice((0, 0, 0.15, 0.26, 0.33)), rng.chance(0.08)
    following = np.append(angles[1:], angles[0] + 360 * np.sign(angles[1] - angles[0]))
    for number, thing in enumerate(things if not hub or rng.chance(0.2) else []):
        successor = things[(number + 1) % len(things)]
        stretch = rng.uniform(0.88, 1.08)
        path = arc(0, 0, x_radius * stretch, y_radius * stretch, angles[number], following[number], 20)
        path = path if arcs else path[[0, -1]]
        cut = geometry.length(path) * shortening
        path = geometry.trimmed(path, cut, cut)
        router.connect(thing, successor, [path])
        if both_ways:
            router.connect(successor, thing, [path[::-1] * (1 - rng.uniform(14, 30) / radius)])
    _link_nearby(scene, router, things, rng.choice((0, 0, 0, 1, 3)), 3)
    _finish(scene, router)


def web(scene: Scene) -> None:
    """Food webs, concept maps and state machines: scattered nodes and crossing lines."""
    rng, maker = scene.rng, _node_maker(scene)
    plans = [maker.plan() for _ in range(rng.randint(4, 14))]
    is_crowded = scene.theme.illustrated and rng.chance(0.35)
    gap, room = (rng.scale(2, 14), rng.uniform(1.3, 2)) if is_crowded else (rng.scale(9, 55), rng.uniform(1.7, 3.6))
    side = math.sqrt(sum((plan.width + gap) * (plan.height + gap) for plan in plans) * room)
    things = []
    for plan in plans:
        for _ in range(60):
            x, y = rng.uniform(0, side * 1.15), rng.uniform(0, side * 0.85)
            if scene.is_free(geometry.around(x, y, plan.width + 2 * gap, plan.height + 2 * gap)):
                things.append(plan.place(np.array([x, y])))
                break
    router = Router(scene, rng.weighted({"straight": 7, "curved": 3.5, "flowing": 0.7, "elbow": 0.7}))
    _link_nearby(scene, router, things, round(len(things) * rng.uniform(1.1, 2.6)), 3.5)
    _finish(scene, router)


def _group(scene: Scene, maker: NodeMaker, depth: int) -> Plan:
    rng = scene.rng
    members = [
        _group(scene, maker, depth + 1) if rng.chance((0.6, 0.25, 0.1, 0)[depth]) else maker.plan()
        for _ in range(rng.randint(1 if depth else 2, 4 if depth < 2 else 2))
    ]
    columns = rng.randint(1, min(3, len(members)))
    gap = rng.scale(30, 90) if depth == 0 or rng.chance(0.55) else rng.choice((0, 5, 10, 16))
    widths = [max(plan.width for plan in members[column::columns]) for column in range(columns)]
    heights = [
        max(plan.height for plan in members[start : start + columns]) for start in range(0, len(members), columns)
    ]
    xs, ys = _track_centres(widths, gap), _track_centres(heights, gap)
    inner = np.array([xs[-1] + widths[-1] / 2, ys[-1] + heights[-1] / 2])
    heading = (
        lettering.set_text(scene, lettering.phrase(scene, rng.randint(1, 3)), FONT_SIZE * rng.uniform(0.9, 1.4))
        if rng.chance(0.75)
        else None
    )
    margin, framed = rng.scale(3.5, 35), depth > 0 or rng.chance(0.25)
    shape = rng.weighted(_CONTAINER_SHAPES)
    band = max(margin, heading.height + 9 if heading else 0)
    # Most frames leave room for a heading only at the top.
    drop = (band - margin) / 2 if shape not in _ROOM_INSIDE and rng.chance(0.6) else 0
    width = (max(inner[0], heading.width + 30 if heading else 0) + 2 * margin) * _ROOM_INSIDE.get(shape, 1)
    height = (inner[1] + 2 * (band - drop)) * _ROOM_INSIDE.get(shape, 1)

    def place(at: Array) -> Thing:
        box = geometry.around(at[0], at[1], width, height)
        frame = add_container(scene, shape, box, heading, drop > 0) if framed else None
        placed = [
            plan.place(at - inner / 2 + (xs[index % columns], ys[index // columns] + drop))
            for index, plan in enumerate(members)
        ]
        return frame or placed[0]

    return Plan(width, height, place)


def nested(scene: Scene) -> None:
    """Architecture sketches, whose links cross and end on containers."""
    rng = scene.rng
    _group(scene, _node_maker(scene), 0).place(np.zeros(2))
    router = Router(scene, rng.weighted({"elbow": 6, "straight": 3, "flowing": 1}), rng.uniform(12, 24))
    ends = [thing for thing in scene.things if rng.chance(0.5 if thing.is_container else 0.85)]
    _link_nearby(scene, router, ends, round(len(ends) * rng.uniform(0.7, 1.6)), 3)
    _finish(scene, router)
