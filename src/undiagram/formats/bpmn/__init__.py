"""BPMN 2.0, laid out as the picture is."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from undiagram import geometry
from undiagram.diagram.constituents import Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import Node
from undiagram.errors import one_line
from undiagram.formats.bpmn.plane import Plane
from undiagram.formats.bpmn.roles import ARTIFACTS, NO_STEPS, Roles
from undiagram.formats.common import xml_comments
from undiagram.formats.description.wording import looks, names_of, sentence
from undiagram.formats.structure.links import Link, from_first, links_of
from undiagram.formats.structure.nesting import as_node
from undiagram.formats.structure.paint import light_fills_of, line_colours_of

_NAMESPACES = {
    "xmlns": "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "xmlns:bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
    "xmlns:color": "http://www.omg.org/spec/BPMN/non-normative/color/1.0",
}
_NAMED_INSIDE = ("task", "subProcess", "participant", "lane", "textAnnotation")


def _text_boxes(graph: ParseGraph) -> dict[str | None, Box]:
    """Around the name of each blob, and the label of each arrow."""
    boxes, about = {c.id: c.box for c in graph.constituents if isinstance(c, Text)}, defaultdict(list)
    for r in graph.relationships:
        if r.kind in (Kind.LABEL, Kind.DESCRIPTOR):
            about[r.destination].append(boxes[r.origin])
    return {id_: geometry.union(found) for id_, found in about.items()}


class _Model:
    def __init__(self, graph: ParseGraph) -> None:
        self._graph, self._roles, self._texts = graph, Roles(graph), _text_boxes(graph)
        self._names, self._fills, self._colours = names_of(graph), light_fills_of(graph), line_colours_of(graph)
        self._things = {group.id: as_node(group) for group in graph.groups} | {node.id: node for node in graph.nodes}
        self._has_pools = "participant" in self._roles.tags.values()
        self._roots = [Element("collaboration", id="Collaboration"), Element("process", id="Process")]
        self._scopes: dict[str | None, Element] = {None: self._roots[1]}
        self._elements: dict[str | None, Element] = {}
        self._lane_sets: dict[Element, Element] = {}
        self._layout = Element("bpmndi:BPMNPlane", id="Plane")
        self._plane = Plane(graph, self._layout)

    def _scope(self, id_: str | None) -> Element:
        """A pool gets its process once something lies in it."""
        if id_ not in self._scopes:
            self._roots.append(self._scopes.setdefault(id_, Element("process", id=f"{id_}_process")))
            self._elements[id_].set("processRef", f"{id_}_process")
        return self._scopes[id_]

    def _holder(self, id_: str, tag: str) -> Element:
        scope = self._roles.scopes[id_]
        if tag == "participant" or (tag in ARTIFACTS and self._has_pools and not scope):
            return self._roots[0]
        if tag != "lane":
            return self._scope(scope)
        is_inner = self._roles.tags.get(parent := self._roles.parents[id_] or "") == "lane"
        owner = self._elements[parent] if is_inner else self._scope(scope)
        if owner not in self._lane_sets:
            self._lane_sets[owner] = SubElement(owner, "childLaneSet" if is_inner else "laneSet", id=f"{id_}_set")
        return self._lane_sets[owner]

    def _add_thing(self, node: Node) -> None:
        id_, tag, box = node.id, self._roles.tags[node.id], node.box
        holder, name = self._holder(id_, tag), "\n".join(map(one_line, (node.label, *node.rows)))
        element = self._elements[id_] = SubElement(holder, tag, id=id_)
        settings = {"color:background-color": self._fills[id_]} if id_ in self._fills else {}
        if tag == "textAnnotation":
            SubElement(element, "text").text = name
        elif tag == "group":
            self._roots.append(category := Element("category", id=f"{id_}_category"))
            SubElement(category, "categoryValue", id=f"{id_}_name", value=name)
            element.set("categoryValueRef", f"{id_}_name")
        elif name:
            element.set("name", name)
        if tag == "subProcess":
            self._scopes[id_], settings["isExpanded"] = element, "true"
        elif tag == "dataObjectReference":
            element.set("dataObjectRef", SubElement(holder, "dataObject", id=f"{id_}_data").attrib["id"])
        elif tag == "boundaryEvent":
            element.set("attachedToRef", self._roles.hosts[id_])
        elif tag in ("participant", "lane"):
            if self._graph.kind == "sequence":  # an upright pool stands for the lifeline
                box = *box[:3], max(box[3], self._graph.canvas.height)
            width, height = geometry.size(self._texts.get(id_, box))
            is_level = box[2] - box[0] >= box[3] - box[1] or (height > width and id_ in self._texts)
            settings["isHorizontal"] = str(is_level and self._graph.kind != "sequence").lower()
        if tag not in NO_STEPS and self._roles.tags.get(node.group or "") == "lane":
            SubElement(self._elements[node.group], "flowNodeRef").text = id_
        self._plane.add_shape(id_, box, None if tag in _NAMED_INSIDE else self._texts.get(id_), settings)

    def _add_remark(self, id_: str, text: str, box: Box, holder: Element) -> None:
        SubElement(SubElement(holder, "textAnnotation", id=id_), "text").text = one_line(text)
        self._plane.add_shape(id_, geometry.grown(box, 8))

    def _path(self, link: Link) -> Sequence[Point]:
        source, target = (self._things[id_].box for id_ in (link.edge.source, link.edge.target))
        path = list(from_first(link.arrow.path, source, target))
        if self._graph.kind == "sequence":  # from the side of one pool to that of the other
            is_leftward, start = target[0] < source[0], path[0][0]
            side = source[0] if is_leftward else source[2]
            path = [(x + side - start, y) for x, y in path]
            path[-1] = target[2] if target[0] <= source[0] else target[0], path[-1][1]
        return path

    def _add_link(self, id_: str, link: Link) -> None:
        edge, tag, label = link.edge, self._roles.of_edge(link.edge), self._texts.get(link.arrow.id)
        is_in_one_pool = self._roles.pool_of(edge.source) == self._roles.pool_of(edge.target)
        holder = self._holder(edge.source, tag) if is_in_one_pool and tag != "messageFlow" else self._roots[0]
        element = SubElement(holder, tag, id=id_, sourceRef=edge.source, targetRef=edge.target)
        if not link.is_plain:
            SubElement(element, "documentation").text = sentence("; ".join(looks(link, self._names)) or "arrow")
        if tag == "association":  # it has no name
            element.set("associationDirection", "One" if edge.directed else "None")
            if label:
                self._add_remark(f"{id_}_label", edge.label, label, holder)
        elif edge.label:
            element.set("name", one_line(edge.label))
        label = None if tag == "association" else label
        self._plane.add_line(id_, self._path(link), label, self._colours.get(link.arrow.id))

    def definitions(self) -> Element:
        graph, (collaboration, process), has_pools = self._graph, self._roots[:2], self._has_pools
        for node in self._things.values():
            self._add_thing(node)
        for number, link in enumerate(links_of(graph), 1):
            self._add_link(f"Flow_{number}", link)
        remarks = {r.origin for r in graph.relationships if r.kind in (Kind.MISC, Kind.CAPTION, Kind.SECTION_TITLE)}
        for text in (c for c in graph.constituents if isinstance(c, Text) and c.id in remarks):
            self._add_remark(f"{text.id}_remark", text.text, text.box, collaboration if has_pools else process)
        for holder in (collaboration, *self._scopes.values(), *self._lane_sets):
            holder[:] = sorted(holder, key=_turn)
        root = Element(
            "definitions", _NAMESPACES, id="Definitions", targetNamespace="urn:undiagram", exporter="undiagram"
        )
        root.attrib |= {"name": one_line(graph.title)} if graph.title else {}
        root.extend(each for each in self._roots if len(each) or (each is process and not has_pools))
        self._layout.set("bpmnElement", "Collaboration" if has_pools else "Process")
        SubElement(root, "bpmndi:BPMNDiagram", id="Diagram").append(self._layout)
        return root


def _turn(element: Element) -> int:
    """The schema fixes the order of an element's children."""
    return 2 if element.tag in (*ARTIFACTS, "childLaneSet") else int(element.tag not in ("laneSet", "participant"))


def render(graph: ParseGraph) -> str:
    indent(root := _Model(graph).definitions())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n{xml_comments(graph)}'
