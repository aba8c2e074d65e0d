"""Hierarchies whose lines fork, read from their pixels."""

from random import Random

import pytest

import undiagram
from undiagram import geometry
from undiagram.drawing.parts import FoundBlob
from undiagram.kinds.tree.reader import with_branches
from undiagram.pipeline import loaded_parser
from undiagram.sources.images import read_picture
from undiagram.sources.svg.resvg import render
from undiagram.weight_folders import Weights

NAMES = "Sales Legal Design Finance Support Quality Research Training Payroll Events".split()


def line(data, colour="#444"):
    return f'<path d="{data}" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def text(x, y, name):
    return f'<text x="{x}" y="{y}" font-size="15">{name}</text>'


def box(x, y, name):
    return f'<rect x="{x}" y="{y}" width="96" height="34" rx="5" fill="#fdf6cf" stroke="#444"/>' + text(
        x + 12, y + 22, name
    )


def parsed(parts, width, height):
    paper = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
    return undiagram.parse(
        render(f'{paper}<path d="M0 0H{width}V{height}H0z" fill="white"/>{"".join(parts)}</svg>'.encode())
    )


def families(diagram):
    assert diagram.kind == "tree" and not any(edge.directed for edge in diagram.edges)
    names = {node.id: node.label for node in diagram.nodes}
    return sorted((names[edge.source], names[edge.target]) for edge in diagram.edges)


@pytest.mark.parametrize("seed", range(3))
def test_every_child_on_a_trunk_has_its_parent(seed):
    random = Random(seed)
    names = random.sample(NAMES, len(NAMES))
    count = random.randint(4, 7)
    children, grandchildren, head = names[:count], names[count : count + 3], random.randrange(1, count - 1)
    parts = [box(root := random.randrange(100, 110 * count - 100), 20, "Board")]
    for number, name in enumerate(children):
        parts += [box(x := 20 + 115 * number, 110, name), line(f"M{root + 48} 54V82H{x + 48}V110")]
    for number, name in enumerate(grandchildren, head - 1):
        parts += [box(x := 20 + 115 * number, 200, name), line(f"M{68 + 115 * head} 144V172H{x + 48}V200")]
    expected = [("Board", name) for name in children] + [(children[head], name) for name in grandchildren]
    assert families(parsed(parts, 30 + 115 * count, 260)) == sorted(expected)


def test_curves_fan_out_from_a_button():
    parts = [box(20, 143, "Board"), line("M116 160h26")]
    for number, name in enumerate(NAMES[:6]):
        parts += [box(190, y := 18 + 50 * number, name), line(f"M142 160C165 160 150 {y + 17} 190 {y + 17}")]
    parts += ['<circle cx="128" cy="160" r="8" fill="white" stroke="#444"/>', line("M124 160h8")]
    assert families(parsed(parts, 320, 320)) == sorted(("Board", name) for name in NAMES[:6])


def test_names_stand_on_their_lines():
    parts = [box(20, 100, "Board")]
    for name, y in zip(NAMES, (40, 80, 120, 190), strict=False):
        parts += [text(176, y - 6, name), line(f"M116 117H140V{y}H250", "#3a78b5")]
    for name, y in zip(NAMES[4:], (160, 190, 220), strict=False):
        parts += [text(306, y - 6, name), line(f"M250 190H275V{y}H385", "#3a78b5")]
    expected = [("Board", name) for name in NAMES[:4]] + [(NAMES[3], name) for name in NAMES[4:7]]
    assert families(parsed(parts, 410, 245)) == sorted(expected)


def test_lines_on_a_scene_that_was_taken_for_one_picture_stay_as_traced():
    parts = [
        box(170, 20, "Sales"),
        line("M218 54V80M68 110V80H368V110"),
        box(20, 110, "Legal"),
        box(320, 110, "Design"),
    ]
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="440" height="170">{"".join(parts)}</svg>'
    evidence = loaded_parser(Weights()).evidence(read_picture(render(svg.encode())))
    assert with_branches(evidence) is not evidence
    page = (0, 0, *evidence.drawing.size)
    evidence.drawing.blobs.append(FoundBlob(page, geometry.corners(page), "picture", "other", 1, (0, 1)))
    assert with_branches(evidence) is evidence
