"""Outlines of flowchart shapes, and how they are painted."""

import numpy as np
import skia

from undiagram import geometry
from undiagram.drawing.channels import SHAPE_NAMES
from undiagram.geometry import Array, Box
from undiagram.training.generator import paint
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.theme import BoxStyle
from undiagram.training.ground_truth.parts import TrueBlob

_CLASS_OF = {
    "stadium": "rounded",
    "circle": "ellipse",
    "process": "rectangle",
    "note": "rectangle",
    "cube": "rectangle",
    "stack": "rectangle",
    "queue": "cylinder",
}
_TURN = np.linspace(0, 2 * np.pi, 48, endpoint=False)


def arc(x: float, y: float, x_radius: float, y_radius: float, start: float, end: float, points: int = 9) -> Array:
    angles = np.radians(np.linspace(start, end, points))
    return np.stack([x + x_radius * np.cos(angles), y + y_radius * np.sin(angles)], 1)


def _rounded(w: float, h: float, radius: float) -> Array:
    r = min(radius, w / 2, h / 2)
    centres = [(r, r), (w - r, r), (w - r, h - r), (r, h - r)]
    return np.vstack([arc(x, y, r, r, 180 + 90 * turn, 270 + 90 * turn, 7) for turn, (x, y) in enumerate(centres)])


def _curved_outline(shape: str, w: float, h: float, inset: float) -> Array | None:
    match shape:
        case "rounded":
            # Editors round by a fixed radius, or by a share of the shorter side.
            return _rounded(w, h, 0.15 * min(w, h) if int(w) % 2 else inset * (0.6 if min(w, h) < 120 else 1.3))
        case "stadium":
            return _rounded(w, h, h / 2)
        case "ellipse" | "circle":
            return arc(w / 2, h / 2, w / 2, h / 2, 0, 354, 60)
        case "cloud":
            radius = 0.41 + 0.09 * np.abs(np.sin(3.5 * _TURN + inset))
            return np.stack([w * (0.5 + radius * np.cos(_TURN)), h * (0.5 + radius * np.sin(_TURN))], 1)
        case "cylinder":
            cap = inset * 0.6
            return np.vstack([arc(w / 2, cap, w / 2, cap, 180, 360), arc(w / 2, h - cap, w / 2, cap, 0, 180)])
        case "queue":
            cap = inset * 0.6
            return np.vstack([arc(cap, h / 2, cap, h / 2, 90, 270), arc(w - cap, h / 2, cap, h / 2, -90, 90)])
        case "delay":
            return np.vstack([[(0, h), (0, 0)], arc(w - min(w, h) / 2, h / 2, min(w, h) / 2, h / 2, -90, 90)])
        case "document":
            x = np.linspace(w, 0, 14)
            return np.vstack([[(0, 0), (w, 0)], np.stack([x, h - inset * 0.4 * (1 - np.sin(x / w * 2 * np.pi))], 1)])
    return None


def outline_of(shape: str, box: Box, inset: float) -> Array:
    w, h = geometry.size(box)
    d = inset
    polygons = {
        "diamond": [(w / 2, 0), (w, h / 2), (w / 2, h), (0, h / 2)],
        "parallelogram": [(d, 0), (w, 0), (w - d, h), (0, h)],
        "trapezoid": [(0, 0), (w, 0), (w - d, h), (d, h)],
        "hexagon": [(d, 0), (w - d, 0), (w, h / 2), (w - d, h), (d, h), (0, h / 2)],
        "triangle": [(0, 0), (w, h / 2), (0, h)],
        "step": [(0, 0), (w - d, 0), (w, h / 2), (w - d, h), (0, h), (d, h / 2)],
        "input": [(0, d), (w, 0), (w, h), (0, h)],
        "tag": [(0, 0), (w, 0), (w, h - d), (w / 2, h), (0, h - d)],
        "note": [(0, 0), (w - d, 0), (w, d), (w, h), (0, h)],
        "cube": [(d / 2, 0), (w, 0), (w, h - d / 2), (w - d / 2, h), (0, h), (0, d / 2)],
    }
    outline = _curved_outline(shape, w, h, inset)
    if outline is None:
        outline = np.array(polygons[shape], float) if shape in polygons else geometry.corners((0, 0, w, h))
    placed: Array = outline + np.array(box[:2])
    return placed


def _details(shape: str, w: float, h: float, d: float) -> list[Array]:
    lines = {
        "process": [[(d * 0.6, 0), (d * 0.6, h)], [(w - d * 0.6, 0), (w - d * 0.6, h)]],
        "note": [[(w - d, 0), (w - d, d), (w, d)]],
        "cube": [[(0, d / 2), (w - d / 2, d / 2), (w - d / 2, h)], [(w - d / 2, d / 2), (w, 0)]],
    }
    if shape == "cylinder":
        return [arc(w / 2, d * 0.6 + 3 * ring, w / 2, d * 0.6, 0, 180) for ring in range(1 if int(w) % 3 else 3)]
    if shape == "queue":
        return [arc(w - d * 0.6, h / 2, d * 0.6, h / 2, 90, 270)]
    return [np.array(line) for line in lines.get(shape, [])]


def paint_outline(scene: Scene, outline: Array, style: BoxStyle, layer: Layer) -> None:
    canvas, path, box = scene.layers[layer], paint.polyline(outline, closed=True), geometry.bounds(outline)
    if style.shadow and style.fill:
        shade = paint.fill(paint.BLACK, 0.3)
        if style.shadow > 2.6:
            shade.setMaskFilter(skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, 2))
        canvas.drawPath(paint.polyline(outline + style.shadow, closed=True), shade)
    if style.fill and style.hatched:
        canvas.save()
        canvas.clipPath(path)
        pen, height = paint.stroke(style.fill, 1.2), box[3] - box[1]
        for x in np.arange(box[0] - height, box[2], 5.0):
            canvas.drawLine(x, box[3], x + height, box[1], pen)
        canvas.restore()
    elif style.fill:
        top = paint.mixed(style.fill, paint.WHITE, 0.5 if style.gradient else 0)
        canvas.drawPath(path, paint.gradient(top, style.fill, (0, box[1], 0, box[3])))
        scene.grounds.append((box, style.fill))
    if style.border:
        pen = paint.stroke(style.border, style.border_width, style.dash)
        if style.sketchy and not style.dash:
            pen.setPathEffect(skia.DiscretePathEffect.Make(25, 1.3, scene.rng.getrandbits(16)))
            canvas.drawPath(paint.polyline(outline[::-1], closed=True), pen)
        canvas.drawPath(path, pen)


def draw_shape(
    scene: Scene, shape: str, box: Box, style: BoxStyle, kind: str = "shape", layer: Layer = Layer.NODES
) -> TrueBlob:
    width, height = geometry.size(box)
    inset = min(scene.rng.uniform(7, 36 if shape == "cylinder" else 22), width / 4, height / 2.8)
    outline = outline_of(shape, box, inset)
    if shape == "stack":
        step = np.array([scene.rng.sign(), scene.rng.sign()]) * scene.rng.uniform(3, 7)
        for depth in range(scene.rng.randint(1, 2), 0, -1):
            paint_outline(scene, outline + step * depth, style, layer)
    paint_outline(scene, outline, style, layer)
    pen = paint.stroke(style.border or scene.theme.background, style.border_width)
    for line in _details(shape, width, height, inset):
        scene.layers[layer].drawPath(paint.polyline(line + np.array(box[:2])), pen)
    name = _CLASS_OF.get(shape, shape)
    return TrueBlob(kind, name if name in SHAPE_NAMES else "other", outline)
