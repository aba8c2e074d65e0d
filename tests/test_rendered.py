"""The files in tests/rendered are our own small sources, as drawn by the renderers that the tests do not install."""

import gzip
import json
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from undiagram import geometry
from undiagram.apps.cli import main
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import grammar, wear
from undiagram.training.rendered.dataset import RENDERERS
from undiagram.training.rendered.folder import read_sample
from undiagram.training.rendered.ink import Ink
from undiagram.training.rendered.junctions import add_junctions
from undiagram.training.rendered.loading import rendered_picture
from undiagram.training.rendered.parts import Dropped
from undiagram.training.rendered.placing import place
from undiagram.training.rendered.renderers.bpmn import tag_bpmn
from undiagram.training.rendered.renderers.d2 import tag_d2
from undiagram.training.rendered.renderers.libreoffice import tag_libreoffice
from undiagram.training.rendered.renderers.plantuml import tag_plantuml
from undiagram.training.rendered.renderers.tikz import tag_tikz
from undiagram.training.rendered.sample import Link, Origin, Sample, Stroke
from undiagram.training.rendered.tools import Tools
from undiagram.training.rendered.truth import picture_and_truth

TESTS = Path(__file__).parent
ORIGIN = Origin(renderer="test", name="test", licence="Apache-2.0")
ARROW = ("none", "arrow")
few = settings(max_examples=25, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def node_modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node_modules")
    for home, name in (("editors", "playwright-core"), ("editors", "mxgraph"), ("mermaid", "mermaid")):
        (folder / name).symlink_to(TESTS / home / "node_modules" / name)
    return folder


@pytest.fixture(scope="module")
def tools(node_modules):
    with closing(Tools(node_modules)) as tools:
        yield tools


def drawn(name):
    return (TESTS / "rendered" / name).read_bytes()


def truth(tagged, tools):
    return picture_and_truth(tagged, ORIGIN, 14, tools)[1]


def rendered(renderer, source, tools):
    return truth(RENDERERS[renderer].draw(RandomGenerator(3), source, tools), tools)


def texts(sample, role):
    return sorted(" ".join(text.lines) for text in sample.texts if text.role == role)


def roles(sample, role):
    return [stroke for stroke in sample.strokes if stroke.role == role]


def links(sample):
    names = {text.shape: " ".join(text.lines) for text in reversed(sample.texts)}
    return [(names.get(k.source), names.get(k.target), sample.strokes[k.stroke].markers) for k in sample.links]


@pytest.mark.parametrize(
    ("name", "tag", "forks"), [("d2", tag_d2, 0), ("tikz", tag_tikz, 0), ("libreoffice", tag_libreoffice, 1)]
)
def test_an_org_chart_has_a_link_for_each_branch(name, tag, forks, tools):
    sample = truth(tag(drawn(f"{name}.svg")), tools)
    assert links(sample) == [("Head", "Sales", ARROW), ("Head", "Legal", ARROW)]
    assert [shape.form for shape in sample.shapes] == ["rectangle"] * 3
    assert (len(sample.forks), sample.crossings) == (forks, [])


def test_plantuml_classes_have_rows_and_markers(tools):
    sample = truth(tag_plantuml(drawn("plantuml-classes.svg")), tools)
    assert links(sample) == [
        ("Animal", "Dog", ("triangle", "none")),
        ("Kennel", "Dog", ("diamond", "none")),
        ("Dog", "Tail", ("filled-diamond", "none")),
    ]
    assert (sample.kind, texts(sample, "row"), texts(sample, "heading")) == ("class", ["name: str", "speak()"], ["Zoo"])
    sample = truth(tag_plantuml(drawn("plantuml-entities.svg")), tools)
    assert (sample.kind, links(sample)) == ("er", [("Order", "Item", ("one", "many"))])


def test_sequences_have_lifelines_frames_and_notes(tools):
    source = "Client->>Server: ask\nloop twice\nServer->>Server: think\nend\nServer-->>Client: reply\n"
    mermaid = rendered("mermaid", f"sequenceDiagram\n{source}note over Client: done", tools)
    for sample in (mermaid, truth(tag_plantuml(drawn("plantuml-sequence.svg")), tools)):
        assert links(sample) == [("Client", "Server", ARROW), ("Server", "Server", ARROW), ("Server", "Client", ARROW)]
        assert [line.dashed for line in roles(sample, "connector")] == [False, False, True]
        assert len({round(line.path[0][0]) for line in roles(sample, "lifeline")}) == 2
        assert (texts(sample, "descriptor"), texts(sample, "note")) == (["ask", "reply", "think"], ["done"])
        assert [shape.kind for shape in sample.shapes].count("container") == 1


def test_a_process_has_lanes(tools):
    sample = truth(tag_bpmn(drawn("bpmn.svg").decode(), json.loads(drawn("bpmn.json"))), tools)
    assert links(sample) == [("Order", "Pack", ARROW)]
    assert (texts(sample, "heading"), texts(sample, "caption")) == (["Desk", "Shop", "Store"], ["Order"])
    assert len(roles(sample, "lane rule")) == 3  # the lanes, and the line beside the pool's name


@pytest.mark.parametrize("look", ["classic", "handDrawn"])
def test_a_mermaid_flowchart(look, tools):
    source = (
        f"---\nconfig:\n  look: {look}\n---\nflowchart LR\nsubgraph Edge\nA[Gate]\nend\nA -->|go| B{{Ok}} --- C[End]"
    )
    sample = rendered("mermaid", source, tools)
    assert links(sample) == [("Gate", "Ok", ARROW), ("Ok", "End", ("none", "none"))]
    assert (texts(sample, "heading"), texts(sample, "descriptor"), texts(sample, "misc")) == (["Edge"], ["go"], [])


def test_a_mind_map_s_lines_stop_where_they_go_under_a_node(tools):
    sample = rendered("mermaid", "mindmap\n a((Root))\n  b[Left]\n  c[Right]", tools)
    assert [link[:2] for link in links(sample)] == [("Root", "Left"), ("Root", "Right")]
    for link in sample.links:
        end = shapely.Point(sample.strokes[link.stroke].path[-1])
        assert shapely.LinearRing(sample.shapes[link.target].outline).distance(end) < 2


def test_places_give_a_drawio_page_its_containers_names_and_badges(tools):
    def cell(key, value, style, x, y, width, height):
        frame = f'<mxGeometry x="{x}" y="{y}" width="{width}" height="{height}" as="geometry"/>'
        return f'<mxCell id="{key}" value="{value}" style="{style}" vertex="1" parent="1">{frame}</mxCell>'

    cells = [
        cell("zone", "Zone", "verticalAlign=top", 10, 10, 400, 160),
        cell("badge", "", "shape=mxgraph.cloud.lock", 0, 0, 24, 24),
        cell("a", "", "rounded=1", 40, 60, 100, 50),
        cell("name", "Web", "text", 70, 72, 50, 20),
        cell("b", "Store", "shape=mxgraph.cloud.disk;verticalLabelPosition=bottom;verticalAlign=top", 300, 60, 50, 50),
        '<mxCell id="e" edge="1" parent="1" source="a" target="b"><mxGeometry relative="1" as="geometry"/></mxCell>',
    ]
    page = f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel>'
    sample = rendered("mxgraph", page, tools)
    assert links(sample) == [("Web", "Store", ARROW)]
    assert [shape.kind for shape in sample.shapes] == ["container", "shape", "picture", "badge"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"ends": ("a", "c")}, "does not reach"),
        ({"ends": ("a", "z")}, "not drawn"),
        ({"markers": ("arrow", "none")}, "other markers"),
    ],
)
def test_a_picture_that_disagrees_with_its_source_is_dropped(changes, reason, tools):
    tagged = RENDERERS["graphviz"].draw(None, "digraph { a -> b; c }", tools)
    vars(tagged.parts[-1]).update(changes)
    with pytest.raises(Dropped, match=reason):
        truth(tagged, tools)


def test_a_line_that_does_not_show_is_dropped(tools):
    with pytest.raises(Dropped, match="hidden"):
        rendered("graphviz", "digraph { a -> b [color=white minlen=3] }", tools)


def with_lines(*lines):
    strokes = [Stroke(role="connector", path=path) for _, _, path in lines]
    own = [Link(source=source, target=target, stroke=number) for number, (source, target, _) in enumerate(lines)]
    return Sample(origin=ORIGIN, kind="flow", size=(200, 200), strokes=strokes, links=own)


def test_forks_and_crossings():
    left, right = [(100, 10), (100, 80), (20, 80), (20, 150)], [(100, 10), (100, 80), (180, 80), (180, 150)]
    add_junctions(sample := with_lines((0, 1, left), (0, 2, right), (3, 4, [(40, 40), (160, 40)])), 14)
    assert (sample.forks, sample.crossings) == ([(100, 80)], [(100, 40)])
    with pytest.raises(Dropped, match="run together"):
        add_junctions(with_lines((0, 1, left), (2, 3, right)), 14)


@few
@given(st.integers())
def test_placed_routes_join_their_boxes_and_pass_through_none(seed):
    graph = grammar.flow(rng := RandomGenerator(seed))
    placed = place(rng, graph)
    boxes = shapely.union_all([shapely.box(*geometry.grown(placed.boxes[node], -1)) for node in graph.nodes])
    assert [edge for edge, _ in placed.routes] == graph.edges != []
    for edge, route in placed.routes:
        assert not boxes.intersects(shapely.LineString(route))
        for node, end in ((edge.source, route[:1]), (edge.target, route[-1:])):
            assert abs(geometry.box_distances(end, placed.boxes[node])[0]) < 0.01


@few
@given(st.integers(), st.floats(-3, 3))
def test_wear_moves_the_truth_with_the_ink(seed, degrees):
    sample, rng = with_lines((0, 1, path := [(20, 20), (180, 20), (180, 180)])), RandomGenerator(seed)
    pixels = cv2.polylines(np.full((200, 200, 3), 255, np.uint8), [np.array(path)], False, (0, 0, 0))
    pixels = wear.worn(rng, wear.skewed(wear.in_a_browser(rng, pixels, sample), sample, degrees), sample)
    assert Ink(pixels).along(np.array(sample.strokes[0].path)).all()
    assert sample.size == pixels.shape[1::-1]


def write_lines(path, *records):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))


def test_a_sketch_s_annotation_is_moved_onto_its_ink(tmp_path):
    pixels = np.full((200, 400, 3), 235, np.uint8)
    cv2.rectangle(pixels, (20, 60), (120, 140), (30, 30, 30), 2)
    cv2.circle(pixels, (340, 100), 30, (30, 30, 30), 2)
    cv2.line(pixels, (120, 107), (310, 107), (30, 30, 30), 2)
    (tmp_path / "images").mkdir()
    cv2.imwrite(str(tmp_path / "images/one.png"), pixels)
    shapes = [
        {"id": "a", "type": "task", "box": [17, 57, 123, 143], "label_box": [30, 85, 110, 115]},
        {"id": "b", "type": "endEvent", "box": [308, 68, 372, 132], "label_box": None},
    ]
    line = {"type": "sequenceFlow", "source": "a", "target": "b", "points": [[123, 100], [308, 100]], "label_box": None}
    word = {"text": "Pack", "degrees": 1, "box": [32, 88, 108, 112]}
    write_lines(
        tmp_path / "annotations.jsonl.gz", {"image": "one.png", "shapes": shapes, "lines": [line], "words": [word]}
    )
    assert main(["train", "rendered", "--sketches", str(tmp_path), "--only", "sketches", "-o", str(tmp_path)]) == 0
    sample = read_sample(tmp_path / "sketches/one.json")
    assert (links(sample), sample.is_exact, sample.origin.licence) == ([("Pack", None, ARROW)], False, "CC-BY-4.0")
    assert np.abs(np.array(roles(sample, "connector")[0].path)[:, 1] - 107.5).max() < 1.5


def test_the_command_renders_resumes_and_feeds_the_detector(node_modules, tmp_path, capsys):
    credit = {"repository": "some/one", "path": "a.dot", "licence": "MIT", "language": "dot"}
    write_lines(
        tmp_path / "sources.jsonl.gz", credit | {"source": "digraph { a -> b }"}, credit | {"source": "digraph {"}
    )
    folder = tmp_path / "rendered"
    command = ["train", "rendered", "-o", str(folder), "--count", "2", "--layouts", str(tmp_path)]
    command += ["--node-modules", str(node_modules), "--only", "bpmn-js", "graphviz", "mxgraph", "others"]
    assert main(command) == 0
    first = capsys.readouterr()
    assert "bpmn-js is left out; it needs: npm install" in first.err
    assert "graphviz unknown 1 1 the renderer refuses the source (1)" in " ".join(first.out.split())
    assert len(list(folder.glob("*/seeded-*.json"))) == 6
    (real,) = folder.glob("graphviz/real-*.json")
    assert read_sample(real).origin == Origin(renderer="graphviz", name="some/one/a.dot", licence="MIT")

    lost, kept = sorted(folder.glob("mxgraph/*.json"))
    content, written = lost.read_bytes(), kept.stat().st_mtime_ns
    lost.unlink()
    assert main(command) == 0
    assert (lost.read_bytes(), kept.stat().st_mtime_ns, capsys.readouterr().out) == (content, written, first.out)

    for seed in range(5):
        pixels, truth = rendered_picture(real, RandomGenerator(seed))
        (arrow,) = truth.arrows
        assert arrow.source.blob is not arrow.target.blob
        assert (
            arrow.heads == (False, True)
            and cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[*arrow.path[-2].astype(int)[::-1]] < 200
        )
    training = ["train", "detector", "--rendered", str(folder), "--steps", "2", "--batch", "1", "--crop", "64"]
    assert main([*training, "-o", str(tmp_path / "weights")]) == 0
    assert (tmp_path / "weights/detector.onnx").is_file()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rendered --only visio", "no renderer is called visio"),
        ("rendered --node-modules none/node_modules", "npm install --prefix none playwright-core"),
        ("rendered --layouts .", "holds neither sources.jsonl.gz nor drawio.jsonl.gz"),
        ("rendered --only sketches --sketches .", "annotations.jsonl.gz: it is not a whole gzip file"),
        ("detector --rendered .", "holds no rendered diagrams"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, node_modules, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/node_modules").symlink_to(node_modules)
    (tmp_path / "annotations.jsonl.gz").write_text("{}")
    with pytest.raises(SystemExit, match="2"):
        main(["train", *arguments.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
