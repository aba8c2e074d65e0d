"""Removes the printed lines of ruled or squared paper, from a level picture with a white ground."""

import cv2
import numpy as np

from undiagram.geometry import Array

_FAINTEST, _DARKEST, _PALE = 5, 110, 200  # of 255
_TILES = 16  # along the longer side; a tile is wider than the ruling's spacing
_FEWEST_LINES = 20
_ROWS = np.arange(1, 33) * 0.618 % 1  # Even steps could all fall on ruled lines.


def _crosses_many_lines(pixels: Array) -> bool:
    rows = pixels[(_ROWS * len(pixels)).astype(int)].min(2).astype(np.int16)
    depth = np.minimum(rows[:, :-6], rows[:, 6:]) - rows[:, 3:-3]
    dips = np.diff((depth > _FAINTEST) & (depth < _DARKEST), axis=1).sum(1) / 2
    return bool(np.quantile(dips, 0.2) >= _FEWEST_LINES)


def looks_squared(pixels: Array) -> bool:
    """A quick test of a scan, on a few rows and columns."""
    is_pale = min(pixels.shape[:2]) > 200 and np.quantile(pixels[::23, ::23].min(2), 0.3) > _PALE
    return bool(is_pale) and all(map(_crosses_many_lines, (pixels, pixels.swapaxes(0, 1))))


def _level_ruling(darkness: Array) -> Array | None:
    """How dark each pixel may be and still be ruling. None unless faint level lines run through most of the ink."""
    from scipy import ndimage  # slow to import, and few pictures need it

    tile = max(darkness.shape) // _TILES
    thick, long = np.ones((3, 3), np.uint8), np.ones((1, tile // 3 | 1), np.uint8)
    thin = cv2.morphologyEx(darkness, cv2.MORPH_TOPHAT, np.ones((tile // 8 | 1, 1), np.uint8))
    lines = cv2.morphologyEx(cv2.dilate(thin, thick), cv2.MORPH_OPEN, long)
    rows, columns = (extent // tile for extent in darkness.shape)
    if min(rows, columns) < 2:
        return None
    tiles = lines[: rows * tile, : columns * tile : 4]
    tiles = cv2.resize(tiles, (columns, rows * tile), interpolation=cv2.INTER_AREA).reshape(rows, tile, columns)
    # Drawn lines are darker, but they are in fewer of the tiles.
    strength = ndimage.percentile_filter(tiles.max(1), 30, size=5, mode="mirror")
    is_ruled = (strength > _FAINTEST) & (strength < _DARKEST)
    if is_ruled.mean() < 0.25:
        return None
    limit = cv2.resize(np.where(is_ruled, 2 * strength + 10, 0).astype(np.uint8), darkness.shape[::-1])
    allowed: Array = limit * (lines > _FAINTEST // 2)
    return allowed


def without_ruling(pixels: Array) -> Array:
    """Ink that is about twice as dark as the ruling stays, even where it runs along it."""
    darkness = 255 - cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    level, upright = _level_ruling(darkness), _level_ruling(cv2.transpose(darkness))
    limits = [limit for limit in (level, None if upright is None else cv2.transpose(upright)) if limit is not None]
    if not limits:
        return pixels
    limit = np.maximum.reduce(limits)
    # The pale edge of a stroke goes with its core.
    share = cv2.divide(cv2.dilate(darkness, np.ones((3, 3), np.uint8)), cv2.max(limit, np.ones_like(limit)), scale=128)
    kept = cv2.LUT(share, np.interp(np.arange(256), (96, 144), (0, 255)).astype(np.uint8))
    return 255 - cv2.multiply(255 - pixels, cv2.cvtColor(kept, cv2.COLOR_GRAY2RGB), scale=1 / 255)
