"""Any run of edits leaves a valid graph, of which the page shows what is exported."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import drawn, every_kind, labelled_everywhere, links
from test_editors import jumbles, workshop

from review.page import HERE, Page, document_of
from undiagram import Diagram
from undiagram.formats import dpg

NAMES = "flip mark attach label reorder unlink link rename move delete add rows role leader merge split kind fix"
NUMBERS = st.integers(0, 30)
STEPS = st.tuples(st.sampled_from(NAMES.split()), NUMBERS, NUMBERS, st.sampled_from(["", "<b>", "a b"]))
SAMPLES = st.sampled_from([every_kind(), workshop(), labelled_everywhere("x"), drawn("A >yes> B; B -- C; C > C")])


@pytest.fixture(scope="module")
def edited(browser):
    Page(browser, "mouse")
    script = (HERE / "edits.js").read_text("utf-8")

    def edit(diagram, steps):
        document, names, lines = browser("call", script, [document_of(diagram), steps])
        return dpg.from_document(document, Diagram), names, lines  # which validates it

    return edit


@given(SAMPLES, st.lists(STEPS, min_size=3, max_size=15))
def test_after_any_edits_the_page_shows_what_is_exported(edited, diagram, steps):
    diagram, names, lines = edited(diagram, steps)
    assert {(node.id, node.label) for node in diagram.nodes} <= set(map(tuple, names))
    shown = {(source, target, name, heads > 0) for source, target, name, heads in lines}
    shown |= {(target, source, name, True) for source, target, name, heads in lines if heads == 2}
    assert shown == {(edge.source, edge.target, edge.label, edge.directed) for edge in diagram.edges}
    heads = {c.id for c in diagram.constituents if c.type == "head"}
    assert heads == {r.destination for r in diagram.relationships if r.kind == "head"}
    assert all(diagram.export(format) for format in ("mermaid", "ai2d"))


@settings(max_examples=25)
@given(jumbles(), st.lists(STEPS, min_size=3, max_size=15))
def test_edits_keep_any_graph_valid(edited, diagram, steps):
    assert edited(diagram, steps)[0].canvas == diagram.canvas


def test_a_flip_moves_the_head_to_the_other_end(edited):
    diagram, _, _ = edited(every_kind(), [("flip", 0, 0, "")])
    (head,) = (c for c in diagram.constituents if c.type == "head")
    (arrow,) = (c for c in diagram.constituents if c.id == "A0")
    assert (arrow.path, head.angle, head.box[0] < 320 < head.box[2]) == (((200, 190), (320, 190)), 0, True)
    assert "Frog > Fly" in links(diagram)
