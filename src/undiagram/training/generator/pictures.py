"""Pictures that stand for things: clip art, icons, line drawings, photos and scattered clusters."""

import cv2
import numpy as np
import skia

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import paint, sketches
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.ground_truth.parts import TrueBlob

ILLUSTRATIONS = {"art": 4, "shaded": 4, "line": 2.2, "photo": 2.2, "cluster": 0.8, "sketch": 3, "silhouette": 0.5}
ICONS = {"icon": 4, "glyph": 2.5, "tile": 3, "art": 1, "actor": 0.5}
_OVERSAMPLING = 1.4


def noise(rng: RandomGenerator, height: int, width: int, roughness: float = 0.6) -> Array:
    """Cloudy noise around zero, of shape (height, width, 3)."""
    generator = rng.arrays()
    field, cells, strength = np.zeros((2, 2, 3), np.float32), 3, 1.0
    while cells < min(max(height, width), 200):
        detail = generator.normal(size=(cells, cells, 1)) + 0.3 * generator.normal(size=(cells, cells, 3))
        field = cv2.resize(field, (cells, cells)) + strength * detail.astype(np.float32)
        cells, strength = cells * 5 // 2, strength * roughness
    return cv2.resize(field, (width, height))


def to_bytes(values: Array) -> Array:
    return np.ascontiguousarray(np.clip(values, 0, 255).astype(np.uint8))


def _fitted(picture: Array, side: float) -> Array:
    factor = side / max(picture.shape[:2])
    shape = max(4, round(picture.shape[1] * factor)), max(4, round(picture.shape[0] * factor))
    return cv2.resize(picture, shape, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR)


def _shaded(rng: RandomGenerator, picture: Array) -> Array:
    colours = picture[..., :3].astype(np.float32)
    muted = colours + (colours.mean(2, keepdims=True) - colours) * rng.choice((0.2, 0.5, 1))
    mottled = muted * rng.uniform(0.65, 1.05)
    mottled += noise(rng, picture.shape[0], picture.shape[1], rng.uniform(0.7, 1.1)) * rng.uniform(6, 20)
    paleness = rng.uniform(0.3, 0.65) * rng.chance(0.25)
    return np.dstack([to_bytes(mottled + (255 - mottled) * paleness), picture[..., 3]])


def _line_drawing(scene: Scene, picture: Array) -> Array:
    rng, alpha = scene.rng, picture[..., 3]
    grey = to_bytes(255 - (255 - picture[..., :3].mean(2)) * (alpha / 255))
    edges: Array = cv2.Canny(grey, 30, rng.randint(60, 200))
    edges |= cv2.Canny(np.pad(alpha, 1), 100, 200)[1:-1, 1:-1]
    if rng.chance(0.4):
        edges = cv2.dilate(edges, np.ones((2, 2), np.uint8))
    if rng.chance(0.4):
        stipple = rng.arrays().random(grey.shape) * 255 * rng.uniform(0.3, 0.9) > grey
        edges[stipple] = 255
    ink = np.broadcast_to(np.array(scene.theme.ink, np.uint8), (*edges.shape, 3))
    return np.dstack([ink, to_bytes(edges * rng.uniform(0.6, 1))])


def _paste(picture: Array, background: Array) -> None:
    """In its middle."""
    height, width = picture.shape[:2]
    top, left = (background.shape[0] - height) // 2, (background.shape[1] - width) // 2
    window, alpha = background[top : top + height, left : left + width], picture[..., 3:] / 255
    window += (picture[..., :3] - window) * alpha


def _opaque(colours: Array) -> Array:
    return np.dstack([to_bytes(colours), np.full(colours.shape[:2], 255, np.uint8)])


def _framed(rng: RandomGenerator, picture: Array, round_share: float) -> Array:
    if rng.chance(round_share):
        height, width = picture.shape[:2]
        mask = np.zeros((height, width), np.uint8)
        cv2.ellipse(mask, ((width / 2, height / 2), (width - 1, height - 1), 0), 255, -1, cv2.LINE_AA)
        picture[..., 3] = mask
    return picture


def _recoloured(picture: Array, colour: paint.Colour) -> Array:
    picture[..., :3] = colour
    return picture


def _cluster(rng: RandomGenerator, piece: Array, side: int) -> Array:
    piece = _fitted(piece, side * rng.uniform(0.12, 0.4))
    cluster = np.zeros((side, side, 4), np.uint8)
    height, width = piece.shape[:2]
    for _ in range(rng.randint(4, 22)):
        top, left = int(rng.triangular(0, side - height)), int(rng.triangular(0, side - width))
        np.copyto(cluster[top : top + height, left : left + width], piece, where=piece[..., 3:] > 60)
    return cluster


def _landscape(scene: Scene, side: int) -> Array:
    """Strata under a sky, with a few things on them."""
    rng = scene.rng
    land = sketches.sketch(scene, side, "strata")
    height, width = max(len(land), round(side * rng.uniform(0.55, 1))), land.shape[1]
    sky = noise(rng, height, width, 0.5) * rng.uniform(0, 14) + paint.mixed(paint.any_colour(rng), paint.WHITE, 0.5)
    _paste(_shaded(rng, land) if rng.chance(0.5) else land, sky[-len(land) :])
    for _ in range(rng.randint(0, 7)):
        thing = _fitted(scene.assets.picture(rng, "nature"), height * rng.scale(0.1, 0.45))
        top, left = (rng.randint(0, room - extent) for room, extent in zip((height, width), thing.shape, strict=False))
        _paste(thing, sky[top : top + len(thing), left : left + thing.shape[1]])
    faded = sky + (scene.theme.background - sky) * rng.uniform(0.1, 0.5)  # so that lines show on it
    return _opaque(faded)


def make_picture(scene: Scene, kind: str, side: float) -> Array:
    """RGBA pixels of a picture that will be drawn about ``side`` long."""
    rng, pixels = scene.rng, max(12, min(480, round(side * _OVERSAMPLING)))
    if kind == "cluster" and rng.chance(0.4):
        return _cluster(rng, sketches.sketch(scene, max(24, pixels // 2)), pixels)
    if kind in ("sketch", "actor"):
        return sketches.sketch(scene, pixels, "actor" if kind == "actor" else None)
    if kind == "landscape":
        return _landscape(scene, pixels)
    if kind in ("icon", "glyph", "tile"):
        source = scene.assets.picture(rng, "icon" if kind == "icon" else "glyph")
    else:
        source = scene.assets.picture(rng, "nature" if rng.chance(0.55) else "art")
    picture = _fitted(source[:, :: rng.sign()], pixels * (rng.uniform(0.6, 0.9) if kind in ("photo", "tile") else 1))
    match kind:
        case "shaded":
            return _shaded(rng, picture)
        case "line":
            return _line_drawing(scene, picture)
        case "cluster":
            return _cluster(rng, picture, pixels)
        case "glyph" | "silhouette":
            colour = rng.choice((scene.theme.ink, paint.vivid(rng)))
            return _recoloured(picture, paint.legible(colour, scene.theme.background, 0.2))
        case "tile":
            background: Array = np.full((pixels, pixels, 3), rng.choice((paint.vivid, paint.deep))(rng), np.float32)
            _paste(_recoloured(picture, paint.WHITE), background)
            return _framed(rng, _opaque(background), 0.25)
        case "photo":
            height, width = (max(extent, round(pixels * rng.uniform(0.65, 1))) for extent in picture.shape[:2])
            background = noise(rng, height, width, rng.uniform(0.4, 1)) * rng.uniform(5, 35)
            background += np.array(paint.mixed(paint.any_colour(rng), (110, 110, 90), rng.random()))
            _paste(_shaded(rng, picture), background)
            return _framed(rng, _opaque(background), 0.35)
    return picture


def fitted_size(picture: Array, side: float) -> tuple[float, float]:
    factor = side / max(picture.shape[:2])
    return picture.shape[1] * factor, picture.shape[0] * factor


def draw_picture(scene: Scene, picture: Array, box: Box, layer: Layer = Layer.NODES) -> TrueBlob:
    image = skia.Image.fromarray(np.ascontiguousarray(picture), skia.kRGBA_8888_ColorType)
    scene.layers[layer].drawImageRect(image, paint.rect(box), skia.SamplingOptions(skia.FilterMode.kLinear))
    inked = cv2.findNonZero((picture[..., 3] > 30).astype(np.uint8))
    if inked is None or len(hull := cv2.convexHull(inked).reshape(-1, 2)) < 3:
        return TrueBlob("picture", "other", geometry.corners(box))
    per_pixel = np.array(geometry.size(box)) / picture.shape[1::-1]
    return TrueBlob("picture", "other", (hull + 0.5) * per_pixel + np.array(box[:2]))
