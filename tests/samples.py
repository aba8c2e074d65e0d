"""Diagrams that tests build."""

import math
import re

from undiagram import Arrow, ArrowHead, Blob, Canvas, Diagram, Relationship, Text

AWKWARD_LABELS = [
    "end", 'a"b', "<b>", "x --> y", "back\\slash\\", "\\N \\n \\l", "食物網 と 그물",
    "a & b &amp; &#35; #35; #quot;", "</title><script>alert(1)</script>",
    "`code` **bold** _x_ ~~y~~", "%% no comment", "%%{init: {}}%%", "a|b", "[x](y) {z}", "$$x^2$$",
    "fa:fa-car", "1. first", "12) twelfth", "- item", "# heading", "direction TB", "style A fill:#f00;", "it's; so",
    "---", "]]>", "<br>", "www.example.com", "a='b' <i c=\"d\">", "click A call x()",
]  # fmt: skip


def blob(id_, box, **fields):
    x0, y0, x1, y1 = box
    return Blob(id=id_, box=box, polygon=[(x0, y0), (x1, y0), (x1, y1), (x0, y1)], **fields)


def related(kind, origin, destination=None, **fields):
    return Relationship(kind=kind, origin=origin, destination=destination, **fields)


def labelled_everywhere(label):
    """One label as the title, a group's name, a node's name and an edge's."""
    return Diagram(
        canvas=Canvas(width=400, height=200),
        constituents=[
            blob("B0", (10, 10, 150, 150), is_container=True),
            blob("B1", (30, 50, 130, 100)),
            Text(id="T9", box=(300, 60, 380, 80), text="other"),
            Arrow(id="A0", path=[(130, 70), (300, 70)]),
            *(Text(id=f"T{number}", box=(40, 60, 120, 80), text=label) for number in range(4)),
        ],
        relationships=[
            related("label", "T0", "B0"),
            related("label", "T1", "B1"),
            related("descriptor", "T2", "A0"),
            related("title", "T3"),
            related("link", "B1", "T9", connector="A0", directed=True),
        ],
    )


def every_kind():
    """All ten relationships, nested containers, and a link to a container."""
    words = ["Pond", "Frog", "leg", "skin", "eats", "Pond life", "Summer", "Not to scale", "Page 4", "Fly", "Water"]
    return Diagram(
        canvas=Canvas(width=600, height=400),
        constituents=[
            blob("B0", (10, 40, 300, 380), is_container=True),
            blob("B1", (20, 80, 280, 360), is_container=True),
            blob("B2", (100, 150, 200, 250), shape="picture", color="#22aa44"),
            blob("B3", (400, 300, 500, 350), shape="diamond"),
            blob("B4", (560, 10, 590, 30), shape="picture"),
            *(Text(id=f"T{n}", box=(320, 20 * n, 380, 20 * n + 15), text=word) for n, word in enumerate(words)),
            Arrow(id="A0", path=[(320, 190), (200, 190)], dashed=True),
            Arrow(id="A1", path=[(320, 45), (180, 240)]),
            Arrow(id="A2", path=[(400, 325), (300, 325)]),
            ArrowHead(id="H0", box=(200, 185, 210, 195), angle=180),
        ],
        relationships=[
            related("label", "T0", "B0"),
            related("label", "T1", "B2"),
            related("label", "T10", "B3"),
            related("pointer", "T2", "B2", connector="A1"),
            related("region_label", "T3", "B2"),
            related("link", "T9", "T1", connector="A0", directed=True, confidence=0.9),
            related("link", "B3", "B0", connector="A2"),
            related("head", "A0", "H0"),
            related("descriptor", "T4", "A0"),
            related("title", "T5"),
            related("section_title", "T6"),
            related("caption", "T7"),
            related("misc", "T8"),
        ],
    )


def links(diagram):
    """The edges by name, with a dash for a line that has no head."""
    names = {node.id: node.label for node in diagram.nodes}
    return sorted(
        f"{names[e.source]} > {names[e.target]}"
        if e.directed
        else " - ".join(sorted((names[e.source], names[e.target])))
        for e in diagram.edges
    )


def drawn(arrows, title="", texts=()):
    """A diagram from lines such as "Ready? >yes> Go" or "Egg -- Larva", with its boxes clockwise on a circle."""
    parsed = [re.fullmatch(r"(.+?) (?:>(?:(.+)>)?|(--)) (.+)", line.strip()).groups() for line in arrows.split(";")]
    names = list(dict.fromkeys(name for source, *_, target in parsed for name in (source, target)))
    constituents, relationships, places = [], [], {}
    for n, name in enumerate(names):
        angle = 2 * math.pi * n / len(names)
        x, y = places[name] = 500 + 400 * math.sin(angle), 500 - 400 * math.cos(angle)
        constituents.append(blob(f"B{n}", (x - 40, y - 15, x + 40, y + 15)))
        if not name.startswith("?"):
            constituents.append(Text(id=f"T{n}", box=(x - 30, y - 8, x + 30, y + 8), text=name))
            relationships.append(related("label", f"T{n}", f"B{n}"))
    for n, (source, label, headless, target) in enumerate(parsed):
        constituents.append(Arrow(id=f"A{n}", path=[places[source], places[target]]))
        ends = (f"B{names.index(name)}" for name in (source, target))
        relationships.append(related("link", *ends, connector=f"A{n}", directed=not headless))
        if label:
            constituents.append(Text(id=f"L{n}", box=(490, 490, 510, 500), text=label))
            relationships.append(related("descriptor", f"L{n}", f"A{n}"))
    for n, (kind, text) in enumerate([("title", title), *(("misc", text) for text in texts)]):
        if text:
            constituents.append(Text(id=f"O{n}", box=(0, 12 * n, 90, 12 * n + 10), text=text))
            relationships.append(related(kind, f"O{n}"))
    return Diagram(canvas=Canvas(width=1000, height=1000), constituents=constituents, relationships=relationships)
