"""Mermaid, in the dialect of the diagram's kind."""

import json
import re
from collections.abc import Callable, Iterable, Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.errors import one_line
from undiagram.formats.common import origin_in_words, warnings_as_comments
from undiagram.formats.mermaid import flowchart, schemas, sequence
from undiagram.formats.mermaid.escaping import after_colon, quoted
from undiagram.formats.structure.links import direction_of
from undiagram.formats.structure.nesting import INDENT
from undiagram.formats.structure.paint import fills_of
from undiagram.formats.structure.states import state_lines, terminals

_MOST_EDGES, _MOST_CHARACTERS = 500, 50_000  # Mermaid's defaults, which a diagram's own settings cannot raise
_NOTICE = re.compile(r"^    %% (Mermaid draws at most .*)", re.M)
_MARKUP = re.compile(r"[<\\]|[&#]\w+;|%%|%PDF-")


def _states(graph: ParseGraph) -> Iterator[str]:
    yield "stateDiagram-v2"
    if direction_of(graph) == "LR":
        yield "direction LR"
    yield from state_lines(graph, lambda name: quoted(name, r"\[(?=\[)"), after_colon)
    dots = terminals(graph)
    yield from (f"style {id_} {flowchart.fill_style(fill)}" for id_, fill in fills_of(graph).items() if id_ not in dots)


_DIALECTS: dict[str, Callable[[ParseGraph], Iterable[str]]] = {
    "sequence": sequence.lines,
    "class": schemas.class_lines,
    "er": schemas.entity_lines,
    "state": _states,
}


def _title(title: str) -> list[str]:
    """No escape works in a title in every version of Mermaid, so one that looks like markup is a comment."""
    if _MARKUP.search(title):
        return [f"%% Title: {quoted(title, '[<>]')}"]
    return ["---", f"title: {json.dumps(one_line(title), ensure_ascii=False)}", "---"] if title else []


def _past_limits(edges: int, characters: int) -> Iterator[str]:
    for count, most, what, setting in (
        (edges, _MOST_EDGES, "edges", "maxEdges"),
        (characters, _MOST_CHARACTERS, "characters", "maxTextSize"),
    ):
        if count > most:
            yield f"Mermaid draws at most {most:,} {what} unless {setting} is raised, and this has {count:,}."


def notices_in(text: str) -> list[str]:
    """What an export says of Mermaid's limits."""
    return _NOTICE.findall(text)


def render(graph: ParseGraph) -> str:
    dialect = _DIALECTS.get(graph.kind, flowchart.lines) if graph.nodes else flowchart.lines
    header, *body = dialect(graph)
    body = [INDENT + line for line in (*body, *(f"%% {sentence}" for sentence in origin_in_words(graph)))]
    body = [f"{INDENT}%% {comment}" for comment in warnings_as_comments(graph)] + body
    edges = len(graph.edges) * (dialect is flowchart.lines)  # only a flowchart's are limited
    notices = _past_limits(edges, len("\n".join([*_title(graph.title), header, *body])))
    return "\n".join([*_title(graph.title), header, *(f"{INDENT}%% {each}" for each in notices), *body]) + "\n"
