"""Scores a set's pictures as they are, and as people send them: turned, photographed, compressed or framed.

usage: python benchmarks/photos.py SET [--count 25] [--only CHANGE...] [--truth FILE] [--weights FOLDER]
       python benchmarks/photos.py SET --large FOLDER
SET lies beside score.py. Its truth must match nodes by name, as that of the flowcharts does.
"""

import argparse
import io
import json
import runpy
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

import undiagram
from undiagram.sources.images import read_picture


def compressed(image, quality):
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def photographed(image, random):
    """Printed on a sheet, which lies on a desk in uneven light. The camera is tilted by 15 to 35 degrees."""
    sheet = np.array(ImageOps.expand(image, max(image.size) // 14, "white"), np.float32)
    height, width = sheet.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    axis, tilt, roll = np.radians([random.uniform(0, 360), random.uniform(15, 35), random.uniform(-12, 12)])
    tilting = cv2.Rodrigues(tilt * np.array([np.cos(axis), np.sin(axis), 0]))[0]
    rolling = cv2.Rodrigues(np.array([0, 0, roll]))[0]
    in_space = (corners - (width / 2, height / 2)) @ (rolling @ tilting)[:, :2].T
    distance = 1.4 * max(width, height)
    seen = 1.6 * distance * in_space[:, :2] / (in_space[:, 2:] + distance)  # a camera has pixels to spare
    margin = 0.06 * np.ptp(seen, axis=0).max()
    seen += margin - seen.min(0)
    size = tuple((seen.max(0) + margin).astype(int).tolist())

    def blotches(columns, rows):
        return cv2.resize(random.random((rows, columns), np.float32), size, interpolation=cv2.INTER_CUBIC)[..., None]

    desk = (0.8 + 0.3 * blotches(6, 150)) * np.float32(random.uniform(0.5, 1.2) * np.array([150, 115, 85]))
    matrix = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    scene = cv2.warpPerspective(30 + 0.85 * sheet, matrix, size, desk, cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT)
    scene *= (0.55 + 0.45 * blotches(3, 3)) * np.float32([1, random.uniform(0.92, 1), random.uniform(0.8, 1)])
    scene = cv2.GaussianBlur(scene, (0, 0), 0.7) + 3 * random.standard_normal((*size[::-1], 1), np.float32)
    return compressed(Image.fromarray(scene.clip(0, 255).astype(np.uint8)), 85)


def in_browser(image, _):
    window = ImageOps.expand(image, (120, 130, 120, 40), "white")
    pen = ImageDraw.Draw(window)
    pen.rectangle((0, 0, window.width, 80), "#dee1e6")
    pen.rounded_rectangle((10, 8, 230, 40), 8, "white")
    pen.rounded_rectangle((90, 46, window.width - 40, 74), 14, "white", "#a0a4aa")
    pen.rectangle((window.width - 14, 81, window.width, window.height), "#eeeeee")
    for place, text in (((24, 16), "Team handbook"), ((108, 52), "example.org/handbook"), ((16, 52), "<    >")):
        pen.text(place, text, "#303338", font_size=14)
    return window


CHANGES = {
    "upright": lambda image, _: image,
    "turned-90": lambda image, _: image.rotate(90, expand=True),
    "turned-180": lambda image, _: image.rotate(180),
    "turned-270": lambda image, _: image.rotate(270, expand=True),
    "photographed": photographed,
    "skewed-2": lambda image, _: image.rotate(2, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
    "jpeg-30": lambda image, _: compressed(image, 30),
    "browser": in_browser,
    "margins": lambda image, _: ImageOps.expand(image, max(image.size), "white"),
}


def write_large(paths, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for seed, path in enumerate(paths):
        photo = photographed(Image.fromarray(read_picture(path).pixels), np.random.default_rng(seed))
        ImageOps.scale(photo, (12e6 / (photo.width * photo.height)) ** 0.5).save(
            folder / f"{path.stem}.jpg", quality=90
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set", type=Path)
    parser.add_argument("--count", type=int, default=25, help="of pictures, spread evenly over the set")
    parser.add_argument("--only", nargs="+", choices=CHANGES, default=list(CHANGES))
    parser.add_argument("--truth", type=Path, help="a truth.json for a part of the set")
    parser.add_argument("--weights")
    parser.add_argument("--large", type=Path, help="only write photos of 12 million pixels there, for speed.py")
    arguments = parser.parse_args()
    scorer = runpy.run_path(arguments.set.parent / "score.py")
    truths = json.loads((arguments.truth or arguments.set / "truth.json").read_bytes())
    names = sorted(truths)[:: max(1, len(truths) // arguments.count)][: arguments.count]
    if arguments.large:
        return write_large([arguments.set / "images" / name for name in names], arguments.large)
    for change in arguments.only:
        total = Counter()
        for seed, name in enumerate(names):
            image = Image.fromarray(read_picture(arguments.set / "images" / name).pixels)
            diagram = undiagram.parse(CHANGES[change](image, np.random.default_rng(seed)), weights=arguments.weights)
            total.update(scorer["score_links"](json.loads(diagram.export("graph")), truths[name]))
        links = scorer["f1"](total["hits"], total["found"], total["true"])
        print(f"{change}: link F1 {links:.3f}, names {total['names_hit'] / total['names_true']:.3f}", flush=True)


if __name__ == "__main__":
    main()
