"""Nodes are planned first, so that a layout knows their sizes, and then placed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import lettering, paint, pictures, shapes
from undiagram.training.generator.lettering import Block
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.theme import FONT_SIZE, BoxStyle
from undiagram.training.ground_truth.parts import Thing, TrueBlob, TrueText

_SHAPES = {
    "rectangle": 10, "rounded": 6, "stadium": 2, "ellipse": 2, "circle": 1.2, "diamond": 3, "parallelogram": 1.2,
    "hexagon": 0.5, "cylinder": 0.8, "queue": 0.3, "document": 0.5, "process": 0.4, "note": 0.3, "cube": 0.3,
    "stack": 0.4, "cloud": 0.3, "trapezoid": 0.25, "triangle": 0.2, "step": 0.15, "input": 0.15, "tag": 0.1,
    "delay": 0.15,
}  # fmt: skip
_ROOM_FOR_TEXT = {"diamond": 1.55, "triangle": 1.8, "ellipse": 1.2, "circle": 1.1, "cloud": 1.4}
_CAPTION_SIDES = {(0, 1): 7, (0, -1): 1.6, (1, 0): 1, (-1, 0): 0.8}


@dataclass
class Plan:
    width: float
    height: float
    place: Callable[[Array], Thing]  # draws the node around a centre


def add_caption(scene: Scene, blob: TrueBlob, block: Block, at: Array, enclosed: bool) -> Thing:
    """``enclosed`` makes arrows stop at the caption as well as at the blob."""
    text = lettering.write(scene, block, at, "caption", blob)
    thing = scene.add_thing(blob, text)
    if enclosed:
        thing.region = shapely.union(thing.region, shapely.box(*geometry.grown(text.box, 1))).convex_hull
    return thing


def add_badge(scene: Scene, box: Box, layer: Layer = Layer.NODES) -> None:
    """A small icon that decorates a shape and is no node itself."""
    kind = scene.rng.choice(("icon", "glyph", "tile"))
    pictures.draw_picture(scene, pictures.make_picture(scene, kind, box[2] - box[0]), box, layer)


class NodeMaker:
    """Plans the nodes of one diagram. ``kinds`` weighs those in ``plan``, and ``upright`` is a share of the boxes."""

    def __init__(self, scene: Scene, kinds: dict[str, float], upright: float = 0.02) -> None:
        self._scene = scene
        self._rng = rng = scene.rng
        self._kinds, self._upright = kinds, upright
        self._usual_shape = rng.weighted({"rectangle": 10, "rounded": 7, "ellipse": 1, "circle": 1, "stadium": 0.7})
        self._odd_shapes = rng.choice((0, 0.15, 0.5, 0.8))
        self._padding = rng.scale(3, 22), rng.scale(2, 18)
        self._least_size = (rng.uniform(60, 140), rng.uniform(22, 70)) if rng.chance(0.6) else (0, 0)
        if rng.chance(0.1):
            self._least_size = rng.uniform(150, 330), rng.uniform(20, 45)
        self._wordy = rng.chance(0.2)
        self._cramped = rng.chance(0.12)
        self._caption_frame = rng.weighted({"none": 12, "box": 1.6, "rule": 0.4}) if scene.theme.illustrated else "none"
        self._numbered = rng.chance(0.4)
        self._picture_side = rng.scale(34, 175)
        self._picture_kind = rng.weighted(pictures.ILLUSTRATIONS) if rng.chance(0.6) else None
        self._caption_side = rng.weighted(_CAPTION_SIDES) if rng.chance(0.6) else None
        self._caption_gap = rng.scale(1.5, 26 if scene.theme.illustrated else 14) + 6 * (self._caption_frame == "box")
        self._captioned = rng.choice((1, 1, 1, 1, 0.85, 0.85, 0.5, 0))
        self._text_size = FONT_SIZE * rng.uniform(0.92, 1.6 if scene.script == "letters" else 1.1)
        self._in_a_row = False

    def explain_below(self) -> None:
        """Give every picture a sentence beneath it, and keep the pictures level."""
        self._wordy, self._in_a_row, self._caption_side, self._captioned = True, True, (0, 1), 1

    def plan(self, style: BoxStyle | None = None) -> Plan:
        """``style`` replaces the theme's for a shape."""
        makers = {
            "shape": lambda: self._shape(style),
            "decision": self._decision,
            "picture": self._illustration,
            "icon": self._icon,
            "text": self._bare_text,
            "card": self._card,
            "table": self._table,
            "dot": self._dot,
            "operator": self._operator,
        }
        return makers[self._rng.weighted(self._kinds)]()

    def _block(self) -> Block:
        return lettering.name_block(self._scene, self._text_size, self._wordy)

    def _shape(self, style: BoxStyle | None) -> Plan:
        scene, rng, block = self._scene, self._rng, self._block()
        shape = rng.weighted(_SHAPES) if rng.chance(self._odd_shapes) else self._usual_shape
        room = _ROOM_FOR_TEXT.get(shape, 1) * (0.65 if self._cramped and shape in _ROOM_FOR_TEXT else 1)
        badge = rng.uniform(14, 28) if room == 1 and rng.chance(0.2 * self._kinds.get("icon", 0)) else 0
        slant = 0 if shape in ("rectangle", "rounded", "stack") else 14
        width = max(block.width * room + 2 * self._padding[0] + slant + badge, self._least_size[0])
        height = max(block.height * room + 2 * self._padding[1] + slant / 2, self._least_size[1], badge + 4)
        if shape in ("circle", "diamond", "triangle", "cloud", "cylinder"):
            height = max(height, width * (1 if shape == "circle" else rng.uniform(0.4, 0.95)))
        elif rng.chance(0.1):
            width, height = rng.choice(((width * rng.uniform(1.3, 3.2), height), (width, height * rng.uniform(1.5, 4))))
        upright = shape in ("rectangle", "rounded") and not badge and rng.chance(self._upright)
        slack = np.array([width - block.width - badge - slant - 6, height - block.height - slant - 6]).clip(0) / 2
        shift = -slack * (rng.random(), rng.random()) if room == 1 and not upright and rng.chance(0.13) else np.zeros(2)
        if upright:
            width, height = height, width

        def place(at: Array) -> Thing:
            box = geometry.around(at[0], at[1], width, height)
            blob = shapes.draw_shape(scene, shape, box, style or scene.theme.box())
            if badge:
                add_badge(scene, (box[0] + 2, box[1] + 2, box[0] + 2 + badge, box[1] + 2 + badge))
            if rng.chance(0.02):
                return scene.add_thing(blob, None)
            text = lettering.write(scene, block, at + shift + (badge / 2, 0), "inside", blob, -90 * upright)
            return scene.add_thing(blob, text)

        return Plan(width, height, place)

    def _decision(self) -> Plan:
        """A diamond, at times so flat that its tips are hard to tell from lines."""
        scene, rng, block = self._scene, self._rng, self._block()
        share = rng.uniform(0.35, 0.6)  # of its width that the text takes
        width, height = (block.width + 10) / share, (block.height + rng.scale(2, 30)) / (1.1 - share)

        def place(at: Array) -> Thing:
            blob = shapes.draw_shape(scene, "diamond", geometry.around(at[0], at[1], width, height), scene.theme.box())
            return scene.add_thing(blob, lettering.write(scene, block, at, "inside", blob))

        return Plan(width, height, place)

    def _bare_text(self) -> Plan:
        scene, block = self._scene, self._block()
        return Plan(
            block.width + 6,
            block.height + 6,
            lambda at: scene.add_thing(None, lettering.write(scene, block, at, "node")),
        )

    def _picture(self, kind: str, side: float) -> Plan:
        picture = pictures.make_picture(self._scene, kind, side)
        return self._with_caption(
            *pictures.fitted_size(picture, side),
            lambda box: pictures.draw_picture(self._scene, picture, box),
            self._captioned,
        )

    def _illustration(self) -> Plan:
        kind = self._picture_kind or self._rng.weighted(pictures.ILLUSTRATIONS)
        return self._picture(kind, self._picture_side * self._rng.scale(0.6, 1.4))

    def _icon(self) -> Plan:
        return self._picture(self._rng.weighted(pictures.ICONS), self._rng.uniform(28, 80))

    def _dot(self) -> Plan:
        scene, rng = self._scene, self._rng
        shape = rng.weighted({"circle": 5, "rectangle": 1, "diamond": 1, "cylinder": 1.5, "note": 0.5})
        side = rng.uniform(8 if scene.theme.illustrated else 13, 40) if shape != "cylinder" else rng.uniform(30, 60)
        style = replace(scene.theme.box(), fill=scene.theme.ink) if rng.chance(0.2) else scene.theme.box()
        return self._with_caption(side, side, lambda box: shapes.draw_shape(scene, shape, box, style), 0.5)

    def _operator(self) -> Plan:
        """A ring around a plus, a cross or a dot."""
        scene, rng, style = self._scene, self._rng, self._scene.theme.box()
        side, reach = 13 + self._picture_side % 17, rng.choice((1, 1, 0.7, 0.55, 0.55, 0.08))
        arms = np.eye(2) if rng.chance(0.65) else np.array([[1, 1], [1, -1]]) / 2**0.5
        pen = paint.stroke(style.border or scene.theme.background, style.border_width * (1 if reach > 0.1 else 2.5))

        def place(at: Array) -> Thing:
            blob = shapes.draw_shape(scene, "circle", geometry.around(at[0], at[1], side, side), style)
            for arm in arms * reach * side / 2:
                scene.layers[Layer.NODES].drawLine(*(at - arm), *(at + arm), pen)
            return scene.add_thing(blob, None)

        return Plan(side, side, place)

    def _with_caption(self, width: float, height: float, draw: Callable[[Box], TrueBlob], captioned: float) -> Plan:
        scene, rng = self._scene, self._rng
        if not rng.chance(captioned):
            return Plan(
                width, height, lambda at: scene.add_thing(draw(geometry.around(at[0], at[1], width, height)), None)
            )
        block = self._block()
        side = np.array(self._caption_side or rng.weighted(_CAPTION_SIDES))
        gap = self._caption_gap * rng.uniform(0.5, 1.5) if rng.chance(0.88) else -rng.uniform(0, 14)
        offset = side * (np.array([width + block.width, height + block.height]) / 2 + gap)
        if scene.theme.illustrated and not self._in_a_row and rng.chance(0.4):
            offset += side[::-1] * np.array([width, height]) * rng.uniform(-0.5, 0.5)
        whole = geometry.union(
            [geometry.around(0, 0, width, height), geometry.around(offset[0], offset[1], block.width, block.height)]
        )
        middle = geometry.centre(whole) * (scene.theme.illustrated and not self._in_a_row)

        def place(at: Array) -> Thing:
            x, y = at - middle
            blob = draw(geometry.around(x, y, width, height))
            self._frame_caption(geometry.around(x + offset[0], y + offset[1], block.width, block.height))
            enclosed = rng.chance(0.85 if scene.theme.illustrated else 0.5) and not self._in_a_row
            return add_caption(scene, blob, block, at - middle + offset, enclosed)

        reach = np.abs(geometry.corners(whole) - middle).max(0)
        return Plan(2 * reach[0], 2 * reach[1], place)

    def _frame_caption(self, box: Box) -> None:
        """A box around a caption, or a worksheet's rule under it, makes it no less a caption."""
        scene, (x0, _, x1, y1) = self._scene, box
        if self._caption_frame == "box":
            shapes.paint_outline(scene, geometry.corners(geometry.grown(box, 5)), scene.theme.box(), Layer.GROUPS)
            if self._numbered:
                self._add_number(np.array(box[:2]) - 9)
        elif self._caption_frame == "rule":
            scene.layers[Layer.GROUPS].drawLine(x0 - 22, y1 + 3, x1 + 22, y1 + 3, paint.stroke(scene.theme.ink, 1.2))

    def _add_number(self, at: Array) -> None:
        """A step's number in a disc, which is no node."""
        scene = self._scene
        shapes.paint_outline(scene, shapes.arc(at[0], at[1], 8, 8, 0, 345, 24), scene.theme.box(), Layer.TEXT)
        lettering.write(scene, lettering.set_text(scene, str(self._rng.randint(1, 9))), at, "misc")

    def _card(self) -> Plan:
        """A frame around a picture and its name."""
        scene, rng, block = self._scene, self._rng, self._block()
        side = rng.uniform(30, 80)
        picture = pictures.make_picture(
            scene, rng.weighted(pictures.ILLUSTRATIONS if scene.theme.illustrated else pictures.ICONS), side
        )
        room = _ROOM_FOR_TEXT.get(self._usual_shape, 1)
        width, height = (max(side, block.width) + 12) * room, (side + block.height + 14) * room
        below = 1 if rng.chance(0.8) else -1

        def place(at: Array) -> Thing:
            blob = shapes.draw_shape(
                scene, self._usual_shape, geometry.around(at[0], at[1], width, height), scene.theme.box()
            )
            y = at[1] - below * (block.height / 2 + 2)
            pictures.draw_picture(scene, picture, geometry.around(at[0], y, *pictures.fitted_size(picture, side)))
            return scene.add_thing(
                blob, lettering.write(scene, block, at + np.array([0, below * (side / 2 + 2)]), "inside", blob)
            )

        return Plan(width, height, place)

    def _table(self) -> Plan:
        """A box with compartments, as for a class or a database table."""
        scene, rng = self._scene, self._rng
        texts = [
            "\n".join(lettering.phrase(scene, rng.randint(1, 2)) for _ in range(rng.randint(1, 4)))
            for _ in range(rng.randint(1, 2))
        ]
        blocks = [lettering.name_block(scene)] + [lettering.set_text(scene, text, align=0) for text in texts]
        width, height = max(block.width for block in blocks) + 16, sum(block.height + 10 for block in blocks)

        def place(at: Array) -> Thing:
            box, style = geometry.around(at[0], at[1], width, height), scene.theme.box()
            blob = shapes.draw_shape(scene, "rectangle", box, style)
            top, written, is_banded = box[1], list[TrueText](), rng.chance(0.35)
            for block in blocks:
                if is_banded:
                    band = geometry.corners((box[0], top, box[2], top + block.height + 10))
                    shapes.paint_outline(scene, band, replace(style, fill=paint.pastel(rng), shadow=0), Layer.NODES)
                elif written:
                    scene.layers[Layer.NODES].drawLine(
                        box[0],
                        top,
                        box[2],
                        top,
                        paint.stroke(style.border or scene.theme.background, style.border_width),
                    )
                x = box[0] + 5 + block.width / 2 if written else at[0]
                written.append(lettering.write(scene, block, np.array([x, top + 5 + block.height / 2]), "inside", blob))
                top += block.height + 10
            return scene.add_thing(blob, written[0])

        return Plan(width, height, place)


def _add_border_icon(scene: Scene, box: Box) -> None:
    """In a corner or across a side, where it hides a part of the outline."""
    rng, side = scene.rng, scene.rng.uniform(18, 44)
    shares = np.array(rng.choice(((0, 0), (1, 0), (1, 0), (1, 1), (0, 1), (0.5, 0), (0, 0.3))))
    inset = rng.choice((0, 0, 0.3, 0.5)) * side * (1 - 2 * shares)
    x, y = box[:2] + shares * geometry.size(box) + inset
    add_badge(scene, geometry.around(x, y, side, side), Layer.GROUPS)


def add_container(scene: Scene, shape: str, box: Box, heading: Block | None, must_head: bool) -> Thing:
    """``must_head`` says that there is room for the heading only at the top."""
    rng, style = scene.rng, scene.theme.container()
    blob = shapes.draw_shape(scene, shape, box, style, "container", Layer.GROUPS)
    if shape in ("rectangle", "rounded") and rng.chance(0.22):
        _add_border_icon(scene, box)
    if heading is None:
        return scene.add_thing(blob, None)
    band = heading.height + 8
    if shape in ("ellipse", "cloud", "cylinder"):
        at = np.array([(box[0] + box[2]) / 2, box[1] + band / 2 + 0.09 * (box[3] - box[1])])
        return scene.add_thing(blob, lettering.write(scene, heading, at, "heading", blob))
    at_top, badge = must_head or rng.chance(0.75), 20 * rng.chance(0.2)
    if at_top and rng.chance(0.25):
        shapes.paint_outline(
            scene, geometry.corners((*box[:3], box[1] + band)), replace(scene.theme.box(), shadow=0), Layer.GROUPS
        )
    if badge:
        add_badge(scene, (box[0], box[1], box[0] + badge, box[1] + badge), Layer.GROUPS)
    left, right = box[0] + heading.width / 2 + 6 + badge, box[2] - heading.width / 2 - 6
    x = rng.weighted({(box[0] + box[2]) / 2: 5, left: 4, right: 0.6})
    y = box[1] + band / 2 * rng.weighted({1: 12, -1: 1}) if at_top else box[3] - band / 2
    return scene.add_thing(blob, lettering.write(scene, heading, np.array([x, y]), "heading", blob))
