"""A sequence diagram, told from the top."""

from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge
from undiagram.formats.description.wording import Names, counted, listed, quoted, sentence
from undiagram.formats.structure.links import Link
from undiagram.formats.structure.sequence import End, Frame, Note, Script

_FRAMES = {
    "loop": "loop", "alt": "alternatives", "opt": "optional part", "par": "parallel parts",
    "critical": "critical part", "break": "early exit", "group": "group",
}  # fmt: skip
_BRANCHES = {"alt": "otherwise", "par": "at the same time", "critical": "in another case"}


def summary(graph: ParseGraph) -> str:
    participants = counted(len(Script(graph).participants), "participant")
    return f"A sequence diagram with {participants} and {counted(len(graph.edges), 'message')}."


def _message(edge: Edge, names: Names, is_reply: bool) -> str:
    source, target = names[edge.source], "itself" if edge.target == edge.source else names[edge.target]
    if is_reply:
        return f"{source} replies to {target}" + (f" with {quoted(edge.label)}" if edge.label else "")
    return f"{source} sends {quoted(edge.label) if edge.label else 'a message'} to {target}" + " (dashed)" * edge.dashed


def _opening(frame: Frame) -> str:
    words = _BRANCHES[frame.keyword] if frame.is_branch else f"start of the {_FRAMES[frame.keyword]}"
    condition = f", {'if ' * (frame.keyword in ('alt', 'opt', 'break'))}{quoted(frame.condition)}"
    return f"{words}{condition * bool(frame.condition)}:"


def lines(graph: ParseGraph, names: Names) -> Iterator[str]:
    script, number, sent = Script(graph), 0, set()
    yield f"From the left: {listed(names[node.id] for node in script.participants)}."
    for box, nodes in script.boxes():
        if box:
            yield f"Inside {names[box.id]}: {listed(names[node.id] for node in nodes)}."
    for depth, step in script.steps():
        match step:
            case Link(edge=edge):
                number += 1
                is_reply = edge.dashed and (edge.target, edge.source) in sent
                sent.add((edge.source, edge.target))
                words = f"{number}. {sentence(_message(edge, names, is_reply))}"
            case Note():
                words = f"Note {step.side} {listed(names[id_] for id_ in step.participants)}: {quoted(step.text)}."
            case Frame():
                words = sentence(_opening(step))
            case End():
                words = f"End of the {_FRAMES[step.keyword]}."
        yield "  " * depth + words
