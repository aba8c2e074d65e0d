"""Sequence diagrams, from pixels, from geometry and from draw.io."""

import io
import re

import pytest
import stated_drawings as stated
from drawings import line, model, shape
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from pictures import FLOWCHART, FLOWCHART_LINKS, png
from sequences import Look, Sheet

import undiagram
from undiagram.vector_pipeline import parse_drawing

LOOKS = {
    "plain": Look(),
    "bars and an actor": Look(head="open", has_bars=True, has_actor=True),
    "labels on lines": Look(label="on", loop="round", has_feet=False),
    "dark": Look(label="below", ink="#e0e0e0", paper="#1e1e24", fill="#33334a"),
}
MESSAGES = [
    ("Customer", "Shop", "place order", False),
    ("Shop", "Shop", "check stock", False),
    ("Shop", "Bank", "charge the card", False),
    ("Bank", "Shop", "receipt", True),
    ("Bank", "Customer", "declined", True),
    ("Shop", "Customer", "done", False),
]
both_ways = pytest.mark.parametrize("pixels", [False, True], ids=["geometry", "pixels"])


def read(sheet, pixels=False):
    (diagram,) = undiagram.parse_document(sheet.svg(), pixels=pixels, kind="sequence")
    assert diagram.origin.method == ("pixels" if pixels else "geometry")
    return diagram


def messages(diagram):
    names = {node.id: node.label for node in diagram.nodes}
    return [(names[edge.source], names[edge.target], edge.label, edge.dashed) for edge in diagram.edges]


def script(diagram):
    """Its Mermaid, with the participants' names for their ids."""
    text = diagram.export("mermaid")
    for node in sorted(diagram.nodes, key=lambda node: -len(node.id)):
        text = re.sub(rf"(participant|actor) {node.id} as ", "participant ", text).replace(node.id, node.label)
    return [row.strip() for row in text.splitlines() if row.strip() and "%%" not in row]


def order(look=LOOKS["plain"]):
    sheet = Sheet("Customer", "Shop", "Bank", look=look).send("Customer", "Shop", "place order")
    sheet.send("Shop", "Shop", "check stock").send("Shop", "Bank", "charge\nthe card").note("Bank", "may be slow")
    paid = "paid", lambda: sheet.send("Bank", "Shop", "receipt", dashed=True)
    refused = "refused", lambda: sheet.send("Bank", "Customer", "declined", dashed=True)
    return sheet.frame("alt", paid, refused).send("Shop", "Customer", "done")


SCRIPT = [
    "sequenceDiagram", "participant Customer", "participant Shop", "participant Bank",
    "Customer->>Shop: place order", "Shop->>Shop: check stock", "Shop->>Bank: charge the card",
    "Note over Bank: may be slow",
    "alt paid", "Bank-->>Shop: receipt", "else refused", "Bank-->>Customer: declined", "end",
    "Shop->>Customer: done",
]  # fmt: skip


@both_ways
@pytest.mark.parametrize("look", LOOKS)
def test_participants_messages_notes_and_frames(look, pixels):
    diagram = read(order(LOOKS[look]), pixels)
    assert (messages(diagram), diagram.kind, diagram.warnings) == (MESSAGES, "sequence", ())
    assert script(diagram) == SCRIPT


def test_a_drawio_page_gives_the_same():
    def send(words, start, stop, y, style=""):
        ends = f'<mxPoint x="{start}" y="{y}" as="sourcePoint"/>'
        ends += f'<mxPoint x="{stop}" y="{y + 20 * (start == stop)}" as="targetPoint"/>'
        return line(None, None, words, style, ends, id_=f"m{y}")

    lifeline = "shape=umlLifeline;perimeter=lifelinePerimeter"
    page = model(
        shape("c", "", 40, 0, 20, 500, f"{lifeline};participant=umlActor"),
        shape("name", "Customer", 15, 42, 70, 20, "text"),
        shape("s", "Shop", 200, 0, 100, 500, lifeline),
        shape("b", "Bank", 400, 0, 100, 500, lifeline),
        shape("n", "may be slow", 400, 190, 100, 30, "shape=note"),
        shape("f", "alt", 10, 240, 500, 170, "shape=umlFrame"),
        shape("if", "[paid]", 80, 238, 60, 20, "text"),
        shape("else", "[refused]", 80, 330, 60, 20, "text"),
        shape("loose", "done", 120, 428, 60, 20, "text"),
        line("f", "f", "", "endArrow=none;dashed=1;exitX=0;exitY=0.5;entryX=1;entryY=0.5"),
        line("n", "f", "", "endArrow=none;dashed=1"),
        send("", 250, 50, 450),
        send("place order", 50, 250, 90),
        send("check stock", 250, 250, 120),
        send("charge the card", 250, 450, 170),
        send("receipt", 450, 250, 300, "dashed=1"),
        send("declined", 450, 50, 380, "dashed=1"),
    )
    diagram = undiagram.parse(page.encode())
    assert (messages(diagram), script(diagram)) == (MESSAGES, SCRIPT)


def test_a_pdf_is_read_from_its_geometry():
    figure, file = Figure(figsize=(5, 3)), io.BytesIO()
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 10), ylim=(6, 0))
    axes.set_axis_off()
    for name, x in (("Client", 2), ("Proxy", 5), ("Origin", 8)):
        axes.plot((x, x), (1, 5.5), "k--", linewidth=0.8)
        axes.text(x, 0.7, name, ha="center", va="center", bbox={"fc": "white", "pad": 6})
    for y, (start, stop, words) in enumerate(((2, 5, "ask"), (5, 8, "fetch"), (8, 2, "page")), 2):
        axes.annotate("", (stop, y), (start, y), arrowprops={"arrowstyle": "-|>", "color": "k"})
        axes.text(min(start, stop) + 1.5, y - 0.15, words, ha="center")
    figure.savefig(file, format="pdf")
    (diagram,) = undiagram.parse_document(file.getvalue(), kind="sequence")
    assert (diagram.origin.method, [each[:3] for each in messages(diagram)]) == (
        "geometry",
        [("Client", "Proxy", "ask"), ("Proxy", "Origin", "fetch"), ("Origin", "Client", "page")],
    )


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans(), st.booleans()), min_size=1, max_size=9),
    st.randoms(use_true_random=False),
)
def test_any_messages_come_in_their_order_whatever_the_order_of_painting(steps, rng):
    names, parts, expected = ["Ann", "Bob", "Cy", "Di"], [], []
    for number, name in enumerate(names):
        x = 60 + 130 * number
        parts += [stated.line(x, 45, x, 450, dashed=True), stated.node(name, x, 30), stated.node(name, x, 465)]
    for number, (source, target, dashed, has_label) in enumerate(steps):
        (start, stop), y = (60 + 130 * end for end in (source, target)), 80 + 40 * number
        path = (start, y, stop, y) if start != stop else (start, y, start + 30, y, start + 30, y + 12, start, y + 12)
        parts.append(stated.arrow(*path, dashed=dashed))
        parts += [stated.text(f"step {number}", min(start, stop) + 25, y - 8)] * has_label
        expected.append((names[source], names[target], f"step {number}" * has_label, dashed))
    rng.shuffle(parts)
    graph = parse_drawing(stated.drawing(parts), "sequence").graph
    assert (messages(graph), sorted(node.label for node in graph.nodes)) == (expected, names)


def test_a_message_may_create_a_participant_and_two_may_share_a_row():
    parts = [[stated.line(x, 45, x, 300), stated.node(name, x, 30)] for name, x in (("Ann", 60), ("Bob", 200))]
    parts += [stated.line(340, 135, 340, 300), stated.node("Job", 340, 120), stated.arrow(200, 120, 310, 120)]
    parts += [stated.arrow(200, 200, 60, 200), stated.arrow(340, 200, 200, 200)]
    graph = parse_drawing(stated.drawing(parts), "sequence").graph
    assert [each[:2] for each in messages(graph)] == [("Bob", "Job"), ("Job", "Bob"), ("Bob", "Ann")]


@both_ways
def test_what_is_left_unexplained_is_warned_of(pixels):
    sheet = Sheet("Client", "Server", "Idle").send("Client", "Server", "sync", heads=(True, True))
    sheet.send("Client", "Server", "which way", heads=(False, False)).send(None, "Server", "")
    sheet.front.append(sheet.text("later that day", 395, sheet.y))
    sheet.y += 60
    diagram = read(sheet, pixels)
    assert [(edge.label, edge.directed) for edge in diagram.edges] == [("sync", True)] * 2 + [("which way", False)]
    codes = {warning.code: warning.box for warning in diagram.warnings}
    assert sorted(codes) == ["doubtful-link", "loose-end", "unexplained-ink", "unlinked-node"]
    assert codes["loose-end"] == pytest.approx((220, 217, 300, 217), abs=6)


def test_a_nameless_participant_keeps_its_messages_and_is_warned_of():
    diagram = read(Sheet("Client", "Server", "").send("Client", "Server", "ask").send("Server", "", "log"))
    assert [each[:2] for each in messages(diagram)] == [("Client", "Server"), ("Server", "")]
    assert [warning.code for warning in diagram.warnings] == ["unread-text"]


def test_a_flowchart_that_is_called_a_sequence_keeps_its_links_and_says_so():
    diagram = undiagram.parse(png(FLOWCHART), kind="sequence")
    assert sorted(f"{source} > {target}" for source, target, *_ in messages(diagram)) == FLOWCHART_LINKS
    assert "doubtful-kind" in [warning.code for warning in diagram.warnings]
