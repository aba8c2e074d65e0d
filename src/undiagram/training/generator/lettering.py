"""Makes up text, sets it in lines and draws it."""

import math
import string
import textwrap
from dataclasses import dataclass

import numpy as np
import skia

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.training.generator import paint
from undiagram.training.generator.scene import Layer, Scene
from undiagram.training.generator.theme import FONT_SIZE
from undiagram.training.ground_truth.parts import TrueArrow, TrueBlob, TrueText

_SMALL_WORDS = ["the", "of", "to", "in", "is", "and", "a", "for", "on", "by", "with", "from", "it", "if", "or"]
# Titles use these too, so they must not give a title away.
_SUBJECT_WORDS = ["cycle", "diagram", "structure", "stages", "architecture"]
_BRANCHES = ["Yes", "No", "yes", "no", "YES", "NO", "True", "False", "Y", "N", "true", "false", "OK", "1", "2", "0"]
_LINE_HEIGHT = 1.1
_ASCENT = 0.86


@dataclass
class Block:
    """Text that has been measured but not yet placed."""

    lines: list[str]
    font: skia.Font
    spacing: float
    align: float  # 0 is left, 0.5 centred

    def __post_init__(self) -> None:
        self.widths = [max(2.0, self.font.measureText(line)) for line in self.lines]
        self.width = max(self.widths)
        self.height = self.font.getSize() * (self.spacing * (len(self.lines) - 1) + _LINE_HEIGHT)


def phrase(scene: Scene, word_count: int) -> str:
    rng = scene.rng
    if scene.script == "letters" and word_count < 4:
        return rng.choice(string.ascii_uppercase + string.digits[1:])
    if scene.script == "cjk":
        return "".join(
            chr(rng.randint(*rng.choice(((0x4E00, 0x7000), (0x30A1, 0x30F0))))) for _ in range(word_count * 3)
        )
    words = []
    for _ in range(word_count):
        word = min(rng.sample(scene.assets.words, rng.randint(1, 4)), key=len)
        if word_count > 2 and rng.chance(0.25):
            word = rng.choice(_SMALL_WORDS)
        elif rng.chance(0.004):
            word = rng.choice(_SUBJECT_WORDS)
        elif rng.chance(0.07):
            word = rng.choice(
                (f"({word})", f"{word}?", f"{word}-{rng.randint(1, 99)}", f"{word[0]} = {word[-1]}+1", f"{word}()")
            )
        words.append(word)
    text = " ".join(words)
    return {"upper": text.upper(), "title": text.title()}.get(scene.script, rng.choice((text, text.capitalize())))


def set_text(scene: Scene, text: str, size: float = FONT_SIZE, columns: int = 200, align: float = 0.5) -> Block:
    rng = scene.rng
    typeface = scene.assets.typeface(rng) if rng.chance(scene.theme.variety * 0.3) else scene.typeface
    if max(text) >= "\u2e80":
        typeface, columns = scene.assets.cjk_typeface, max(4, columns // 2)
    font = skia.Font(typeface, size)
    font.setSubpixel(True)
    font.setLinearMetrics(True)
    lines = [
        line
        for part in text.split("\n")
        for line in textwrap.wrap(part, columns, break_long_words=" " not in part and len(part) > 22)
    ]
    return Block(lines, font, scene.theme.line_spacing, align)


def name_block(scene: Scene, size: float = FONT_SIZE, wordy: bool = False) -> Block:
    rng = scene.rng
    word_count = rng.weighted({1: 5, 2: 4, 3: 2, 5: 0.7, 9: 0.25})
    if wordy:
        word_count = rng.choice((2, 3, 4, 6, 8, 12, 18))
    size *= rng.scale(0.8, 1.4) if rng.chance(scene.theme.variety) else 1
    columns = rng.randint(8, 22) + word_count
    return set_text(
        scene, phrase(scene, word_count), size, columns, 0.5 if rng.chance(0.5 if word_count > 5 else 0.85) else 0
    )


def descriptor_block(scene: Scene, branch: bool, wordy: bool) -> Block:
    size = FONT_SIZE * scene.rng.uniform(0.8, 1.05)
    return set_text(scene, scene.rng.choice(_BRANCHES), size) if branch else name_block(scene, size, wordy)


def write(
    scene: Scene,
    block: Block,
    at: Array,
    role: str,
    owner: TrueBlob | TrueArrow | None = None,
    degrees: float = 0,
    backed: bool = False,
    layer: Layer = Layer.TEXT,
) -> TrueText:
    """Draw the block centred on ``at``; ``backed`` first hides what lies under it."""
    rng, size = scene.rng, block.font.getSize()
    background = scene.background_at(at)
    ink = paint.vivid(rng) if rng.chance(scene.theme.variety * 0.2) else scene.theme.ink
    if paint.lightness(background) < 0.62 and background[0] % 3:
        ink = paint.WHITE
    canvas = scene.layers[layer]
    canvas.save()
    canvas.translate(*at)
    canvas.rotate(degrees)
    if backed:
        plain = paint.legible(background, ink) if rng.chance(0.7) else scene.theme.background
        backing = scene.theme.backing or plain
        canvas.drawRect(
            paint.rect(geometry.around(0, 0, block.width + rng.scale(1, 22), block.height + rng.scale(1, 16))),
            paint.fill(backing),
        )
        background = backing
    pen, quads = paint.fill(paint.legible(ink, background)), []
    underlined = rng.chance(0.2 if role == "title" else 0.015)
    for number, (line, width) in enumerate(zip(block.lines, block.widths, strict=True)):
        left = -block.width / 2 + (block.width - width) * block.align
        top = -block.height / 2 + number * size * block.spacing
        canvas.drawString(line, left, top + _ASCENT * size, block.font, pen)
        if underlined:
            canvas.drawRect(skia.Rect.MakeXYWH(left, top + size, width, size / 13), pen)
        quads.append(geometry.corners((left, top, left + width, top + _LINE_HEIGHT * size)))
    canvas.restore()
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    text = TrueText(block.lines, np.array(quads) @ np.array([[cos, sin], [-sin, cos]]) + at, role, owner)
    scene.texts.append(text)
    scene.occupied.append(text.box)
    return text


def write_if_free(scene: Scene, block: Block, at: Array, role: str, owner: TrueBlob | None = None) -> TrueText | None:
    if scene.is_free(geometry.around(at[0], at[1], block.width + 4, block.height + 4)):
        return write(scene, block, at, role, owner)
    return None
