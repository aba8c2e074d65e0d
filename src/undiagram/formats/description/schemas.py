"""Classes and entities, told by what their lines mean."""

from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.description.wording import Names, aside, counted, details, sentence
from undiagram.formats.structure.links import Link, links_of

# By the marker at the second one named, and whether the line is dashed.
_VERBS = {
    ("triangle", False): "inherits from", ("triangle", True): "implements",
    ("filled-diamond", False): "is a component of", ("diamond", False): "is aggregated in",
    ("arrow", False): "refers to", ("arrow", True): "depends on",
}  # fmt: skip
_HOW_MANY = {
    ("one", False): "exactly one", ("one", True): "at most one",
    ("many", False): "one or more", ("many", True): "any number of",
}  # fmt: skip


def summary(graph: ParseGraph) -> str:
    relationships = counted(len(graph.edges), "relationship")
    if graph.kind == "class":
        return f"A class diagram with {counted(len(graph.nodes), 'class', 'classes')} and {relationships}."
    return f"An entity-relationship diagram with {counted(len(graph.nodes), 'entity', 'entities')} and {relationships}."


def relationship(link: Link, names: Names) -> str:
    edge = link.edge
    source, target, told = names[edge.source], names[edge.target], []
    for first, second, end in (source, target, link.ends[1]), (target, source, link.ends[0]):
        if verb := _VERBS.get((end.marker, edge.dashed)):
            told.append(f"{first} {verb} {second}")
        elif number := _HOW_MANY.get((end.marker, end.is_optional)):
            told.append(f"each {first} has {number} {second}")
    is_all_told = len(told) == sum(end.marker != "none" for end in link.ends)
    is_dashed = edge.dashed and not any((end.marker, True) in _VERBS for end in link.ends)
    remarks = ["dashed"] * is_dashed + list(details(link, names, with_marks=not is_all_told))
    return sentence((", and ".join(told) or f"{source} is associated with {target}") + aside(remarks))


def lines(graph: ParseGraph, names: Names) -> Iterator[str]:
    return (relationship(link, names) for link in links_of(graph))
