"""A diagram's kind is told without being asked for."""

import io
import subprocess
from pathlib import Path

import pytest
from pictures import FLOWCHART, png
from PIL import Image, ImageDraw, ImageFont

import undiagram
from undiagram.apps.cli import main
from undiagram.kinds.classifier.choice import Choice, choose

RENDERED = Path(__file__).parent / "rendered"
HIERARCHY = """
    node [shape=box]; edge [dir=none]
    Director -> {Sales Finance Research}; Sales -> {North South}; Research -> {Optics Sound Heat}
"""
CLASSES = r"""
    node [shape=record]; edge [dir=back, arrowtail=empty]
    Shape [label="{Shape|-name: String\l-isFilled: bool\l|+area(): float\l+draw(): void\l}"]
    Circle [label="{Circle|-radius: float\l|+area(): float\l}"]
    Square [label="{Square|-sideLength: float\l|+area(): float\l+rotate(): void\l}"]
    Shape -> {Circle Square}
"""
BARE_CLASSES = """
    node [shape=box]; edge [dir=back, arrowsize=1.3]
    MediaItem -> {AudioTrack VideoClip} [arrowtail=empty]; PlayList -> MediaItem [arrowtail=odiamond]
    MediaLibrary -> PlayList [arrowtail=diamond]
"""
STATES = """
    node [shape=box, style=rounded]; begin [shape=point, width=0.25]; end [shape=point, width=0.25, peripheries=2]
    begin -> Idle; Idle -> Heating [label=" switch on"]; Heating -> Warm [label=" timeout"]
    Warm -> Idle [label=" switch off"]; Warm -> end
"""


def svg(statements):
    source = f'digraph {{ node [fontname="Arial"]; edge [fontname="Arial"] {statements} }}'
    return subprocess.run(["dot", "-Tsvg"], input=source.encode(), capture_output=True, check=True).stdout


def bar_chart():
    page, file = Image.new("RGB", (460, 300), "white"), io.BytesIO()
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(14)
    pen.text((250, 16), "Visitors by month", "black", font, "mm")
    for tick in range(5):
        pen.line((50, y := 260 - 55 * tick, 440, y), "silver" if tick else "black")
        pen.text((44, y), str(200 * tick), "black", font, "rm")
    for place, (month, height) in enumerate({"Jan": 80, "Feb": 130, "Mar": 200, "Apr": 150, "May": 60}.items()):
        pen.rectangle((x := 70 + 75 * place, 260 - height, x + 45, 260), "steelblue")
        pen.text((x + 22, 275), month, "black", font, "mm")
    page.save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("draw", [png, svg])
@pytest.mark.parametrize(
    ("statements", "kind"),
    [(FLOWCHART, "flow"), (HIERARCHY, "tree"), (CLASSES, "class"), (STATES, "state")],
    ids=lambda value: value if value.isalpha() else "",
)
def test_a_drawing_gets_its_kind(draw, statements, kind):
    assert undiagram.parse(draw(statements)).kind == kind


def test_classes_without_rows_show_by_their_markers():
    assert undiagram.parse(png(BARE_CLASSES)).kind == "class"


@pytest.mark.parametrize(
    ("name", "kind"), [("plantuml-sequence", "sequence"), ("plantuml-classes", "class"), ("bpmn", "process")]
)
def test_a_vector_file_gets_its_kind(name, kind):
    assert undiagram.parse(RENDERED / f"{name}.svg").kind == kind


@pytest.mark.parametrize(("statements", "kind"), [(HIERARCHY, "tree"), (HIERARCHY + "North -> Heat", "flow")])
def test_a_source_is_a_tree_only_if_its_graph_is_one(statements, kind):
    assert undiagram.parse(f"digraph {{ {statements} }}".encode()).kind == kind


def test_a_chart_is_no_diagram_and_the_command_says_so(tmp_path, capsys):
    (path := tmp_path / "chart.png").write_bytes(bar_chart())
    assert main(["parse", str(path), "--to", "dpg", "-o", str(tmp_path / "chart.json")]) == 0
    assert f"{path}: no diagram found" in capsys.readouterr().err
    diagram = undiagram.load(tmp_path / "chart.json")
    assert (diagram.kind, diagram.edges) == ("none", ())


@pytest.mark.parametrize(
    ("chances", "choice"),
    [
        ({"flow": 0.55, "tree": 0.2, "labelled": 0.25}, Choice("flow")),
        ({"flow": 0.45, "none": 0.55}, Choice("flow", "none")),
        ({"flow": 0.1, "none": 0.9}, Choice("none")),
        ({"flow": 0.2, "class": 0.45, "er": 0.35}, Choice("class", "er")),
        ({"flow": 0.35, "tree": 0.2, "process": 0.45}, Choice("flow", "process")),
    ],
)
def test_a_rival_is_a_likely_kind_that_is_read_another_way(chances, choice):
    assert choose(chances) == choice
