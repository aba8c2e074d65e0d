"""A BPMN model that comes without a diagram."""

from xml.etree.ElementTree import Element

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.sources.bpmn.model import Model, kind_of, shape_of
from undiagram.sources.stated.assembly import laid_out
from undiagram.sources.stated.graph import StatedGraph, StatedLink, StatedNode

_SHOWN_IF_LINKED = {"dataObject", "dataStore", "dataInput", "dataOutput", "group"}  # mostly they are only declared


def without_layout(model: Model) -> ParseGraph:
    linked = {end for flow in model.flows.values() for end in (flow.source, flow.target)}
    nodes: dict[Element | None, StatedNode] = {
        element: StatedNode(label=" ".join(model.lines_of(element)), shape=shape, is_group=kind == "lane")
        for element in model.parents
        if (shape := shape_of(element))
        and not (kind := kind_of(element)).startswith("global")
        and (element in linked or kind not in _SHOWN_IF_LINKED)
    }
    pools = {model.find(each.get("processRef")): nodes[each] for each in model.parents if each in nodes}
    lanes = {  # an inner lane comes later
        member: nodes[lane]
        for lane in model.parents
        if kind_of(lane) == "lane"
        for member in model.referred(lane, "flowNodeRef")
        if kind_of(member) not in ("lane", "participant")
    }
    around: dict[Element, StatedNode | None] = {}
    for element, parent in model.parents.items():
        outer = nodes.get(parent) if kind_of(element) != "ioSpecification" else None
        around[element] = outer or pools.get(parent) or around.get(parent)
        if node := nodes.get(element):
            lane = lanes.get(element)  # some files list a subprocess's contents in its lane
            node.parent = lane if lane and not (outer and lanes.get(parent)) else around[element]
            if node.parent:
                node.parent.is_group = True
    links = [
        StatedLink(
            source=nodes[flow.source],
            target=nodes[flow.target],
            label=" ".join(model.lines_of(element)),
            heads=flow.heads,
            dashed=flow.dashed,
        )
        for element, flow in model.flows.items()
        if flow.source in nodes and flow.target in nodes
    ]
    return laid_out(StatedGraph(nodes=list(nodes.values()), links=links, direction="LR", kind="process"))
