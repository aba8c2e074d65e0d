"""Warnings come first, and each has its likely fix."""

import pytest
from samples import every_kind, links

from review.page import FOX, RABBIT, document_of, food_web

MISSED = [455, 393, 595, 407]  # the line from the rabbit to the fox, A8
DOUBTED = [130, 254, 131, 340]  # the line from the grass to the grasshopper
WHOLE = [0, 0, 820, 490]


def codes(page):
    return [warning.code for warning in page.diagram.warnings]


def test_warnings_are_stepped_through_and_fixed_with_one_key(page):
    page.show_web("A8", [("of-a-later-release", WHOLE), ("unexplained-ink", MISSED), ("doubtful-link", DOUBTED)])
    assert (page.selected, page.texts("#fix")) == ("About of-a-later-release.", ["No likely fix"])
    whole = page.view
    page.keys("Enter ArrowDown") if page.hand == "keyboard" else page.press("#next")
    view = page.view
    assert view[0] < MISSED[0] < MISSED[2] < view[2] and view[2] - view[0] < 0.6 * (whole[2] - whole[0])
    assert page.texts("#fix") == ["Link Rabbit → Fox"]
    for _ in range(2):
        page.keys("Enter") if page.hand == "keyboard" else page.press("#fix")
    assert codes(page) == ["of-a-later-release"]
    page.keys("Space") if page.hand == "keyboard" else page.press("#dismiss")
    diagram = page.diagram
    assert sorted(links(diagram)).count("Rabbit > Fox") == 1 and min(edge.confidence for edge in diagram.edges) > 0.8
    assert (diagram.warnings, page.view, page.steps) == ((), pytest.approx(whole), 3)
    assert "No warnings are left" in page.status


@pytest.mark.parametrize(
    ("code", "box", "label", "then"),
    [
        ("loose-end", [450, 395, 460, 405], "Link from Rabbit…", FOX),
        ("lone-head", [580, 393, 595, 407], "Link to Fox…", RABBIT),
        ("unlinked-node", [363, 359, 435, 429], "Link from Rabbit…", FOX),
    ],
)
def test_a_line_with_one_known_end_needs_one_click(desk, code, box, label, then):
    desk.show_web("A8", [(code, box)])
    assert desk.texts("#fix") == [label]
    desk.keys("Enter")
    desk.drag(then)
    assert ("Rabbit > Fox" in links(desk.diagram), codes(desk)) == (True, [])


def test_a_line_that_was_found_but_not_attached_is_joined(desk):
    document = food_web(warnings=[("loose-end", [590, 395, 600, 405])])
    document["relationships"] = [r for r in document["relationships"] if r["connector"] != "A8"]
    desk.show(document)
    desk.keys("Enter")
    assert "Rabbit > Fox" in links(desk.diagram)
    assert [c.id for c in desk.diagram.constituents] == [c["id"] for c in document["constituents"]]


@pytest.mark.parametrize("code", ["unread-text", "unknown-script"])
def test_an_unread_text_is_typed(desk, code):
    desk.show_web(warnings=[(code, [633, 432, 668, 451]), (code, [20, 20, 90, 40])])
    desk.type("\nЛиса\n")
    desk.keys("Home")
    desk.type("\nSun\n")
    assert ("Rabbit > Лиса" in links(desk.diagram), desk.node("Sun").box, codes(desk)) == (True, (20, 20, 90, 40), [])


def test_a_doubtful_kind_is_chosen(desk):
    desk.show_web(warnings=[("doubtful-kind", WHOLE)])
    desk.keys("Enter ArrowDown")
    assert (desk.diagram.kind, codes(desk)) == ("tree", [])


@pytest.mark.parametrize(("keys", "left"), [("Alt+f", ["Grasshopper > Grass"]), ("Delete", [])])
def test_a_doubted_link_is_flipped_or_deleted_from_its_warning(desk, keys, left):
    desk.show_web(warnings=[("doubtful-link", DOUBTED)])
    desk.keys(keys)
    assert [link for link in links(desk.diagram) if {*link.split(" > ")} == {"Grass", "Grasshopper"}] == left
    assert codes(desk) == []


@pytest.mark.parametrize(
    ("box", "label"),
    [
        ([614.7, 359.3, 677.2, 421.6], "Link from Fox…"),  # a node
        (MISSED, "Link Rabbit → Fox"),
        ([480, 200, 500, 220], "Confirm the link"),  # a head
    ],
)
def test_a_doubt_puts_a_link_in_hand_only_if_it_is_about_that_link(desk, box, label):
    desk.show_web("A8", [("doubtful-link", box)])
    assert desk.texts("#fix") == [label]
    desk.keys("Delete")
    assert len(desk.diagram.edges) == (7 if label == "Confirm the link" else 8)


def test_a_doubted_leader_line_becomes_a_link(desk):
    warning = {"code": "doubtful-link", "message": "?", "box": [175, 40, 325, 245]}
    desk.show(document_of(every_kind()) | {"warnings": [warning]})
    desk.keys("Enter")
    assert ("leg > Frog" in links(desk.diagram), desk.node("leg").part_of) == (True, None)


def test_a_new_link_runs_towards_a_stray_head_or_the_other_way_on_request(desk):
    desk.show_web("A8", [("unexplained-ink", MISSED), ("lone-head", [450, 393, 465, 407])])
    assert desk.texts("#fix") == ["Link Fox → Rabbit"]
    desk.keys("Alt+f")
    assert ("Rabbit > Fox" in links(desk.diagram), len(desk.diagram.edges), desk.steps) == (True, 9, 1)


def test_an_edit_settles_the_warnings_that_it_answers_and_no_others(desk):
    owl = [693, 89, 746, 152]
    warnings = [("unexplained-ink", MISSED), ("lone-head", [580, 393, 595, 407]), ("unlinked-node", owl)]
    desk.show_web("A8", [*warnings, ("doubtful-link", DOUBTED), ("unknown-script", WHOLE)])
    desk.drag((455, 400), (520, 400), (594, 400))
    assert codes(desk) == ["unlinked-node", "doubtful-link", "unknown-script"]
    desk.choose("Owl")
    desk.keys("Delete")
    desk.choose("Mouse")
    desk.type("Vole\n")
    assert codes(desk) == ["doubtful-link", "unknown-script"]
    desk.keys("Control+z " * 3)
    assert len(codes(desk)) == 5
