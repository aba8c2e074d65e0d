"""The look that one diagram's elements share, with room for each to stray."""

from dataclasses import dataclass, replace

from undiagram.training.generator import paint
from undiagram.training.generator.dice import Dice
from undiagram.training.generator.paint import BLACK, WHITE, Colour

FONT_SIZE = 12.0  # every other length in a scene is relative to this


@dataclass(frozen=True)
class BoxStyle:
    fill: Colour | None
    border: Colour | None
    border_width: float
    dash: tuple[float, ...] = ()
    gradient: bool = False
    shadow: float = 0.0
    sketchy: bool = False
    hatched: bool = False


@dataclass(frozen=True)
class ArrowStyle:
    colour: Colour
    width: float
    head: str
    head_length: float
    head_width: float
    dash: tuple[float, ...] = ()
    block: bool = False
    border: Colour | None = None
    fades_from: Colour | None = None
    taper: float = 1.0  # width at the tail, relative to the width at the head
    corner_radius: float = 0.0
    tail_mark: str = "none"
    gap: float = 0.0  # negative when the ends run inside their nodes
    shadow: bool = False
    casing: Colour | None = None  # a halo on both sides of a line


def random_dash(dice: Dice, width: float) -> tuple[float, ...]:
    unit = max(width, 0.9)
    patterns = [(3, 3), (3, 3), (1, 1.3), (1, 2.5), (1, 4), (5, 3), (8, 5), (8, 8), (7, 2, 1.5, 2), (3.5, 1.4)]
    return tuple(step * unit for step in dice.choice(patterns))


class Theme:
    """``illustrated`` gives a textbook's look instead of a diagram editor's."""

    def __init__(self, dice: Dice, illustrated: bool) -> None:
        self._dice = dice
        self.illustrated = illustrated
        paper = dice.weighted(
            {"white": 8 if illustrated else 15, "tinted": 2.5, "vivid": 1.3 if illustrated else 0.3, "dark": 0.5}
        )
        self.paper = WHITE
        if paper == "tinted":
            self.paper = paint.mixed(paint.pastel(dice), WHITE, dice.uniform(0, 0.6))
        elif paper != "white":
            self.paper = paint.vivid(dice) if paper == "vivid" else paint.mixed(paint.deep(dice), BLACK, dice.random())
        self.ink = paint.legible(BLACK if dice.chance(0.65) else paint.deep(dice), self.paper)
        self.variety = dice.choice((0, 0, 0.1, 0.3, 0.7))
        self.line_spacing = dice.uniform(1.1, 1.35) if dice.chance(0.9) else dice.uniform(1.35, 1.9)
        self._scheme = dice.weighted({"plain": 4, "pastel": 4, "vivid": 2.5, "outlined": 1, "mixed": 1.5})
        self._border_width = dice.scale(0.55, 1.4) if dice.chance(0.75) else dice.scale(1.4, 4)
        self._effects = BoxStyle(
            None,
            None,
            self._border_width,
            gradient=dice.chance(0.18),
            shadow=dice.uniform(1.5, 4) if dice.chance(0.16) else 0,
            sketchy=dice.chance(0.05),
        )
        self._borderless = dice.chance(0.35)
        self._boxes = [self._new_box() for _ in range(dice.choice((1, 1, 2, 3, 5)))]
        self._arrow = self.new_arrow(block=dice.chance(0.4 if illustrated else 0.1))

    def box(self) -> BoxStyle:
        dice = self._dice
        style = self._new_box() if dice.chance(self.variety) else dice.choice(self._boxes)
        if style.border and dice.chance(self.variety * 0.2):
            style = replace(style, dash=random_dash(dice, style.border_width))
        return style

    def container(self) -> BoxStyle:
        dice = self._dice
        colour = paint.legible(dice.choice((self.ink, self.ink, paint.vivid(dice), (150, 150, 150))), self.paper, 0.2)
        tint = paint.mixed(paint.pastel(dice), self.paper, dice.uniform(0, 0.5))
        ground = dice.weighted({None: 4, tint: 5, paint.any_colour(dice): 0.7})
        visible = ground is not None and abs(paint.lightness(ground) - paint.lightness(self.paper)) > 0.04
        border = None if visible and dice.chance(0.25) else colour
        dash = random_dash(dice, self._border_width) if dice.chance(0.3) else ()
        return replace(self._effects, fill=ground, border=border, dash=dash, shadow=0, hatched=dice.chance(0.04))

    def arrow(self) -> ArrowStyle:
        dice = self._dice
        if dice.chance(self.variety * 0.4):
            return self.new_arrow(block=dice.chance(0.15))
        style = self._arrow
        if dice.chance(self.variety * 0.5):
            style = replace(style, colour=paint.legible(paint.vivid(dice), self.paper, 0.15))
        if not style.block and dice.chance(self.variety * 0.4):
            style = replace(style, dash=random_dash(dice, style.width))
        return style

    def new_arrow(self, block: bool) -> ArrowStyle:
        dice = self._dice
        colour = dice.weighted({self.ink: 6, paint.vivid(dice): 3, paint.mixed(self.ink, self.paper, 0.55): 1.2})
        colour = paint.legible(colour, self.paper, 0.18)
        stops_short = dice.chance(0.85 if self.illustrated else 0.15)
        gap = dice.scale(1.5, 32 if self.illustrated else 7) if stops_short else 0
        if block:
            return self._block_arrow(colour, gap)
        width = dice.scale(0.5, 1.4) if dice.chance(0.5 if self.illustrated else 0.72) else dice.scale(1.4, 4)
        if dice.chance(0.1):
            colour = paint.legible(paint.mixed(colour, self.paper, dice.uniform(0.3, 0.6)), self.paper, 0.12)
        is_large = dice.chance(0.4 if self.illustrated else 0.17)
        head_length = (dice.scale(8, 18) if is_large else dice.uniform(2.2, 8.5)) + 1.6 * width
        heads = {"filled": 9, "notched": 6, "open": 3.5, "hollow": 1, "diamond": 0.25, "round": 0.2}
        return ArrowStyle(
            colour,
            width,
            dice.weighted(heads),
            head_length,
            max(head_length * dice.uniform(0.5, 1.2), 2.2 * width + 1.5),
            dash=random_dash(dice, width) if dice.chance(0.07 if self.illustrated else 0.15) else (),
            corner_radius=dice.uniform(3, 14) if dice.chance(0.3) else 0,
            tail_mark=dice.weighted({"none": 30, "round": 1, "ring": 0.4}),
            gap=-dice.uniform(1, 11) if dice.chance(0.18 if self.illustrated else 0.05) else gap,
            shadow=dice.chance(0.05),
            casing=dice.choice((WHITE, self.ink)) if self.illustrated and dice.chance(0.12) else None,
        )

    def _block_arrow(self, colour: Colour, gap: float) -> ArrowStyle:
        dice = self._dice
        width = dice.scale(4, 27)
        head_width = width * dice.uniform(1.3, 2.3) + 3
        border = self.ink if dice.chance(0.45) else None
        if border:
            colour = dice.choice((self.paper, paint.pastel(dice), paint.vivid(dice), (190, 190, 190)))
        elif dice.chance(0.7):
            colour = paint.legible(dice.choice((paint.vivid, paint.pastel))(dice), self.paper, 0.12)
        return ArrowStyle(
            colour,
            width,
            dice.weighted({"filled": 5, "notched": 1}),
            head_width * dice.uniform(0.45, 1.0),
            head_width,
            block=True,
            border=border,
            fades_from=paint.mixed(colour, self.paper, dice.uniform(0.3, 0.85)) if dice.chance(0.25) else None,
            taper=dice.weighted({1.0: 7, dice.uniform(0.05, 0.5): 2.5, 1.5: 0.4}),
            gap=gap or dice.uniform(0, 4),
            shadow=dice.chance(0.12),
        )

    def _new_box(self) -> BoxStyle:
        dice = self._dice
        scheme = dice.choice(("plain", "pastel", "vivid", "outlined")) if self._scheme == "mixed" else self._scheme
        if scheme in ("plain", "outlined"):
            border = self.ink if scheme == "plain" else paint.legible(paint.vivid(dice), self.paper, 0.15)
            return replace(self._effects, fill=dice.choice((self.paper, self.paper, WHITE)), border=border)
        ground = paint.pastel(dice) if scheme == "pastel" else dice.choice((paint.vivid, paint.vivid, paint.deep))(dice)
        if self._borderless and abs(paint.lightness(ground) - paint.lightness(self.paper)) > 0.06:
            return replace(self._effects, fill=ground, border=None)
        border = dice.choice((self.ink, paint.legible(paint.mixed(ground, BLACK, 0.35), self.paper, 0.15)))
        return replace(self._effects, fill=ground, border=border, hatched=self._effects.sketchy and dice.chance(0.5))
