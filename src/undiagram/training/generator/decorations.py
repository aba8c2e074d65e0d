"""What surrounds a diagram: sections, legends, tables and frames."""

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import backdrops, lettering, paint, standalone_texts
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.theme import FONT_SIZE, random_dash


def add_table(scene: Scene, corner: Array, columns: int, rows: int) -> None:
    rng, canvas = scene.rng, scene.layers[Layer.GROUPS]
    blocks = [lettering.set_text(scene, lettering.phrase(scene, 1)) for _ in range(columns * rows)]
    pitch = np.array([max(block.width for block in blocks) + rng.uniform(8, 30), rng.uniform(18, 32)])
    pen, boxed = paint.stroke(scene.theme.ink, rng.uniform(0.4, 1.4)), rng.chance(0.7)
    for number, block in enumerate(blocks):
        at = corner + pitch * (number % columns + 0.5, number // columns + 0.5)
        x0, y0, x1, y1 = geometry.around(at[0], at[1], *pitch)
        canvas.drawRect(paint.rect((x0, y0 if boxed else y1, x1, y1)), pen)
        lettering.write(scene, block, at, "misc")
        scene.occupied.append((x0, y0, x1, y1))


def _add_legend(scene: Scene, corner: Array) -> None:
    rng, canvas = scene.rng, scene.layers[Layer.GROUPS]
    lines, boxes = rng.chance(0.4), []
    for row in range(rng.randint(2, 4)):
        block, (x, y) = lettering.set_text(scene, lettering.phrase(scene, rng.randint(1, 2))), corner + (0, row * 20)
        canvas.drawRect(
            paint.rect((x, y - 1, x + 22, y + 1) if lines else (x + 8, y - 6, x + 22, y + 6)),
            paint.fill(paint.vivid(rng)),
        )
        boxes.append(lettering.write(scene, block, np.array([x + 28 + block.width / 2, y]), "misc").box)
    frame = geometry.grown((corner[0], *geometry.union(boxes)[1:]), 6)
    scene.occupied.append(frame)
    if rng.chance(0.5):
        canvas.drawRect(paint.rect(frame), paint.stroke(scene.theme.ink, 0.8))


def _add_sections(scene: Scene, box: Box) -> None:
    """Titled strips of the diagram: tinted, divided by lines, or not marked at all."""
    rng, canvas = scene.rng, scene.layers[Layer.BACKDROP]
    axis, tinted, upright = int(rng.chance(0.7)), rng.chance(0.55), rng.chance(0.3)
    pen = paint.stroke(
        paint.mixed(scene.theme.ink, scene.theme.background, rng.uniform(0, 0.6)),
        1,
        random_dash(rng, 1) if rng.chance(0.5) else (),
    )
    ruled, hue = rng.chance(0.6), paint.vivid(rng) if scene.theme.illustrated and rng.chance(0.4) else None
    cuts = np.linspace(box[axis] - 8, box[axis + 2] + 8, rng.randint(3, 5))
    for low, high in zip(cuts, cuts[1:], strict=False):
        band = (box[0] - 110, low, box[2] + 20, high) if axis else (low, box[1] - 40, high, box[3] + 20)
        if tinted:
            tint = paint.mixed(hue or paint.pastel(rng), scene.theme.background, rng.uniform(0, 0.6))
            canvas.drawRect(paint.rect(band), paint.fill(tint))
        elif ruled and low > cuts[0]:
            canvas.drawLine(band[0], band[1], *((band[2], band[1]) if axis else (band[0], band[3])), pen)
        block = lettering.name_block(scene, FONT_SIZE * rng.uniform(1, 1.25))
        turned = bool(axis and upright)
        reach = block.width if axis and not turned else block.height
        at = np.array([box[1 - axis] - 12 - reach / 2, (low + high) / 2])[:: 1 if axis else -1]
        lettering.write(scene, block, at, "section", degrees=-90 * turned)


def decorate(scene: Scene) -> Box:
    """Surround the diagram and return the box of the whole page."""
    rng, box, textbook = scene.rng, scene.extent(), scene.theme.illustrated
    if rng.chance(0.15 if textbook else 0.1):
        _add_sections(scene, box)
    if rng.chance(0.07):
        _add_legend(scene, np.array([box[2] + 24, rng.uniform(box[1], box[3])]))
    elif rng.chance(0.02):
        add_table(scene, np.array([box[2] + 24, box[1]]), 2, rng.randint(2, 4))
    for _ in range(rng.choice((0, 0, 0, 1, 3))):
        at = np.array([rng.uniform(box[0], box[2]), rng.uniform(box[1], box[3])])
        block = lettering.name_block(scene, wordy=rng.chance(0.5))
        if standalone_texts.has_room(scene, geometry.around(at[0], at[1], block.width, block.height)):
            lettering.write(scene, block, at, "misc")
    standalone_texts.add_standalone_texts(scene)
    page = geometry.grown(scene.extent(), rng.choice((1, 1, rng.uniform(3, 30), rng.uniform(3, 30))))
    if has_scenery := rng.chance(0.3 if textbook else 0.03):
        backdrops.add_scenery(scene, page)
    elif rng.chance(0.04):
        backdrops.add_grid(scene, page)
    if rng.chance(0.4 if has_scenery else 0.12) and textbook:  # a coloured panel on a white page
        scene.layers[Layer.BACKDROP].drawRect(paint.rect(geometry.grown(page, 50)), paint.stroke(paint.WHITE, 100))
        page = geometry.grown(page, rng.uniform(4, 40))
    if rng.chance(0.08):
        page = geometry.grown(page, 6)
        scene.layers[Layer.BACKDROP].drawRect(
            paint.rect(geometry.grown(page, -2)), paint.stroke(scene.theme.ink, rng.uniform(0.6, 3))
        )
    return page
