"""The words on a decision's branches."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import undiagram
from undiagram import geometry
from undiagram.detection.ocr import Ocr

FONT = ImageFont.load_default(45)


def parsed(arrows, words):
    """A decision and a step, drawn three times as large so that it is smooth."""
    image = Image.new("RGB", (2100, 900), "white")
    pen = ImageDraw.Draw(image)
    pen.polygon([(90, 450), (360, 270), (630, 450), (360, 630)], None, "black", 4)
    pen.rectangle((1620, 375, 1950, 525), None, "black", 4)
    for start, stop in 3 * np.array(arrows):
        pen.line([(start, 450), (stop, 450)], "black", 4)
        pen.polygon([(stop, 450), (stop - 33, 435), (stop - 33, 465)], "black")
    for x, y, text in [(120, 150, "In stock?"), (595, 150, "Send parcel"), *words]:
        pen.text((3 * x, 3 * y), text, "black", FONT, "mm")
    diagram = undiagram.parse(image.reduce(3), kind="flow")
    names = {node.id: node.label for node in diagram.nodes}
    return sorted(names.values()), [(names[e.source], e.label, names[e.target]) for e in diagram.edges]


@pytest.mark.parametrize(
    ("arrows", "place"), [([(210, 350), (390, 540)], (370, 150)), ([(210, 540)], (235, 100))], ids=["between", "afar"]
)
def test_a_bare_yes_labels_the_branch(arrows, place):
    assert parsed(arrows, [(*place, "Yes")]) == (["In stock?", "Send parcel"], [("In stock?", "Yes", "Send parcel")])


def test_another_word_between_two_arrows_is_a_node():
    _, edges = parsed([(210, 345), (395, 540)], [(370, 150, "Pack")])
    assert sorted(edges) == [("In stock?", "", "Pack"), ("Pack", "", "Send parcel")]


@pytest.mark.parametrize("turns", [1, -1])
def test_a_turned_no_is_read_though_it_is_nearly_square(turns):
    image = Image.new("RGB", (72, 56), "white")
    ImageDraw.Draw(image).text((36, 28), "No", "black", FONT, "mm")
    pixels = np.ascontiguousarray(np.rot90(image.reduce(2), turns))
    assert Ocr().recognise(pixels, geometry.corners((0, 0, 28, 36))).text.lower() == "no"
