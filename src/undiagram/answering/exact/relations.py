"""What lines, groups and rows say about two things, as a graph from the subject of a verb to its object.

Each of its edges has ``via``: the diagram's edges that say so.
"""

from collections.abc import Callable, Iterator
from functools import partial

import networkx

from undiagram.answering.knowledge import Knowledge
from undiagram.diagram.view import Edge, Group, Node

_Pair = tuple[str, str, tuple[Edge, ...]]
_MOST_JUNCTIONS = 8  # in a row that are looked through
_DIAMONDS = ("diamond", "filled-diamond")


def _sides(knowledge: Knowledge) -> Iterator[tuple[str, str, Edge, int]]:
    """Each edge both ways round, with the place of its second node in the edge's pairs."""
    for edge in knowledge.graph.edges:
        yield edge.source, edge.target, edge, 1
        yield edge.target, edge.source, edge, 0


def _joined(knowledge: Knowledge) -> Iterator[_Pair]:
    return ((a, b, (edge,)) for a, b, edge, _ in _sides(knowledge))


def _inherits(knowledge: Knowledge) -> Iterator[_Pair]:
    return ((a, b, (edge,)) for a, b, edge, far in _sides(knowledge) if edge.markers[far] == "triangle")


def _contains(knowledge: Knowledge) -> Iterator[_Pair]:
    return ((a, b, (edge,)) for a, b, edge, far in _sides(knowledge) if edge.markers[1 - far] in _DIAMONDS)


def _refers(knowledge: Knowledge) -> Iterator[_Pair]:
    """A class refers to its parts and to what it points at. A table refers to the one that many of its rows share."""
    for a, b, edge, far in _sides(knowledge):
        here, there = edge.markers[1 - far], edge.markers[far]
        is_dependent = here == "many" or (here == "one" and edge.optional[1 - far] and not edge.optional[far])
        if here in _DIAMONDS or there == "arrow" or (there == "one" and is_dependent):
            yield a, b, (edge,)


def _needs(knowledge: Knowledge) -> Iterator[_Pair]:
    if knowledge.graph.kind == "sequence":  # a reply shows no need
        calls = (edge for edge in knowledge.graph.edges if not edge.dashed and edge.source != edge.target)
        yield from ((edge.source, edge.target, (edge,)) for edge in calls)
    else:
        yield from (*_refers(knowledge), *_inherits(knowledge))


def is_a_hierarchy(knowledge: Knowledge) -> bool:
    flow = knowledge.flow
    return knowledge.graph.kind == "tree" or (
        knowledge.graph.kind == "flow"
        and bool(flow)
        and (networkx.is_branching(flow) or networkx.is_branching(flow.reverse(copy=False)))
    )


def _reports(knowledge: Knowledge) -> Iterator[_Pair]:
    """Where arrows gather instead of spreading, they point at the parent."""
    flow = knowledge.flow
    is_upward = sum(not flow[id_] for id_ in flow) < sum(not flow.pred[id_] for id_ in flow)
    for edge in knowledge.graph.edges:
        yield (edge.source, edge.target, (edge,)) if is_upward else (edge.target, edge.source, (edge,))


def is_a_junction(knowledge: Knowledge, id_: str) -> bool:
    """A nameless gateway, choice or fork, which nobody would call the next step."""
    is_passed = id_ in knowledge.flow and knowledge.flow[id_] and knowledge.flow.pred[id_]
    is_drawn_so = knowledge.graph.kind == "state" or knowledge.nodes[id_].shape == "diamond"
    return knowledge.graph.kind in ("process", "state") and not knowledge.label(id_) and bool(is_passed) and is_drawn_so


def _follows(knowledge: Knowledge) -> Iterator[_Pair]:
    for start in knowledge.flow:
        seen = {start}
        for here, via in (waiting := [(start, tuple[Edge, ...]())]):
            for there in knowledge.flow[here]:
                onward = (*via, *knowledge.edges(here, there))
                if not is_a_junction(knowledge, there) or len(onward) > _MOST_JUNCTIONS:
                    yield start, there, onward
                elif there not in seen:
                    seen.add(there)
                    waiting.append((there, onward))


def _groups_around(knowledge: Knowledge) -> Iterator[tuple[Node, list[str]]]:
    """Each node with the named groups around it, from the inside."""
    groups: dict[str | None, Group] = {group.id: group for group in knowledge.graph.groups}
    for node in knowledge.graph.nodes:
        around, group = [], groups.get(node.group)
        while group:
            around += [group.id] * bool(group.label)
            group = groups.get(group.parent)
        yield node, around


def is_a_task(node: Node) -> bool:
    return bool(node.label) and node.shape in ("rectangle", "rounded", "parallelogram", "hexagon")


def _holds(knowledge: Knowledge) -> Iterator[_Pair]:
    return ((group, node.id, ()) for node, around in _groups_around(knowledge) if node.label for group in around)


def _performs(knowledge: Knowledge) -> Iterator[_Pair]:
    return (pair for pair in _holds(knowledge) if is_a_task(knowledge.nodes[pair[1]]))


def _lies_in(knowledge: Knowledge) -> Iterator[_Pair]:
    return ((node.id, around[0], ()) for node, around in _groups_around(knowledge) if around)


def _is_in_the_lane(knowledge: Knowledge) -> Iterator[_Pair]:
    """A group that arrows end on is a subprocess, unless it is the outermost."""
    for node, around in _groups_around(knowledge):
        lanes = [group for group in around if group not in knowledge.nodes] + around[-1:]
        yield from ((node.id, lane, ()) for lane in lanes[:1])


def _has_rows(sort: str, knowledge: Knowledge) -> Iterator[_Pair]:
    return ((knowledge.row_owners[id_], id_, ()) for id_, row in knowledge.rows.items() if sort in row.sorts)


ROW_SORTS = {"row": "rows", "attribute": "attributes", "method": "methods", "PK": "primary key", "FK": "foreign keys"}
ROW_SORT = f"(?:{'|'.join(ROW_SORTS)})"
# Each relation's pairs, and how to say what it leads to and what it leads from.
RELATIONS: dict[str, tuple[Callable[[Knowledge], Iterator[_Pair]], str, str]] = {
    "follows": (_follows, "what follows {}", "what leads to {}"),
    "joined": (_joined, "what is joined to {}", "what is joined to {}"),
    "inherits": (_inherits, "what {} inherits from", "what inherits from {}"),
    "contains": (_contains, "the parts of {}", "what {} is part of"),
    "refers": (_refers, "what {} refers to", "what refers to {}"),
    "needs": (_needs, "what {} depends on", "what depends on {}"),
    "reports": (_reports, "what is above {}", "what is under {}"),
    "holds": (_holds, "what lies in {}", "what holds {}"),
    "lies in": (_lies_in, "what holds {}", "what lies in {}"),
    "performs": (_performs, "the tasks in {}", "the lanes around {}"),
    "in lane": (_is_in_the_lane, "the lane of {}", "what is in the lane {}"),
    **{sort: (partial(_has_rows, sort), f"the {name} of {{}}", "what has {}") for sort, name in ROW_SORTS.items()},
}


def relation_graph(knowledge: Knowledge, relation: str) -> networkx.DiGraph:
    graph = networkx.DiGraph()
    graph.add_nodes_from(knowledge.nodes)
    for subject, object_, via in RELATIONS[relation][0](knowledge):
        graph.add_edge(subject, object_, via=(*graph.get_edge_data(subject, object_, {}).get("via", ()), *via))
    return graph
