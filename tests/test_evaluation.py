"""The metrics, on cases that can be worked out on paper."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import FLOWCHART, png
from PIL import Image
from samples import blob, every_kind, related

import undiagram
from undiagram import Arrow, Canvas, Diagram, Text
from undiagram.apps.cli import main
from undiagram.evaluation.agreement import compare
from undiagram.evaluation.precision import Rankings
from undiagram.evaluation.simulation import simulate

LEFT, RIGHT = blob("B0", (0, 0, 60, 60)), blob("B1", (200, 0, 260, 60))
NAME = Text(id="T0", box=(0, 70, 60, 90), text="fox")
LINE = Arrow(id="A0", path=[(60, 30), (200, 30)])
LABEL, LINK = related("label", "T0", "B0"), related("link", "B0", "B1", connector="A0", directed=True)


def graph(constituents=(LEFT, RIGHT, NAME, LINE), relationships=(LABEL, LINK)):
    return Diagram(canvas=Canvas(width=300, height=400), constituents=constituents, relationships=relationships)


# The truth has four constituents and two relationships. The margin around lines is 5 pixels.
CASES = {
    "the same": (graph(), 6 / 6, 1),
    "nothing": (graph((), ()), 0 / 6, 0),
    "a label is missing": (graph(relationships=[LINK]), 5 / 6, 1),
    "a link points backwards": (graph(relationships=[LABEL, replace(LINK, origin="B1", destination="B0")]), 5 / 7, 0),
    "a link has no direction": (graph(relationships=[LABEL, replace(LINK, directed=False)]), 5 / 7, 0),
    "a link starts at the name": (graph(relationships=[LABEL, replace(LINK, origin="T0")]), 6 / 6, 1),
    "a link is there twice": (graph(relationships=[LABEL, LINK, LINK]), 6 / 7, 2 / 3),
    "a label is of the wrong kind": (graph(relationships=[replace(LABEL, kind="region_label"), LINK]), 5 / 7, 1),
    "a blob is there twice": (graph((LEFT, RIGHT, NAME, LINE, blob("B2", (2, 0, 62, 60)))), 6 / 7, 1),
    "a blob has an IoU of 40 / 80": (graph((LEFT, blob("B1", (220, 0, 280, 60)), NAME, LINE)), 6 / 6, 1),
    "a blob has an IoU of 39 / 81": (graph((LEFT, blob("B1", (221, 0, 281, 60)), NAME, LINE)), 4 / 8, 0),
    "a text lies where a blob should": (graph((LEFT, replace(NAME, id="B1", box=RIGHT.box), NAME, LINE)), 4 / 8, 0),
    "a line is 3 pixels off": (graph((LEFT, RIGHT, NAME, replace(LINE, path=[(60, 33), (200, 33)]))), 6 / 6, 1),
    "a line is 5 pixels off": (graph((LEFT, RIGHT, NAME, replace(LINE, path=[(60, 35), (200, 35)]))), 4 / 8, 1),
}


@pytest.mark.parametrize("case", CASES)
def test_jig_and_link_f1(case):
    found, jig, link_f1 = CASES[case]
    strict, loose = compare(found, graph())
    assert (strict.jaccard(), loose.f1("R4 link")) == pytest.approx((jig, link_f1))


def test_the_threshold_can_be_raised():
    assert compare(CASES["a blob has an IoU of 40 / 80"][0], graph(), 0.6)[0].jaccard() == 4 / 8


def test_crossing_lines_share_a_box_but_do_not_match():
    rising, falling = (graph([Arrow(id="A0", path=[(0, y), (99, 99 - y)])], []) for y in (0, 99))
    assert compare(rising, falling)[0].jaccard() == 0


def test_a_line_without_heads_matches_either_way_round():
    forwards = replace(LINK, directed=False)
    backwards = replace(forwards, origin="B1", destination="B0")
    assert compare(graph(relationships=[forwards]), graph(relationships=[backwards]))[0].jaccard() == 1


@given(st.sets(st.sampled_from(every_kind().relationships)), st.permutations(every_kind().constituents))
def test_a_part_of_the_truth_scores_its_share(relationships, constituents):
    truth = every_kind()
    found = replace(truth, constituents=constituents, relationships=[r for r in relationships if r.kind != "link"])
    sizes = [len(each.constituents) + len(each.relationships) for each in (found, truth)]
    assert compare(found, truth)[0].jaccard() == pytest.approx(sizes[0] / sizes[1])


def test_average_precision():
    """Ranked: right, a duplicate, false, right; and a third true blob is never proposed."""
    boxes = [(0, 0, 60, 60), (1, 0, 61, 60), (100, 100, 130, 130), (200, 0, 260, 60)]
    proposed = graph([blob(f"B{n}", box, confidence=0.9 - n / 10) for n, box in enumerate(boxes)], [])
    rankings = Rankings()
    rankings.add(proposed, graph([LEFT, RIGHT, NAME, blob("B2", (0, 300, 60, 360))], []), 0.5)
    assert rankings.curve("blob").average_precision == pytest.approx((1 / 1 + 2 / 4) / 3)
    assert rankings.curve("text").average_precision == 0
    assert rankings.curve("arrow") is None


def test_average_precision_of_the_canvas():
    """The truth covers half the picture and the proposal a quarter, so two thirds of what it leaves are canvas."""
    rankings = Rankings()
    rankings.add(graph([blob("B0", (0, 0, 299, 99))], []), graph([blob("B0", (0, 0, 299, 199))], []), 0.5)
    assert rankings.curve("canvas").average_precision == pytest.approx(2 / 3)


@given(st.text(max_size=3))
def test_simulated_proposals_tell_nothing_of_the_relationships(seed):
    related_, unrelated = (simulate(each, seed)[2] for each in (every_kind(), replace(every_kind(), relationships=())))
    assert [(c.box, c.score) for c in related_.constituents] == [(c.box, c.score) for c in unrelated.constituents]
    assert len(related_.constituents) > len(every_kind().constituents)
    assert not any(arrow.head_count for arrow in related_.arrows)


@pytest.fixture
def data(tmp_path):
    """A picture that is annotated with its own parse, and an annotation with no picture."""
    for part in ("images", "annotations"):
        (tmp_path / part).mkdir()
    (tmp_path / "images/flow.png").write_bytes(png(FLOWCHART))
    undiagram.parse(png(FLOWCHART)).save(tmp_path / "annotations/flow.ai2d.json")
    every_kind().save(tmp_path / "annotations/pond.ai2d.json")
    return tmp_path


def test_the_command_scores_a_parse_against_itself(data, capsys):
    assert main(["eval", "parsing", str(data), "-o", str(data / "out")]) == 0
    table, errors = capsys.readouterr()
    assert "with no picture: 1" in errors
    assert ["astar", "1.000", "-", "1.000"] in [line.split() for line in table.splitlines()]
    results = json.loads((data / "out/results.json").read_bytes())
    assert list(results["selectors"]) == ["dsdp", "greedy", "astar"]
    assert (results["true_counts"]["R4 link"], results["average_precision"]["R4 link"]) == (6, 1)
    assert Image.open(data / "out/precision-recall.png").format == "PNG"


def test_the_command_keeps_to_the_test_split(data, capsys):
    (data / "ai2d_test_ids.csv").write_text("pond\n")
    assert main(["eval", "parsing", str(data), "--proposals", "simulated", "--selector", "astar", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert list(results["selectors"]["astar"]["jig_by_diagram"]) == ["pond"]
    with pytest.raises(SystemExit, match="2"):
        main(["eval", "parsing", str(data)])
    assert "has its picture" in capsys.readouterr().err
