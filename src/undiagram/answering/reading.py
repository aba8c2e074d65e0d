"""Wording to operation: what a question asks or a choice says, as the reader network judges it."""

import json
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from undiagram.answering.names import Names
from undiagram.answering.tokens import Vocabulary, tokenized
from undiagram.detection.runtime import Model
from undiagram.errors import InputError

TAGS = ("", "a", "b", "label")
_LEAST_LIKELY = 0.02


@dataclass(frozen=True)
class Reading:
    """An attribute that the wording does not give is empty."""

    operation: str
    probability: float
    a: tuple[str, ...] = ()  # what it is about; of two things, where the way between them starts
    b: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # on an arrow
    counts: str = ""  # it asks how many
    negated: str = ""
    number: str = ""
    role: str = ""
    side: str = ""
    change: str = ""  # up, down or same: what is supposed of a
    outcome: str = ""  # the same for what follows


class Reader:
    def __init__(self, path: Path) -> None:
        self._model = Model(path, threads=1)
        if not {"words", "heads"} <= (metadata := self._model.metadata).keys():
            raise InputError(f"{path}: the model was not trained for this job")
        self._vocabulary = Vocabulary(json.loads(metadata["words"]))
        self._heads: dict[str, list[str]] = json.loads(metadata["heads"])

    def read(self, text: str, names: Names, is_choice: bool = False) -> list[Reading]:
        """The likeliest reading first, then those with another operation."""
        tokens = tokenized(text, names, is_choice)
        sizes = [len(values) for values in self._heads.values()]
        *judged, tags = np.split(self._model(self._vocabulary.encoded(tokens)[None])[0], np.cumsum(sizes))
        chances = dict(zip(self._heads, judged, strict=True))
        spans: dict[str, tuple[str, ...]] = dict.fromkeys(TAGS, ())
        tagged = zip(tags.reshape(len(tokens), -1).argmax(axis=1)[1:], tokens[1:], strict=True)
        for tag, run in groupby(tagged, key=lambda pair: TAGS[pair[0]]):
            members = [token for _, token in run]
            spans[tag] += (text[members[0].start : members[-1].end],)
        del spans[""]
        attributes = {head: values[chances[head].argmax()] for head, values in self._heads.items()}
        likeliest = Reading(probability=0, **attributes, **spans)  # type: ignore[arg-type]
        ranked = sorted(zip(chances["operation"].tolist(), self._heads["operation"], strict=True), reverse=True)
        return [
            replace(likeliest, operation=operation, probability=chance)
            for place, (chance, operation) in enumerate(ranked)
            if place == 0 or chance > _LEAST_LIKELY
        ]


@cache
def loaded_reader(path: Path) -> Reader:
    return Reader(path)
