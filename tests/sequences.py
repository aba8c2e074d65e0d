"""Sequence diagrams of our own drawing, as SVG, in the manners of the common tools."""

from dataclasses import dataclass
from xml.sax.saxutils import escape


@dataclass(frozen=True)
class Look:
    head: str = "filled"  # or "open"
    label: str = "above"  # or "on", "below"
    loop: str = "square"  # or "round"
    has_feet: bool = True
    has_bars: bool = False
    has_actor: bool = False
    ink: str = "#222222"
    paper: str = "#ffffff"
    fill: str = "#e8e8f8"


class Sheet:
    """Steps are added from the top. Participants are 190 apart, and text is 14 high."""

    def __init__(self, *names, look=Look()):  # noqa: B008
        self.look, self.xs, self.y = look, {name: 110 + 190 * number for number, name in enumerate(names)}, 125
        self.front = []

    def line(self, path, dashed=False, fill="none"):
        dashes = ' stroke-dasharray="5 3"' * dashed
        return f'<path d="{path}" fill="{fill}" stroke="{self.look.ink}" stroke-width="1.3"{dashes}/>'

    def box(self, x, y, width, height, fill):
        return self.line(f"M{x} {y}h{width}v{height}h{-width}z", fill=fill)

    def text(self, words, x, y, anchor="middle"):
        return f'<text x="{x}" y="{y + 5}" text-anchor="{anchor}" fill="{self.look.ink}">{escape(words)}</text>'

    def head(self, x, side):
        barbs = f"M{x - 11 * side} {self.y - 5}L{x} {self.y}L{x - 11 * side} {self.y + 5}"
        return self.line(barbs) if self.look.head == "open" else self.line(barbs + "z", fill=self.look.ink)

    def label(self, words, x):
        rows = words.split("\n")
        first = {"above": -12 - 17 * (len(rows) - 1), "on": -8.5 * (len(rows) - 1), "below": 12}[self.look.label]
        for number, row in enumerate(rows):
            y, width = self.y + first + 17 * number, 8 * len(row) + 6
            if self.look.label == "on":
                self.front.append(f'<path d="M{x - width / 2} {y - 8}h{width}v16h{-width}z" fill="{self.look.paper}"/>')
            self.front.append(self.text(row, x, y))

    def send(self, source, target, words="", dashed=False, heads=(False, True)):
        """A source of None is no participant."""
        self.y += 17 * words.count("\n")
        stop = self.xs[target]
        start = self.xs[source] if source else stop - 80
        side = -1 if stop < start else 1
        start, stop = start + 5 * side * self.look.has_bars, stop - 5 * side * self.look.has_bars
        if source == target:
            turn = "h40v22h-40" if self.look.loop == "square" else "c55 -8 55 30 0 22"
            self.front += [
                self.line(f"M{start} {self.y}{turn}", dashed),
                self.text(words, start + 5, self.y - 14, "start"),
            ]
            self.y += 22
            self.front.append(self.head(start, -1))
        else:
            self.front.append(self.line(f"M{start} {self.y}H{stop}", dashed))
            self.front += [self.head(start, -side)] * heads[0] + [self.head(stop, side)] * heads[1]
            if words:
                self.label(words, start + 90 * side)
        self.y += 46
        return self

    def note(self, name, words):
        width = 8 * len(words) + 20
        self.front += [self.box(self.xs[name] - width / 2, self.y - 22, width, 30, self.look.fill)]
        self.front += [self.text(words, self.xs[name], self.y - 7)]
        self.y += 50
        return self

    def frame(self, word, *branches):
        """Each branch is its condition, and a function that adds its steps."""
        top, width = self.y - 24, max(self.xs.values()) - 40 + 80
        for number, (condition, steps) in enumerate(branches):
            y = self.y - 24
            self.front.append(self.text(f"[{condition}]", 125, y + 13, "start"))
            self.front += [self.line(f"M40 {y}h{width}", dashed=True)] * bool(number)
            self.y += 32
            steps()
        tab = self.line(f"M40 {top}h52v15l-8 8h-44z", fill=self.look.fill)
        self.front += [self.box(40, top, width, self.y - 24 - top, "none"), tab, self.text(word, 63, top + 11)]
        self.y += 20
        return self

    def _name(self, name, x, y):
        if not (self.look.has_actor and x == 110):
            return self.box(x - 50, y, 100, 34, self.look.fill) + self.text(name, x, y + 17)
        top = y - 30 if y < 100 else y + 24
        figure = f"M{x} {top + 14}v18l-10 12m10 -12l10 12m-21 -24h22"
        skull = f'<circle cx="{x}" cy="{top + 7}" r="7" fill="none" stroke="{self.look.ink}"/>'
        return skull + self.line(figure) + self.text(name, x, y + 25 if y < 100 else y + 11)

    def svg(self):
        parts, bottom = [], self.y - 15
        for name, x in self.xs.items():
            parts += [self.line(f"M{x} 79V{bottom}", dashed=True), self._name(name, x, 45)]
            parts += [self.box(x - 5, 105, 10, bottom - 120, self.look.paper)] * self.look.has_bars
            parts += [self._name(name, x, bottom)] * self.look.has_feet
        width, height = max(self.xs.values()) + 150, bottom + 80
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="DejaVu Sans" '
            f'font-size="14"><rect width="{width}" height="{height}" fill="{self.look.paper}"/>'
            f"{''.join(parts + self.front)}</svg>"
        ).encode()
