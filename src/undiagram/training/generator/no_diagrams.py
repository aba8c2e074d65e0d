"""Pictures that hold no diagram. Only the classifier of kinds learns from them, so their truth is just their text."""

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import lettering, paint, pictures
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.theme import FONT_SIZE


def _write(scene: Scene, text: str, x: float, y: float, align: float = 0.5, size: float = FONT_SIZE) -> float:
    """Returns its width. ``align`` is the share of that which lies left of ``x``."""
    block = lettering.set_text(scene, text, size)
    lettering.write(scene, block, np.array([x + (0.5 - align) * block.width, y]), "misc")
    return block.width


def _number(scene: Scene) -> str:
    value = scene.rng.scale(0.1, 9999)
    return scene.rng.choice((f"{value:.0f}", f"{value:.2f}", f"{value % 100:.0f}%", f"{value % 24:02.0f}:30"))


def _panel(scene: Scene, box: Box, colour: paint.Colour, border: float = 0) -> None:
    scene.layers[Layer.GROUPS].drawRect(paint.rect(box), paint.fill(colour))
    if border:
        scene.layers[Layer.GROUPS].drawRect(paint.rect(box), paint.stroke(scene.theme.ink, border))
    scene.grounds.append((box, colour))
    scene.occupied.append(box)


def photo(scene: Scene) -> None:
    """An object or a heap of them, with a few words printed on it."""
    rng, side = scene.rng, scene.rng.uniform(250, 560)
    picture = pictures.make_picture(scene, rng.choice(("photo", "photo", "shaded")), side)
    width, height = pictures.fitted_size(picture, side)
    pictures.draw_picture(scene, picture, (0, 0, width, height))
    scene.occupied.append((0, 0, width, height))
    for _ in range(rng.choice((0, 0, 10, 40))):
        part = pictures.make_picture(scene, rng.choice(("shaded", "tile")), size := rng.scale(15, 120))
        place = geometry.around(rng.uniform(0.1, 0.9) * width, rng.uniform(0.1, 0.9) * height, size, size)
        pictures.draw_picture(scene, part, place)
    for _ in range(count := rng.choice((0, 0, 1, 1, 2, 6, 14))):
        code = lettering.phrase(scene, 1)[: rng.randint(1, 3)].upper() + str(rng.randint(0, 99))
        text = lettering.phrase(scene, 1) if rng.chance(1.5 / count) else code
        _write(scene, text, rng.uniform(0.2, 0.8) * width, rng.uniform(0.1, 0.9) * height)


def logo(scene: Scene) -> None:
    rng, side = scene.rng, scene.rng.scale(30, 160)
    picture = pictures.make_picture(scene, rng.choice(("icon", "glyph", "tile", "art")), side)
    pictures.draw_picture(scene, picture, place := geometry.around(0, 0, *pictures.fitted_size(picture, side)))
    scene.occupied.append(place)
    x, y, align = (side / 2 + 10, 0.0, 0.0) if rng.chance(0.5) else (0.0, side / 2 + 20, 0.5)
    for line in range(rng.randint(1, 2)):
        _write(scene, lettering.phrase(scene, rng.randint(1, 2)), x, y + 30 * line, align, rng.uniform(16, 28))


def listing(scene: Scene) -> None:
    """A terminal, code or a few formulas."""
    rng, pitch, is_tabulated = scene.rng, FONT_SIZE * scene.rng.uniform(1.15, 1.9), scene.rng.chance(0.4)
    forms = rng.choice((("{} {}",), ("{} = {}({} + 1)", "{}({}, {})"), ("{}: {}", "- {} {} {}", "{}.{}();", "#{} ...")))
    for row in range(rng.choice((1, 2, 3, 8, 12, 20))):
        text = rng.choice(forms).format(*(lettering.phrase(scene, rng.randint(1, 2)) for _ in range(3)))
        if _write(scene, text, rng.choice((0, 0, 0, 24)), row * pitch, 0) < 270 and is_tabulated:
            _write(scene, _number(scene) if rng.chance(0.5) else lettering.phrase(scene, 3), 310, row * pitch, 0)


def matrix(scene: Scene) -> None:
    """A table of short entries, or a heat map."""
    rng = scene.rng
    width, height, border = rng.scale(42, 130), rng.uniform(20, 44), rng.choice((0, 0.5, 1.5))
    tint, heat, numbers = paint.any_colour(rng), rng.chance(0.4), rng.choice((0, 0.5, 1, 1))
    for row, column in np.ndindex(rng.randint(3, 10), rng.randint(2, 8)):
        x, y = column * width, row * height
        share = rng.random() if heat else 0.15 * (row % 2) if row else 0.8
        cell = geometry.around(x, y, width - (not border), height - (not border))
        _panel(scene, cell, paint.mixed(scene.theme.background, tint, share), border)
        entry = _number(scene) if row and rng.chance(numbers) else lettering.phrase(scene, 1)
        _write(scene, entry[: int(width / 10)].strip() or "-", x, y)


def _curve(scene: Scene, count: int) -> Array:
    """Heights from 0 to 1."""
    rng, steps = scene.rng, np.linspace(0, 1, count)
    wave = np.sin(steps * rng.scale(2, 40) + rng.uniform(0, 6)) * np.exp(-steps * rng.uniform(0, 4))
    values = wave if rng.chance(0.6) else rng.arrays().normal(rng.uniform(-0.5, 0.5), 1, count).cumsum()
    heights: Array = (values - values.min()) / max(np.ptp(values), 1e-6) * rng.uniform(0.3, 0.9) + 0.05
    return heights


def _plot(scene: Scene, box: Box) -> None:
    rng, canvas, (width, height) = scene.rng, scene.layers[Layer.NODES], geometry.size(box)
    _panel(scene, box, paint.mixed(scene.theme.background, scene.theme.ink, rng.choice((0, 0.08))), rng.choice((0, 1)))
    grid, step = paint.stroke(scene.theme.ink, rng.choice((0.01, 0.2, 0.6))), rng.choice((0.2, 0.5, 1, 5, 10, 500))
    for tick, y in enumerate(np.linspace(box[3], box[1], rng.randint(3, 7))):
        canvas.drawLine(box[0], y, box[2], y, grid)
        _write(scene, f"{tick * step:g}", box[0] - 6, y, 1)
    for tick, x in enumerate(np.linspace(box[0], box[2], rng.randint(3, 7))):
        canvas.drawLine(x, box[1], x, box[3], grid)
        _write(scene, f"{tick * step:g}", x, box[3] + 14)
    form, count, has_legend = rng.choice(("line", "line", "area", "dots")), rng.choice((5, 60, 150)), rng.chance(0.6)
    for series in range(rng.randint(1, 5)):
        points = np.stack([np.linspace(box[0], box[2], count), box[3] - height * _curve(scene, count)], 1)
        pen = paint.stroke(colour := paint.vivid(rng), rng.uniform(1, 2.5), (6, 4) if rng.chance(0.15) else ())
        if form == "area":
            canvas.drawPath(paint.polyline(np.vstack([points, geometry.corners(box)[2:]])), paint.fill(colour, 0.5))
        elif form == "dots":
            for x, y in points:
                canvas.drawCircle(x, y, 2 + 50 / count, paint.fill(colour))
        else:
            canvas.drawPath(paint.polyline(points), pen)
        if has_legend:
            canvas.drawLine(x := box[0] + 0.6 * width, y := box[1] + 14 + 19 * series, x + 24, y, pen)
            _write(scene, lettering.phrase(scene, 1), x + 30, y, 0)
    _write(scene, lettering.phrase(scene, rng.randint(1, 4)), box[0] + width / 2, box[1] - 16)


def plots(scene: Scene) -> None:
    width, height = scene.rng.uniform(200, 420), scene.rng.uniform(120, 280)
    for row, column in np.ndindex(*scene.rng.choice(((1, 1), (1, 1), (1, 2), (2, 1)))):
        _plot(scene, geometry.around(column * (width + 70), row * (height + 70), width, height))


def dialog(scene: Scene) -> None:
    """A window with rows of icons, names, fields and buttons."""
    rng, pitch, ground = scene.rng, scene.rng.uniform(22, 44), paint.mixed(scene.theme.background, (128, 128, 128), 0.2)
    rows, columns, has_icons, fields = rng.randint(3, 12), rng.choice((1, 1, 2, 3)), rng.chance(0.5), rng.random()
    _panel(scene, (-30, -pitch, 300 * columns - 20, rows * pitch), ground, rng.choice((0, 1)))
    _panel(scene, (-30, -pitch - 28, 300 * columns - 20, -pitch), paint.any_colour(rng))
    _write(scene, lettering.phrase(scene, 2), -20, -pitch - 14, 0)
    for row, column in np.ndindex(rows, columns):
        x, y = 300 * column, row * pitch
        if has_icons:
            pictures.draw_picture(scene, pictures.make_picture(scene, "glyph", 16), geometry.around(x - 14, y, 16, 16))
        if _write(scene, lettering.phrase(scene, rng.randint(1, 2)), x, y, 0) < 135 and rng.chance(fields):
            _panel(scene, (x + 145, y - 10, x + 265, y + 10), scene.theme.background, 0.6)
            _write(scene, _number(scene) if rng.chance(0.5) else lettering.phrase(scene, 1), x + 150, y, 0)
