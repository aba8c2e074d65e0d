"""PlantUML, in the syntax of the diagram's kind."""

from collections.abc import Iterable

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.common import origin_in_words, warnings_as_comments
from undiagram.formats.plantuml import boxes, sequence
from undiagram.formats.plantuml.escaping import escaped, on_line, quoted
from undiagram.formats.structure.states import state_lines


def _body(graph: ParseGraph) -> Iterable[str]:
    if not graph.nodes and not graph.groups:
        return ['rectangle " "']  # without it, PlantUML draws its welcome page
    if graph.kind == "sequence" and graph.nodes:
        return sequence.lines(graph)
    if graph.kind == "state":
        return ["hide empty description", *state_lines(graph, quoted, on_line)]
    return boxes.lines(graph)


def render(graph: ParseGraph) -> str:
    title = [f"title {escaped(graph.title, '^:')}"] if graph.title else []
    warnings, origin = (
        [f"' {line}" for line in lines] for lines in (warnings_as_comments(graph), origin_in_words(graph))
    )
    return "\n".join(["@startuml", *warnings, *title, *_body(graph), *origin, "@enduml"]) + "\n"
