"""A Mermaid sequence diagram."""

from collections.abc import Iterator

from undiagram.diagram.frame_words import BRANCHES
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.mermaid.escaping import in_sequence
from undiagram.formats.structure.links import Link
from undiagram.formats.structure.nesting import INDENT
from undiagram.formats.structure.sequence import End, Frame, Note, Script, Step


def _step(step: Step, script: Script) -> Iterator[str]:
    match step:
        case Link(edge=edge):
            line = "-" * (1 + edge.dashed) + ">" * (1 + edge.directed)
            yield f"{edge.source}{line}{edge.target}: {in_sequence(edge.label)}"
        case Note():
            yield f"Note {step.side} {','.join(step.participants)}: {in_sequence(step.text)}"
        case Frame(keyword="group"):  # Mermaid has no frame with a name of one's own
            yield "rect rgba(128, 128, 128, 0.1)"
            if step.condition:
                yield f"{INDENT}Note over {script.participants[0].id}: {in_sequence(step.condition)}"
        case Frame():
            yield f"{BRANCHES[step.keyword] if step.is_branch else step.keyword} {in_sequence(step.condition)}".rstrip()
        case End():
            yield "end"


def lines(graph: ParseGraph) -> Iterator[str]:
    yield "sequenceDiagram"
    script = Script(graph)
    for box, nodes in script.boxes():
        declared = [
            f"{'actor' if node.shape == 'picture' else 'participant'} {node.id} as {in_sequence(node.label or ' ')}"
            for node in nodes
        ]
        if box:
            declared = [f"box transparent {in_sequence(box.label)}", *(INDENT + line for line in declared), "end"]
        yield from declared
    for depth, step in script.steps():
        yield from (INDENT * depth + line for line in _step(step, script))
