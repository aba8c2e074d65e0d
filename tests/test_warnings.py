"""A graph is right, or says where it may not be."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kind_samples import flow
from pictures import FLOWCHART, FLOWCHART_LINKS, image, png
from PIL import ImageDraw
from stated_drawings import arrow, graph_of, line, node, rectangle

import undiagram
from undiagram import geometry
from undiagram.apps.cli import main
from undiagram.checking.suspects import LEAST_RISK, MOST_WARNINGS, REASONS, Suspect, with_warnings
from undiagram.checking.traced import MODEL_NAMES, checked
from undiagram.diagram.constituents import Text
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.picture import Picture
from undiagram.pipeline import loaded_parser
from undiagram.runtime.models import Models
from undiagram.training.doubts import trainer
from undiagram.training.doubts.faults import Faults
from undiagram.weight_folders import SHIPPED, WARNINGS, Weights

CHAIN = [
    node("One", 60, 50),
    node("Two", 200, 50),
    node("Six", 340, 50),
    arrow(90, 50, 170, 50),
    arrow(230, 50, 310, 50),
]
LOOSE_SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300" font-size="14" text-anchor="middle">
<g fill="none" stroke="black">
<rect x="20" y="20" width="100" height="40"/><rect x="240" y="20" width="100" height="40"/>
<path d="M120 40H232"/><path d="M70 60V200"/></g><path d="M240 40l-10 -4v8z"/><path d="M70 208l-4 -10h8z"/>
<text x="70" y="45">Order</text><text x="290" y="45">Ship</text></svg>"""


def codes_at(graph, box):
    return {warning.code for warning in graph.warnings if geometry.box_gap(warning.box, box) < 5}


def box_of(drawn):
    return geometry.bounds(np.array(drawn.path))


def links(diagram):
    names = {each.id: each.label for each in diagram.nodes}
    return sorted(f"{names[edge.source]} > {names[edge.target]}" for edge in diagram.edges)


@cache
def flowchart_evidence():
    """At a size that the detector does not see it at, and of which only a reduced copy is kept."""
    picture = image(dpi=130)
    return loaded_parser(Weights()).evidence(Picture(np.asarray(picture), (2 * picture.width, 2 * picture.height)))


def rechecked(graph, evidence=None, folder=SHIPPED):
    return checked(graph, evidence or flowchart_evidence(), Models(folder / WARNINGS, SHIPPED / WARNINGS))


def first_link():
    graph = flowchart_evidence().graph
    link = next(each for each in graph.relationships if each.kind is Kind.LINK)
    return graph, link, next(each for each in graph.constituents if each.id == link.connector)


def without(graph, id_):
    kept = tuple(r for r in graph.relationships if id_ not in (r.origin, r.connector))
    return replace(graph, constituents=tuple(c for c in graph.constituents if c.id != id_), relationships=kept)


def test_a_clean_flowchart_has_no_warning():
    diagram = undiagram.parse(png(FLOWCHART))
    assert (links(diagram), diagram.warnings) == (FLOWCHART_LINKS, ())


def test_a_lost_link_is_warned_of_where_it_is_drawn():
    graph, _, drawn = first_link()
    assert not rechecked(graph).warnings
    warned = rechecked(without(graph, drawn.id))
    assert "unexplained-ink" in codes_at(warned, box_of(drawn))
    assert all(geometry.box_gap(warning.box, box_of(drawn)) < 20 for warning in warned.warnings)


def test_a_link_that_runs_against_its_head_is_warned_of():
    graph, link, drawn = first_link()
    turned = replace(
        graph,
        constituents=tuple(replace(c, path=c.path[::-1]) if c is drawn else c for c in graph.constituents),
        relationships=tuple(
            replace(r, origin=r.destination, destination=r.origin) if r is link else r for r in graph.relationships
        ),
    )
    assert codes_at(rechecked(turned), box_of(drawn)) & {"lone-head", "doubtful-link"}


def test_an_arrow_that_reaches_nothing_is_warned_of():
    diagram = undiagram.parse(
        png("rankdir=LR; node [shape=box]; Order -> Ship -> Bill; Bill -> x [minlen=3]; x [style=invis]")
    )
    last = next(each for each in diagram.nodes if each.label == "Bill")
    assert codes_at(diagram, (last.box[2] + 20, 0, diagram.canvas.width, diagram.canvas.height))


def test_a_box_without_a_link_in_a_connected_picture_is_warned_of():
    diagram = undiagram.parse(png(f"{FLOWCHART}; Refund"))
    assert "unlinked-node" in codes_at(diagram, next(each.box for each in diagram.nodes if each.label == "Refund"))


@pytest.mark.parametrize("top", [0.13, 0.36, 0.58])
def test_a_picture_with_a_band_wiped_out_is_right_or_warned_of(top):
    picture = image()
    ImageDraw.Draw(picture).rectangle((0, top * picture.height, picture.width, top * picture.height + 22), "white")
    diagram = undiagram.parse(picture)
    assert diagram.warnings or links(diagram) == FLOWCHART_LINKS


@pytest.mark.parametrize("kind", ["flow", "sequence", "class"])
def test_text_that_was_not_read_or_hardly_is_warned_of_in_every_kind(kind):
    graph, evidence = replace(flowchart_evidence().graph, kind=kind), flowchart_evidence()
    word = next(c for c in graph.constituents if isinstance(c, Text) and c.text == "Archive")
    unsure = tuple(replace(c, confidence=0.7) if c is word else c for c in graph.constituents)
    assert "unread-text" in codes_at(rechecked(replace(graph, constituents=unsure)), word.box)
    drawing = replace(evidence.drawing, texts=[text for text in evidence.drawing.texts if text.text != "Archive"])
    assert "unread-text" in codes_at(rechecked(without(graph, word.id), replace(evidence, drawing=drawing)), word.box)


def test_what_is_no_diagram_has_no_missing_links():
    graph, _, drawn = first_link()
    assert not rechecked(replace(without(graph, drawn.id), kind="none")).warnings


@pytest.mark.parametrize(
    ("parts", "code", "place"),
    [
        (arrow(200, 65, 200, 200), "loose-end", (200, 200, 200, 200)),
        (line(200, 65, 200, 200), "loose-end", (200, 200, 200, 200)),
        (arrow(200, 300, 215, 300), "lone-head", (215, 300, 215, 300)),
        (node("Ten", 200, 300), "unlinked-node", (200, 300, 200, 300)),
        ([node("Ten", 200, 200), arrow(200, 85, 200, 165)], "doubtful-link", (200, 120, 200, 120)),
        (rectangle(300, 320, 500, 300, kind="picture"), "unexplained-ink", (300, 320, 300, 320)),
    ],
)
def test_what_a_vector_file_leaves_over_is_warned_of(parts, code, place):
    graph = graph_of(CHAIN, parts)
    assert [warning.code for warning in graph.warnings] == [code]
    assert codes_at(graph, place)


@pytest.mark.parametrize("parts", [[], line(20, 400, 580, 400)], ids=["whole", "rule"])
def test_a_whole_vector_file_has_no_warning(parts):
    graph = graph_of(CHAIN, parts)
    assert (len(graph.edges), graph.warnings) == (2, ())


def test_a_found_warning_reaches_the_terminal_the_status_and_the_files(tmp_path, capsys):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.svg").write_text(LOOSE_SVG)
    (tmp_path / "in/b.svg").write_text(LOOSE_SVG.replace('<path d="M70', '<path display="none" d="M70'))
    out = tmp_path / "out"
    assert main(["parse", str(tmp_path / "in"), "-o", str(out), "--to", "graph,dpg,mermaid,dot,svg", "--strict"]) == 3
    (warning,) = json.loads((out / "a.graph.json").read_text())["warnings"]
    told = capsys.readouterr().err
    assert warning["code"] == "loose-end" and warning["message"] in told and "2 parsed; 1 with warnings" in told
    assert [warning["message"] in path.read_text() for path in out.glob("a.*")] == [True] * 5


_corners = st.tuples(st.integers(-50, 900), st.integers(-50, 900))
_suspects = st.builds(Suspect, st.sampled_from(sorted(REASONS)), _corners.map(lambda at: (*at, at[0] + 9, at[1])))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(_suspects, st.floats(0, 1)), max_size=80))
def test_a_likely_fault_always_warns_and_warnings_stay_few_and_on_the_canvas(rated):
    graph = with_warnings(flow(), rated)
    assert graph.warnings or all(chance < LEAST_RISK for _, chance in rated)
    assert len(graph.warnings) <= min(MOST_WARNINGS, max(1, sum(chance >= LEAST_RISK for _, chance in rated)))
    for x0, y0, x1, y1 in (warning.box for warning in graph.warnings):
        assert 0 <= x0 <= x1 <= graph.canvas.width and 0 <= y0 <= y1 <= graph.canvas.height


def test_slight_doubts_add_up_to_one_warning():
    rated = [(Suspect("link", (20 * number, 0, 20 * number + 9, 9)), 0.4) for number in range(5)]
    assert [len(with_warnings(flow(), rated[:count]).warnings) for count in (1, 5)] == [0, 1]


def test_the_targets_mark_missed_and_false_links_and_nothing_else():
    graph, link, drawn = first_link()
    lacking, elsewhere = without(graph, drawn.id), (0, 0, 5, 5)
    suspects = [
        Suspect("line", box_of(drawn)),
        Suspect("rejected", box_of(drawn), (link.origin, link.destination)),
        Suspect("node", elsewhere, (link.origin,)),
        Suspect("link", box_of(drawn), (drawn.id,)),
        Suspect("ink", elsewhere),
    ]
    assert list(map(Faults(graph, graph).are_at, suspects)) == [False] * 5
    assert list(map(Faults(lacking, graph).are_at, suspects)) == [True, True, True, False, False]
    assert Faults(graph, lacking).are_at(suspects[3])


def test_the_command_fits_models_that_find_a_lost_link(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "workers", lambda _: ThreadPoolExecutor(1))  # a process would import PyTorch again
    monkeypatch.setattr(trainer, "_FEWEST_FAULTS", 1)
    assert main(["train", "warnings", "--assets", str(pack), "-o", str(tmp_path), "--scenes", "16"]) == 0
    assert {"doubt_patch", "doubt_end"} <= {path.stem for path in Weights.checked(tmp_path).files} <= {*MODEL_NAMES}
    graph, _, drawn = first_link()
    assert codes_at(rechecked(without(graph, drawn.id), folder=tmp_path), box_of(drawn))
