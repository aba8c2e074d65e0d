"""The look that one diagram's elements share, with room for each to stray."""

from dataclasses import dataclass, replace

from undiagram.training.generator import paint
from undiagram.training.generator.paint import BLACK, WHITE, Colour
from undiagram.training.generator.randomness import RandomGenerator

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
    head_at: float = 1.0  # the share of the line that lies before the tip of a lone head


def random_dash(rng: RandomGenerator, width: float) -> tuple[float, ...]:
    unit = max(width, 0.9)
    patterns = [(3, 3), (3, 3), (1, 1.3), (1, 2.5), (1, 4), (5, 3), (8, 5), (8, 8), (7, 2, 1.5, 2), (3.5, 1.4)]
    return tuple(step * unit for step in rng.choice(patterns))


class Theme:
    """``illustrated`` gives a textbook's look instead of a diagram editor's."""

    def __init__(self, rng: RandomGenerator, illustrated: bool) -> None:
        self._rng = rng
        self.illustrated = illustrated
        background = rng.weighted(
            {"white": 8 if illustrated else 15, "tinted": 2.5, "vivid": 1.3 if illustrated else 0.3, "dark": 0.5}
        )
        self.background = WHITE
        if background == "tinted":
            self.background = paint.mixed(paint.pastel(rng), WHITE, rng.uniform(0, 0.6))
        elif background != "white":
            self.background = (
                paint.vivid(rng) if background == "vivid" else paint.mixed(paint.deep(rng), BLACK, rng.random())
            )
        self.ink = paint.legible(BLACK if rng.chance(0.65) else paint.deep(rng), self.background)
        self.variety = rng.choice((0, 0, 0.1, 0.3, 0.7))
        self.line_spacing = rng.uniform(1.1, 1.35) if rng.chance(0.9) else rng.uniform(1.35, 1.9)
        self._scheme = rng.weighted({"plain": 4, "pastel": 4, "vivid": 2.5, "outlined": 1, "mixed": 1.5})
        self._border_width = rng.scale(0.55, 1.4) if rng.chance(0.75) else rng.scale(1.4, 4)
        self._effects = BoxStyle(
            None,
            None,
            self._border_width,
            gradient=rng.chance(0.18),
            shadow=rng.uniform(1.5, 4) if rng.chance(0.16) else 0,
            sketchy=rng.chance(0.05),
        )
        # Mermaid sets the label of a link on a tinted patch, which looks like a node without a border.
        self.backing = paint.mixed(self.background, self.ink, rng.uniform(0.06, 0.3)) if rng.chance(0.25) else None
        self._borderless = rng.chance(0.35)
        self._boxes = [self.new_box() for _ in range(rng.choice((1, 1, 2, 3, 5)))]
        self._arrow = self.new_arrow(block=rng.chance(0.4 if illustrated else 0.1))

    def as_backdrop(self, colour: Colour) -> Colour:
        """The colour, faded until the usual text and arrows show on it."""
        for share in (0, 0.25, 0.5, 0.75):
            faded = paint.mixed(colour, self.background, share)
            if all(abs(paint.lightness(faded) - paint.lightness(ink)) > 0.17 for ink in (self.ink, self._arrow.colour)):
                return faded
        return self.background

    def box(self) -> BoxStyle:
        rng = self._rng
        style = self.new_box() if rng.chance(self.variety) else rng.choice(self._boxes)
        if style.border and rng.chance(self.variety * 0.2):
            style = replace(style, dash=random_dash(rng, style.border_width))
        return style

    def container(self) -> BoxStyle:
        rng = self._rng
        colour = paint.legible(
            rng.choice((self.ink, self.ink, paint.vivid(rng), (150, 150, 150))), self.background, 0.2
        )
        tint = paint.mixed(paint.pastel(rng), self.background, rng.uniform(0, 0.5))
        fill = rng.weighted({None: 4, tint: 5, paint.any_colour(rng): 0.7})
        visible = fill is not None and abs(paint.lightness(fill) - paint.lightness(self.background)) > 0.04
        border = None if visible and rng.chance(0.25) else colour
        dash = random_dash(rng, self._border_width) if rng.chance(0.3) else ()
        return replace(self._effects, fill=fill, border=border, dash=dash, shadow=0, hatched=rng.chance(0.04))

    def arrow(self) -> ArrowStyle:
        rng = self._rng
        if rng.chance(self.variety * 0.4):
            return self.new_arrow(block=rng.chance(0.15))
        style = self._arrow
        if rng.chance(self.variety * 0.5):
            style = replace(style, colour=paint.legible(paint.vivid(rng), self.background, 0.15))
        if not style.block and rng.chance(self.variety * 0.4):
            style = replace(style, dash=random_dash(rng, style.width))
        return style

    def new_arrow(self, block: bool) -> ArrowStyle:
        rng = self._rng
        colour = rng.weighted({self.ink: 6, paint.vivid(rng): 3, paint.mixed(self.ink, self.background, 0.55): 1.2})
        colour = paint.legible(colour, self.background, 0.18)
        stops_short = rng.chance(0.85 if self.illustrated else 0.15)
        gap = rng.scale(1.5, 32 if self.illustrated else 7) if stops_short else 0
        if block:
            return self._block_arrow(colour, gap)
        width = rng.scale(0.5, 1.4) if rng.chance(0.5 if self.illustrated else 0.72) else rng.scale(1.4, 4)
        if rng.chance(0.1):
            colour = paint.legible(paint.mixed(colour, self.background, rng.uniform(0.3, 0.6)), self.background, 0.12)
        is_large = rng.chance(0.4 if self.illustrated else 0.17)
        head_length = (rng.scale(8, 18) if is_large else rng.uniform(1.2, 8.5)) + 1.6 * width
        heads = {"filled": 9, "notched": 6, "open": 3.5, "hollow": 1, "diamond": 0.25, "round": 0.2}
        return ArrowStyle(
            colour,
            width,
            rng.weighted(heads),
            head_length,
            max(head_length * rng.uniform(0.5, 1.2), 2.2 * width + 1.5),
            dash=random_dash(rng, width) if rng.chance(0.07 if self.illustrated else 0.15) else (),
            corner_radius=rng.uniform(3, 14) if rng.chance(0.3) else 0,
            tail_mark=rng.weighted({"none": 30, "round": 1, "ring": 0.4}),
            gap=-rng.uniform(1, 11) if rng.chance(0.18 if self.illustrated else 0.05) else gap,
            shadow=rng.chance(0.05),
            casing=rng.choice((WHITE, self.ink)) if self.illustrated and rng.chance(0.12) else None,
            head_at=rng.uniform(0.5, 0.75) if rng.chance(0.08 if self.illustrated else 0.025) else 1,
        )

    def _block_arrow(self, colour: Colour, gap: float) -> ArrowStyle:
        rng = self._rng
        width = rng.scale(4, 27)
        head_width = width * rng.uniform(1.3, 2.3) + 3
        border = self.ink if rng.chance(0.45) else None
        if border:
            colour = rng.choice((self.background, paint.pastel(rng), paint.vivid(rng), (190, 190, 190)))
        elif rng.chance(0.7):
            colour = paint.legible(rng.choice((paint.vivid, paint.pastel))(rng), self.background, 0.12)
        return ArrowStyle(
            colour,
            width,
            rng.weighted({"filled": 5, "notched": 1}),
            head_width * rng.uniform(0.45, 1.0),
            head_width,
            block=True,
            border=border,
            fades_from=paint.mixed(colour, self.background, rng.uniform(0.3, 0.85)) if rng.chance(0.25) else None,
            taper=rng.weighted({1.0: 7, rng.uniform(0.05, 0.5): 2.5, 1.5: 0.4}),
            gap=gap or rng.uniform(0, 4),
            shadow=rng.chance(0.12),
        )

    def new_box(self) -> BoxStyle:
        rng = self._rng
        scheme = rng.choice(("plain", "pastel", "vivid", "outlined")) if self._scheme == "mixed" else self._scheme
        if scheme in ("plain", "outlined"):
            border = self.ink if scheme == "plain" else paint.legible(paint.vivid(rng), self.background, 0.15)
            return replace(self._effects, fill=rng.choice((self.background, self.background, WHITE)), border=border)
        fill = paint.pastel(rng) if scheme == "pastel" else rng.choice((paint.vivid, paint.vivid, paint.deep))(rng)
        if self._borderless and abs(paint.lightness(fill) - paint.lightness(self.background)) > 0.06:
            return replace(self._effects, fill=fill, border=None)
        border = rng.choice((self.ink, paint.legible(paint.mixed(fill, BLACK, 0.35), self.background, 0.15)))
        return replace(self._effects, fill=fill, border=border, hatched=self._effects.sketchy and rng.chance(0.5))
