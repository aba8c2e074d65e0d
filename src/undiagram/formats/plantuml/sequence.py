"""A PlantUML sequence diagram."""

from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.plantuml.escaping import escaped, quoted
from undiagram.formats.structure.links import Link
from undiagram.formats.structure.nesting import INDENT
from undiagram.formats.structure.sequence import End, Frame, Note, Script, Step

_PARTICIPANTS = {"picture": "actor", "cylinder": "database"}


def _step(step: Step) -> str:
    match step:
        case Link(edge=edge):
            return f"{edge.source} {'-->' if edge.dashed else '->'} {edge.target}" + (
                f" : {escaped(edge.label)}" if edge.label else ""
            )
        case Note():
            return f"note {step.side} {', '.join(step.participants)} : {escaped(step.text)}"
        case Frame():
            condition = escaped(step.condition, r"\[|^[-/]|^[ox](?=[-</])")  # a second label, or an arrow
            return f"{'else' if step.is_branch else step.keyword} {condition}".rstrip()
        case End():
            return "end"


def lines(graph: ParseGraph) -> Iterator[str]:
    script = Script(graph)
    for box, nodes in script.boxes():
        declared = [f"{_PARTICIPANTS.get(n.shape, 'participant')} {quoted(n.label)} as {n.id}" for n in nodes]
        yield from [f"box {quoted(box.label)}", *(INDENT + line for line in declared), "end box"] if box else declared
    yield from (INDENT * depth + _step(step) for depth, step in script.steps())
