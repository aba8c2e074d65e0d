"""Characters that look alike, and drawn lines that look like characters."""

import cv2
import numpy as np
import pytest
from pictures import image
from samples import links

import undiagram
from undiagram import geometry
from undiagram.detection.frame import Frame
from undiagram.detection.look_alikes import with_look_alikes_settled
from undiagram.detection.rereading import reread
from undiagram.detection.text_blocks import _columns
from undiagram.drawing.parts import TextLine


def line(text, box=(20, 20, 60, 36), score=0.99):
    return TextLine(geometry.corners(box), text, score)


@pytest.mark.parametrize("names", ["HIOX", "2103"])
def test_single_characters_are_read_like_their_neighbours(names):
    diagram = undiagram.parse(image(f"rankdir=LR; node [shape=circle] {' -> '.join(names)}"))
    assert links(diagram) == sorted(f"{first} > {second}" for first, second in zip(names, names[1:], strict=False))


def settled(*texts):
    """The first text lies on a small ring."""
    pixels = cv2.circle(np.full((60, 400, 3), 255, np.uint8), (20, 20), 6, (0, 0, 0))
    frame = Frame(pixels, np.ones(2))
    boxes = (np.add((28, 28, 44, 44), (50 * number, 0) * 2) for number in range(len(texts)))
    return [each.text for each in with_look_alikes_settled(pixels, frame, [], list(map(line, texts, boxes)))]


def test_a_small_ring_is_no_character_unless_letters_stand_near():
    assert settled("0", "Pump") == ["Pump"]
    assert settled("0", "H", "C") == ["O", "H", "C"]


def test_a_final_o_is_a_zero_only_in_a_numbered_series():
    assert settled("etho", "eth1", "No", "N2", "hello") == ["eth0", "eth1", "No", "N2", "hello"]


@pytest.mark.parametrize(("second_reading", "expected"), [("Yes", "Yes"), ("es", "-Yes-")])
def test_a_line_that_runs_into_a_label_is_dropped_but_no_letter_is(second_reading, expected):
    pixels = np.full((60, 80, 3), 255, np.uint8)
    pixels[28, :28] = pixels[28, 52:] = 0

    def recognise(cutout, quad):
        assert cutout.min() > 150
        return TextLine(quad, second_reading, 0.99)

    assert reread(pixels, line("-Yes-"), recognise).text == expected


@pytest.mark.parametrize("text", ["Display", "STATUS", "plain words"])
def test_a_sure_line_without_stray_marks_is_not_read_again(text):
    pixels = np.full((60, 80, 3), 255, np.uint8)
    pixels[:, 40] = 0
    assert reread(pixels, sure := line(text), lambda *_: pytest.fail("read again")) is sure


@pytest.mark.parametrize(("shift", "count"), [(0, 2), (30, 1)])
def test_captions_side_by_side_part_only_where_every_row_has_the_gap(shift, count):
    boxes = (0, 0, 50, 12), (56, 0, 110, 12), (0, 14, 50 + shift, 26), (56 + shift, 14, 110, 26)
    assert len(_columns([line("word", box) for box in boxes])) == count


def test_a_coloured_line_over_a_doubtful_word_is_taken_away():
    pixels = np.full((60, 80, 3), 255, np.uint8)
    pixels[23:33, 24:56:4] = 60
    pixels[:30, 41:43] = (0, 160, 110)

    def recognise(cutout, quad):
        assert np.ptp(cutout, axis=2).max() < 30 and cutout.min() < 120
        return TextLine(quad, "Fox", 0.99)

    assert reread(pixels, line("FUX", score=0.7), recognise).text == "Fox"
