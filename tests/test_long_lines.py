"""The middle of a long connector, which the detector takes for an outline or for nothing."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import undiagram
from undiagram.detection.long_lines import with_long_lines
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.training.detector.targets import paint_targets
from undiagram.training.generator.routing import bezier
from undiagram.training.generator.shapes import outline_of
from undiagram.training.ground_truth.parts import GroundTruth, TrueArrow, TrueBlob

CURVE = bezier(*np.array([(60, 280), (100, -20), (860, -20), (900, 280)]))
ELBOW = np.array([(60, 280), (60, 60), (900, 60), (900, 280)], float)


def maps_of(paths, blobs=()):
    arrows = [TrueArrow(np.array(path, float), (False, False), None, None, 2, (8, 8), False) for path in paths]
    values = paint_targets(GroundTruth(arrows=arrows, blobs=list(blobs)), 320, 960)[..., : channels.COUNT]
    pixels = np.full((320, 960, 3), 255, np.uint8)
    cv2.polylines(pixels, [np.array(path, np.int32) for path in paths], False, (0, 0, 0), 2)
    return Maps(pixels, np.ascontiguousarray(values.transpose(2, 0, 1)))


def mistake(maps, columns, channel):
    shaft = maps.values[channels.SHAFT, :, columns].copy()
    maps.values[channels.AREAS, :, columns] = 0
    if channel:
        maps.values[channel, :, columns] = shaft


@pytest.mark.parametrize("channel", [channels.OUTLINE, channels.CONTAINER, None])
@pytest.mark.parametrize(("path", "columns"), [(CURVE, slice(60, 180)), (ELBOW, slice(17, 180))])
def test_a_stroke_between_two_shafts_is_a_shaft(path, columns, channel):
    maps = maps_of([path])
    on_line = maps.values[channels.SHAFT] > 0.6
    mistake(maps, columns, channel)
    mended = with_long_lines(maps)
    assert (mended.widened(channels.SHAFT)[on_line] > 0.5).mean() > 0.95
    assert mended.values[channels.OUTLINE].max() < 0.11 or channel == channels.CONTAINER


def test_a_container_that_lines_cross_or_end_on_stays_one():
    frame = TrueBlob("container", "ellipse", outline_of("ellipse", (200, 30, 760, 290), 0))
    maps = maps_of([[(20, 160), (400, 160)], [(760, 160), (940, 160)]], [frame])
    before = maps.values.copy()
    assert np.array_equal(with_long_lines(maps).values, before)


def test_a_rule_between_two_lines_that_pass_is_no_shaft():
    maps = maps_of([[(200, 20), (200, 300)], [(700, 20), (700, 300)], [(200, 160), (700, 160)]])
    maps.values[channels.TAIL] = 0
    mistake(maps, slice(52, 173), channels.OUTLINE)
    assert not with_long_lines(maps).values[channels.SHAFT, :, 52:173].any()


@pytest.mark.parametrize("left", [6, 120])
def test_an_arrow_that_sweeps_round_a_whole_page_is_read(left):
    pen = ImageDraw.Draw(image := Image.new("RGB", (1800, 2600), "white"))
    for y, name in ((100, "Order"), (1300, "Review"), (2500, "Cancel")):
        pen.ellipse((1300, y - 50, 1560, y + 50), outline="black", width=3)
        pen.text((1430, y), name, "black", ImageFont.load_default(30), "mm")
    top = bezier(*np.array([(1300, 100), (700, 130), (left, 200), (left, 500)]))
    bottom = bezier(*np.array([(left, 2100), (left, 2400), (700, 2500), (1280, 2500)]))
    pen.line([*map(tuple, top), *map(tuple, bottom)], "black", 3)
    pen.polygon([(1300, 2500), (1274, 2490), (1274, 2510)], "black")
    diagram = undiagram.parse(image.reduce(2), kind="flow")
    names = {node.id: node.label for node in diagram.nodes}
    assert [(names[edge.source], names[edge.target]) for edge in diagram.edges] == [("Order", "Cancel")]
