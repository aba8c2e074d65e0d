"""BPMN 2.0 files as input."""

import re
from contextlib import suppress

import pytest
from drawings import links
from hypothesis import given
from hypothesis import strategies as st

import undiagram
from undiagram import InputError

MODEL = """
<b:collaboration id="c">
  <b:participant id="shop" name="Shop" processRef="p"/><b:participant id="bank" name="Bank"/>
  <b:messageFlow id="m" name="charge" sourceRef="tns:pack" targetRef="bank"/>
</b:collaboration>
<b:process id="p">
  <b:laneSet>
    <b:lane id="sales" name="Sales"><b:flowNodeRef>start</b:flowNodeRef><b:flowNodeRef>ok</b:flowNodeRef></b:lane>
    <b:lane id="store" name="Store"><b:flowNodeRef>sub</b:flowNodeRef><b:flowNodeRef>pack</b:flowNodeRef></b:lane>
  </b:laneSet>
  <b:startEvent id="start" name="Order"/><b:exclusiveGateway id="ok" name="In&#10;stock?"/>
  <b:subProcess id="sub" name="Ship">
    <b:userTask id="pack" name="Pack">
      <b:dataOutputAssociation id="d"><b:targetRef>slip</b:targetRef></b:dataOutputAssociation>
    </b:userTask>
  </b:subProcess>
  <b:dataObject id="unseen"/><b:dataObjectReference id="slip" name="Slip" dataObjectRef="unseen"/>
  <b:textAnnotation id="note"><b:text>By noon</b:text></b:textAnnotation>
  <b:sequenceFlow id="f" sourceRef="start" targetRef="ok"/>
  <b:sequenceFlow id="g" name="yes" sourceRef="ok" targetRef="sub"/>
  <b:association id="a" sourceRef="start" targetRef="note"/>
</b:process>"""
BOXES = {
    "shop": (0, 0, 800, 400), "sales": (30, 0, 770, 200), "store": (30, 200, 770, 200), "bank": (0, 500, 800, 60),
    "start": (100, 80, 36, 36), "ok": (250, 75, 50, 50), "sub": (200, 230, 300, 150), "pack": (250, 270, 100, 80),
    "slip": (850, 280, 36, 50), "note": (850, 20, 100, 30),
}  # fmt: skip
LINKS = ["In stock? > Ship: yes", "Order - By noon", "Order > In stock?", "Pack > Bank: charge", "Pack > Slip"]


def plane(boxes=BOXES, lines="mdfga"):
    shapes = (
        f'<i:BPMNShape bpmnElement="{id_}"><i:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/></i:BPMNShape>'
        for id_, (x, y, width, height) in boxes.items()
    )
    points = '<i:waypoint x="1" y="2"/><i:waypoint x="30" y="2"/>'
    edges = (f'<i:BPMNEdge bpmnElement="{id_}">{points}</i:BPMNEdge>' for id_ in lines)
    return f"<i:BPMNDiagram><i:BPMNPlane>{''.join((*shapes, *edges))}</i:BPMNPlane></i:BPMNDiagram>"


def file(*parts):
    spaces = 'xmlns:b="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:i="http://www.omg.org/spec/BPMN/20100524/DI"'
    return f"<b:definitions {spaces}>{''.join(parts)}</b:definitions>"


@pytest.mark.parametrize("prefix", ["b:", ""])
@pytest.mark.parametrize("layout", [plane(), plane(lines=""), ""], ids=["drawn", "shapes only", "no layout"])
def test_a_process_is_read_exactly(layout, prefix):
    source = re.sub(r"(?<=[</])b:", prefix, file(MODEL, layout))
    diagram = undiagram.parse((source if prefix else source.replace("xmlns:b", "xmlns")).encode())
    groups, nodes = {group.id: group for group in diagram.groups}, {node.label: node for node in diagram.nodes}
    assert (links(diagram), diagram.origin.exact, diagram.kind) == (LINKS, True, "process")
    assert sorted(edge.label for edge in diagram.edges if not edge.dashed) == ["", "yes"]
    assert {each.label: each.parent and groups[each.parent].label for each in groups.values()} == {
        "Shop": None, "Sales": "Shop", "Store": "Shop", "Ship": "Store",
    }  # fmt: skip
    assert [groups[nodes[name].group].label for name in ("Order", "Pack")] == ["Sales", "Ship"]
    assert [nodes[name].shape for name in ("Order", "In stock?", "Pack", "Slip", "Bank")] == [
        "ellipse", "diamond", "rounded", "document", "rectangle",
    ]  # fmt: skip
    assert len(nodes) == len(diagram.nodes) == 7


def test_shapes_keep_their_places():
    nodes = {node.label: node.box for node in undiagram.parse(file(MODEL, plane()).encode()).nodes}
    x, y = nodes["Bank"][0], nodes["Bank"][1] - 500
    assert nodes["Order"] == (x + 100, y + 80, x + 136, y + 116)


def test_each_diagram_is_a_page_that_shows_only_what_it_places():
    outer = plane({id_: BOXES[id_] for id_ in ("ok", "sub")}, "g")
    content = file(MODEL, outer, plane({id_: BOXES[id_] for id_ in ("pack", "slip")}, "d")).encode()
    assert links(first := undiagram.parse(content)) == ["In stock? > Ship: yes"] and not first.groups
    assert list(map(links, undiagram.parse_document(content))) == [["In stock? > Ship: yes"], ["Pack > Slip"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (file(MODEL)[:-20], "cut short"),
        (file("<b:subProcess>" * 2000, "</b:subProcess>" * 2000), "limit of 500"),
        (file("<b:x/>" * 200_001), "limit of 200,000"),
        ('<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"/>', "nor an SVG"),
    ],
    ids=["cut", "deep", "large", "other"],
)
def test_bad_files_get_one_line(content, cause):
    with pytest.raises(InputError, match=rf"\Aimage: .*{cause}.*\Z"):
        undiagram.parse(content.encode())


VALUES = st.sampled_from([*BOXES, "p", "c", "f", "", "NaN", "-5", "1e99"])


@given(st.dictionaries(st.integers(0, 130), VALUES, max_size=12), st.booleans())
def test_any_values_give_a_diagram_or_one_line(changes, is_drawn):
    pieces = re.split(r'(?<==")([^"]*)|(?<=Ref>)(\w+)', MODEL + plane() * is_drawn)
    places = [n for n, piece in enumerate(pieces) if n % 3 and piece]
    for place, value in changes.items():
        pieces[places[place % len(places)]] = value
    with suppress(InputError):
        assert undiagram.parse(file(*filter(None, pieces)).encode()).export("drawio")
