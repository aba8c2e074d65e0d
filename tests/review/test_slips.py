"""Ordinary moves that must not damage a parse or lose the user's place."""

import math

import pytest
from PIL import Image
from samples import drawn, links

from review.page import FOX, OWL, RABBIT, Page


def test_confirm_can_be_pressed_too_often(page):
    page.show_web(warnings=[("doubtful-link", [130, 254, 131, 340])])
    before = page.diagram
    if page.hand == "keyboard":
        page.reach("#confirm")
        page.keys("Space " * 11)
    else:
        spot = page.do("spot", "#confirm")
        for _ in range(11):
            page.do("tap" if page.hand == "touch" else "mouse.click", *spot)
    after = page.diagram
    assert [edge.confidence for edge in after.edges] == [1] * 9
    assert (after.constituents, after.warnings, page.steps) == (before.constituents, (), 9)


@pytest.mark.parametrize("hand", ["mouse", "touch"])
def test_dismiss_does_not_come_under_a_pointer_that_rests_on_the_fix(browser, hand):
    page = Page(browser, hand)
    page.show_web("A8", [("unlinked-node", [76, 159, 188, 244]), ("of-a-later-release", [0, 0, 9, 9])])
    spots = [page.do("spot", button) for button in ("#fix", "#dismiss")]
    page.press("#dismiss")
    assert [page.do("spot", button) for button in ("#fix", "#dismiss")] == spots


def test_a_second_delete_deletes_nothing(desk):
    desk.show_web()
    desk.press("#delete")
    desk.press("#delete")
    assert (len(desk.diagram.edges), len(desk.diagram.nodes)) == (8, 8)


def test_a_changed_end_takes_its_line_along(page):
    page.show_web()
    page.choose("Rabbit → Fox")
    if page.hand == "keyboard":
        page.pick("#target", "Owl")
    else:
        page.drag((594, 400), (650, 250), OWL)
    diagram = page.diagram
    assert "Rabbit > Owl" in links(diagram) and "Rabbit > Fox" not in links(diagram)
    (tip,) = (c.path[-1] for c in diagram.constituents if c.id == "A8")
    assert math.dist(tip, OWL) < 45
    assert any(c.type == "head" and math.dist(c.box[:2], tip) < 20 for c in diagram.constituents)
    drawn_tip = "(({ x, y }) => [x, y])([...marks.querySelector('[data-key=A8] polyline').points].at(-1))"
    assert page.value(drawn_tip) == pytest.approx(tip, abs=0.1)
    assert f"{tip[0]:g},{tip[1]:g}" in page.download("svg")[1].replace(" ", ",")


def test_stepping_through_a_menu_is_one_step_to_undo(page):
    page.show_web()
    before = page.diagram
    page.choose("Rabbit → Fox")
    page.do("focus", "#target")
    page.keys("ArrowUp ArrowUp ArrowUp ArrowUp")
    assert (page.selected, page.steps) == ("Rabbit → Snake", 1)
    page.press("#undo")
    assert page.diagram == before


def test_a_missed_link_is_traced_from_just_outside_its_node(page):
    page.show_web(without="A8")
    if page.hand == "keyboard":
        page.add("link", [], "Rabbit", "Fox")
    else:
        page.drag((455, 400), (520, 400), (594, 400))
    assert "Rabbit > Fox" in links(page.diagram)
    assert (len(page.diagram.edges), len(page.texts('[aria-label="Nodes"] span'))) == (9, 8)


def test_an_enlarged_picture_pans(page):
    page.show_web()
    page.press("#zoom-in")
    before = page.view
    if page.hand == "keyboard":
        page.keys("Escape Shift+ArrowRight")
    else:
        page.drag((250, 260), (230, 260), (200, 260))
    after = page.view
    assert after[0] > before[0] + 40 and after[2] - after[0] == pytest.approx(before[2] - before[0])
    assert page.steps == 0


def test_a_finger_pans_an_enlarged_picture_from_a_node_too(phone):
    phone.show_web()
    phone.press("#zoom-in")
    left = phone.view[0]
    phone.drag((130, 185), (100, 185), (60, 185))
    assert (phone.view[0], phone.steps) == (pytest.approx(left + 70, abs=2), 0)


def test_a_box_stays_as_it_is_typed(page):
    page.show_web()
    page.add("node", [(20, 20), (60, 40), (100, 60)])
    page.type("Sun\n")
    for side, number in {"left": 700, "top": 20, "right": 780, "bottom": 60}.items():
        page.fill(f"#{side}", str(number))
    page.keys("Enter")
    assert page.node("Sun").box == (700, 20, 780, 60)


def test_typing_labels_the_selected_link(page):
    page.show_web()
    before = page.diagram
    page.choose("Snake → Owl")
    page.type("fence\n")
    after = page.diagram
    assert (page.selected, page.steps) == ("Snake → Owl (fence)", 1)
    assert (links(after), after.nodes) == (links(before), before.nodes)


def test_the_focus_stays_in_the_question_while_a_file_is_read(page, tmp_path):
    (tmp_path / "next.mmd").write_text("flowchart LR\n Egg --> Larva")
    page.show_web()
    page.do("hold")
    page.open(tmp_path / "next.mmd")
    page.wait_for("Reading next.mmd", "#doing")
    page.fill("#question", "What")
    page.do("release")
    page.wait_for("Read next.mmd")
    page.type(" is")
    assert (page.focus, page.value("question.value"), page.selected) == ("question", "What is", "Egg → Larva")


def test_a_link_that_exists_is_not_added_again(page):
    page.show_web()
    page.add("link", [RABBIT, (500, 420), FOX], "Rabbit", "Fox")
    assert (page.steps, page.selected, page.status) == (0, "Rabbit → Fox", "Rabbit → Fox is there already.")


def test_a_file_that_is_opened_twice_is_kept_once_with_its_edits(page, tmp_path):
    (path := tmp_path / "plan.drawio").write_text(drawn("A > B").export("drawio"))
    page.keep()
    page.open(path)
    page.wait_for("Read plan.drawio")
    page.press("#flip")
    page.open(path)
    page.wait_for("is here already")
    assert (len(page.texts("#reviews option")), links(page.diagram)) == (1, ["B > A"])


def test_a_photo_is_said_to_hold_no_diagram(page, tmp_path):
    Image.radial_gradient("L").resize((96, 64)).save(tmp_path / "moon.jpg")
    page.keep()
    page.open(tmp_path / "moon.jpg")
    page.wait_for("Read moon.jpg")
    assert "no diagram" in page.status.lower() and "Links" not in page.status
    assert "no diagram" in page.texts("#notice")[0].lower()


@pytest.mark.parametrize("is_empty", [True, False])
def test_a_bad_files_message_is_in_view_on_a_phone(phone, tmp_path, is_empty):
    (tmp_path / "a.png").write_bytes(b"?")
    phone.keep() if is_empty else phone.show_web()
    phone.open(tmp_path / "a.png")
    phone.wait_for("a.png: ", "#status.error")
    top, bottom, right = phone.value(
        "(({ top, bottom, right }) => [top, bottom, right])(document.getElementById('status').getBoundingClientRect())"
    )
    assert 0 < top < bottom <= 800 and right <= 390


def test_an_edit_in_another_tab_leaves_this_one_in_its_place(page):
    page.show_web()
    page.choose("Rabbit → Fox")
    page.press("#zoom-in")
    view = page.view
    page.do("newTab")
    page.wait_for("Grass → Grasshopper", "#list")
    page.press("#flip")
    page.do("leaveTab", page.device)
    page.wait_for("Grasshopper → Grass", "#list")
    assert (page.selected, page.view) == ("Rabbit → Fox", pytest.approx(view))
