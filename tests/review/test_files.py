"""What the page opens, keeps and exports."""

import json
from urllib.parse import unquote
from xml.etree import ElementTree

import requests
from office_files import damaged, drawn_slides
from samples import AWKWARD_LABELS, drawn, labelled_everywhere, links
from test_pdf import PAIR, pdf

from review.page import EXAMPLE, OLD_REVIEW, OWL, document_of, food_web
from undiagram import Diagram
from undiagram.formats import SUFFIXES, dpg

MARKUP = '<img src="x" onerror="alert(1)">'


def rendered_words(page):
    """The texts of the preview, once it shows the latest edit."""
    page.do("until", "preview.ariaBusy === 'false' && (rendered.hidden || rendered.complete)")
    assert (page.texts("#preview-fault"), page.value("!rendered.hidden && rendered.naturalWidth > 0")) == ([""], True)
    svg = ElementTree.fromstring(unquote(page.value("rendered.src").partition(",")[2]))
    assert not {each.tag.rpartition("}")[2] for each in svg.iter()} & {"script", "a", "img", "image", "foreignObject"}
    return ["".join("".join(each.itertext()).split()) for each in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_a_picture_is_parsed_with_progress_and_its_saved_graph_opens_with_it(desk, address, tmp_path):
    desk.keep()
    desk.do("hold")
    desk.open(EXAMPLE)
    desk.wait_for("Reading food-web.png", "#progress:not([hidden])")
    desk.do("release")
    desk.wait_for("Read food-web.png. ")
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        parsed = session.post(f"{address}api/v1/parse", data=EXAMPLE.read_bytes()).json()
    assert desk.diagram == dpg.from_document(parsed["diagram"], Diagram)
    desk.pick("#kind", "state")
    edited, (name, text) = desk.diagram, desk.download("dpg")
    (tmp_path / name).write_text(text, "utf-8")
    desk.keep()
    desk.open(tmp_path / name)
    desk.wait_for("To see its picture")
    desk.open(tmp_path / name, EXAMPLE)
    desk.wait_for("is here already")
    assert (desk.diagram, len(desk.texts("#picture image")), len(desk.texts("#reviews option"))) == (edited, 1, 1)


def test_a_saved_graph_opens_on_the_picture_that_the_browser_keeps(page, tmp_path):
    (path := tmp_path / "food-web (1).dpg.json").write_text(json.dumps(food_web(without="A8")))
    page.show_web()
    page.open(path)
    page.wait_for("with the picture food-web.png")
    assert (len(page.diagram.edges), len(page.texts("#picture image")), page.steps) == (8, 1, 1)


def test_reading_shows_progress_and_can_be_stopped(page, tmp_path):
    (tmp_path / "a.dot").write_text("digraph { a -> b }")
    page.show_web()
    page.do("hold")
    page.open(tmp_path / "a.dot")
    page.wait_for("Reading a.dot", "#progress:not([hidden])")
    page.press("#stop")
    page.wait_for("Stopped")
    page.do("release")
    assert len(page.diagram.edges) == 9


def test_slides_list_their_diagrams(page, tmp_path):
    (tmp_path / "deck.pptx").write_bytes(drawn_slides(("Egg", "Larva"), None, ("Seed", "Plant")))
    page.keep()
    page.open(tmp_path / "deck.pptx")
    page.wait_for("Read 2 diagrams")
    assert (page.texts("#cards b"), links(page.diagram)) == (["deck.p1.1.pptx", "deck.p3.1.pptx"], ["Egg > Larva"])
    page.press("#cards button:last-child")
    page.wait_for("Seed → Plant", "#list")
    assert page.diagram.origin.exact
    page.press("#flip")
    assert (page.diagram.origin.exact, page.diagram.origin.page) == (False, 3)
    page.press("#undo")
    assert page.diagram.origin.exact


def test_a_pdf_lists_its_diagrams_and_damage_costs_only_its_page(desk, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(PAIR, PAIR.replace("Cause", "Spark")))
    (tmp_path / "b.pptx").write_bytes(damaged(drawn_slides(("Egg", "Larva"), ("Seed", "Plant")), 2))
    desk.keep()
    desk.open(tmp_path / "a.pdf", tmp_path / "b.pptx")
    desk.wait_for("b.pptx: page 2 could not be read", "#status.error")
    assert desk.texts("#cards b") == ["a.p1.1.pdf", "a.p2.1.pdf", "b.p1.1.pptx"]
    assert links(desk.diagram) == ["Cause > Effect"]


def test_a_folder_opens_with_what_is_below_it_and_with_what_was_open_before(page, tmp_path):
    (tmp_path / "plans/old").mkdir(parents=True)
    (tmp_path / "plans/a.drawio").write_text(drawn("A > B").export("drawio"))
    (tmp_path / "plans/old/b.dot").write_text("digraph { c -> d }")
    for name in ("a.mmd", ".hidden.png", "notes.csv"):
        (tmp_path / "plans" / name).write_text("?")
    page.keep()
    page.open(tmp_path / "plans/a.drawio")
    page.wait_for("Read a.drawio")
    folder = tmp_path / "plans"
    page.do("drop", [folder]) if page.hand == "mouse" else page.open(folder, button="#open-folder")
    page.wait_for("Read 2 diagrams")
    assert page.texts("#cards b") == ["a.drawio", "b.dot"]
    page.press("#forget-all")
    page.wait_for("Removed 2 diagrams")
    assert page.texts("#reviews option") == []


def test_a_source_is_pasted_and_a_bad_file_leaves_it_alone(desk, tmp_path):
    desk.keep()
    desk.value('navigator.clipboard.writeText("flowchart LR\\n Egg --> Larva")')
    desk.keys("Control+v")
    desk.wait_for("Read pasted")
    for name, content, cause in [("a.png", b"?", "not a PNG"), ("b.json", b"?", "not JSON"), ("c.json", b"{}", "dpg")]:
        (tmp_path / name).write_bytes(content)
        desk.do("drop", [tmp_path / name])
        desk.wait_for(f"{name}: ", "#status.error")
        assert cause in desk.status and "picture:" not in desk.status
    assert links(desk.diagram) == ["Egg > Larva"]


def test_a_picture_is_read_again_as_another_kind(desk):
    desk.show_web()
    desk.pick("#kind", "none")
    desk.press("#read-again")
    desk.wait_for("Read again as none")
    assert (desk.diagram.edges, "holds no diagram" in desk.texts("#notice")[0]) == ((), True)
    desk.keys("Control+z")
    assert (len(desk.diagram.edges), desk.texts("#notice")) == (9, [""])


def test_a_review_stored_by_version_1_opens_with_its_history(page):
    value = OLD_REVIEW["value"]
    versions = [dpg.from_document(each, Diagram) for each in (*value["past"], value["diagram"], *value["future"])]
    page.keep(OLD_REVIEW)
    if page.hand == "mouse":
        page.do("reload")
        page.wait_for("Red wolf", "#list")
    assert page.value("picture.querySelector('image').href.baseVal").endswith(value["picture"])
    seen = [page.diagram]
    for button in ("#redo", "#undo", "#undo", "#undo"):
        page.press(button)
        seen.append(page.diagram)
    assert seen == [versions[n] for n in (2, 3, 2, 1, 0)]
    page.choose("Rabbit → Fox")
    page.press("#flip")
    assert "Fox > Rabbit" in links(page.diagram)


def test_a_reload_loses_no_edit_and_a_slow_store_closes_nothing(desk, tmp_path):
    desk.show(drawn("A > B"))
    desk.keys("Alt+f x")
    desk.do("newTab")
    desk.wait_for("B → A (x)", "#list")
    desk.do("addInitScript", SLOW_FIRST_READ)
    desk.do("reload")
    (tmp_path / "b.dpg.json").write_text(drawn("C > D").export("dpg"))
    desk.open(tmp_path / "b.dpg.json")
    desk.wait_for("Read b.dpg.json")
    desk.value("finishReading()")
    desk.press("#forget")
    desk.wait_for("Removed b.dpg.json")
    assert desk.selected == "B → A (x)"


SLOW_FIRST_READ = """
const { set } = Object.getOwnPropertyDescriptor(IDBTransaction.prototype, "oncomplete");
Object.defineProperty(IDBTransaction.prototype, "oncomplete", {
    set(done) {
        if (window.finishReading) set.call(this, done);
        else window.finishReading = done;
    },
});"""


def test_corrections_reach_downloads_the_clipboard_and_answers(desk):
    desk.show_web()
    desk.choose("Fox")
    desk.type("Red wolf\n")
    desk.drag((650, 390), (770, 300), OWL)
    edited = desk.diagram
    assert desk.texts("#format option") == list(SUFFIXES)
    assert desk.download("dot") == ["food-web.dot", edited.export("dot")]
    assert "data:image/" in desk.download("drawio")[1]
    desk.pick("#format", "mermaid")
    desk.press("#copy")
    desk.wait_for("Copied")
    assert desk.value("navigator.clipboard.readText()") == edited.export("mermaid")
    desk.fill("#question", "What eats the red wolf?\n")
    desk.wait_for("Owl", "#answer strong")
    assert set(desk.texts("#marks .evidence title")) == {"Red wolf", "Owl", "Red wolf → Owl"}


def test_the_preview_follows_edits_and_the_format(page):
    page.show(drawn("Egg > Larva"))
    page.press("#show-preview")
    assert sorted(rendered_words(page)) == ["Egg", "Larva"]
    page.choose("Egg → Larva")
    page.type("hatches\n")
    assert "hatches" in rendered_words(page)
    page.pick("#format", "dot")
    page.do("until", "preview.ariaBusy === 'false'")
    assert (page.texts("#source-text"), page.value("rendered.hidden")) == ([page.diagram.export("dot")], True)


def test_mermaid_draws_every_kind(desk):
    desk.show(drawn("Egg >grows> Larva"))
    desk.press("#show-preview")
    for kind in ("tree", "sequence", "class", "er", "state", "process"):
        desk.pick("#kind", kind)
        assert {"Egg", "Larva"} <= set(rendered_words(desk)), kind


def test_diagram_text_stays_text(desk):
    labels = [*AWKWARD_LABELS, MARKUP]
    document = food_web() | {"relationships": []}
    document["constituents"] = [
        {"type": "text", "id": f"T{n}", "box": [0, 15 * n, 300, 15 * n + 12], "text": label}
        for n, label in enumerate(labels)
    ]
    desk.show(document)
    assert desk.texts("#list .text span") == desk.texts("#labels text") == labels
    desk.press("#show-preview")
    assert sorted(rendered_words(desk)) == sorted("".join(label.split()) for label in labels)

    warning = {"code": "constructor", "message": MARKUP, "box": [0, 0, 9, 9]}
    desk.show(document_of(labelled_everywhere(MARKUP)) | {"warnings": [warning]}, name=f"{MARKUP}.png")
    assert desk.texts("#warning") == [MARKUP]
    desk.fill("#question", "What comes before other?\n")
    desk.wait_for(MARKUP, "#answer strong")
    assert desk.value("[...document.images].map((image) => image.id)") == ["rendered"]
