"""An open index, and queries on it."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.errors import InputError
from undiagram.search import slips, space, store
from undiagram.search.diagrams import best_matches, embed_diagram
from undiagram.search.query_relations import held_together
from undiagram.search.sentences import embed_sentence

LONGEST_QUERY = 2000
_EXPLAINED_HITS = 50  # each costs the reading of its parse


@dataclass(frozen=True, kw_only=True)
class Hit:
    """One of a document's diagrams has a ``number`` on its ``page``, both from 1. A DOCX file has no pages."""

    path: str
    score: float
    page: int | None = None
    number: int | None = None
    caption: str = ""
    matched: tuple[str, ...] = field(default=(), compare=False)  # its texts, links and looks, the best first


def checked(query: str) -> str:
    if len(query) > LONGEST_QUERY:
        raise InputError(f"the query has more than the limit of {LONGEST_QUERY:,} characters")
    if not any(map(str.isalnum, query)):
        raise InputError("the query is empty")
    return query


class Index:
    """What ``undiagram index`` made, held in memory: ``undiagram.Index("diagrams.index").search("grass -> rabbit")``.

    Raises ``InputError`` for a file that is no index.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._locations, axes, weights, sizes = list[tuple[Any, ...]](), bytearray(), bytearray(), list[int]()
        self._path = Path(path).absolute()
        with store.opened(Path(path)) as stored:
            for location, its_axes, its_weights in stored.vectors():
                self._locations.append(tuple(location))  # the garbage collector skips plain tuples
                axes += its_axes
                weights += its_weights
                sizes.append(len(its_axes) // 8)
        # Sorted by axis, so that a query touches only the entries on its own axes.
        order = np.argsort(np.frombuffer(axes, "<u8"))
        self._axes, self._weights = np.frombuffer(axes, "<u8")[order], np.frombuffer(weights, "<f4")[order]
        self._owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[order]
        self._lengths = np.sqrt(np.bincount(self._owners, self._weights**2, len(sizes)))

    def __len__(self) -> int:
        return len(self._locations)

    def _keep_only(self, is_wanted: Callable[[str], bool]) -> None:
        """Without their entries, the diagrams at other paths match nothing."""
        kept = np.array([is_wanted(path) for path, *_ in self._locations], bool)[self._owners]
        self._axes, self._weights, self._owners = self._axes[kept], self._weights[kept], self._owners[kept]

    def _bounds(self, axes: Iterable[space.Axis]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        keys = space.keys_of(axes)
        return self._axes.searchsorted(keys, "left"), self._axes.searchsorted(keys, "right")

    def _counts(self, axes: Iterable[space.Axis]) -> list[int]:
        starts, ends = self._bounds(axes)
        return list((ends - starts).tolist())

    def _idf(self, spellings: Iterable[space.Axis]) -> float:
        """In "life cycle of a frog", the frog matters most."""
        count = next(filter(None, self._counts(spellings)), 1)
        return math.log(2 + len(self) / count) / math.log(2 + len(self))

    def _entries(self, vector: space.Vector) -> Iterator[tuple[NDArray[np.int32], NDArray[np.float32]]]:
        """For each axis, the diagrams that have it, and its product with their values."""
        for start, end, weight in zip(*self._bounds(vector), vector.values(), strict=True):
            yield self._owners[start:end], weight * self._weights[start:end]

    def _dot_products(self, vector: space.Vector, alternatives: dict[space.Axis, space.Vector]) -> NDArray[np.float32]:
        """An axis that has alternatives counts once, by the best of them."""
        products = np.zeros(len(self), np.float32)
        for owners, values in self._entries({axis: w for axis, w in vector.items() if axis not in alternatives}):
            products[owners] += values
        best = np.zeros_like(products)
        for axis, others in alternatives.items():
            entries = [(owners, values) for owners, values in self._entries(others) if len(owners)]
            for owners, values in entries:
                best[owners] = np.maximum(best[owners], values)
            for owners, _ in entries:
                products[owners] += vector[axis] * best[owners]
                best[owners] = 0
        return products

    def _matches(self, locations: Sequence[store.Location], query: space.Vector) -> list[tuple[str, ...]]:
        """The parses are too large to hold in memory. If their file has changed, the hits still stand."""
        found = [tuple[str, ...]()] * len(locations)
        with suppress(InputError), store.opened(self._path) as stored:
            for place, location in enumerate(locations[:_EXPLAINED_HITS]):
                with suppress(KeyError, ValueError):
                    found[place] = best_matches(stored.features(location.key), query)
        return found

    def search(self, query: str | ParseGraph, limit: int = 10) -> list[Hit]:
        """The best hits first, for words, links or an example. Diagrams that share nothing with it are left out."""
        if limit < 1:
            raise ValueError(f"the limit must be at least 1, not {limit}")
        alternatives: dict[space.Axis, space.Vector] = {}
        if isinstance(query, ParseGraph):
            vector = embed_diagram(query)
            scales = space.length(vector) * self._lengths
        elif isinstance(query, str):
            vector = embed_sentence(checked(query))
            alternatives = slips.alternatives(vector, self._counts)
            for axis in (axis for axis in vector if axis[0] == "word"):
                vector[axis] *= self._idf(alternatives.get(axis, [axis]))
            # The cosine, times a constant that gives about 1 to a diagram with all that is asked for.
            scales = sum(max(0, weight) for weight in vector.values()) * np.hypot(self._lengths / space.BIAS, 1)
            vector |= held_together(vector)
        else:
            raise TypeError(f"expected a string or a Diagram, not {type(query).__name__}")
        scores = self._dot_products(vector, alternatives) / np.maximum(scales, 1e-9)
        found = np.flatnonzero(scores > 0)
        best = found[np.argsort(-scores[found], kind="stable")[:limit]]
        locations = [store.Location(*self._locations[row]) for row in best]
        wanted = {other: vector[axis] * fit for axis, others in alternatives.items() for other, fit in others.items()}
        return [
            Hit(path=at.path, score=round(score, 4), page=at.page, number=at.number, caption=at.caption, matched=parts)
            for at, score, parts in zip(
                locations, scores[best].tolist(), self._matches(locations, wanted | vector), strict=True
            )
        ]
