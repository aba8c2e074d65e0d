"""The boxes and arrows of the evidence, while a kind revises them."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from typing import Any

from undiagram import geometry
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.kinds.evidence import Evidence
from undiagram.relations.candidates import Candidate
from undiagram.words import joined_lines


def with_lines(text: FoundText, lines: list[TextLine]) -> FoundText:
    box = geometry.union(line.box for line in lines)
    return replace(text, lines=lines, text=joined_lines([line.text for line in lines]), box=box)


class Draft:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.em = evidence, evidence.line_height
        self._found, self._chosen = list(evidence.found), list(evidence.chosen)

    @property
    def blobs(self) -> list[FoundBlob]:
        return [each for each in self._found if isinstance(each, FoundBlob)]

    @property
    def texts(self) -> list[FoundText]:
        return [each for each in self._found if isinstance(each, FoundText)]

    @property
    def links(self) -> list[Candidate]:
        return [each for each in self._chosen if each.kind is Kind.LINK]

    @property
    def linked(self) -> set[object]:
        return {end for link in self.links for end in (link.origin, link.destination)}

    @property
    def roles(self) -> dict[FoundText, Candidate]:
        """A text that stands for itself has none."""
        return {c.origin: c for c in self._chosen if isinstance(c.origin, FoundText) and c.kind is not Kind.LINK}

    def add(self, things: Iterable[FoundBlob | FoundText]) -> None:
        self._found = list(dict.fromkeys([*self._found, *things]))

    def add_links(self, links: list[Candidate]) -> None:
        self._found = list(dict.fromkeys([*self._found, *filter(None, (link.connector for link in links))]))
        self._chosen += links

    def swap(self, changes: Mapping[Any, FoundBlob | FoundText | None]) -> None:
        """Puts each value in the place of its key. What gives way to None takes its relationships with it."""
        self._found = list(dict.fromkeys(filter(None, (changes.get(each, each) for each in self._found))))
        self._keep(
            replace(c, origin=origin, destination=changes.get(c.destination, c.destination))
            for c in self._chosen
            if (origin := changes.get(c.origin, c.origin)) and (c.destination not in changes or changes[c.destination])
        )

    def relink(self, changes: Mapping[Candidate, Candidate | None]) -> None:
        self._keep(filter(None, (changes.get(each, each) for each in self._chosen)))

    def set_roles(self, roles: list[Candidate]) -> None:
        """Each takes the place of the role that its text had."""
        texts = {role.origin for role in roles}
        self._keep([*(c for c in self._chosen if c.kind is Kind.LINK or c.origin not in texts), *roles])

    def free(self, texts: Container[object]) -> None:
        """They lose their roles, and stand for themselves."""
        self._keep(c for c in self._chosen if c.kind is Kind.LINK or c.origin not in texts)

    def _keep(self, chosen: Iterable[Candidate]) -> None:
        """An arrow that no longer links anything goes, with its heads."""
        kept = list(chosen)
        unused = set[object](c.connector for c in self._chosen if c.connector) - {c.connector for c in kept}
        unused |= {c.destination for c in kept if c.kind is Kind.HEAD and c.origin in unused}
        self._chosen = [c for c in kept if unused.isdisjoint(c.members)]
        self._found = [each for each in self._found if each not in unused]

    def revised(self) -> Evidence:
        return replace(self.evidence, found=self._found, chosen=self._chosen)

    def graph(self) -> ParseGraph:
        return self.revised().graph
