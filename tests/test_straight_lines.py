"""Horizontal and vertical lines, from pixels and from a file's geometry."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from undiagram import geometry
from undiagram.detection.straight_lines import find_straight_lines
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import Stroke
from undiagram.drawing.stated import stated_blob
from undiagram.drawing.straight import stated_straight_lines


def page():
    return np.full((200, 400, 3), 255, np.uint8)


def as_jpeg(pixels):
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], cv2.IMREAD_COLOR)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    dashes=st.sampled_from([(340, 0), (2, 2), (5, 5), (12, 8)]),
    width=st.integers(1, 3),
    grey=st.sampled_from([0, 120, 200]),
    degrees=st.sampled_from([0, 1, -0.7]),
    is_jpeg=st.booleans(),
    is_vertical=st.booleans(),
)
def test_a_line_is_found_once_with_its_ends_and_dashes(dashes, width, grey, degrees, is_jpeg, is_vertical):
    pixels = page()
    pixels[100 : 100 + width, 30 + np.flatnonzero(np.arange(340) % sum(dashes) < dashes[0])] = grey
    turn = cv2.getRotationMatrix2D((200, 100), degrees, 1)
    pixels = cv2.warpAffine(pixels, turn, (400, 200), borderMode=cv2.BORDER_REPLICATE)
    pixels = cv2.transpose(pixels) if is_vertical else pixels
    lines = find_straight_lines(as_jpeg(pixels) if is_jpeg else pixels)
    (line,), others = (lines.vertical, lines.horizontal) if is_vertical else (lines.horizontal, lines.vertical)
    ends = np.array([(30, 100 + width / 2, 1), (370 - dashes[1], 100 + width / 2, 1)]) @ turn.T
    assert line.path == pytest.approx(ends[:, ::-1] if is_vertical else ends, abs=3)
    assert line.dashed == bool(dashes[1])
    assert not others


def test_a_filled_area_has_four_edges_without_width():
    pixels = page()
    pixels[50:150, 100:300] = 255, 250, 200
    lines = find_straight_lines(pixels)
    assert [line.box for line in lines.horizontal] == [pytest.approx((100, y, 300, y), abs=2) for y in (50, 150)]
    assert [line.box for line in lines.vertical] == [pytest.approx((x, 50, x, 150), abs=2) for x in (100, 300)]
    assert not any(line.width for line in lines.horizontal + lines.vertical)


def test_letters_are_no_dashes_and_neighbouring_lines_stay_apart():
    pixels = page()
    cv2.putText(pixels, "eeee seventeen messages", (20, 60), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0))
    pixels[63, 20:150] = pixels[63, 158:300] = 0
    lines = find_straight_lines(pixels, [(18, 48, 230, 65)])
    assert [line.box for line in lines.horizontal] == [(20, 63.5, 150, 63.5), (158, 63.5, 300, 63.5)]
    assert not lines.vertical


def test_a_files_strokes_and_outlines_are_cut_into_straight_parts():
    elbow = Stroke(path=np.array([(90, 10), (50, 10), (10, 10), (10, 60), (40, 90)], float), dashed=True)
    box = stated_blob(geometry.corners((100, 20, 160, 50)), border="#000000")
    lines = stated_straight_lines(Drawing(size=(200, 100), blobs=[box], texts=[], strokes=[elbow]), 15)
    assert [(line.path.tolist(), line.dashed) for line in lines.horizontal] == [
        ([[10, 10], [90, 10]], True),
        ([[100, 20], [160, 20]], False),
        ([[100, 50], [160, 50]], False),
    ]
    assert sorted(line.box for line in lines.vertical) == [(10, 10, 10, 60), (100, 20, 100, 50), (160, 20, 160, 50)]
