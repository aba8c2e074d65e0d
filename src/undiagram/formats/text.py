"""A description for someone who cannot see the picture, or for a language model."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from undiagram.diagram.constituents import Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.errors import one_line
from undiagram.formats.common import origin_in_words
from undiagram.formats.description import flow, schemas, sequence, tree
from undiagram.formats.description.wording import Names, listed, names_of, quoted, sentence
from undiagram.formats.structure.nesting import from_top_left

_TELLERS = {"sequence": sequence, "class": schemas, "er": schemas, "tree": tree}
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


def _contents(graph: ParseGraph, names: Names) -> Iterator[str]:
    """What the links do not tell."""
    members, parts = defaultdict(list), defaultdict(list)
    groups = from_top_left(graph.groups)
    around = {node.id: node.group for node in graph.nodes} | {group.id: group.parent for group in groups}
    for id_, group in around.items():
        members[group].append(names[id_])
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    for node in graph.nodes:
        if node.rows:
            yield sentence(f"{names[node.id]} lists {listed(map(quoted, node.rows))}")
        if node.part_of or node.id not in linked:
            parts[node.part_of].append(names[node.id])
    if items := parts.pop(None, None):
        yield f"{'Not linked' if linked else 'Items'}: {listed(items)}."
    for container in groups:
        yield f"Inside {names[container.id]}: {listed(members[container.id])}."
    for whole, labels in parts.items():
        yield f"Labelled parts of {names[str(whole)]}: {listed(labels)}."


def _other_texts(graph: ParseGraph, are_notes_told: bool) -> Iterator[str]:
    texts = {c.id: quoted(c.text) for c in graph.constituents if isinstance(c, Text)}
    links = {r.connector for r in graph.relationships if r.kind is RelationshipKind.LINK}
    loose = [
        texts[r.origin]
        for r in graph.relationships
        if r.kind is RelationshipKind.DESCRIPTOR and r.destination not in links
    ]
    if loose:
        yield f"Labels on arrows that join nothing: {listed(loose)}."
    for kind, heading in _OTHER_TEXTS.items():
        found = [texts[relationship.origin] for relationship in graph.relationships if relationship.kind is kind]
        if found and not (are_notes_told and kind is RelationshipKind.MISC):
            yield f"{heading}: {listed(found)}."


def render(graph: ParseGraph) -> str:
    teller, names = _TELLERS.get(graph.kind, flow) if graph.nodes else flow, names_of(graph)
    lines = [
        teller.summary(graph) if shows_a_diagram(graph) else "No diagram was found in the picture.",
        *([f"Title: {quoted(graph.title)}."] if graph.title else []),
        # Before the rest, which a listener should not take for the whole.
        *(f"Warning: {one_line(warning.message)}" for warning in graph.warnings),
        *teller.lines(graph, names),
        *(() if teller is sequence else _contents(graph, names)),
        *_other_texts(graph, teller is sequence),
        *origin_in_words(graph),
    ]
    if graph.origin and graph.origin.caption:
        lines.append(f"Caption in the document: {quoted(graph.origin.caption)}")
    return "\n".join(lines) + "\n"
