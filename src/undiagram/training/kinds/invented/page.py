"""Lays shapes, text and links out as a summary, without drawing them."""

import itertools
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.geometry import Box
from undiagram.kinds.classifier.summary import Link, Rule, Summary, Thing, Words
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds.invented import rows


class Page:
    """Lengths are in ems."""

    def __init__(self, rng: RandomGenerator) -> None:
        self.rng, self.summary = rng, Summary(1.0, [], [], [], [])
        self.letter, self.pitch, self._has_elbows = rng.uniform(0.42, 0.6), rng.uniform(1.1, 1.7), rng.chance(0.6)
        self.indent = rng.choice((0, 0, 0, 0.4))  # of a table's cells, which some tools centre

    def write(self, text: str, x: float, y: float, role: str = "label", align: float = 0.5) -> None:
        width = self.letter * len(text) * self.rng.uniform(0.9, 1.1)
        self.summary.words.append(Words(geometry.around(x + (0.5 - align) * width, y, width, 1), text, role))

    def rule(self, x0: float, y0: float, x1: float, y1: float, is_dashed: bool = False) -> None:
        if abs(x1 - x0) + abs(y1 - y0) > 1.2:
            self.summary.rules.append(Rule((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), is_dashed))

    def shape(self, box: Box, form: str = "rectangle", symbol: str = "") -> int:
        if form in ("rectangle", "rounded", "container"):
            for start, stop in itertools.pairwise(geometry.corners(box)[[0, 1, 2, 3, 0]].tolist()):
                self.rule(*start, *stop)
        self.summary.things.append(Thing(box, form, symbol))
        return len(self.summary.things) - 1

    def node(self, name: str, x: float, y: float, form: str, padding: float) -> int:
        lines = name.split("\n")
        for number, line in enumerate(lines):
            self.write(line, x, y + (number - (len(lines) - 1) / 2) * self.pitch, "" if form == "text" else "label")
        width, height = self.letter * max(map(len, lines)) + 1 + padding, len(lines) * self.pitch + padding
        if form in ("picture", "dot", "circle"):  # with its name below it
            symbol = {"dot": "dot", "circle": "ellipse"}.get(form, "")
            return self.shape(geometry.around(x, y - height / 2 - 1.5, 3, 3), "ellipse" if symbol else form, symbol)
        return self.shape(geometry.around(x, y, width, height * (1.7 if form == "diamond" else 1)), form)

    def symbol(self, form: str, x: float, y: float, side: float, name: str = "") -> int:
        for number, line in enumerate(name.splitlines()):
            self.write(line, x, y + side / 2 + 0.8 + number * self.pitch)
        return self.shape(geometry.around(x, y, side, side), form, form)

    def join(
        self, source: int, target: int, heads: int = 1, label: str = "", is_dashed: bool = False, marker: str = ""
    ) -> None:
        a, b = (self.summary.things[end].box for end in (source, target))
        (x0, y0), (x1, y1) = np.clip(geometry.centre(b), a[:2], a[2:]), np.clip(geometry.centre(a), b[:2], b[2:])
        if self._has_elbows or x0 == x1 or y0 == y1:
            self.rule(x0, y0, x0, y1, is_dashed)
            self.rule(x0, y1, x1, y1, is_dashed)
        if label:
            self.write(label, (x0 + x1) / 2, (y0 + y1) / 2 - 0.6, "descriptor")
        self.summary.links.append(Link(source, target, heads, is_dashed, bool(label), marker=marker))

    def table(
        self, compartments: rows.Compartments, x: float, y: float, is_ruled: bool, has_cells: bool = False
    ) -> int:
        """``has_cells`` where a parse takes each ruled cell for a shape."""
        longest = max(len(row) + 3 * row.count("\t") for some in compartments for row in some)
        width, top = self.letter * longest + 2, y
        for number, some in enumerate(compartments):
            if number:
                self.rule(x - width / 2, y, x + width / 2, y)
            for row in some:
                for place, cell in enumerate(cells := row.split("\t")):
                    left = x + width * (place / len(cells) * 1.2 - 0.5) + 0.6
                    at = left + self.indent * width / len(cells) if number else x
                    self.write(cell, at, y + 0.25 + self.pitch / 2, align=self.indent * 1.25 if number else 0.5)
                    if has_cells and self.rng.chance(0.7):
                        start, step = x + width * (place / len(cells) - 0.5), width / len(cells)
                        self.shape((start, y + 0.25, start + step, y + 0.25 + self.pitch))
                y += self.pitch
                if is_ruled and number and row is not some[-1]:
                    self.rule(x - width / 2, y + 0.25, x + width / 2, y + 0.25)
            y += 0.55
        return self.shape((x - width / 2, top, x + width / 2, y))


def with_listings(summary: Summary, rng: RandomGenerator) -> Summary:
    """An architecture often shows a record or some code beside its parts, and is no schema for that."""
    page, right = Page(rng), max(part.box[2] for part in list[Words | Thing]((*summary.words, *summary.things)))
    write, things = rng.choice((rows.class_writer, rows.entity_writer, rows.settings_writer))(rng), len(summary.things)
    for number in range(min(rng.randint(1, 4), things // 4)):
        compartments = write()
        is_a_record = len(compartments[0]) > 0 and rng.chance(0.5)
        listing = [[], [row for some in compartments for row in some]]
        page.table(
            [some[:4] for some in compartments] if is_a_record else listing, right / summary.em + 12, 22 * number, False
        )

    def moved(box: Box) -> Box:
        return geometry.bounds(geometry.corners(box) * summary.em)

    return replace(
        summary,
        words=summary.words + [each._replace(box=moved(each.box)) for each in page.summary.words],
        things=summary.things + [each._replace(box=moved(each.box)) for each in page.summary.things],
        links=summary.links + [Link(rng.randrange(things), things + n) for n in range(len(page.summary.things))],
        rules=summary.rules + [each._replace(box=moved(each.box)) for each in page.summary.rules],
    )
