"""A parse graph as the answerers use it: named entities (nodes, groups, texts) and the arrows between them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

import networkx

from undiagram.answering.answer import Evidence
from undiagram.answering.names import Name, Names
from undiagram.answering.rows import read_row
from undiagram.diagram.constituents import Arrow, Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import Edge, Group, Node
from undiagram.formats.structure.states import starts_and_ends
from undiagram.words import MATCH_THRESHOLD

_KEY_ENTRY = re.compile(r"(?<![^\s(])\(?([A-Z]|\d{1,2})\s?(?:[).:=]|\s[-–—]|[-–—]\s)\s*(?=[^\W\d]{3})")
_BARE_LETTER = re.compile(r"\(?([A-Za-z]|\d{1,2})[).:]?")


class Unanswerable(Exception):
    """The diagram does not hold the answer. The message says why."""


def box_centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _gap(first: Box, second: Box) -> float:
    return math.hypot(*(max(0, first[axis] - second[axis + 2], second[axis] - first[axis + 2]) for axis in (0, 1)))


def _key_entries(text: str) -> Iterator[tuple[str, str]]:
    """The letters and meanings in a key such as "A: egg  B: larva"."""
    if _KEY_ENTRY.match(text):
        _, *pieces = _KEY_ENTRY.split(text)
        yield from ((letter, words.strip(" ,;.")) for letter, words in zip(pieces[::2], pieces[1::2], strict=True))


class Knowledge:
    """``letters`` gives the letter that stands for a text, by the text's id, where an annotation has one."""

    def __init__(self, graph: ParseGraph, letters: Mapping[str, str] | None = None) -> None:
        self.graph = graph
        self.texts = {c.id: c for c in graph.constituents if isinstance(c, Text)}
        self.nodes = {node.id: node for node in graph.nodes}
        self.entities: dict[str, Node | Group | Text] = {**self.texts, **{g.id: g for g in graph.groups}, **self.nodes}
        # A line with no head runs both ways. Each pair keeps its edges, and those with a head hide the others.
        self.flow = networkx.DiGraph()
        for edge in sorted(graph.edges, key=lambda edge: not edge.directed):
            self._add(edge)
        self._labels = {
            id_: entity.text if isinstance(entity, Text) else entity.label for id_, entity in self.entities.items()
        }
        labels = (r for r in graph.relationships if r.kind is Kind.LABEL and r.destination in self.nodes)
        self.row_owners = {r.origin: str(r.destination) for r in labels if self.texts[r.origin].is_row}
        self.rows = {id_: read_row(self.texts[id_].text, graph.kind) for id_ in self.row_owners}
        self._labels |= {id_: row.name for id_, row in self.rows.items()}
        self.proxies = self._proxies()
        self._labels |= {id_: "the end" if self.flow.pred[id_] else "the start" for id_ in self.terminals()}
        of_rows = [Name(row.name, id_, is_row=True) for id_, row in self.rows.items() if "row" in row.sorts]
        self.names = Names([*self._names(letters or {}), *of_rows])

    def leads(self, edge: Edge) -> bool:
        """Whether its direction is known. A tree's lines run from the parent, with or without a head."""
        return edge.directed or self.graph.kind == "tree"

    def terminals(self) -> list[str]:
        """The nameless dots where a state diagram starts and ends."""
        dots = starts_and_ends(self.graph) if self.graph.kind == "state" else (set(), set())
        return [id_ for id_ in self.nodes if id_ in dots[0] or id_ in dots[1]]

    def _add(self, edge: Edge) -> None:
        ends = (edge.source, edge.target)
        if self.leads(edge) or not (self.flow.has_edge(*ends) or self.flow.has_edge(*ends[::-1])):
            for source, target in (ends,) if self.leads(edge) else (ends, ends[::-1]):
                self.flow.add_edge(source, target)
                self.flow[source][target].setdefault("edges", []).append(edge)

    def _proxies(self) -> dict[str, str]:
        """Maps a named node without arrows to the linked node that it is part of, or to an unnamed one beside it."""
        nameless = [self.nodes[id_] for id_ in self.flow if id_ in self.nodes and not self.nodes[id_].label]
        proxies = {}
        for node in (node for node in self.graph.nodes if node.label and node.id not in self.flow):
            nearest = min(nameless, key=lambda other: _gap(other.box, node.box), default=None)
            reach = (node.box[3] - node.box[1]) * (1.5 if node.shape == "text" else 0.3)
            if node.part_of in self.flow:
                proxies[node.id] = str(node.part_of)
            elif nearest and _gap(nearest.box, node.box) < reach:
                proxies[node.id], self._labels[nearest.id] = nearest.id, node.label
                nameless.remove(nearest)
        return proxies

    def _names(self, letters: Mapping[str, str]) -> Iterator[Name]:
        on_arrows = {r.origin for r in self.graph.relationships if r.kind is Kind.DESCRIPTOR}
        titles, texts_of = self.titles(), defaultdict(list)
        labels = (r for r in self.graph.relationships if r.kind is Kind.LABEL and r.destination in self.entities)
        owners = {r.origin: str(r.destination) for r in labels}
        for id_ in (id_ for id_ in self.texts if id_ not in self.rows):
            texts_of[owners.get(id_, id_)].append(id_)
        lettered = {
            bare[1]: entity
            for entity, ids in texts_of.items()
            for id_ in ids
            if (bare := _BARE_LETTER.fullmatch(self.texts[id_].text.strip()))
        }
        for entity, ids in texts_of.items():
            names = [
                Name(self.texts[id_].text.strip(), entity, letters.get(id_, ""), id_ in on_arrows, id_ in titles)
                for id_ in ids
            ]
            if len(names) == 2 and not letters:
                short, long = sorted(names, key=lambda name: len(name.words))
                if bare := _BARE_LETTER.fullmatch(short.words):
                    names = [replace(long, letter=bare[1])]
            if len(ids) > 1 and self._labels[entity]:
                names.append(Name(self._labels[entity], entity))
            for name in names:
                entries = [] if letters else list(_key_entries(name.words))
                for letter, words in entries:
                    yield Name(words, lettered.get(letter, entity), letter)
                    if letter in lettered and _BARE_LETTER.fullmatch(self._labels[lettered[letter]]):
                        self._labels[lettered[letter]] = f"{letter} ({words})"
                if not any(letter in lettered for letter, _ in entries):
                    yield name

    def label(self, id_: str) -> str:
        return " ".join(self._labels[id_].split())

    def name(self, id_: str) -> str:
        return self.label(id_) or f"an unnamed item ({id_})"

    def find(self, mention: str, linked: bool = False) -> list[str]:
        """The entities with that name. With ``linked``, only those that have an arrow."""
        if linked and not self.flow:
            raise Unanswerable("No arrows were found in the diagram.")
        proxies = self.proxies if linked else {}
        among = (
            [name for name in self.names.all if name.entity in self.flow or name.entity in proxies] if linked else None
        )
        everywhere, found = self.names.closest(mention), self.names.closest(mention, among)
        best = max(everywhere.values(), default=0)
        if best < MATCH_THRESHOLD:
            raise Unanswerable(f"Nothing in the diagram is called “{mention}”.")
        if max(found.values(), default=0) < max(MATCH_THRESHOLD, best - 0.2):
            raise Unanswerable(f"No arrow was found at “{next(iter(everywhere)).words}”.")
        return list(dict.fromkeys(proxies.get(name.entity, name.entity) for name in found))

    def resolve(self, mention: tuple[str, ...], linked: bool = True) -> list[str]:
        """The entities for one argument, which the interpreter may have tagged in pieces."""
        if not mention:
            raise Unanswerable("The question names nothing that was recognised.")
        similarities = Counter(
            {text: max(self.names.closest(text).values(), default=0) for text in (" ".join(mention), *mention)}
        )
        return self.find(max(similarities, key=lambda text: (round(similarities[text], 1), len(text))), linked)

    def edges(self, source: str, target: str) -> list[Edge]:
        edges: list[Edge] = self.flow.get_edge_data(source, target, {}).get("edges", [])
        return edges

    def is_directed(self, source: str, target: str) -> bool:
        return any(map(self.leads, self.edges(source, target)))

    def evidence(self, *ids: str) -> Evidence:
        """The entities, and the edges between consecutive ones."""
        edges = [edge for a, b in pairwise(ids) for edge in self.edges(a, b) or self.edges(b, a)]
        return (*(self.entities[id_] for id_ in ids), *edges)

    def each(self, ids: Iterable[str]) -> Evidence:
        return tuple(self.entities[id_] for id_ in ids)

    def titles(self) -> list[str]:
        return [r.origin for r in self.graph.relationships if r.kind is Kind.TITLE]

    def places(self) -> dict[str, Point]:
        """Where each named node is. A label with a leader line is placed at the line's far end."""
        places = {id_: box_centre(node.box) for id_, node in self.nodes.items() if node.label}
        paths = {c.id: c.path for c in self.graph.constituents if isinstance(c, Arrow)}
        for r in self.graph.relationships:
            if r.kind is Kind.POINTER and r.origin in places:
                path, here = paths[str(r.connector)], places[r.origin]
                places[r.origin] = max(path[0], path[-1], key=lambda end: math.dist(end, here))  # noqa: B023
        return places
