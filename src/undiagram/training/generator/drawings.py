"""Figures that are not networks: stages in a row, galleries, tables, charts and prose."""

import itertools

import numpy as np

from undiagram import geometry
from undiagram.training.generator import decorations, lettering, paint
from undiagram.training.generator.labelled import annotate_nodes
from undiagram.training.generator.nodes import NodeMaker
from undiagram.training.generator.routing import Router
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.theme import FONT_SIZE


def stages(scene: Scene) -> None:
    """Steps of a process in a row, each explained beneath its picture, with or without arrows between."""
    rng, maker = scene.rng, NodeMaker(scene, {"picture": 1})
    maker.explain_below()
    left, gap, things = 0.0, rng.scale(14, 60), []
    for plan in [maker.plan() for _ in range(rng.randint(3, 5))]:
        things.append(plan.place(np.array([left + plan.width / 2, 0])))
        left += plan.width + gap
    router = Router(scene, "straight")
    for first, second in itertools.pairwise(things if rng.chance(0.9) else []):
        router.connect(first, second, [np.array([geometry.centre(first.box), geometry.centre(second.box)])])
    if rng.chance(0.35):
        annotate_nodes(scene)


def gallery(scene: Scene) -> None:
    rng = scene.rng
    maker = NodeMaker(scene, {"picture": 1} if rng.chance(0.8) else {"card": 1, "dot": 0.5})
    columns, gap = rng.randint(2, 5), rng.scale(4, 40)
    plans = [maker.plan() for _ in range(columns * rng.randint(1, 3))]
    pitch = np.array([max(plan.width for plan in plans), max(plan.height for plan in plans)]) + gap
    ruled = rng.chance(0.3)
    for number, plan in enumerate(plans):
        at = pitch * (number % columns, number // columns)
        plan.place(at)
        if ruled:
            scene.layers[Layer.GROUPS].drawRect(
                paint.rect(geometry.around(*at, *pitch)), paint.stroke(scene.theme.ink, 1)
            )


def _chart(scene: Scene) -> None:
    rng, canvas = scene.rng, scene.layers[Layer.NODES]
    width, height, count = rng.uniform(180, 400), rng.uniform(120, 280), rng.randint(4, 9)
    pen = paint.stroke(scene.theme.ink, rng.uniform(0.7, 2))
    canvas.drawPath(paint.polyline(np.array([(0, 0), (0, height), (width, height)])), pen)
    xs = (np.arange(count) + 0.5) * width / count
    for _ in range(rng.randint(1, 3)):
        ys, colour = rng.arrays().uniform(0.05, 0.9, count) * height, paint.vivid(rng)
        if rng.chance(0.5):
            canvas.drawPath(paint.polyline(np.stack([xs, ys], 1)), paint.stroke(colour, rng.uniform(1, 3)))
            continue
        for x, y in zip(xs, ys, strict=True):
            canvas.drawRect(paint.rect((x - 10, y, x + 10, height)), paint.fill(colour))
    ruled = rng.chance(0.5)
    for x, y in zip(xs, np.linspace(0, height, count), strict=True):
        canvas.drawLine(-4, y, width if ruled else 0, y, paint.stroke(scene.theme.ink, 0.4))
        for at in ((x, height + 12), (-18, y)):
            lettering.write_if_free(scene, lettering.set_text(scene, str(rng.randint(0, 200))), np.array(at), "misc")
    scene.occupied.append((0, 0, width, height))


def document(scene: Scene) -> None:
    rng = scene.rng
    match rng.choice(("chart", "table", "prose")):
        case "chart":
            _chart(scene)
        case "table":
            decorations.add_table(scene, np.zeros(2), rng.randint(2, 5), rng.randint(3, 10))
        case _:
            top, columns = 0.0, rng.randint(35, 80)
            for _ in range(rng.randint(1, 4)):
                block = lettering.set_text(scene, lettering.phrase(scene, rng.randint(12, 50)), FONT_SIZE, columns, 0)
                lettering.write(scene, block, np.array([block.width / 2, top + block.height / 2]), "note")
                top += block.height + rng.uniform(12, 30)
