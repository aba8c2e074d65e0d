"""What a line leads to, where that is not the plain box at its tip."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import undiagram
from undiagram import geometry
from undiagram.detection.missed_blobs import missed_blobs
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.linking.constituents import End, FoundArrow
from undiagram.linking.tracing.continuations import continued
from undiagram.linking.tracing.routes import Route
from undiagram.training.detector.targets import paint_targets
from undiagram.training.generator.shapes import outline_of
from undiagram.training.ground_truth.parts import GroundTruth, TrueArrow, TrueBlob

FRAME, INNER = (200, 40, 480, 280), (300, 140, 380, 180)


def leaf(box):
    return FoundBlob(box, geometry.corners(box), "shape", "rectangle", 1.0, (1, 0))


def maps_of(kind, shape, tip):
    blobs = [TrueBlob(kind, "other", outline_of(shape, FRAME, 16))]
    blobs += [TrueBlob("shape", "rectangle", geometry.corners(INNER))] * (kind == "container")
    arrow = TrueArrow(np.array([(40, 160), tip], float), (False, True), None, None, 2, (8, 8), False)
    values = paint_targets(GroundTruth(blobs=blobs, arrows=[arrow]), 320, 512)[..., : channels.COUNT]
    return Maps(np.full((320, 512, 3), 255, np.uint8), np.ascontiguousarray(values.transpose(2, 0, 1)))


@pytest.mark.parametrize(
    ("kind", "shape", "expected"),
    [("container", "ellipse", "ellipse"), ("container", "rounded", "rectangle"), ("picture", "cloud", "other")],
)
def test_what_an_arrow_ends_on_is_found_once(kind, shape, expected):
    maps, known = maps_of(kind, shape, (200, 160)), [leaf(INNER)] * (kind == "container")
    (found,) = missed_blobs(maps, known)
    assert (found.kind, found.shape) == (kind, expected)
    assert geometry.iou(found.box, FRAME) > 0.85
    assert missed_blobs(maps, [*known, found]) == []


def test_a_frame_that_no_arrow_ends_on_is_left_out():
    assert missed_blobs(maps_of("container", "rounded", (300, 160)), [leaf(INNER)]) == []


def end(x, sign, is_head=False):
    return End(np.array([x, 50.0]), np.array([sign, 0.0]), is_head, 1.0)


def line(start, stop):
    return FoundArrow(geometry.resampled(np.array([start.point, stop.point]), 4), (start, stop), 0.9)


def text(box, role):
    roles = np.array([name == role for name in channels.ROLE_NAMES], float)
    return FoundText([TextLine(geometry.corners(box), "words", 1.0)], "words", box, 1.0, roles)


@pytest.mark.parametrize(
    ("heads", "role", "count"),
    [
        ("right", "node", 1),
        ("left right", "descriptor", 1),
        ("left right", "node", 2),
        ("", "node", 2),
        ("text", "descriptor", 2),
    ],
)
def test_two_halves_are_one_line_only_across_a_label(heads, role, count):
    left, right = end(0, -1, "left" in heads), end(400, 1, "right" in heads)
    first = line(left, end(100, 1, True)) if heads == "text" else line(end(100, 1), left)
    arrows = continued([first, line(end(300, -1), right)], [], [], [text((105, 40, 295, 60), role)])
    assert len(arrows) == count
    assert count == 2 or set(arrows[0].ends) == {left, right}
    assert all(arrow.ends[1].is_head for arrow in arrows if arrow.head_count == 1)


@pytest.mark.parametrize(("texts", "tip"), [([], 400), ([text((205, 40, 260, 60), "node")], 200)])
def test_a_head_in_the_middle_points_to_the_far_end_unless_it_meets_a_text(texts, tip):
    half, whole = line(tail := end(0, -1), end(200, 1, True)), line(end(400, 1), tail)
    (arrow,) = continued([half], [Route(half, 1), Route(whole, 2)], [leaf((400, 30, 480, 70))], texts)
    assert (arrow.ends[0], arrow.ends[1].is_head) == (tail, True)
    assert arrow.path[-1, 0] == arrow.ends[1].point[0] == tip


class Page:
    """Drawn three times as large, so that it is smooth."""

    def __init__(self):
        self._image = Image.new("RGB", (2100, 1080), "white")
        self._pen = ImageDraw.Draw(self._image)

    def write(self, x, y, words):
        self._pen.text((3 * x, 3 * y), words, "black", ImageFont.load_default(45), "mm")

    def box(self, box, name="", fill=None):
        self._pen.rectangle([3 * side for side in box], fill, "black", 4)
        self.write(*geometry.centre(box), name)

    def arrow(self, start, stop, y, tip=None):
        self._pen.line([(3 * start, 3 * y), (3 * stop, 3 * y)], "black", 4)
        x = 3 * (tip or stop)
        self._pen.polygon([(x, 3 * y), (x - 33, 3 * y - 15), (x - 33, 3 * y + 15)], "black")

    def event(self, x, y):
        for radius in (18, 14):
            self._pen.circle((3 * x, 3 * y), 3 * radius, "white", "black", 4)

    def parsed(self, kind="flow"):
        diagram = undiagram.parse(self._image.reduce(3), kind=kind)
        names = {node.id: node.label for node in diagram.nodes}
        return diagram, sorted(
            f"{names[e.source]} {'>' if e.directed else '-'} {names[e.target]}" for e in diagram.edges
        )


@pytest.mark.parametrize(("stop", "tip"), [(520, 340), (520, 300), (420, 290), (360, 260)])
def test_a_head_in_the_middle_of_a_drawn_line_gives_its_direction(stop, tip):
    page = Page()
    page.box((30, 150, 140, 200), "Student")
    page.box((stop, 150, stop + 110, 200), "Teacher")
    page.arrow(140, stop, 175, tip=tip)
    assert page.parsed()[1] == ["Student > Teacher"]


def test_the_names_beside_free_arrows_are_inputs_and_outputs():
    page = Page()
    page.box((280, 130, 420, 220), "Filter")
    for start, name in ((100, "samples"), (420, "result")):
        page.arrow(start, start + 180, 175)
        page.write(start + 90, 160, name)
    assert page.parsed()[1] == ["Filter > result", "samples > Filter"]


@pytest.mark.parametrize("fill", [None, "#e1d5e7"])
def test_a_box_with_a_rule_is_named_by_its_heading(fill):
    page = Page()
    page.box((30, 140, 190, 210))
    page.box((330, 110, 520, 240))
    page.box((330, 110, 520, 145), "Stale data", fill)
    for x, y, words in (
        (110, 165, "Common"),
        (110, 185, "faults"),
        (425, 175, "missing keys"),
        (425, 197, "late events"),
    ):
        page.write(x, y, words)
    page.arrow(190, 330, 175)
    diagram, links = page.parsed()
    assert links == ["Common faults > Stale data"]
    assert [node.rows for node in diagram.nodes] == [(), ("missing keys", "late events")]


def test_an_arrow_to_a_tight_container_does_not_reach_the_box_in_it():
    page = Page()
    page.box((30, 170, 150, 220), "Client")
    page.box((330, 120, 500, 235))
    page.write(415, 138, "Collector")
    page.box((343, 165, 487, 225), "Processor", "#dae8fc")
    page.arrow(150, 330, 195)
    assert page.parsed()[1] == ["Client > Collector"]


@pytest.mark.parametrize(("has_event", "source"), [(True, ("", "ellipse")), (False, ("Approve", "rectangle"))])
def test_a_flow_starts_at_the_event_on_a_tasks_border(has_event, source):
    page = Page()
    page.box((100, 120, 260, 230), "Approve")
    page.box((440, 135, 580, 215), "Escalate")
    page.arrow(260, 440, 175)
    if has_event:
        page.event(260, 175)
    diagram, _ = page.parsed("process")
    (edge,) = diagram.edges
    assert [(node.label, node.shape) for node in diagram.nodes if node.id == edge.source] == [source]
