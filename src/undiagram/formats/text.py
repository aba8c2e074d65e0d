"""A description in plain sentences, for a screen reader or a language model."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from undiagram.diagram.constituents import Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.errors import one_line
from undiagram.formats.common import origin_in_words

_OTHER_TEXTS = {
    RelationshipKind.SECTION_TITLE: "Section titles",
    RelationshipKind.CAPTION: "Caption",
    RelationshipKind.MISC: "Other text",
}


def shows_a_diagram(graph: ParseGraph) -> bool:
    """Text alone, or a picture with hardly any text, is no diagram."""
    if graph.kind == "none":
        return False
    types = Counter(constituent.type for constituent in graph.constituents)
    if types["blob"] and types["text"] > 2:
        return True
    drawn = [node for node in graph.nodes if node.shape != "text"]
    return bool(graph.edges) or len(drawn) > 1 or any(node.part_of for node in graph.nodes)


def _quoted(text: str) -> str:
    return f"“{one_line(text)}”"


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"


def _names(graph: ParseGraph) -> dict[str, str]:
    """A name for each node and group, numbered where several would share one."""
    plain = {
        node.id: _quoted(node.label) if node.label else f"unnamed {'picture' if node.shape == 'picture' else 'shape'}"
        for node in graph.nodes
    }
    plain |= {group.id: f"group {_quoted(group.label)}" if group.label else "unnamed group" for group in graph.groups}
    totals, seen, names = Counter(plain.values()), Counter[str](), {}
    for id_, name in plain.items():
        seen[name] += 1
        names[id_] = f"{name} ({seen[name]})" if totals[name] > 1 else name
    return names


def _structure(graph: ParseGraph, names: dict[str, str]) -> Iterator[str]:
    members, parts = defaultdict(list), defaultdict(list)
    for id_, group in (
        {node.id: node.group for node in graph.nodes} | {group.id: group.parent for group in graph.groups}
    ).items():
        members[group].append(names[id_])
    for node in graph.nodes:
        parts[node.part_of].append(names[node.id])
    if items := parts.pop(None, None):
        yield f"Items: {', '.join(items)}."
    for container in graph.groups:
        yield f"Inside {names[container.id]}: {', '.join(members[container.id]) or 'nothing'}."
    for whole, labels in parts.items():
        yield f"Labelled parts of {names[str(whole)]}: {', '.join(labels)}."
    for edge in graph.edges:
        source, target = names[edge.source], names[edge.target]
        course = f"arrow from {source} to {target}" if edge.directed else f"line between {source} and {target}"
        sentence = "dashed " * edge.dashed + course + (f", labelled {_quoted(edge.label)}" if edge.label else "")
        yield f"{sentence[0].upper()}{sentence[1:]}."


def _other_texts(graph: ParseGraph) -> Iterator[str]:
    texts = {c.id: _quoted(c.text) for c in graph.constituents if isinstance(c, Text)}
    links = {r.connector for r in graph.relationships if r.kind is RelationshipKind.LINK}
    loose = [
        texts[r.origin]
        for r in graph.relationships
        if r.kind is RelationshipKind.DESCRIPTOR and r.destination not in links
    ]
    if loose:
        yield f"Labels on arrows that join nothing: {', '.join(loose)}."
    for kind, heading in _OTHER_TEXTS.items():
        if found := [texts[relationship.origin] for relationship in graph.relationships if relationship.kind is kind]:
            yield f"{heading}: {', '.join(found)}."


def render(graph: ParseGraph) -> str:
    items = sum(not node.part_of for node in graph.nodes)
    summary = f"A diagram with {_counted(items, 'item')} and {_counted(len(graph.edges), 'link')}."
    lines = [
        summary if shows_a_diagram(graph) else "No diagram was found in the picture.",
        *([f"Title: {_quoted(graph.title)}."] if graph.title else []),
        *_structure(graph, _names(graph)),
        *_other_texts(graph),
        *origin_in_words(graph),
        *(
            [f"Caption in the document: {_quoted(graph.origin.caption)}"]
            if graph.origin and graph.origin.caption
            else []
        ),
    ]
    return "\n".join(lines) + "\n"
