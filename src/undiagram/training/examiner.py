"""The right answers to the judge's questions, from a generated scene's truth."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from undiagram.detection import channels, geometry
from undiagram.detection.found import End, FoundArrow, FoundBlob, FoundText, Line, Object
from undiagram.detection.geometry import Array
from undiagram.training.generator.dice import Dice
from undiagram.training.generator.scene import Scene, Thing, TrueArrow, TrueBlob, TrueText

_NAMING_ROLES = ("inside", "caption", "heading")
_STANDALONE_ROLES = ("title", "section", "note", "misc")


def simulated_lines(scene: Scene, dice: Dice) -> dict[Line, TrueText]:
    """The true lines with an OCR engine's faults, since the real one is too slow to train with."""
    lines, noise, margin = {}, dice.arrays(), dice.uniform(-1, 1.5)
    for text in scene.texts:
        for words, quad in zip(text.lines, text.quads, strict=True):
            along, down = geometry.unit(quad[1] - quad[0]), geometry.unit(quad[3] - quad[0])
            left, top, right, bottom = noise.normal(margin, (1.2, 0.8, 1.2, 0.8))
            quad = quad + np.outer([-left, right, right, -left], along) + np.outer([-top, -top, bottom, bottom], down)
            pieces = [(quad, words)]
            if " " in words and dice.chance(0.04):
                cut = quad[[0, 3]] + (quad[1] - quad[0]) * words.index(" ") / len(words)
                halves = (
                    np.array([quad[0], *cut, quad[3]]),
                    np.array([cut[0] + 4 * along, *quad[1:3], cut[1] + 4 * along]),
                )
                pieces = list(zip(halves, words.split(" ", 1), strict=True))
            for piece, reading in pieces:
                if reading and (piece[1] - piece[0]) @ along > 2 and dice.chance(0.99):
                    lines[Line(piece, reading, 1.0)] = text
    return lines


def _is_at(end: End, arrow: TrueArrow, index: int) -> bool:
    """Whether a found end lies at the start (0) or the finish (-1) of a true arrow."""
    return bool(np.hypot(*(end.point - arrow.path[index])) < 9 + 0.6 * max(arrow.width, arrow.head_size[0] * 0.6))


class Examiner:
    def __init__(self, scene: Scene, lines: dict[Line, TrueText]) -> None:
        self._scene, self._lines = scene, lines
        self._boxes = np.reshape([blob.box for blob in scene.blobs], (-1, 4))
        self._is_container = np.array([blob.kind == "container" for blob in scene.blobs], bool)
        self._truths: dict[Object, TrueBlob | TrueText | None] = {}
        self._arrows_at: dict[End, list[tuple[TrueArrow, int]]] = {}

    def answer(self, question: str, subjects: Sequence[Any]) -> Array:
        answers: dict[str, Callable[[Any], Sequence[float]]] = {
            "blob": self._blob,
            "shape": self._shape,
            "join": lambda pair: [self._lines[pair[0]] is self._lines[pair[1]]],
            "route": lambda arrow: [self._true_arrow(arrow) is not None],
            "dash": lambda found: [any(arrow.dashed for arrow, _ in self._ending_at(found.ends[1]))],
            "label": self._label,
            "end": self._end,
            "link": self._link,
            "descriptor": self._descriptor,
            "standalone": lambda text: [self._text(text).role == role for role in _STANDALONE_ROLES],
        }
        if question == "arrow":
            # Subjects come best first, and only the first reading of a true arrow is right.
            truths = [self._true_arrow(arrow) for arrow in subjects]
            return np.array(
                [[truth is not None and truths.index(truth) == number] for number, truth in enumerate(truths)],
                np.float32,
            )
        return np.array(list(map(answers[question.removesuffix("_among_rivals")], subjects)), np.float32)

    def _blob(self, box: Array) -> list[float]:
        overlaps = geometry.ious(self._boxes, box)
        leaf, container = overlaps[~self._is_container].max(initial=0), overlaps[self._is_container].max(initial=0)
        return [np.clip((leaf - 0.45) / 0.45, 0, 1), np.clip((container - 0.75) / 0.2, 0, 1)]

    def _shape(self, found: FoundBlob) -> list[float]:
        truth = self._true_blob(found)
        return [name == (truth.shape if truth else "other") for name in channels.SHAPE_NAMES]

    def _text(self, text: FoundText) -> TrueText:
        return Counter(self._lines[line] for line in text.lines).most_common(1)[0][0]

    def _truth(self, thing: Object) -> TrueBlob | TrueText | None:
        if thing not in self._truths:
            self._truths[thing] = self._text(thing) if isinstance(thing, FoundText) else self._true_blob(thing)
        return self._truths[thing]

    def _true_blob(self, found: FoundBlob) -> TrueBlob | None:
        overlaps = geometry.ious(self._boxes, np.array(found.box))
        if not overlaps.any():
            return None
        blob = self._scene.blobs[int(overlaps.argmax())]
        is_piece = blob.kind != "container" and geometry.share_inside(found.box, blob.box) > 0.8
        return blob if is_piece or overlaps.max() > (0.65 if blob.kind == "container" else 0.35) else None

    def _stands_for(self, found: Object, thing: Thing | None) -> bool:
        truth = self._truth(found)
        if truth is None or thing is None:
            return False
        is_name = isinstance(truth, TrueText) and truth.role in _NAMING_ROLES and truth.owner is thing.blob
        return is_name or truth is thing.blob or truth is thing.text

    def _ending_at(self, end: End) -> list[tuple[TrueArrow, int]]:
        if end not in self._arrows_at:
            self._arrows_at[end] = [
                (arrow, index) for arrow in self._scene.arrows for index in (0, -1) if _is_at(end, arrow, index)
            ]
        return self._arrows_at[end]

    def _true_arrow(self, found: FoundArrow) -> TrueArrow | None:
        start, finish = found.ends
        for arrow, index in self._ending_at(start):
            same_heads = (start.is_head, finish.is_head) == (arrow.heads[index], arrow.heads[~index])
            if same_heads and (arrow, ~index) in self._ending_at(finish):
                true_path = geometry.resampled(arrow.path, 4)
                strays = np.linalg.norm(found.path[::3, None] - true_path, axis=-1).min(1)
                is_forwards = (found.path[-1] - found.path[0]) @ (arrow.path[~index] - arrow.path[index]) >= 0
                if is_forwards and strays.mean() < 6 + arrow.width / 3:
                    return arrow
        return None

    def _label(self, pair: tuple[FoundText, FoundBlob]) -> list[float]:
        text, blob = self._text(pair[0]), self._truth(pair[1])
        owns = blob is not None and text.owner is blob
        return [owns and text.role in _NAMING_ROLES, owns and text.role == "region"]

    def _end(self, subject: tuple[FoundArrow, End, Object]) -> list[float]:
        _, end, thing = subject
        return [
            any(
                self._stands_for(thing, (arrow.source, arrow.target)[index])
                and geometry.end_direction(arrow.path[:: 1 if index else -1], 8) @ end.outward > 0
                for arrow, index in self._ending_at(end)
            )
        ]

    def _link(self, subject: tuple[FoundArrow, Object, Object]) -> list[float]:
        """A link is right if it says what a true one says, even by a slightly different line."""
        found, first, last = subject
        answer = [0.0, 0.0, 0.0]
        heads = tuple(end.is_head for end in found.ends)
        for arrow in {arrow for end in found.ends for arrow, _ in self._ending_at(end)}:
            for column, order in ((1, 1), (2, -1)):
                if all(map(self._stands_for, (first, last), (arrow.source, arrow.target)[::order])):
                    if arrow.leader:
                        answer[column] = 1
                    elif arrow.heads[::order] == heads:
                        answer[0] = 1
        return answer

    def _descriptor(self, pair: tuple[FoundText, FoundArrow]) -> list[float]:
        owner = self._text(pair[0]).owner
        return [all(any(arrow is owner for arrow, _ in self._ending_at(end)) for end in pair[1].ends)]
