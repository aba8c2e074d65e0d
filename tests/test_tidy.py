import base64
import io
import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from samples import blob, every_kind, related
from test_editors import workshop

import undiagram
from undiagram import Arrow, Canvas, Diagram, Text, geometry
from undiagram.apps.cli import main
from undiagram.formats import FOR_EDITORS
from undiagram.formats.tidy.tidying import tidied

SKETCH = Path(__file__).parents[1] / "examples/sketch.jpg"


def sketch(cells, links, seed=0, shapes=("rectangle",), jitter=12):
    """Boxes of uneven size, roughly on a grid, with a label on every other arrow."""
    random, parts, relationships, middles = np.random.default_rng(seed), [], [], []
    for n, cell in enumerate(cells):
        middles.append(middle := np.multiply(cell, (220, 150)) + 150 + random.uniform(-jitter, jitter, 2))
        box = geometry.around(*middle, *random.uniform((100, 55), (130, 70)))
        parts.append(blob(f"B{n}", box, shape=shapes[n % len(shapes)]))
        parts.append(Text(id=f"T{n}", box=geometry.around(*middle, 60, 17), text=f"Step {n}"))
        relationships.append(related("label", f"T{n}", f"B{n}"))
    for n, (source, target) in enumerate(links):
        path = np.linspace(middles[source], middles[target], 5)[1:-1] + random.uniform(-3, 3, (3, 2))
        parts.append(Arrow(id=f"A{n}", path=path.tolist()))
        relationships.append(related("link", f"B{source}", f"B{target}", connector=f"A{n}", directed=True))
        if n % 2:
            parts.append(Text(id=f"L{n}", box=geometry.around(*path[1] - 12, 30, 17), text="yes"))
            relationships.append(related("descriptor", f"L{n}", f"A{n}"))
    return Diagram(canvas=Canvas(width=1200, height=900), constituents=parts, relationships=relationships)


def paths(graph):
    return [np.array(c.path) for c in graph.constituents if c.type == "arrow"]


def meaning(graph):
    return [(n.id, n.label, n.group, n.rows) for n in graph.nodes], graph.edges, graph.title


def test_a_wobbly_grid_becomes_even_and_its_links_straight():
    tidy = tidied(sketch([(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)], [(0, 1), (1, 2), (2, 5), (5, 4), (1, 4)]))
    middles = np.array([geometry.centre(node.box) for node in tidy.nodes])
    assert [len(set(each)) for each in middles.T] == [3, 2]
    assert len({geometry.size(node.box) for node in tidy.nodes}) == 1
    assert all(len(path) == 2 and (path[0] == path[1]).any() for path in paths(tidy))


def test_a_link_goes_round_a_box_and_two_that_run_against_each_other_stay_apart():
    tidy = tidied(sketch([(0, 0), (1, 0), (2, 0)], [(0, 2), (0, 1), (1, 0)]))
    around, there, back = paths(tidy)
    assert not geometry.crosses(around, tidy.nodes[1].box) and (np.diff(around, axis=0) == 0).any(1).all()
    assert len(there) == len(back) == 2 and abs(there[0, 1] - back[0, 1]) > 10


@settings(max_examples=25)
@given(data=st.data(), cells=st.lists(st.tuples(*[st.integers(0, 3)] * 2), min_size=1, max_size=8, unique=True))
def test_tidying_keeps_the_graph_and_its_arrangement(data, cells):
    links = data.draw(st.lists(st.tuples(*[st.integers(0, len(cells) - 1)] * 2), max_size=6))
    drawn = sketch(cells, links, data.draw(st.integers(0, 99)), ("rectangle", "diamond", "ellipse", "cylinder"), 30)
    tidy = tidied(drawn)
    assert meaning(tidy) == meaning(drawn)
    for (cell, node), (other_cell, other) in combinations(zip(cells, tidy.nodes, strict=True), 2):
        assert geometry.box_gap(node.box, other.box) > 0
        steps = np.subtract(other_cell, cell)
        assert (np.sign(geometry.centre(other.box) - geometry.centre(node.box)) == np.sign(steps))[steps != 0].all()
    for path, ends in zip(paths(tidy), links, strict=True):
        for point, end in zip(path[[0, -1]], ends, strict=True):
            assert geometry.box_distances(point, tidy.nodes[end].box) < 0.2


def test_a_box_grows_to_hold_its_name_and_its_container_with_it():
    drawn = sketch([(0, 0), (1, 0)], [(0, 1)])
    long = [replace(c, text="Uncharacteristically long name") if c.id == "T0" else c for c in drawn.constituents]
    drawn = replace(drawn, constituents=(*long, blob("B9", (70, 100, 230, 200), is_container=True)))
    tidy = tidied(drawn)
    boxes = {c.id: c.box for c in tidy.constituents if c.type != "arrow"}
    assert geometry.share_inside(boxes["T0"], boxes["B0"]) == geometry.share_inside(boxes["B0"], boxes["B9"]) == 1
    assert geometry.box_gap(boxes["B9"], boxes["B1"]) > 0


@pytest.mark.parametrize("format", FOR_EDITORS)
@pytest.mark.parametrize("sample", [workshop, every_kind])
def test_a_tidy_export_reads_back_with_the_same_links(sample, format):
    def links(tidy):
        back = undiagram.parse(sample().export(format, tidy=tidy).encode())
        names = {node.id: node.label for node in back.nodes}
        return sorted((names[edge.source], names[edge.target], edge.label) for edge in back.edges)

    assert links(tidy=True) == links(tidy=False) != []


def test_a_picture_moves_with_its_box():
    drawing = json.loads(workshop().export("excalidraw", tidy=True))
    (file,) = drawing["files"].values()
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(file["dataURL"].split(",")[1]))))
    assert np.median(pixels[..., :3], axis=(0, 1)) == pytest.approx((0, 160, 0), abs=10)


def test_the_flag_renews_a_batch_and_needs_an_editors_format(tmp_path, capsys):
    (source := tmp_path / "plan.drawio").write_text(sketch([(0, 0), (1, 0)], [(0, 1)]).export("drawio"))
    heights = []
    for flags in ([], ["--tidy"]):
        assert main(["parse", str(source), "--to", "bpmn,dot", "-o", str(tmp_path / "out"), *flags]) == 0
        heights.append({geometry.size(node.box)[1] for node in undiagram.parse(tmp_path / "out/plan.bpmn").nodes})
    assert list(map(len, heights)) == [2, 1]
    with pytest.raises(SystemExit):
        main(["parse", str(source), "--tidy"])
    assert "--tidy needs one of the formats" in capsys.readouterr().err


def test_the_example_sketch_becomes_a_clean_diagram():
    tidy = undiagram.parse(undiagram.parse(SKETCH).export("drawio", tidy=True).encode())
    boxes = {node.label.lower(): node.box for node in tidy.nodes}
    assert len({geometry.centre(boxes[name])[1].round() for name in ("order", "check stock", "pack")}) == 1
    assert len(tidy.edges) >= 9
