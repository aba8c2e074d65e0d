"""Trains the model that tells print, handwriting and unknown scripts apart. The words are Unicode CLDR's."""

import gzip
import json
import string
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
from babel import Locale
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier

from undiagram import geometry
from undiagram.detection.ocr import Ocr
from undiagram.detection.writing.model import step_features
from undiagram.errors import InputError
from undiagram.geometry import Array

_KNOWN = "en en en en en de fr es pl cs tr ro zh zh_Hant ja ja".split()
_UNKNOWN = "ru ru ru ru uk bg sr el el ar ar fa he ko ko ko hi hi th bn ta te ka hy am my km gu kn ml".split()
_SYMBOLS = string.ascii_letters + 3 * string.digits + "αβγδλμσπθΣΔΩ()[]{}+-=*/<>_.,:;#%&?!×→    "
_LINES, _HANDWRITTEN, _STEPS_PER_LINE = 5000, 1400, 12
_HELD_OUT = ("ex08", "ex09", "ex10")  # exercises, on whose unseen words reading is measured
_STATE_SIZE = 120  # of the recogniser; the features have no more dimensions than that

_PRINTED, _BY_HAND, _UNKNOWN_SCRIPT = range(3)  # in the order of Chances
Sample = tuple[Array, Array, int]  # pixels, the quad of a line, and one of those


@cache
def _phrases(language: str) -> list[str]:
    locale = Locale.parse(language)
    tables = (locale.territories, locale.languages, locale.currencies, locale.scripts, locale.variants)
    names = (name for table in tables for name in table.values())
    return sorted({name for name in names if language in _KNOWN or not set(name) & set(string.ascii_letters)})


def _text(random: Random, language: str) -> str:
    text = " ".join(random.choice(_phrases(language)) for _ in range(random.choice((1, 1, 2))))
    if language == "zh" and random.random() < 0.5:  # its names use few characters
        text = "".join(chr(random.randrange(0x4E00, 0x9FA5)) for _ in range(6))
    return random.choice((str, str, str.lower, str.capitalize, str.upper))(text)[: random.randint(3, 16)].strip()


def _printed(random: Random, text: str, font_path: Path) -> tuple[Array, Array]:
    font = ImageFont.truetype(font_path, 32)
    paper, ink = (random.randint(170, 255), random.randint(0, 110))[:: 1 if random.random() < 0.85 else -1]
    page = Image.new("L", (round(font.getlength(text)) + 60, 100), paper)
    pen = ImageDraw.Draw(page)
    pen.text((30, 50), text, ink, font, "lm")
    if random.random() < 0.15:
        pen.line([(random.uniform(0, page.width), random.uniform(0, 100)) for _ in range(3)], ink, 2)
    box = np.add(pen.textbbox((30, 50), text, font, "lm"), [random.uniform(2, 12) * side for side in (-1, -1, 1, 1)])
    scale = random.choice((random.uniform(0.22, 0.5), random.uniform(0.35, 1)))
    pixels = cv2.resize(np.array(page.convert("RGB")), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if random.random() < 0.4:
        pixels = cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.3, 0.8))
        jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, random.randint(25, 90)])[1]
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return pixels, geometry.corners(tuple(box)) * scale


def _in_print(random: Random, folders: list[Path]) -> Iterator[Sample]:
    paths = sorted(path for folder in folders for path in folder.rglob("*.[ot]t[fc]"))
    fonts = {path: set(map(chr, TTFont(path, fontNumber=0, lazy=True).getBestCmap() or ())) for path in paths}
    if not all(any(letters.issuperset(_phrases(each)[0]) for letters in fonts.values()) for each in ("en", "ru")):
        raise InputError(f"{folders[0]}: the fonts must cover at least Latin and Cyrillic")
    for _ in range(_LINES):
        language = random.choice(_UNKNOWN if (is_unknown := random.random() < 0.48) else _KNOWN)
        text, is_turned = _text(random, language), not is_unknown and random.random() < 0.08
        if not is_unknown and random.random() < 0.3:
            text = "".join(random.choices(_SYMBOLS, k=random.choice((1, 2, 3, 5, 8, 12)))).strip()
        if text and (able := [path for path, letters in fonts.items() if letters.issuperset(text)]):
            pixels, quad = _printed(random, text, random.choice(able))
            yield pixels, np.roll(quad, 2 * is_turned, axis=0), _UNKNOWN_SCRIPT if is_unknown else _PRINTED


def lettered_pages(sketches: Path) -> list[dict[str, Any]]:
    with gzip.open(sketches / "annotations.jsonl.gz") as lines:
        return [page for page in map(json.loads, lines) if page["words"] and not page["image"].startswith(_HELD_OUT)]


def _by_hand(random: Random, sketches: Path) -> Iterator[Sample]:
    """Words, and shapes and arrows that the text finder might take for words."""
    pages = lettered_pages(sketches)
    for page in random.sample(pages, min(len(pages), _HANDWRITTEN // 20)):
        pixels = np.array(Image.open(sketches / "images" / page["image"]).convert("RGB"))
        boxes = [word["box"] for word in random.choices(page["words"], k=18)]
        boxes += [shape["box"] for shape in random.choices(page["shapes"], k=2)]
        for box in boxes:
            longer = (box[0], box[1], box[2] + random.choice((0, 0, 60)), box[3])
            yield pixels, geometry.corners(geometry.grown(longer, random.uniform(0, 6))), _BY_HAND


def _examples(sketches: Path, fonts: list[Path]) -> tuple[Array, Array]:
    """The features of some steps of each line, and its label."""
    ocr, random = Ocr(), Random(0)
    features, labels = [], []
    for samples in (_by_hand(random, sketches), _in_print(random, fonts)):
        for pixels, quad, label in samples:
            steps = step_features(ocr.probabilities(pixels, quad))
            features.append(steps[np.linspace(0, len(steps) - 1, _STEPS_PER_LINE).round().astype(int)])
            labels.append(label)
    return np.array(features), np.array(labels)


def _fitted(features: Array, labels: Array) -> dict[str, Array]:
    steps = features.reshape(-1, features.shape[2])
    whitening = PCA(_STATE_SIZE, whiten=True, random_state=0).fit(steps)
    network = MLPClassifier((64,), alpha=0.05, batch_size=512, learning_rate_init=0.003, max_iter=15, random_state=0)
    network.fit(whitening.transform(steps), labels.repeat(_STEPS_PER_LINE))
    hidden = whitening.components_.T / np.sqrt(whitening.explained_variance_) @ network.coefs_[0]
    return {
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - whitening.mean_ @ hidden,
        "output": network.coefs_[1],
        "output_bias": network.intercepts_[1],
    }


def train_writing_model(sketches: Path, fonts: list[Path], path: Path) -> None:
    layers = {name: values.astype(np.float32) for name, values in _fitted(*_examples(sketches, fonts)).items()}
    np.savez(path, allow_pickle=False, **layers)
