import io
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import AWKWARD_LABELS, every_kind, labelled_everywhere

from undiagram import Canvas, Diagram

SVG = "{http://www.w3.org/2000/svg}"
EMPTY = Diagram(canvas=Canvas(width=10, height=10))


@pytest.fixture(scope="module")
def mermaid():
    """What the real Mermaid makes of each sample, from one run of Node."""
    diagrams = {label: labelled_everywhere(label) for label in AWKWARD_LABELS} | {"every kind": every_kind(), "": EMPTY}
    sources = json.dumps([diagram.export("mermaid") for diagram in diagrams.values()])
    done = subprocess.run(
        ["node", Path(__file__).parent / "mermaid/read.js"], input=sources.encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return dict(zip(diagrams, json.loads(done.stdout), strict=True))


def run_dot(diagram, format):
    done = subprocess.run(["dot", f"-T{format}"], input=diagram.export("dot").encode(), capture_output=True, check=True)
    return done.stdout


@pytest.mark.parametrize("label", AWKWARD_LABELS)
def test_mermaid_draws_labels_unchanged(mermaid, label):
    drawn = mermaid[label]
    assert sorted(drawn["nodeTexts"]) == sorted([label, "other"])
    assert drawn["edgeTexts"] == drawn["groupTexts"] == [label]
    assert drawn["titles"] in ([label], [])
    assert "".join("".join(drawn["textsInVersion13"]).split()).count("".join(label.split())) == 3 + len(drawn["titles"])
    assert drawn["edges"] == [["B1", "T9", "arrow_point", "normal"]]


def test_mermaid_keeps_nesting_dashes_and_headless_lines(mermaid):
    drawn = mermaid["every kind"]
    assert drawn["groups"] == {"B0": ["B1"], "B1": ["B2"]}
    assert drawn["edges"] == [["T9", "B2", "arrow_point", "dotted"], ["B3", "B0", "arrow_open", "normal"]]
    assert drawn["titles"] == ["Pond life"]
    assert mermaid[""]["nodeTexts"] == []


@pytest.mark.parametrize("label", AWKWARD_LABELS)
def test_dot_draws_labels_unchanged(label):
    drawing = ElementTree.fromstring(run_dot(labelled_everywhere(label), "svg"))
    drawn = json.loads(run_dot(labelled_everywhere(label), "json"))
    texts = [
        step["text"]
        for part in (drawn, *drawn["objects"], *drawn["edges"])
        for step in part.get("_ldraw_", [])
        if step["op"] == "T"
    ]
    assert sorted(texts) == sorted([label] * 4 + ["other"])
    assert not list(drawing.iter(f"{SVG}script"))


def test_dot_ends_an_edge_on_a_cluster():
    edges = json.loads(run_dot(every_kind(), "json"))["edges"]
    assert {(edge.get("lhead"), edge.get("dir"), edge.get("style")) for edge in edges} == {
        (None, None, "dashed"),
        ("cluster_B0", "none", None),
    }


@given(st.sampled_from(AWKWARD_LABELS) | st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1))
def test_xml_and_json_formats_keep_any_label(label):
    diagram = labelled_everywhere(label)
    network = networkx.read_graphml(io.BytesIO(diagram.export("graphml").encode()))
    assert (
        network.nodes["B1"]["label"]
        == network.nodes["B1"]["group_label"]
        == network.edges["B1", "T9"]["label"]
        == label
    )
    assert ElementTree.fromstring(diagram.export("svg")).find(f"{SVG}title").text == label
    assert json.loads(diagram.export("graph"))["edges"][0]["label"] == label
    assert json.loads(diagram.export("ai2d"))["text"]["T1"]["value"] == label


def test_control_characters_reach_neither_xml_nor_terminals():
    diagram = labelled_everywhere("a\x1b[2J\x00b\nc")
    for format in ("svg", "graphml"):
        assert "a [2J b c" in "".join(ElementTree.fromstring(diagram.export(format)).itertext())
    for format in ("mermaid", "plantuml", "bpmn", "dot", "text"):
        assert "\x1b" not in diagram.export(format)


def test_ai2d_has_the_data_sets_layout():
    annotation = json.loads(every_kind().export("ai2d"))
    assert len({relationship["category"] for relationship in annotation["relationships"].values()}) == 10
    assert annotation["relationships"]["T2+A1+B2"]["category"] == "intraObjectLinkage"
    assert annotation["relationships"]["T5+I0"]["category"] == "imageTitle"
    assert annotation["arrowHeads"]["H0"] == {"id": "H0", "rectangle": [[200, 185], [210, 195]], "orientation": 180}
    assert {y for _, y in annotation["arrows"]["A0"]["polygon"]} == {188, 192}


def test_text_says_everything_once():
    assert every_kind().export("text").splitlines() == [
        "A diagram with 4 items and 2 links.",
        "Title: “Pond life”.",
        "It starts at “Fly”, and ends at “Frog”.",
        "“Fly” leads to “Frog” (dashed; labelled “eats”).",
        "A line joins “Water” and group “Pond”.",
        "Inside group “Pond”: unnamed group.",
        "Inside unnamed group: “Frog”.",
        "Labelled parts of “Frog”: “leg” and “skin”.",
        "Section titles: “Summer”.",
        "Caption: “Not to scale”.",
        "Other text: “Page 4”.",
    ]
    assert EMPTY.export("text") == "No diagram was found in the picture.\n"


def test_unknown_format_lists_the_known():
    with pytest.raises(ValueError, match="choose from mermaid"):
        EMPTY.export("common")
