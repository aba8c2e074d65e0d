"""The size of a picture must not change what is found in it."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import FLOWCHART_LINKS, image
from PIL import Image
from samples import links

import undiagram
from undiagram.detection.ink import affordable_scale
from undiagram.detection.letter_size import guessed_line_height
from undiagram.detection.tiles import Tiling

TILING = Tiling(channels=3, stride=4, most_at_once=0, context=32, side=96)


def blurred_ink(pixels):
    """A stand-in for a network, which sees 15 pixels around it and says zero on blank paper."""
    ink = cv2.blur(255 - pixels.astype(np.float32), (31, 31), borderType=cv2.BORDER_CONSTANT)
    return ink[::4, ::4].transpose(2, 0, 1)


def dotted(height, width, dots):
    pixels = np.full((height, width, 3), 255, np.uint8)
    for y, x in dots:
        pixels[y % height, x % width] = 0, 90, 200
    return pixels


@given(st.integers(1, 12), st.integers(1, 12), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 400))))
def test_tiles_give_what_one_pass_would(rows, columns, dots):
    pixels = dotted(32 * rows, 32 * columns, dots)
    assert np.allclose(TILING.run(blurred_ink, pixels), blurred_ink(pixels), atol=1e-4)


def test_blank_tiles_are_skipped():
    seen = []
    TILING.run(lambda tile: seen.append(tile.shape) or blurred_ink(tile), dotted(960, 960, [(40, 40), (910, 910)]))
    assert seen == [(96, 96, 3)] * 2


def test_ink_limits_the_scale_sooner_than_paper_does():
    noise = np.random.default_rng(0).integers(0, 256, (500, 500, 3), np.uint8)
    assert (500 * affordable_scale(noise, 20)) ** 2 == pytest.approx(6e6)
    assert (500 * affordable_scale(dotted(500, 500, [(9, 9)]), 20)) ** 2 == pytest.approx(25e6)


def on_a_page(size, *corners):
    page = Image.new("RGB", size, "white")
    for corner in corners:
        page.paste(image(dpi=72), corner)
    return page


def test_small_letters_are_measured_on_a_large_page():
    page = np.asarray(on_a_page((5000, 4000), (0, 0), (4400, 3300)))
    assert guessed_line_height(page) == pytest.approx(guessed_line_height(np.asarray(image(dpi=72))), rel=0.15)


def test_a_small_figure_on_a_large_page_is_read_where_it_is():
    alone, placed = undiagram.parse(image(dpi=72)), undiagram.parse(on_a_page((4200, 4000), (2500, 900)))
    assert links(placed) == FLOWCHART_LINKS
    boxes = {node.label: np.add(node.box, (2500, 900) * 2) for node in alone.nodes}
    assert all(np.abs(boxes[node.label] - node.box).max() < 5 for node in placed.nodes)


def test_figures_far_apart_and_across_tiles_are_all_read():
    assert links(undiagram.parse(on_a_page((4400, 3400), (20, 20), (1250, 1200), (4100, 2900)))) == sorted(
        3 * FLOWCHART_LINKS
    )
