"""What the exports keep of kinds, colours, rows, markers and warnings."""

import io
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kind_samples import SAMPLES, Sketch, classes, entities, flow, process, warned
from samples import drawn, links
from test_editor_round_trips import diagrams
from test_formats import SVG, run_dot

import undiagram
from undiagram.apps.cli import main
from undiagram.diagram.kind import KINDS
from undiagram.formats import dpg


def meaning(diagram):
    """Without ids, places, and the end from which a line without a head is told."""
    names = {node.id: node.label for node in diagram.nodes}
    edges = Counter(
        (e.label, e.directed and names[e.target], frozenset(ends))
        for e in diagram.edges
        if (ends := zip((names[e.source], names[e.target]), e.markers, e.optional, e.multiplicities, strict=True))
    )
    return diagram.kind, sorted((node.label, node.rows) for node in diagram.nodes), edges


@pytest.mark.parametrize("kind", ["sequence", "er", "state"])
def test_mermaid_reads_back_as_its_kind(kind):
    diagram = SAMPLES[kind]()
    assert meaning(undiagram.parse(diagram.export("mermaid").encode())) == meaning(diagram)


@pytest.mark.parametrize("format", ["drawio", "excalidraw"])
@pytest.mark.parametrize("kind", ["tree", "class", "er", "state", "process"])
def test_an_editors_file_keeps_the_kind_rows_and_markers(kind, format):
    diagram = SAMPLES[kind]()
    assert meaning(undiagram.parse(diagram.export(format).encode())) == meaning(diagram)


def test_bpmn_reads_back_with_its_lanes():
    diagram = undiagram.parse(process().export("bpmn").encode())
    lanes = {group.id: group.label for group in diagram.groups}
    assert links(diagram) == links(process())
    assert {node.label: lanes.get(node.group) for node in diagram.nodes if node.label} == {
        "Enter order": "Clerk", "Large?": "Clerk", "Approve": "Manager", "Bank": None,
    }  # fmt: skip


def test_bpmn_has_lanes_where_a_flow_crosses_them_and_events_on_borders():
    s = Sketch()
    s.box("Clerk", 0, 0, 400, 100, is_container=True), s.box("Boss", 0, 100, 400, 100, is_container=True)
    s.box("Urgent", 130, 10, 140, 80, is_container=True, shape="rounded")
    task, late = s.box("Ask", 140, 20), s.box("", 230, 45, 30, 30, shape="ellipse")
    s.link(task, s.box("Sign", 140, 140)), s.link(late, s.box("Remind", 270, 140))
    file = ElementTree.fromstring(s.done("process").export("bpmn"))
    assert len(file.findall("{*}process/{*}laneSet/{*}lane")) == len(file.findall("{*}process/{*}sequenceFlow")) == 2
    assert file.find("{*}process/{*}boundaryEvent").get("attachedToRef") == task
    assert [value.get("value") for value in file.iterfind("{*}category/{*}categoryValue")] == ["Urgent"]


def test_the_kind_flow_gives_a_flowchart_with_the_rows():
    assert 'B0["Customer<br>int id PK"]' in replace(entities(), kind="flow").export("mermaid")


@pytest.mark.parametrize(("x", "y", "direction"), [(0, 1, "TD"), (0, -1, "BT"), (1, 0, "LR"), (-1, 0, "RL")])
def test_a_wide_tree_keeps_its_direction(x, y, direction):
    s = Sketch()
    root = s.box("Root", 1000, 1000)
    for side in (-800, 800):
        s.link(root, s.box("Leaf", 1000 + 150 * x + side * y, 1000 + 150 * y + side * x), directed=False)
    assert s.done("tree").export("mermaid").startswith(f"flowchart {direction}\n")


@pytest.mark.parametrize("format", ["mermaid", "dot"])
def test_colours_shapes_and_dashes_read_back(format):
    diagram = undiagram.parse(flow().export(format).encode())
    assert {node.label: node.shape for node in diagram.nodes} == {node.label: node.shape for node in flow().nodes}
    assert Counter(node.color for node in diagram.nodes) == {"#ffffff": 4, "#ffd966": 2, "#102040": 1}
    lines = Counter((c.color, c.dashed) for c in diagram.constituents if c.type == "arrow")
    assert lines == {("#000000", False): 5, ("#ff0000", False): 1, ("#000000", True): 1}


@pytest.mark.parametrize("format", ["mermaid", "plantuml", "dot"])
@pytest.mark.parametrize("label", ["R&D: 50% (est.)", "user_id", "C# or C++?", "a < b", "$5 * 2 [net]", "it's #1"])
def test_ordinary_words_are_not_escaped(format, label):
    assert f'"{label}"' in drawn(f"Start > {label}").export(format)


def test_graphviz_draws_rows_and_markers():
    drawing, tables = (json.loads(run_dot(diagram, "json")) for diagram in (classes(), entities()))
    texts = [step["text"] for step in drawing["objects"][0]["_ldraw_"] if step["op"] == "T"]
    assert texts == ["Animal", *classes().nodes[0].rows]
    assert [(e["arrowhead"], e.get("taillabel")) for e in drawing["edges"]] == [("empty", None), ("diamond", "0..1")]
    assert [(e["arrowtail"], e["arrowhead"], e["headport"]) for e in tables["edges"]] == [("teetee", "crowodot", "r0")]


def test_the_overlay_shows_rows_markers_and_warnings():
    svg = ElementTree.fromstring(warned(classes(), "Some <ink> is left.").export("svg"))
    assert [line.get("marker-end") for line in svg.iter(f"{SVG}polyline")] == ["url(#triangle)", "url(#filled-diamond)"]
    assert {"triangle", "filled-diamond"} < {marker.get("id") for marker in svg.iter(f"{SVG}marker")}
    assert {"+speak(): void", "0..1"} < {text.text for text in svg.iter(f"{SVG}text")}
    (box,) = (each for each in svg.iter(f"{SVG}polygon") if each.get("stroke-dasharray"))
    assert (box[0].text, box.get("points")) == ("Warning: Some <ink> is left. (loose-end)", "8,18 32,18 32,42 8,42")


@pytest.mark.parametrize(
    ("format", "sign"),
    [("mermaid", "%%"), ("dot", "//"), ("plantuml", "'"), ("bpmn", "<!--"), ("graphml", "<!--"), ("drawio", "<!--")],
)
def test_warnings_are_comments_and_change_nothing_else(format, sign):
    text = warned(flow(), "It ends nowhere.", '--> %%{init: {}}%% %PDF-1 \\\n"X" -> Y ---').export(format)
    assert f"{sign} Warning: It ends nowhere. (loose-end at [10, 20, 30, 40])" in text
    others = [line for line in text.splitlines() if not line.strip().startswith(f"{sign} Warning: ")]
    assert others == flow().export(format).splitlines()
    if format == "graphml":
        assert len(networkx.read_graphml(io.BytesIO(text.encode()))) == len(flow().nodes)
    elif format != "plantuml":
        assert links(undiagram.parse(text.encode())) == links(flow())


def test_more_edges_than_mermaid_draws_are_told(tmp_path, capsys):
    assert "Mermaid draws" not in drawn(";".join(["A > B"] * 500)).export("mermaid")
    (tmp_path / "a.dot").write_text("digraph {" + "A -> B;" * 501 + "}")
    notice = "Mermaid draws at most 500 edges unless maxEdges is raised, and this has 501."
    for output in (tmp_path / "a.mmd", tmp_path / "out"):
        assert main(["parse", str(tmp_path / "a.dot"), "-o", str(output)]) == 0
        assert notice in capsys.readouterr().err
    assert f"%% {notice}" in (tmp_path / "a.mmd").read_text("utf-8")


@given(diagrams(), st.sampled_from(KINDS))
def test_any_diagram_is_written_as_any_kind(diagram, kind):
    diagram = replace(diagram, kind=kind)
    assert all(diagram.export(format).endswith("\n") for format in ("mermaid", "plantuml", "dot", "text"))
    file = ElementTree.fromstring(diagram.export("bpmn"))
    ids = [element.get("id") for element in file.iter() if element.get("id")]
    referred = {value for each in file.iter() for name, value in each.items() if name.endswith(("Ref", "Element"))}
    assert len(set(ids)) == len(ids) and referred <= set(ids)
    assert len(file.findall(".//{*}BPMNEdge")) == len(diagram.edges)


def test_a_saved_class_diagram_opens_whole():
    path = Path(__file__).parent / "saved/version-2-kinds.dpg.json"
    diagram = undiagram.load(path)
    jsonschema.validate(json.loads(path.read_text("utf-8")), dpg.schema())
    assert (diagram.kind, diagram.nodes[0].rows) == ("class", ("+name: str", "#legs: List<Leg>", "+speak(): void"))
    assert [(e.markers, e.optional, e.multiplicities, e.rows) for e in diagram.edges] == [
        (("none", "triangle"), (False, False), ("", ""), ("", "")),
        (("none", "filled-diamond"), (False, False), ("0..1", "1"), ("", "")),
        (("one", "many"), (False, True), ("", ""), ("#legs: List<Leg>", "")),
    ]
    assert [(w.code, w.message, w.box) for w in diagram.warnings] == [
        ("loose-end", "A line ends nowhere.", (10, 20, 30, 40))
    ]
