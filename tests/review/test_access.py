"""The page on a small screen, with assistive tools, and with a large diagram."""

import pytest
from samples import blob, drawn, related

from review.page import Page, document_of
from undiagram import Arrow, Canvas, Diagram, Text

OVERFLOWING = """[...document.querySelectorAll("body :not(svg *, #cards *, option)")]
    .filter((each) => each.getBoundingClientRect().right > 390).map((each) => each.id || each.tagName)"""


def states(page):
    """Between them, these show every part of the page."""
    page.keep()
    yield "empty"
    warning = {"code": "doubtful-link", "message": "A long message. " * 9, "box": [500, 100, 500, 900]}
    document = document_of(drawn(f"A > {'Long' * 30}", title="Title")) | {"kind": "class", "warnings": [warning]}
    page.keep(*({"key": [1, name], "value": {"diagram": document, "past": [], "future": []}} for name in "ab"))
    page.press("#show-preview")
    page.do("until", "preview.ariaBusy === 'false'")
    yield "warning and preview"
    page.press("#show-preview")
    page.press("#next")
    yield "link"
    page.press("#next")
    yield "node"
    page.press("#add-link")
    page.press("#show-help")
    yield "tool and help"
    page.keys("Escape")


@pytest.mark.parametrize(("hand", "colours"), [("mouse", "light"), ("touch", "dark")])
def test_axe_finds_nothing_and_a_phone_shows_the_whole_width(browser, hand, colours):
    page = Page(browser, hand)
    page.do("emulateMedia", {"colorScheme": colours})
    for state in states(page):
        if hand == "mouse" or state in ("warning and preview", "tool and help"):  # which have every colour
            assert page.do("axe") == [], state
        if hand == "touch":
            assert (page.value("document.documentElement.scrollWidth"), page.value(OVERFLOWING)) == (390, []), state


def grid(across, down):
    constituents, relationships = [], []
    for n in range(across * down):
        x, y = 20 + 150 * (n % across), 20 + 150 * (n // across)
        constituents.append(blob(f"B{n}", (x, y, x + 90, y + 60)))
        constituents.append(Text(id=f"T{n}", box=(x + 10, y + 20, x + 80, y + 40), text=f"Step {n}"))
        relationships.append(related("label", f"T{n}", f"B{n}"))
        if n % across:
            constituents.append(Arrow(id=f"A{n}", path=[(x - 60, y + 30), (x, y + 30)]))
            relationships.append(related("link", f"B{n - 1}", f"B{n}", connector=f"A{n}", directed=True))
    canvas = Canvas(width=150 * across, height=150 * down)
    return Diagram(canvas=canvas, constituents=constituents, relationships=relationships)


def test_a_diagram_of_200_nodes_drags_smoothly(desk):
    """A move takes a few calls for each node, and nothing is drawn anew until the drag ends."""
    desk.show(grid(20, 10))
    desk.choose("Step 0")
    desk.press("#zoom-in")
    desk.value("""{
        window.redrawn = 0;
        const watcher = new MutationObserver(() => (redrawn += 1));
        for (const part of [marks, labels, list]) watcher.observe(part, { childList: true });
    }""")
    left = desk.view[0]
    for x, y, by in [(65, 50, 11), (440, 425, -11)]:  # a node, then the picture
        calls = desk.do("callsOfDrag", [(x + by * n, y + by * n) for n in range(5)])
        assert 0 < max(calls) < 50 * 200
    assert (desk.value("redrawn"), desk.view[0]) == (1, pytest.approx(left + 44, abs=3))
    assert desk.node("Step 0").box[:2] == pytest.approx((64, 64), abs=3)
