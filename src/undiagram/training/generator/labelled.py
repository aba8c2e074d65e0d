"""A drawing with names at the ends of leader lines, on its regions and beside arrows."""

from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import arrows, lettering, paint, pictures, shapes
from undiagram.training.generator.routing import bezier
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.ground_truth.parts import Thing


def _name_place(scene: Scene, path: Array, facing: Array, half: Array, setting: str) -> tuple[Array, Array]:
    """The middle of a name of size ``2 * half``, and its line, which may go on under it."""
    rng = scene.rng
    if setting == "underlined" and facing[0]:
        return path[0] + facing * (half + 2) - (0, half[1] + 2), np.vstack([path[0] + facing * (2 * half + 2), path])
    aside = facing[::-1] * half * rng.uniform(-1, 1) * (setting == "corner")
    return path[0] + facing * (half + rng.uniform(1, 7)) + aside, path


def add_leaders(scene: Scene, subject: Thing, spots: Array, count: int) -> None:
    """Name some of a picture's ``spots`` with text at the end of a line."""
    rng, middle = scene.rng, geometry.centre(subject.box)
    half = np.array(geometry.size(subject.box)) / 2
    style = replace(scene.theme.new_arrow(block=rng.chance(0.05)), corner_radius=0, tail_mark="none")
    if style.block:
        style = replace(style, width=5, head_length=10, head_width=13, taper=1)
    headed, level, elbowed, boxed = (
        style.block or rng.chance(0.35),
        rng.chance(0.4),
        rng.chance(0.2),
        rng.chance(0.1),
    )
    dotted, to_text = not headed and rng.chance(0.2), headed and rng.chance(0.25)
    # Names in a column may stand as close together as the lines of one name.
    spacing, column = rng.choice((1, 2, 6, 6)), rng.uniform(8, 40) if level and rng.chance(0.6) else None
    stays_on_picture = half.min() > 90 and rng.chance(0.35)
    setting = "ahead" if boxed else rng.weighted({"ahead": 6, "corner": 2, "underlined": 1})
    for _ in range(count):
        spot, block = spots[rng.randrange(len(spots))], lettering.name_block(scene)
        out = geometry.unit((spot - middle) / half + (rng.gauss(0, 0.3), rng.gauss(0, 0.3)))
        out = np.array([np.sign(out[0]) or 1.0, 0]) if level else out
        to_edge = np.min((half - np.sign(out) * (spot - middle)) / np.maximum(np.abs(out), 1e-3))
        reach = to_edge + column if column else to_edge * rng.choice((1, 1, 0.6, 0.3)) + rng.uniform(0, 45)
        start = spot + out * (rng.scale(10, 60) if stays_on_picture else max(14, reach))
        path = np.array([start, spot])
        facing = np.array([np.sign(out[0]), 0]) if abs(out[0]) > 0.45 else np.array([0, np.sign(out[1])])
        if elbowed and not level:
            path = np.vstack([start + facing * rng.uniform(10, 35), path])
        at, path = _name_place(scene, path, facing, np.array([block.width, block.height]) / 2, setting)
        room = geometry.around(at[0], at[1], block.width + 8, block.height + (6 if boxed else spacing))
        is_crowded = any(geometry.shared_area(room, box) for box in scene.occupied if box != subject.box)
        if is_crowded or scene.is_crossed(room) or any(geometry.crosses(path, text.box) for text in scene.texts):
            continue
        if boxed:
            shapes.paint_outline(scene, geometry.corners(room), scene.theme.box(), Layer.TEXT)
        name = scene.add_thing(None, lettering.write(scene, block, at, "pointer", subject.blob))
        for end in [spot] + [spot + (rng.uniform(-25, 25), rng.uniform(-25, 25))] * rng.chance(0.1):
            line = np.vstack([path[:-1], end])
            arrows.add_arrow(scene, line, style, (name, subject), (to_text, headed and not to_text), leader=True)
            if dotted:
                scene.layers[Layer.ARROWS].drawCircle(*end, style.width + 1.2, paint.fill(style.colour))


def _name_region(scene: Scene, subject: Thing, picture: Array, place: Box, at: Array) -> None:
    """Write on a picture in an ink that shows there, and on a patch of plain colour where the picture is busy."""
    block = lettering.name_block(scene)
    room = geometry.around(at[0], at[1], block.width, block.height)
    if scene.is_crossed(room) or any(geometry.box_gap(room, text.box) < 5 for text in scene.texts):
        return
    scale = picture.shape[1] / geometry.size(place)[0]
    x0, y0, x1, y1 = np.maximum(np.subtract(room, place[:2] * 2) * scale, 0).astype(int)
    under = picture[y0 : y1 + 1, x0 : x1 + 1].reshape(-1, 4)
    opacity = under[:, 3:] / 255
    colours = under[:, :3] * opacity + np.array(scene.theme.background) * (1 - opacity)
    red, green, blue = np.median(colours, axis=0).astype(int).tolist()
    scene.grounds.append((room, (red, green, blue)))
    lettering.write(scene, block, at, "region", subject.blob, backed=bool(colours.mean(1).std() > 40))


def _add_flows(scene: Scene, spots: Array, count: int) -> None:
    """Arrows that show what moves in a picture, such as water or light. They link nothing."""
    rng, style = scene.rng, scene.theme.new_arrow(block=scene.rng.chance(0.6))
    for _ in range(count):
        angle = rng.choice((rng.uniform(0, 2 * np.pi), rng.randrange(4) * np.pi / 2))
        start, length = spots[rng.randrange(len(spots))], 1.5 * style.head_length + rng.scale(12, 140)
        chord = np.array([np.cos(angle), np.sin(angle)]) * length
        across = geometry.perpendicular(chord) * rng.choice((0, rng.uniform(-0.4, 0.4)))
        path = bezier(start, start + chord / 3 + across, start + 2 * chord / 3 + rng.sign() * across, start + chord)
        room = geometry.grown(geometry.bounds(path), style.head_width / 2 + 3)
        if not scene.is_crossed(room) and not any(geometry.shared_area(room, text.box) for text in scene.texts):
            arrow = arrows.add_arrow(scene, path[:: rng.sign()], style, (None, None))
            if rng.chance(0.75):
                placement = "along" if rng.chance(0.25) else "beside"
                arrows.add_descriptor(scene, arrow, lettering.name_block(scene), placement)


def labelled_drawing(scene: Scene) -> None:
    rng, left = scene.rng, 0.0
    for _ in range(rng.choice((1, 1, 1, 2))):
        side = rng.scale(150, 620)
        picture = pictures.make_picture(
            scene, rng.weighted({"sketch": 6, "art": 2, "shaded": 2, "line": 2, "photo": 1.8, "landscape": 3.5}), side
        )
        width, height = pictures.fitted_size(picture, side)
        subject = scene.add_thing(pictures.draw_picture(scene, picture, (left, 0, left + width, height)), None)
        scene.occupied.remove(subject.box)  # its labels may lie on it
        spots = np.argwhere(picture[::3, ::3, 3] > 20)[:, ::-1] * 3 * width / picture.shape[1] + (left, 0)
        if len(spots):
            if has_flows := rng.chance(0.25):
                _add_flows(scene, spots, rng.randint(4, 12))
            add_leaders(scene, subject, spots, rng.choice((0, 0, 4) if has_flows else (0, 4, 7, 10, 16, 24)))
            for _ in range(rng.choice((0, 0, 5, 12))):
                _name_region(scene, subject, picture, (left, 0, left + width, height), spots[rng.randrange(len(spots))])
        scene.occupied.append(subject.box)
        left += width + rng.uniform(60, 200)


def annotate_nodes(scene: Scene) -> None:
    """Leader lines on the pictures of a diagram that also has links."""
    for thing in [thing for thing in scene.things if thing.blob and thing.blob.kind == "picture"][:4]:
        spots = geometry.centre(thing.box) + scene.rng.arrays().uniform(-0.3, 0.3, (8, 2)) * geometry.size(thing.box)
        add_leaders(scene, thing, spots, scene.rng.randint(0, 3))
