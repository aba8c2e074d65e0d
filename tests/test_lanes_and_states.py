"""Processes with their lanes, and state diagrams."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from stated_drawings import BLACK, arrow, drawing, ellipse, line, node, rectangle, text

import undiagram
from undiagram import geometry
from undiagram.drawing.parts import TextLine
from undiagram.drawing.stated import stated_text
from undiagram.vector_pipeline import parse_drawing


def turned(words, x, y):
    """It reads upwards."""
    quad = np.roll(geometry.corners(geometry.around(x, y, 10, 5 * len(words))), 1, axis=0)
    return stated_text([TextLine(quad, words, 1.0)])


def lanes(graph):
    names = {group.id: group.label for group in graph.groups}
    return {each.label: names.get(each.group) for each in graph.nodes if each.id not in names}


def links(graph):
    names = {each.id: each.label for each in graph.nodes}
    return sorted((names[edge.source], edge.label, names[edge.target]) for edge in graph.edges)


def test_lanes_have_turned_names_and_lie_in_their_pool():
    frame = [rectangle(300, 120, 560, 200, fill=None), line(45, 20, 45, 220), line(45, 120, 580, 120)]
    names = [turned("Shop", 32, 120), turned("Sales", 57, 70), turned("Store", 57, 170)]
    tasks = [node("Take", 150, 70), node("Pack", 150, 170), node("Send", 400, 170)]
    page = drawing(frame, names, tasks, arrow(150, 85, 150, 155), arrow(180, 170, 370, 170))
    graph = parse_drawing(page, "process").graph
    assert lanes(graph) == {"Take": "Sales", "Pack": "Store", "Send": "Store"}
    groups = {group.id: group.label for group in graph.groups}
    assert {g.label: groups.get(g.parent) for g in graph.groups} == {"Shop": None, "Sales": "Shop", "Store": "Shop"}
    assert links(graph) == [("Pack", "", "Send"), ("Take", "", "Pack")]


def test_lanes_may_run_down_between_bare_rules():
    rules, names = [line(x, 20, x, 400) for x in (20, 220, 420)], [text("Buyer", 120, 32), text("Seller", 320, 32)]
    tasks = [node("Order", 120, 100), node("Quote", 320, 100), node("Ship", 320, 300)]
    page = drawing(rules, names, tasks, arrow(150, 100, 290, 100), arrow(320, 115, 320, 285))
    assert lanes(parse_drawing(page, "process").graph) == {"Order": "Buyer", "Quote": "Seller", "Ship": "Seller"}


def test_a_process_without_lanes_gets_none():
    page = drawing(node("Take", 150, 70), node("Pack", 400, 70), arrow(180, 70, 370, 70), text("Orders", 40, 70))
    graph = parse_drawing(page, "process").graph
    assert not graph.groups
    assert links(graph) == [("Take", "", "Pack")]


@pytest.fixture(scope="module")
def pools():
    page = Image.new("RGB", (1500, 640), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(28)
    for top, name in ((20, "Customer"), (340, "Kitchen")):
        pen.rectangle((20, top, 1480, top + 280), None, "black", 3)
        pen.line((80, top, 80, top + 280), "black", 3)
        strip = Image.new("RGB", (260, 44), "white")
        ImageDraw.Draw(strip).text((130, 22), name, "black", font, "mm")
        page.paste(strip.rotate(90, expand=True), (28, top + 10))
    for x, y, name in ((480, 160, "Order pizza"), (1200, 160, "Eat pizza"), (480, 480, "Bake pizza")):
        pen.rounded_rectangle((x - 110, y - 70, x + 110, y + 70), 20, None, "black", 4)
        pen.text((x, y), name, "black", font, "mm")
    pen.ellipse((164, 124, 236, 196), None, "black", 3)
    pen.text((200, 224), "Hungry", "black", font, "mm")
    pen.polygon([(790, 160), (840, 110), (890, 160), (840, 210)], None, "black", 4)
    pen.line((824, 144, 856, 176), "black", 8)
    pen.line((824, 176, 856, 144), "black", 8)
    for start, stop in ((236, 370), (590, 790), (890, 1090)):
        pen.line((start, 160, stop, 160), "black", 3)
        pen.polygon([(stop, 160), (stop - 20, 150), (stop - 20, 170)], "black")
    pen.line((480, 230, 480, 410), "black", 3)
    pen.polygon([(480, 410), (470, 390), (490, 390)], "black")
    return page.reduce(2)


def test_a_picture_gives_pools_events_and_gateways(pools):
    graph = undiagram.parse(pools, kind="process")
    assert lanes(graph) == {
        **dict.fromkeys(("Hungry", "Order pizza", "", "Eat pizza"), "Customer"),
        "Bake pizza": "Kitchen",
    }
    shapes = {each.label: each.shape for each in graph.nodes}
    assert (shapes["Hungry"], shapes[""]) == ("ellipse", "diamond")
    assert len(graph.edges) == 4


def test_a_start_has_no_name_and_the_text_beside_it_labels_its_transition():
    start = [ellipse(50, 100, 14, 14, fill=BLACK), text("power on", 62, 86)]
    page = drawing(start, node("Idle", 200, 100), arrow(57, 100, 170, 100))
    graph = parse_drawing(page, "state").graph
    assert links(graph) == [("", "power on", "Idle")]
    assert {each.label: each.shape for each in graph.nodes}[""] == "ellipse"


def test_states_nest_and_have_rows():
    outer = [rectangle(350, 150, 300, 200), line(200, 72, 500, 72), text("Running", 350, 61)]
    busy = [rectangle(430, 160, 90, 50), line(385, 155, 475, 155), text("Busy", 430, 146), text("do / work", 430, 168)]
    arrows = [arrow(110, 150, 200, 150), arrow(300, 170, 385, 170)]
    graph = parse_drawing(drawing(node("Off", 80, 150), outer, node("Idle", 270, 170), busy, arrows), "state").graph
    assert lanes(graph) == {"Off": None, "Idle": "Running", "Busy": "Running"}
    assert links(graph) == [("Idle", "", "Busy"), ("Off", "", "Running")]
    assert {each.label: each.rows for each in graph.nodes}["Busy"] == ("do / work",)
