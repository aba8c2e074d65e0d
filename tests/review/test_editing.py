"""Each kind of correction, by mouse, keyboard and touch."""

from dataclasses import replace

import pytest
from samples import blob, drawn, links, related

from review.page import FOX, OWL, document_of
from undiagram import Arrow, Canvas, Diagram, Text


def width(box):
    return box[2] - box[0]


def test_zooming_keeps_its_spot_and_fit_shows_everything_again(page):
    page.show_web()
    page.choose("Fox")
    whole = page.view
    if page.hand == "mouse":
        page.do("wheel", FOX, -300)
        page.do("until", "document.getElementById('zoom-out').ariaDisabled === 'false'")
    elif page.hand == "touch":
        page.do("touchDrag", [(586, 390), (556, 390), (526, 390)], [(706, 390), (736, 390), (766, 390)])
    else:
        page.keys("+")
    near = page.view
    assert width(near) == pytest.approx(width(whole) / 2, rel=0.05)
    assert near[0] < FOX[0] < near[2] and near[1] < FOX[1] < near[3]
    page.press("#fit")
    assert (page.view, page.steps) == (pytest.approx(whole), 0)


def test_a_box_is_moved_and_resized_and_its_lines_follow(page):
    page.show_web()
    if page.hand == "keyboard":
        page.choose("Fox")
        for side, number in {"right": 800, "bottom": 360, "left": 714.7, "top": 279.3}.items():
            page.fill(f"#{side}", str(number))
        page.keys("Enter")
    else:
        page.drag(FOX)
        page.drag(FOX, (700, 350), (746, 310))
        page.drag((777, 341), (790, 350), (800, 360))
    assert page.node("Fox").box == pytest.approx((714.7, 279.3, 800, 360), abs=3)
    tips = [c.path[-1] for c in page.diagram.constituents if c.id in ("A4", "A8")]
    assert [x for x, _ in tips] == pytest.approx([714.7] * 2, abs=3)


def test_a_name_is_typed_on_the_picture_and_escape_takes_it_back(page):
    page.show_web()
    if page.hand == "keyboard":
        page.choose("Owl")
        page.keys("Enter")
    else:
        page.do("doubleTap" if page.hand == "touch" else "doubleClick", OWL)
    page.do("until", "document.activeElement.id === 'rename'")
    page.type("Barn owl\nHawk")
    assert "Hawk" in page.texts("#labels text")
    page.keys("Escape")
    assert ("Snake > Barn owl" in links(page.diagram), page.steps, page.focus) == (True, 1, "list")


def test_nodes_are_merged_and_split(page):
    page.show_web()
    page.choose("Fox")
    page.press("#merge")
    if page.hand == "keyboard":
        page.pick("#second", "Owl")
        page.press("#apply")
    else:
        page.drag(OWL)
    assert {"Snake > Owl Fox", "Rabbit > Owl Fox"} <= set(links(page.diagram))

    page.show(drawn("Start > Cut Paste"))
    page.choose("Cut Paste")
    page.press("#split-across")
    assert page.node("Cut").box[2] == page.node("Paste").box[0]
    assert len(page.diagram.edges) == 1


def test_a_text_changes_its_role_and_gets_a_leader_line(page):
    page.show_web()
    page.choose("Meadow food web")
    page.pick("#role", "label of the link")
    page.pick("#subject", "Snake → Owl")
    assert (page.diagram.title, [edge.label for edge in page.diagram.edges if edge.label]) == ("", ["Meadow food web"])
    page.press("#add-text")
    page.press("#apply") if page.hand == "keyboard" else page.drag((720, 440), (750, 450), (790, 465))
    page.type("ear\n")
    page.add("leader", [(755, 452), (700, 400), (665, 370)], "ear", "Fox")
    assert page.node("ear").part_of == page.node("Fox").id


def test_a_lane_holds_the_nodes_in_its_box(page):
    page.show_web()
    page.pick("#kind", "process")
    page.add("group", [(60, 345), (400, 400), (760, 470)])
    page.type("Ground\n")
    if page.hand == "keyboard":
        for side, number in {"left": 60, "right": 760, "bottom": 470, "top": 345}.items():
            page.fill(f"#{side}", str(number))
        page.keys("Enter")
    diagram = page.diagram
    assert (diagram.kind, [group.label for group in diagram.groups]) == ("process", ["Ground"])
    assert [node.label for node in diagram.nodes if node.group] == ["Grass", "Rabbit", "Fox"]


def test_a_class_gets_rows_markers_and_a_multiplicity(page):
    page.show(document_of(drawn("Dog > Animal")) | {"kind": "class"})
    page.pick("#target-marker", "triangle")
    page.pick("#source-marker", "diamond")
    page.fill("#source-multiplicity", "0..*\n")
    page.choose("Animal")
    page.fill("#rows", "+name\n+run()")
    (edge,) = page.diagram.edges
    assert (edge.markers, edge.multiplicities) == (("diamond", "triangle"), ("0..*", ""))
    assert (page.node("Animal").rows, page.steps) == (("+name", "+run()"), 4)


@pytest.mark.parametrize("turn", [(-1, 0, 1000, 0, -1, 1000), (0, 1, 0, -1, 0, 1000)])
def test_rows_keep_their_order_in_a_turned_photo(desk, turn):
    document = document_of(drawn("Dog > Animal")) | {"kind": "class"}
    document["canvas"]["straightening"] = [*turn, 0, 0, 1]
    desk.show(document)
    desk.choose("Animal")
    desk.fill("#rows", "a\nb\nc")
    desk.keys("Tab")
    assert (desk.node("Animal").rows, desk.value("rows.value")) == (("a", "b", "c"), "a\nb\nc")


def conversation():
    messages = [("ask", "B0", "B1", 100, 300), ("reply", "B1", "B0", 300, 100)]
    constituents = [blob("B0", (50, 20, 150, 60)), blob("B1", (250, 20, 350, 60))]
    constituents += [Text(id="T0", box=(70, 30, 130, 50), text="Ann"), Text(id="T1", box=(270, 30, 330, 50), text="Bo")]
    relationships = [related("label", "T0", "B0"), related("label", "T1", "B1")]
    for n, (words, source, target, start, stop) in enumerate(messages):
        y = 120 + 100 * n
        constituents += [Arrow(id=f"A{n}", path=[(start, y), (stop, y)])]
        constituents += [Text(id=f"L{n}", box=(170, y - 22, 230, y - 2), text=words)]
        relationships += [related("link", source, target, connector=f"A{n}", directed=True)]
        relationships += [related("descriptor", f"L{n}", f"A{n}")]
    canvas = Canvas(width=400, height=300)
    return replace(Diagram(canvas=canvas, constituents=constituents, relationships=relationships), kind="sequence")


def test_messages_change_their_order(page):
    page.show(conversation())
    page.choose("2. Bo → Ann (reply)")
    page.keys("Alt+ArrowUp") if page.hand == "keyboard" else page.press("#earlier")
    assert ([edge.label for edge in page.diagram.edges], page.selected) == (["reply", "ask"], "1. Bo → Ann (reply)")


def test_a_traced_message_takes_its_place_by_its_height(desk):
    desk.show(conversation())
    desk.drag((102, 170), (200, 171), (297, 170))
    desk.type("wait\n")
    assert [edge.label for edge in desk.diagram.edges] == ["ask", "wait", "reply"]


def test_shortcuts_are_enough_and_undo_takes_it_all_back(desk):
    desk.show(original := drawn("Egg > Larva"))
    desk.keys("Alt+f t o Enter Alt+n Enter P u p a Enter Alt+l Tab Home Tab Enter")
    edited = desk.diagram
    assert desk.texts("#list .link span") == ["Larva → Egg (to)", "Pupa → Egg"]
    desk.keys("Control+z " * 5)
    assert desk.diagram == original
    desk.keys("Control+Shift+z " * 5)
    assert desk.diagram == edited


def test_doubtful_links_come_first_and_keep_their_rows(desk):
    document = document_of(drawn("A > B; B > C; C > D"))
    for link, confidence in zip(document["relationships"][-3:], (0.99, 0.3, 0.6), strict=True):
        link["confidence"] = confidence
    desk.show(document)
    assert desk.texts("#list .doubtful span") == ["B → C", "C → D"]
    desk.keys("Space Alt+f")
    assert desk.texts("#list .link span") == ["B → C", "D → C", "A → B"]
    assert desk.texts("#marks .end title") == ["C", "D"]


def test_nodes_of_one_name_can_be_told_apart(desk):
    desk.show(drawn("A > B; B > ?"))
    desk.choose("A")
    desk.type("B\n")
    assert desk.texts('[aria-label="Nodes"] span') == ["B [B0]", "B [B1]", "Unnamed [B2]"]


def test_names_and_link_labels_are_on_the_picture_until_they_are_turned_off(page):
    page.show(drawn("Ready >yes> Go"))
    assert sorted(page.texts("#labels text")) == ["Go", "Ready", "yes"]
    shown = []
    for _ in range(2):
        page.press("#names")
        shown.append(page.value("labels.getBoundingClientRect().width > 0"))
    assert shown == [False, True]


def test_the_legend_has_the_colour_of_every_mark(desk):
    desk.show_web(warnings=[("unexplained-ink", [0, 0, 9, 9])])
    colours = "(all) => [...document.querySelectorAll(all[0])].map((one) => getComputedStyle(one, all[1])[all[2]])"
    marks = set(desk.do("call", colours, ["#marks :is(polygon, polyline)", None, "stroke"]))
    legend = desk.do("call", colours, ["#legend li", "::before", "borderTopColor"])
    assert len(marks) == 4 and marks < set(legend) and len(set(legend)) == len(legend)
