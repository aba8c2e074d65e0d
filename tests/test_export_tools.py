"""Mermaid, PlantUML and bpmn-js draw our exports of every kind, and words that look like their syntax stay words."""

import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from kind_samples import SAMPLES, worded
from lxml import etree
from samples import AWKWARD_LABELS, every_kind, labelled_everywhere

from undiagram import Canvas, Diagram

HERE = Path(__file__).parent
LABELS = [
    *AWKWARD_LABELS, "@enduml", "!define A B", "%date()", "' remark", "/' x '/", "a: b", "}", "[*]", "<<x>> y",
    "List~int~", "== x ==", "[[x]]", "a -- b -- c", "//x// __y__", "5 < 6 > 4", "PK", "* item", "50% off!", "wrap: x",
    "+ more", "List<T>", "o-> x", "f(x) {",
]  # fmt: skip
DIALECTS = {"sequence": "sequence", "class": "class", "er": "er", "state": "state"}
WORDED = ["flow", *DIALECTS]
DIAGRAMS = {
    **{kind: sample() for kind, sample in SAMPLES.items()},
    **{f"worded {kind}": worded(kind, LABELS) for kind in WORDED},
    "every relationship": every_kind(),
    "titled": labelled_everywhere("<b>: \\n %date()"),
    "empty": Diagram(canvas=Canvas(width=10, height=10)),
}


def run_node(script, format, *arguments):
    sources = json.dumps([diagram.export(format) for diagram in DIAGRAMS.values()])
    done = subprocess.run(["node", HERE / script, *arguments], input=sources, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-2000:]
    return dict(zip(DIAGRAMS, json.loads(done.stdout), strict=True))


@pytest.fixture(scope="module")
def mermaid():
    return run_node("mermaid/texts.js", "mermaid")


@pytest.fixture(scope="module")
def bpmn():
    return run_node("bpmn/draw.js", "bpmn", shutil.which("chromium"))


@pytest.fixture(scope="module")
def plantuml(tmp_path_factory):
    """The texts of each drawing. That of a file with an error holds the error."""
    folder = tmp_path_factory.mktemp("plantuml")
    for name, diagram in DIAGRAMS.items():
        diagram.save(folder / f"{name}.puml")
    quick_start = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.awt.headless=true"}
    command = ["plantuml", "-tsvg", "-nometadata", "-charset", "UTF-8", *folder.iterdir()]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | quick_start)
    assert done.returncode == 0, done.stderr
    drawings = {name: ElementTree.parse(folder / f"{name}.svg") for name in DIAGRAMS}
    return {name: [text.text or "" for text in svg.iterfind(".//{*}text")] for name, svg in drawings.items()}


def squeezed(text):
    """The tools break lines, and pad them, as they like."""
    return "".join(text.replace("\u2060", "").split())


def words_of(diagram):
    named = [each.label for each in (*diagram.nodes, *diagram.edges)] + [row for n in diagram.nodes for row in n.rows]
    return [*named, *(number for edge in diagram.edges for number in edge.multiplicities)]


def missing(words, texts):
    drawn = squeezed("".join(texts))
    return [each for each in words if squeezed(each) not in drawn]


def too_seldom(texts, times):
    """The labels that are not drawn whole that many times. A sequence's condition is drawn in brackets."""
    counts = Counter(map(squeezed, texts))
    return [label for label in LABELS if counts[squeezed(label)] + counts[squeezed(f"[{label}]")] < times]


def test_mermaid_draws_everything(mermaid):
    assert {name: drawn["error"] for name, drawn in mermaid.items() if "error" in drawn} == {}


@pytest.mark.parametrize("kind", SAMPLES)
def test_mermaid_draws_each_kind_in_its_dialect(mermaid, kind):
    assert mermaid[kind]["dialect"].startswith(DIALECTS.get(kind, "flowchart"))
    assert missing(words_of(DIAGRAMS[kind]), mermaid[kind]["texts"]) == []


def test_mermaid_draws_markers_and_colours(mermaid):
    assert not missing(["extensionStart", "compositionStart"], mermaid["class"]["markers"])
    assert not missing(["onlyOneStart", "zeroOrMoreEnd"], mermaid["er"]["markers"])
    assert not missing(["fill:#ffd966", "fill:#102040", "stroke:#ff0000"], mermaid["flow"]["styles"])


@pytest.mark.parametrize(("kind", "times"), [("flow", 3), ("sequence", 5), ("class", 4), ("er", 3), ("state", 4)])
def test_mermaid_keeps_words_as_words(mermaid, kind, times):
    assert too_seldom(mermaid[f"worded {kind}"]["texts"], times) == []


@pytest.mark.parametrize("name", [*SAMPLES, "every relationship", "titled"])
def test_plantuml_draws_each_kind(plantuml, name):
    assert missing([*words_of(DIAGRAMS[name]), DIAGRAMS[name].title], plantuml[name]) == []


@pytest.mark.parametrize(("kind", "times"), [("flow", 3), ("sequence", 5), ("class", 4), ("er", 4), ("state", 4)])
def test_plantuml_keeps_words_as_words(plantuml, kind, times):
    assert too_seldom(plantuml[f"worded {kind}"], times) == []


@pytest.mark.parametrize("name", DIAGRAMS)
def test_bpmn_js_draws_every_node_group_and_link(bpmn, name):
    diagram, elements = DIAGRAMS[name], bpmn[name]["elements"]
    assert bpmn[name]["warnings"] == []
    texts = {element["id"]: squeezed(element["text"]) for element in elements}
    names = {group.id: group.label for group in diagram.groups}
    names |= {node.id: node.label + "".join(node.rows) for node in diagram.nodes}
    assert [(words, texts[id_]) for id_, words in names.items() if texts[id_] != squeezed(words)] == []
    lines = sorted(tuple(element["ends"]) for element in elements if element.get("ends"))
    assert lines == sorted((edge.source, edge.target) for edge in diagram.edges)
    assert missing([edge.label for edge in diagram.edges], texts.values()) == []


def test_bpmn_follows_the_standards_schema():
    schema = etree.XMLSchema(file=str(HERE / "bpmn/node_modules/bpmn-moddle/resources/bpmn/xsd/BPMN20.xsd"))
    for diagram in DIAGRAMS.values():
        schema.assertValid(etree.fromstring(diagram.export("bpmn").encode()))


def test_bpmn_js_finds_a_process_as_it_was_drawn(bpmn):
    elements = bpmn["process"]["elements"]
    assert Counter(element["type"] for element in elements) == {
        "Participant": 2, "Lane": 2, "StartEvent": 1, "EndEvent": 1, "Task": 2, "ExclusiveGateway": 1,
        "SequenceFlow": 5, "MessageFlow": 1,
    }  # fmt: skip
    named = {element["text"]: element for element in elements}
    assert (named["Approve"]["place"], named["Approve"]["lanes"]) == ([390, 190, 120, 40], ["Manager"])
    assert named["yes"]["place"] == [[450, 110], [450, 190]]
