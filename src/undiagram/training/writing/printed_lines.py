"""Lines of text in many fonts and languages. The words are Unicode CLDR's."""

import string
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from babel import Locale
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from undiagram import geometry
from undiagram.errors import InputError
from undiagram.geometry import Array

LATIN = "en en en en en de fr es pl cs tr ro".split()
KNOWN = [*LATIN, "zh", "zh_Hant", "ja", "ja"]
UNKNOWN = "ru ru ru ru uk bg sr el el ar ar fa he ko ko ko hi hi th bn ta te ka hy am my km gu kn ml".split()
_SYMBOLS = string.ascii_letters + 3 * string.digits + "αβγδλμσπθΣΔΩ()[]{}+-=*/<>_.,:;#%&?!×→    "


@cache
def _phrases(language: str) -> list[str]:
    locale = Locale.parse(language)
    tables = (locale.territories, locale.languages, locale.currencies, locale.scripts, locale.variants)
    names = (name for table in tables for name in table.values())
    return sorted({name for name in names if language in KNOWN or not set(name) & set(string.ascii_letters)})


def phrase(random: Random, language: str) -> str:
    text = " ".join(random.choice(_phrases(language)) for _ in range(random.choice((1, 1, 2))))
    if language == "zh" and random.random() < 0.5:  # its names use few characters
        text = "".join(chr(random.randrange(0x4E00, 0x9FA5)) for _ in range(6))
    return random.choice((str, str, str.lower, str.capitalize, str.upper))(text)[: random.randint(3, 16)].strip()


def symbols(random: Random) -> str:
    return "".join(random.choices(_SYMBOLS, k=random.choice((1, 2, 3, 5, 8, 12)))).strip()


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


class Fonts:
    def __init__(self, folders: list[Path]) -> None:
        paths = sorted(path for folder in folders for path in folder.rglob("*.[ot]t[fc]"))
        self._letters = {
            path: set(map(chr, TTFont(path, fontNumber=0, lazy=True).getBestCmap() or ())) for path in paths
        }
        if not all(self._able_to_set(_phrases(language)[0]) for language in ("en", "ru")):
            raise InputError(f"{folders[0]}: the fonts must cover at least Latin and Cyrillic")

    def _able_to_set(self, text: str) -> list[Path]:
        return [path for path, letters in self._letters.items() if letters.issuperset(text)]

    def line(self, random: Random, text: str) -> tuple[Array, Array] | None:
        """Its pixels and its quad, if any font has its letters."""
        return _printed(random, text, random.choice(able)) if text and (able := self._able_to_set(text)) else None
