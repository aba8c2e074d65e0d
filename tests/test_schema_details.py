"""What is easily misread in class and ER diagrams, in small drawings that are read as pictures and as SVG."""

from functools import cache

import numpy as np
import pytest
from kind_samples import Sketch
from test_schemas import lines

import undiagram
from undiagram.apps.cli import main
from undiagram.kinds.schema.markers import MarkerModel
from undiagram.kinds.schema.misreadings import corrected
from undiagram.kinds.schema.patches import CLASSES
from undiagram.sources.svg.resvg import render
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.markers.examples import drawn_examples
from undiagram.weight_folders import Weights

in_each_format = pytest.mark.parametrize("format", ["png", "svg"])


def path(data, fill="none"):
    return f'<path d="{data}" fill="{fill}" stroke="black"/>'


def text(x, y, words, size=14):
    return f'<text x="{x}" y="{y}" font-size="{size}">{words}</text>'


def disc(x, y, radius, fill, border="none"):
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{border}"/>'


def box(x, y, name, *rows, width=130, indent=8):
    outline = path(f"M{x} {y} h{width} v{42 + 20 * len(rows)} h{-width} z", "#f4f4f4")
    members = (text(x + indent, y + 50 + 20 * number, row) for number, row in enumerate(rows))
    return outline + path(f"M{x} {y + 32} h{width}") + text(x + 32, y + 21, name) + "".join(members)


@cache
def read(drawing, kind, format):
    frame = '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="330"><path d="M0 0H480V330H0z" fill="white"/>'
    svg = f"{frame}{drawing}</svg>".encode()
    (diagram,) = undiagram.parse_document(render(svg) if format == "png" else svg, kind=kind)
    return diagram


ROWS = ("__init__(file_name)", "_cache: Item[]", "is_open(): bool")
DECORATED = "".join([
    box(20, 20, "IParser", *ROWS, width=180, indent=38), disc(38, 36, 11, "#add1b2", "black"), text(33, 41, "C"),
    *(disc(32, y, 6, "#c8607a") + f'<path d="M42 {y - 4}h8v8h-8z" fill="#5a9b48"/>' for y in (65, 85, 105)),
    box(20, 220, "Reader", "read()", width=180), path("M152 214h51v14h-51z", "white"), text(155, 225, "in TItem", 12),
    path("M110 220V138"), path("M110 122l-7 16h14z", "white"),
    path("M300 225h110l10 10v35h-120v-18L200 250L300 244z", "#feffdd"), path("M410 225v10h10"),
    text(308, 244, "Since v2"), text(308, 262, "(beta)"),
])  # fmt: skip


@in_each_format
def test_rows_keep_their_underscores_and_names_lose_their_badges(format):
    node = min(read(DECORATED, "class", format).nodes, key=lambda node: node.box[1])
    assert (node.label, node.rows) == ("IParser", ROWS)


@in_each_format
def test_a_note_and_a_type_parameter_name_no_class(format):
    diagram = read(DECORATED, "class", format)
    assert sorted(node.label for node in diagram.nodes) == ["IParser", "Reader"]
    assert lines(diagram, "markers") == [[("IParser", "triangle"), ("Reader", "none")]]


def test_a_line_is_one_edge_where_it_grazes_a_class_or_passes_behind_its_corner():
    drawn = path("M40 82L130 250") + path("M150 50L420 250")
    boxes = box(20, 20, "Order", "id: int"), box(20, 250, "Invoice", "due: date"), box(340, 250, "Parcel", "kg: int")
    others = box(240, 90, "Depot", "city: str"), box(97, 120, "Tax", "rate", width=80)
    diagram = read("".join([drawn, *boxes, *others]), "class", "png")
    assert lines(diagram, "markers") == [
        [(name, "none") for name in sorted(("Order", to))] for to in ("Invoice", "Parcel")
    ]


@in_each_format
def test_a_marker_is_read_where_its_line_turns_behind_it(format):
    bars = path("M92 87h16") + path("M92 91h16")
    foot = path("M340 188l-8 12") + path("M340 188l8 12")
    line = path("M100 82v12q0 3 3 3H340V200") + bars + foot
    diagram = read(box(20, 20, "customers", "id int") + box(280, 200, "orders", "id int") + line, "er", format)
    assert lines(diagram, "markers") == [[("customers", "one"), ("orders", "many")]]


def test_each_end_of_a_short_line_has_only_its_own_marker():
    boxes = box(20, 20, "Job", "id") + box(180, 20, "State", "id") + box(20, 102, "Step", "id")
    arrow = path("M150 50H175") + path("M180 50l-9 -4l4 4l-4 4z", "black")
    feet = ("M80 90v4", "M76 86h8", "M76 89h8", "M80 90v-8", "M80 94l6 8", "M80 94l-6 8", "M80 94v8")
    assert lines(read(boxes + arrow + "".join(map(path, feet)), "er", "svg"), "markers") == [
        [("Job", "none"), ("State", "arrow")],
        [("Job", "one"), ("Step", "many")],
    ]


@pytest.mark.parametrize(
    ("misread", "right"),
    [
        ("+Coach] coaches", "+Coach[] coaches"),
        ("+close): void", "+close(): void"),
        ("_init_(name)", "__init__(name)"),
        ("userld：int", "userId:int"),
        *((row, row) for row in ("rows: list[list[int]]", "field: World", "child(x0)", "_size: int")),
    ],
)
def test_code_is_spelled_as_code(misread, right):
    assert corrected(misread) == right


def test_a_numbered_key_is_exported_as_a_key():
    sketch = Sketch()
    sketch.box("Order", 20, 20, rows=["PK,FK1 buyer int"])
    assert "buyer int PK, FK" in sketch.done("er").export("mermaid")


def test_the_marker_network_learns_from_the_ends_that_it_draws(tmp_path):
    assert main(["train", "markers", "--count", "1200", "-o", str(tmp_path)]) == 0
    patches, classes, _ = zip(*drawn_examples(RandomGenerator("unseen"), 200), strict=True)
    trained, shipped = (
        np.mean(MarkerModel(weights.markers)(patches)[:, : len(CLASSES)].argmax(1) == classes)
        for weights in (Weights(tmp_path), Weights())
    )
    assert 0.3 < trained < 0.8 < shipped
