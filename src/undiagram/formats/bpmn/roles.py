"""The BPMN element that stands for each node, group and link."""

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge, Group, Node
from undiagram.formats.structure.nesting import rounded_groups

_DATA = {"document": "dataObjectReference", "cylinder": "dataStoreReference"}
ARTIFACTS = ("textAnnotation", "group", "association")
NO_STEPS = (*ARTIFACTS, *_DATA.values(), "participant", "lane")
_WIDEST_EVENT = 1.5  # times its height; an event is always drawn as a circle


def _is_a_step(edge: Edge) -> bool:
    return edge.directed and not edge.dashed


class Roles:
    """``tags`` and ``scopes`` are by id. A scope is a pool, a subprocess, or None for the process without a pool."""

    def __init__(self, graph: ParseGraph) -> None:
        self._kind = graph.kind
        self.parents = {node.id: node.group for node in graph.nodes} | {g.id: g.parent for g in graph.groups}
        steps = [edge for edge in graph.edges if _is_a_step(edge)]
        self._entered, self._left = {edge.target for edge in steps}, {edge.source for edge in steps}
        self._linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
        self._shared, self._rounded = self._crossed(graph, steps), rounded_groups(graph)
        self.tags: dict[str, str] = {}
        self.scopes: dict[str, str | None] = {}
        for group in graph.groups:  # from the largest
            self._place(group.id, self._of_group(group))
        for node in graph.nodes:
            if node.id not in self.tags:
                self._place(node.id, self._of_node(node))
        self.hosts = self._hosts(graph)
        self.tags |= dict.fromkeys(self.hosts, "boundaryEvent")

    def _crossed(self, graph: ParseGraph, steps: list[Edge]) -> set[str]:
        """No sequence flow leaves a pool, so an outermost group that one leaves or enters is a lane."""
        outermost: dict[str | None, str] = {}
        for id_ in [*(group.id for group in graph.groups), *(node.id for node in graph.nodes)]:
            outermost[id_] = outermost.get(self.parents[id_], id_)
        pairs = [{outermost[edge.source], outermost[edge.target]} for edge in steps]
        return {id_ for pair in pairs if len(pair) > 1 for id_ in pair}

    def _place(self, id_: str, tag: str) -> None:
        parent = self.parents[id_]
        is_a_scope = not parent or self.tags[parent] in ("participant", "subProcess")
        self.tags[id_], self.scopes[id_] = tag, parent if is_a_scope else self.scopes[str(parent)]

    def _of_group(self, group: Group) -> str:
        outer = self.tags.get(group.parent or "")
        if group.id in self._entered or group.id in self._left:
            return "subProcess"
        if self._kind != "process" or group.id in self._rounded or outer not in (None, "participant", "lane"):
            return "group"
        return "lane" if outer or group.id in self._shared else "participant"

    def _of_node(self, node: Node) -> str:
        is_entered, is_left = node.id in self._entered, node.id in self._left
        width, height = geometry.size(node.box)
        if self._kind == "sequence" and (node.id in self._linked or node.shape != "text"):
            return "participant"
        if node.shape == "diamond":
            return "exclusiveGateway"
        if node.shape == "ellipse" and width <= _WIDEST_EVENT * height and not node.rows:
            return "intermediateThrowEvent" if is_entered and is_left else "endEvent" if is_entered else "startEvent"
        if self._kind == "process" and node.shape in _DATA:
            return _DATA[node.shape]
        if is_entered or is_left:
            return "task"
        if self._kind == "process" and node.shape == "rectangle" and node.id in self._linked and not node.group:
            return "participant"  # a pool that shows only its messages
        is_remark = node.shape == "text" or (self._kind == "process" and node.shape == "other")
        return "textAnnotation" if is_remark else "task"

    def _hosts(self, graph: ParseGraph) -> dict[str, str]:
        """For an event that sits on the border of a task or a subprocess, that one."""
        activities = [node for node in graph.nodes if self.tags[node.id] in ("task", "subProcess")]
        index = BoxIndex([node.box for node in activities])
        return {
            event.id: activities[near].id
            for event in graph.nodes
            if self.tags[event.id] == "startEvent"
            for near in index.near(event.box, 0)
            if 0.15 < geometry.share_inside(event.box, activities[near].box) < 0.8
        }

    def pool_of(self, id_: str) -> str | None:
        scope: str | None = id_
        while scope and self.tags[scope] != "participant":
            scope = self.scopes[scope]
        return scope

    def of_edge(self, edge: Edge) -> str:
        """What BPMN allows neither as a sequence flow nor as a message is an association."""
        tags = {self.tags[edge.source], self.tags[edge.target]}
        is_message = self._kind == "sequence" or (
            edge.directed and self.pool_of(edge.source) != self.pool_of(edge.target)
        )
        if is_message and tags.intersection(NO_STEPS) <= {"participant"}:
            return "messageFlow"
        is_in_one_scope = self.scopes[edge.source] == self.scopes[edge.target]
        return "sequenceFlow" if _is_a_step(edge) and is_in_one_scope and tags.isdisjoint(NO_STEPS) else "association"
