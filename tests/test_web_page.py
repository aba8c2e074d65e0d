"""The review page, in Chromium, against a real server."""

import base64
import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from office_files import damaged, drawn_slides
from samples import AWKWARD_LABELS, drawn, every_kind, labelled_everywhere, links
from test_editors import jumbles, workshop

import undiagram
from undiagram import Diagram
from undiagram.formats import SUFFIXES, dpg

TESTS = Path(__file__).parent
EXAMPLE = TESTS.parent / "examples/food-web.png"
LINKS, THINGS = ('[aria-label^="Links, doubtful"] span', '[aria-label="Nodes and texts"] span')


@pytest.fixture(scope="module")
def browser(address):
    command = ["node", TESTS / "editors/review.js", shutil.which("chromium") or "chromium", address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as driver:

        def act(*action):
            print(json.dumps(action, default=str), file=driver.stdin, flush=True)
            reply = json.loads(driver.stdout.readline())
            assert not reply["faults"]
            return reply["result"]

        act("start")
        yield act


@pytest.fixture
def page(browser):
    browser("start")
    return browser


def wait_for(page, words, where="#status"):
    page("waitForSelector", f"{where}:has-text({json.dumps(words, ensure_ascii=False)})")


def hand_over(page, name, content, by="drop"):
    script = """([name, content, by]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
        const fields = { bubbles: true, dataTransfer: data, clipboardData: data };
        document.body.dispatchEvent(by === "drop" ? new DragEvent(by, fields) : new ClipboardEvent(by, fields));
    }"""
    page("call", script, [name, base64.b64encode(content).decode(), by])


def show(page, diagram, name="sample"):
    hand_over(page, f"{name}.dpg.json", diagram.export("dpg").encode())
    wait_for(page, f"Read {name}.dpg.json")


def press(page, keys):
    for key in keys.split():
        page("keyboard.press", key)


def downloaded(page):
    return dpg.read(page("download", "dpg")[1].encode(), Diagram)


def test_corrections_reach_every_export_and_answer(page, tmp_path):
    page("setInputFiles", "#file", EXAMPLE)
    wait_for(page, "Links: 9")
    page("click", "#list >> text=Snake → Owl")
    press(page, "f")
    page("drag", [(650, 390)])
    press(page, "Enter")
    page("keyboard.type", "Red wolf")
    press(page, "Enter")
    page("drag", [(650, 390), (770, 300), (720, 120)])
    page("click", "#list >> text=Grass → Mouse")
    press(page, "Delete")
    expected = [link.replace("Fox", "Red wolf") for link in links(undiagram.parse(EXAMPLE))]
    expected = sorted({*expected, "Owl > Snake", "Red wolf > Owl"} - {"Snake > Owl", "Grass > Mouse"})
    files = dict(page("download", format) for format in SUFFIXES)
    edited = dpg.read(files["food-web.dpg.json"].encode(), Diagram)
    assert links(edited) == expected
    assert any(c.type == "arrow" and math.dist(c.path[1], (770, 300)) < 2 for c in edited.constituents)
    assert list(files) == [f"food-web{suffix}" for suffix in SUFFIXES.values()]
    assert all("wolf" in text and "Fox" not in text.split() for text in files.values())
    assert all("data:image/" in files[f"food-web.{ending}"] for ending in ("svg", "drawio", "excalidraw"))
    (tmp_path / "a.json").write_text(files["food-web.ai2d.json"], "utf-8")
    assert links(undiagram.load(tmp_path / "a.json", format="ai2d")) == expected

    page("selectOption", "#format", "mermaid")
    page("click", "#copy")
    wait_for(page, "Copied")
    assert page("evaluate", "navigator.clipboard.readText()") == files["food-web.mmd"]

    page("fill", "#question", "What eats the red wolf?")
    press(page, "Enter")
    wait_for(page, "Owl", "#answer strong")
    assert set(page("texts", "#marks .evidence title")) == {"Red wolf", "Owl", "Red wolf → Owl"}


def test_doubtful_links_come_first_and_stay_put_when_confirmed(page):
    document = json.loads(drawn("A > B; B > C; C > D").export("dpg"))
    for link, confidence in zip(document["relationships"][-3:], (0.99, 0.3, 0.6), strict=True):
        link["confidence"] = confidence
    show(page, dpg.from_document(document, Diagram))
    assert page("texts", "#list .doubtful span") == ["B → C", "C → D"]
    press(page, "c")
    assert page("texts", LINKS) == ["B → C", "C → D", "A → B"]
    assert page("texts", "#list .doubtful span") == page("texts", "#list .selected span") == ["C → D"]


def test_a_corrected_link_keeps_its_row_among_equals_and_shows_its_ends(page):
    show(page, drawn("A > B; B > C; C > D"))
    press(page, "f")
    page("selectOption", "#target", {"label": "D"})
    assert page("texts", LINKS) == ["B → D", "B → C", "C → D"]
    assert page("texts", "#marks .end title") == ["B", "D"]


def test_zoom_enlarges_the_picture_and_follows_the_selection(page):
    script = """() => {
        const box = (selector) => document.querySelector(selector).getBoundingClientRect();
        const [view, mark] = [box("#frame"), box("#marks .selected")];
        return [mark.width, mark.x > view.x && mark.y > view.y && mark.right < view.right && mark.bottom < view.bottom];
    }"""
    show(page, drawn("A > B; B > C; C > D"))
    press(page, "End")
    width, _ = page("call", script, None)
    press(page, "+ + ArrowUp")
    zoomed, is_seen = page("call", script, None)
    assert zoomed > 3 * width and is_seen
    page("drag", [(470, 800), (530, 850)])
    assert downloaded(page).constituents[-1].box == pytest.approx((470, 800, 530, 850), abs=1)


def test_nodes_of_one_name_can_be_told_apart(page):
    show(page, drawn("A > B; B > ?"))
    press(page, "ArrowDown ArrowDown Enter B Enter")
    assert page("texts", THINGS) == ["B [B0]", "B [B1]", "Unnamed [B2]"]


def test_the_keyboard_is_enough_and_undo_takes_it_all_back(page):
    original = drawn("Egg > Larva")
    show(page, original)
    press(page, "f Enter t o Enter n P u p a Enter l End Tab Home Tab Enter")
    assert page("texts", LINKS) == ["Larva → Egg (to)", "Pupa → Egg"]
    edited = downloaded(page)
    press(page, "Control+z " * 5)
    assert downloaded(page) == original
    press(page, "Control+Shift+z " * 5)
    assert downloaded(page) == edited


def test_fields_change_ends_heads_and_boxes(page):
    show(page, drawn("A > B; B > C"))
    page("selectOption", "#target", {"label": "C"})
    page("selectOption", "#heads", "2")
    page("drag", [(400, 450), (600, 550)])
    press(page, "D Enter Enter E Escape")
    page("fill", '[aria-label="Right"]', "700")
    press(page, "Tab")
    edited = downloaded(page)
    assert links(edited) == ["A > C", "B > C", "C > A"]
    assert [node.box for node in edited.nodes if node.label == "D"] == [pytest.approx((400, 450, 700, 550), abs=3)]


def test_escape_returns_to_the_list(page):
    show(page, drawn("A > B"))
    press(page, "/ Escape f l Escape Enter x Enter")
    assert page("texts", LINKS) == ["B → A (x)"]


def test_a_click_after_typing_a_box_counts_and_a_flat_drag_adds_nothing(page):
    show(page, drawn("A > B"))
    page("drag", [(100, 300), (300, 300)])
    page("click", "#row-B0")
    page("fill", '[aria-label="Right"]', "700")
    page("click", "#row-B1")
    assert page("texts", "#list .selected span") == ["B"]
    assert [c.box[2] for c in downloaded(page).constituents if c.type == "blob"] == [700, pytest.approx(540)]


def test_a_drawio_file_is_called_exact_only_until_it_is_edited(page):
    hand_over(page, "plan.drawio", drawn("A > B").export("drawio").encode())
    wait_for(page, "Read plan.drawio")
    press(page, "f")
    assert "exact" not in page("download", "mermaid")[1]
    press(page, "Control+z")
    assert downloaded(page).origin.exact


def test_a_reload_another_picture_and_another_tab_lose_no_edits(page):
    show(page, drawn("A > B"), "first")
    press(page, "f Enter x")
    page("reload")
    wait_for(page, "B → A (x)", "#list")
    page("newTab")
    wait_for(page, "B → A (x)", "#list")
    page("click", "#undo")
    show(page, drawn("C > D"), "second")
    page("firstTab")
    wait_for(page, "second", "#reviews")
    assert page("texts", LINKS) == ["B → A"]
    page("reload")
    wait_for(page, "B → A", "#list")
    page("click", "#forget")
    wait_for(page, "Removed first")
    assert (page("texts", LINKS), len(page("texts", "#reviews option"))) == (["C → D"], 1)


def test_a_review_stored_by_version_1_opens(page):
    before, after = (json.loads(drawn(arrows).export("dpg")) for arrows in ("A > B", "B > A"))
    script = """(review) => new Promise((resolve) => {
        indexedDB.open("undiagram", 1).onsuccess = ({ target }) => {
            const reviews = target.result.transaction("reviews", "readwrite").objectStore("reviews");
            reviews.put(review, [1700000000000, "old.png"]);
            reviews.transaction.oncomplete = () => resolve();
        };
    })"""
    page("call", script, {"picture": None, "diagram": after, "past": [before], "future": []})
    page("reload")
    wait_for(page, "B → A", "#list")
    page("click", "#undo")
    assert page("download", "mermaid") == ["old.mmd", drawn("A > B").export()]


def test_a_bad_file_gets_one_line_and_leaves_the_review_alone(page):
    hand_over(page, "pasted.png", EXAMPLE.read_bytes(), by="paste")
    wait_for(page, "Links: 9")
    for name, content, cause in [("a.png", b"?", "not a PNG"), ("b.json", b"?", "not JSON"), ("c.json", b"{}", "dpg")]:
        hand_over(page, name, content)
        wait_for(page, f"{name}: ", "#status.error")
        assert cause in (message := page("textContent", "#status")) and "picture:" not in message
    assert len(page("texts", LINKS)) == 9


def test_a_slow_store_does_not_close_a_diagram_that_was_opened_meanwhile(page):
    page("addInitScript", SLOW_FIRST_READ)
    page("reload")
    show(page, drawn("A > B"))
    page("evaluate", "finishReading()")
    assert len(page("texts", LINKS)) == 1


def test_diagram_text_stays_text(page):
    show(page, labelled_everywhere("plain"))
    page("click", "#row-B1")
    count = "() => document.querySelectorAll('*').length"
    elements = page("call", count, None)
    for label in [*AWKWARD_LABELS, '<img src="x" onerror="alert(1)">']:
        page("fill", "#name", label)
        assert page("texts", "#row-B1 span, [data-key=B1] > title, [data-key=B1] > text") == [label] * 3
        assert page("call", count, None) == elements
    page("fill", "#question", "What comes before other?")
    press(page, "Enter")
    wait_for(page, "onerror", "#answer")
    assert page("texts", "#answer strong") == [label]
    assert label in [node.label for node in downloaded(page).nodes]


SLOW_FIRST_READ = """
const { set } = Object.getOwnPropertyDescriptor(IDBTransaction.prototype, "oncomplete");
Object.defineProperty(IDBTransaction.prototype, "oncomplete", {
    set(done) {
        if (window.finishReading) set.call(this, done);
        else window.finishReading = done;
    },
});"""

EDIT = """async ([diagram, steps]) => {
    const [view, link, thing] = await Promise.all(
        ["view", "link-edits", "thing-edits"].map((name) => import(`/page/${name}.js`)),
    );
    for (const [name, a, b, words] of steps) {
        const pick = (items, n) => items[n % items.length];
        const line = pick(view.links(diagram), a), [one, other] = [a, b].map((n) => pick(view.things(diagram), n));
        diagram = {
            flip: () => line && link.flip(diagram, line),
            heads: () => line && link.redraw(diagram, line, { heads: b % 3 }),
            retarget: () => line && link.redraw(diagram, line, { target: other.key }),
            label: () => line && link.rename(diagram, line, words),
            unlink: () => line && link.remove(diagram, line),
            link: () => one && link.add(diagram, one.key, other.key),
            rename: () => one && thing.rename(diagram, one, words),
            move: () => one && thing.place(diagram, one, [a, b, b, a]),
            delete: () => one && thing.remove(diagram, one),
            add: () => thing.add(diagram, [a, b, 2 * a, 2 * b]),
        }[name]() ?? diagram;
    }
    const names = Object.fromEntries(view.things(diagram).map((each) => [each.key, each.name]));
    return [diagram, names, view.links(diagram).map((each) => [each.source, each.target, each.name, each.heads])];
}"""
NAMES = "flip heads retarget label unlink link rename move delete add".split()
STEPS = st.tuples(st.sampled_from(NAMES), st.integers(0, 30), st.integers(0, 30), st.sampled_from(["", "<b>", "a b"]))
SAMPLES = st.sampled_from([every_kind(), workshop(), labelled_everywhere("x"), drawn("A >yes> B; B -- C; C > C")])


def edited(browser, diagram, steps):
    document, names, lines = browser("call", EDIT, [json.loads(diagram.export("dpg")), steps])
    return dpg.from_document(document, Diagram), names, lines


@settings(max_examples=80)
@given(SAMPLES, st.lists(STEPS, max_size=12))
def test_after_any_edits_the_page_shows_what_is_exported(browser, diagram, steps):
    diagram, names, lines = edited(browser, diagram, steps)
    assert {(node.id, node.label) for node in diagram.nodes} <= set(names.items())
    shown = {(source, target, name, heads > 0) for source, target, name, heads in lines}
    shown |= {(target, source, name, True) for source, target, name, heads in lines if heads == 2}
    assert shown == {(edge.source, edge.target, edge.label, edge.directed) for edge in diagram.edges}
    heads = {c.id for c in diagram.constituents if c.type == "head"}
    assert heads == {r.destination for r in diagram.relationships if r.kind == "head"}
    assert all(diagram.export(format) for format in ("ai2d", "svg", "drawio"))


@given(jumbles(), st.lists(STEPS, min_size=1, max_size=12))
def test_edits_keep_any_graph_valid(browser, diagram, steps):
    assert edited(browser, diagram, steps)[0].canvas == diagram.canvas  # reading it back validates it


def test_a_flip_moves_the_head_to_the_other_end(browser):
    diagram, _, _ = edited(browser, every_kind(), [("flip", 0, 0, "")])
    (head,) = (c for c in diagram.constituents if c.type == "head")
    (arrow,) = (c for c in diagram.constituents if c.id == "A0")
    assert (arrow.path, head.angle, head.box[0] < 320 < head.box[2]) == (((200, 190), (320, 190)), 0, True)
    assert "Frog > Fly" in links(diagram)


def test_a_document_asks_which_of_its_diagrams_to_open(page):
    page("call", "() => { window.prompt = (question) => question.match(/: 1.1, (.*)$/)[1]; }", None)
    hand_over(page, "deck.pptx", deck := drawn_slides(("Egg", "Larva"), ("Seed", "Plant")))
    wait_for(page, "Read deck.p2.1.pptx. Links: 1")
    assert downloaded(page).origin.exact and links(downloaded(page)) == links(drawn("Seed > Plant"))
    page("click", "#flip")
    assert (downloaded(page).origin.exact, downloaded(page).origin.method) == (False, "geometry")
    assert page("download", "mermaid")[0] == "deck.p2.1.mmd"
    hand_over(page, "deck.pptx", damaged(deck, 2))
    wait_for(page, "deck.pptx: page 2 could not be read")
    assert "Egg" in page("texts", LINKS)[0]
