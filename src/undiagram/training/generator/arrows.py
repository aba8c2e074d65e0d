"""Draws one arrow along a given path and records its ground truth."""

import numpy as np
import shapely
import skia

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import lettering, paint
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.shapes import arc
from undiagram.training.generator.theme import ArrowStyle
from undiagram.training.ground_truth.parts import Thing, TrueArrow

# (distance back from the tip, distance sideways), as shares of the head's length and width.
_HEADS = {
    "filled": [(0, 0), (1, 0.5), (1, -0.5)],
    "hollow": [(0, 0), (1, 0.5), (1, -0.5)],
    "notched": [(0, 0), (1, 0.5), (0.72, 0), (1, -0.5)],
    "open": [(1, 0.5), (0, 0), (1, -0.5)],
    "diamond": [(0, 0), (0.65, 0.42), (1.3, 0), (0.65, -0.42)],
}
_LONGEST_MIDWAY = 300  # from the end of a longer line, the detector cannot see a head in its middle


def head_outline(path: Array, kind: str, length: float, width: float) -> Array:
    forward = geometry.end_direction(path, length * 0.8)
    if kind in ("round", "ring"):
        x, y = path[-1] - forward * length * 0.3
        return arc(x, y, length * 0.36, length * 0.36, 0, 360, 14)
    outline: Array = path[-1] + np.array(_HEADS[kind]) @ np.array(
        [-forward * length, geometry.perpendicular(forward) * width]
    )
    return outline


def draw_head(scene: Scene, path: Array, style: ArrowStyle, kind: str) -> None:
    canvas = scene.layers[Layer.ARROWS]
    head = paint.polyline(head_outline(path, kind, style.head_length, style.head_width), closed=kind != "open")
    if kind != "open":
        canvas.drawPath(head, paint.fill(scene.background_at(path[-1]) if kind in ("hollow", "ring") else style.colour))
    if kind in ("open", "hollow", "ring"):
        canvas.drawPath(head, paint.stroke(style.colour, style.width))


def _draw_line(scene: Scene, path: Array, style: ArrowStyle, heads: tuple[bool, bool]) -> None:
    canvas = scene.layers[Layer.ARROWS]
    if style.head_at < 1 and heads == (False, True) and 4 * style.head_length < geometry.length(path) < _LONGEST_MIDWAY:
        _draw_line(scene, path, style, (False, False))
        draw_head(scene, geometry.trimmed(path, 0, (1 - style.head_at) * geometry.length(path)), style, style.head)
        return
    cut = 0 if style.head == "open" else min(style.head_length * 0.6, geometry.length(path) * 0.4)
    shaft = geometry.trimmed(path, cut * heads[0], cut * heads[1])
    pen = paint.stroke(style.colour, style.width, style.dash)
    if style.shadow:
        canvas.drawPath(
            paint.polyline(shaft + 2),
            paint.stroke(paint.mixed(scene.theme.background, paint.BLACK, 0.2), style.width, style.dash),
        )
    if style.casing:
        canvas.drawPath(paint.polyline(shaft), paint.stroke(style.casing, 1.3 * style.width + 1.4, style.dash))
    canvas.drawPath(paint.polyline(shaft), pen)
    for end, has_head in zip((path[::-1], path), heads, strict=True):
        if has_head:
            draw_head(scene, end, style, style.head)
    if not heads[0] and style.tail_mark != "none":
        draw_head(scene, path[::-1], style, style.tail_mark)


def _draw_block(scene: Scene, path: Array, style: ArrowStyle, heads: tuple[bool, bool], head_length: float) -> None:
    cut = head_length * (0.6 if style.head == "notched" else 0.78)
    shaft = geometry.trimmed(path, cut * heads[0], cut * heads[1])
    if style.taper == 1 or heads[0]:
        body = shapely.LineString(shaft).buffer(style.width / 2, cap_style="flat", join_style="mitre")
    else:
        shaft = geometry.resampled(shaft, 5)
        half_widths = np.linspace(style.taper, 1, len(shaft))[:, None] * style.width / 2
        across = geometry.normals(shaft) * half_widths
        body = shapely.Polygon(np.vstack([shaft + across, (shaft - across)[::-1]])).buffer(0)
    for end, has_head in zip((path[::-1], path), heads, strict=True):
        if has_head:
            body = body.union(shapely.Polygon(head_outline(end, style.head, head_length, style.head_width)).buffer(0))
    canvas = scene.layers[Layer.ARROWS]
    for part in shapely.get_parts(body):
        outline = np.array(part.exterior.coords)
        if len(outline) < 3:
            continue
        if style.shadow:
            canvas.drawPath(paint.polyline(outline + 2.5, closed=True), paint.fill(paint.BLACK, 0.3))
        drawn: skia.Path = paint.polyline(outline, closed=True)
        canvas.drawPath(drawn, paint.gradient(style.fades_from or style.colour, style.colour, (*path[0], *path[-1])))
        if style.border:
            canvas.drawPath(drawn, paint.stroke(style.border, 0.6 + style.width % 1))


def _with_round_corners(path: Array, radius: float) -> Array:
    if not radius or not 2 < len(path) < 9:
        return path
    pieces, share = [path[:1]], np.linspace(0, 1, 6)[:, None]
    for before, corner, after in zip(path, path[1:], path[2:], strict=False):
        reach = min(
            radius, geometry.length(np.array([before, corner])) / 2, geometry.length(np.array([corner, after])) / 2
        )
        start, end = corner + geometry.unit(before - corner) * reach, corner + geometry.unit(after - corner) * reach
        pieces.append((1 - share) ** 2 * start + 2 * share * (1 - share) * corner + share**2 * end)
    return np.vstack([*pieces, path[-1:]])


def add_arrow(
    scene: Scene,
    path: Array,
    style: ArrowStyle,
    ends: tuple[Thing | None, Thing | None],
    heads: tuple[bool, bool] = (False, True),
    leader: bool = False,
) -> TrueArrow:
    path = _with_round_corners(path, style.corner_radius)
    head_length = style.head_length
    if style.block:
        head_length = min(head_length, geometry.length(path) * (0.38 if all(heads) else 0.62))
        _draw_block(scene, path, style, heads, head_length)
    else:
        _draw_line(scene, path, style, heads)
    arrow = TrueArrow(path, heads, *ends, style.width, (head_length, style.head_width), bool(style.dash), leader)
    scene.arrows.append(arrow)
    return arrow


def add_descriptor(scene: Scene, arrow: TrueArrow, block: lettering.Block, placement: str) -> None:
    """Label the arrow ``on`` its line, ``beside`` it or ``along`` it, if there is room."""
    rng, total = scene.rng, geometry.length(arrow.path)
    for _ in range(4):
        distance = total * rng.choice((0.5, 0.5, rng.uniform(0.15, 0.7))) if rng.chance(0.8) else min(total / 2, 22)
        at, ahead = geometry.points_at(arrow.path, np.array([distance, distance + 2]))
        forward = geometry.unit(ahead - at)
        normal, degrees = geometry.perpendicular(forward) * rng.sign(), 0.0
        extent = np.array([block.width, block.height])
        clearance = arrow.width / 2 + rng.scale(1, 9)
        if placement == "along":
            degrees = (np.degrees(np.arctan2(forward[1], forward[0])) + 90) % 180 - 90
            at = at + normal * (block.height / 2 + clearance)
            extent = np.abs(forward) * block.width + np.abs(normal) * block.height
        elif placement == "beside":
            at = at + normal * (np.abs(normal) @ extent / 2 + clearance)
        elif min(distance, total - distance) < np.abs(forward) @ extent / 2 + arrow.head_size[0]:
            continue
        if scene.is_free(room := geometry.around(at[0], at[1], *extent)):
            is_backed = placement == "on" and rng.chance(0.9)
            lettering.write(scene, block, at, "descriptor", arrow, degrees, backed=is_backed)
            if is_backed and total > 2.5 * extent.max() and rng.chance(0.04):
                pen = paint.stroke(scene.theme.ink, 0.6)
                scene.layers[Layer.TEXT].drawRect(paint.rect(geometry.grown(room, 1.5)), pen)
            return
