"""A small diagram of each kind, and one of each kind that has given words wherever it can hold any."""

from dataclasses import replace

from samples import blob, related

from undiagram import Arrow, Canvas, Diagram, Text
from undiagram.diagram.relationships import LinkEnd
from undiagram.diagram.warning import ParseWarning


class Sketch:
    def __init__(self):
        self.constituents, self.relationships, self.boxes = [], [], {}

    def text(self, words, box, kind, about=None, **fields):
        if words:
            self.constituents.append(text := Text(id=f"T{len(self.constituents)}", box=box, text=words, **fields))
            self.relationships.append(related(kind, text.id, about))

    def box(self, name, x, y, width=120, height=40, rows=(), **fields):
        id_ = f"B{len(self.boxes)}"
        self.boxes[id_] = x, y, x + width, y + height + 20 * len(rows)
        self.constituents.append(blob(id_, self.boxes[id_], **fields))
        self.text(name, (x + 5, y + 5, x + min(width - 5, 115), y + 21), "label", id_)
        for n, row in enumerate(rows):
            self.text(row, (x + 5, y + 30 + 20 * n, x + 115, y + 46 + 20 * n), "label", id_, is_row=True)
        return id_

    def link(self, source, target, label="", *, y=None, directed=True, ends=None, **fields):
        """Between the nearest sides, or at a height between two lifelines."""
        a, b = self.boxes[source], self.boxes[target]
        (x0, y0), (x1, y1) = (((box[0] + box[2]) / 2, y or (box[1] + box[3]) / 2) for box in (a, b))
        if not y and (a[3] <= b[1] or b[3] <= a[1]):
            y0, y1 = (a[3], b[1]) if y0 < y1 else (a[1], b[3])
        elif not y:
            x0, x1 = (a[2], b[0]) if x0 < x1 else (a[0], b[2])
        turn = [(x0 + 30, y0), (x0 + 30, y1 := y1 + 10)] if source == target else []
        id_, x, y = f"A{len(self.constituents)}", (x0 + x1) / 2, (y0 + y1) / 2
        self.constituents.append(Arrow(id=id_, path=[(x0, y0), *turn, (x1, y1)], **fields))
        self.relationships.append(related("link", source, target, connector=id_, directed=directed, ends=ends))
        self.text(label, (x - 30, y - 18, x + 30, y - 2), "descriptor", id_)

    def done(self, kind):
        width, height = (max(box[at] for box in self.boxes.values()) + 40 for at in (2, 3))
        canvas = Canvas(width=width, height=height)
        return Diagram(canvas=canvas, constituents=self.constituents, relationships=self.relationships, kind=kind)


def flow():
    s = Sketch()
    start, take = s.box("Start", 20, 20, shape="ellipse"), s.box("Take order", 20, 100, color="#ffd966")
    check, ship = s.box("In stock?", 20, 180, shape="diamond"), s.box("Ship", 20, 280, color="#ffd867")
    reorder, wait = s.box("Reorder", 220, 180, shape="document"), s.box("Wait", 220, 100, shape="rounded")
    s.link(start, take), s.link(take, check), s.link(check, ship, "yes")
    s.link(check, reorder, "no", color="#ff0000"), s.link(reorder, wait), s.link(wait, take, dashed=True)
    s.link(ship, s.box("Orders", 20, 360, shape="cylinder", color="#102040"))
    return s.done("flow")


def tree():
    s = Sketch()
    head, cto, cfo = s.box("CEO", 500, 20), s.box("CTO", 200, 100), s.box("CFO", 800, 100)
    for pair in (head, cfo), (head, cto), (cto, s.box("Dev", 20, 180)), (cto, s.box("Ops", 380, 180)):
        s.link(*pair, directed=False)
    return s.done("tree")


def sequence():
    s = Sketch()
    user, shop = s.box("User", 40, 20, shape="picture"), s.box("Shop", 300, 20)
    s.box("alt [known]", 20, 170, 440, 170, is_container=True), s.box("else [new]", 22, 250, 436, 88, is_container=True)
    s.link(user, shop, "log in", y=100), s.link(shop, shop, "check", y=140)
    s.link(shop, user, "welcome", y=230, dashed=True), s.link(shop, user, "sign up", y=320)
    s.text("takes 2 s", (380, 110, 460, 126), "misc")
    return s.done("sequence")


def classes():
    s = Sketch()
    animal = s.box("Animal", 20, 20, rows=["+name: str", "#legs: List<Leg>", "+speak(): void"])
    dog, tail = s.box("Dog", 20, 220), s.box("Tail", 20, 360)
    s.link(dog, animal, ends=(LinkEnd(), LinkEnd(marker="triangle")))
    s.link(tail, dog, "wags", ends=(LinkEnd(multiplicity="0..1"), LinkEnd(marker="filled-diamond", multiplicity="1")))
    return s.done("class")


def entities():
    s = Sketch()
    customer, order = s.box("Customer", 20, 20, rows=["int id PK"]), s.box("Order", 320, 20, rows=["int buyer FK"])
    ends = LinkEnd(marker="one"), LinkEnd(marker="many", is_optional=True, row="int buyer FK")
    s.link(customer, order, "places", directed=False, ends=ends)
    return s.done("er")


def states():
    s = Sketch()
    start, idle = s.box("", 70, 10, 20, 20, shape="ellipse"), s.box("Idle", 20, 70, shape="rounded")
    busy = s.box("Busy", 10, 160, 300, 160, is_container=True, shape="rounded")
    first, load = s.box("", 200, 190, 20, 20, shape="ellipse"), s.box("Load", 150, 250, shape="rounded")
    s.link(start, idle), s.link(idle, busy, "go"), s.link(first, load)
    s.link(busy, s.box("", 150, 380, 20, 20, shape="ellipse"), "done")
    return s.done("state")


def process():
    s = Sketch()
    s.box("Shop", 10, 10, 760, 260, is_container=True)
    s.box("Clerk", 130, 10, 640, 130, is_container=True), s.box("Manager", 130, 140, 640, 130, is_container=True)
    start, enter = s.box("", 160, 62, 36, 36, shape="ellipse"), s.box("Enter order", 240, 60, shape="rounded")
    large, end = s.box("Large?", 420, 50, 60, 60, shape="diamond"), s.box("", 660, 62, 36, 36, shape="ellipse")
    approve = s.box("Approve", 390, 190, shape="rounded")
    s.link(start, enter), s.link(enter, large), s.link(large, approve, "yes"), s.link(large, end, "no")
    s.link(approve, end), s.link(approve, s.box("Bank", 10, 330, 760, 60), "pay", dashed=True)
    return s.done("process")


SAMPLES = {
    "flow": flow, "tree": tree, "sequence": sequence, "class": classes, "er": entities, "state": states,
    "process": process,
}  # fmt: skip


def warned(diagram, *messages):
    warnings = [ParseWarning(code="loose-end", message=message, box=(10, 20, 30, 40)) for message in messages]
    return replace(diagram, warnings=warnings)


def worded(kind, labels):
    """Each label names a box and a link, and is a warning. It is also a row or a note, and names a group or a frame."""
    s = Sketch()
    boxes = [
        s.box(label, 40 + 200 * n, 60, rows=[label] * (kind in ("class", "er", "state")))
        for n, label in enumerate(labels)
    ]
    for n, label in enumerate(labels):
        if kind == "sequence":
            s.box(f"loop [{label}]", 20, 200 + 120 * n, 400, 100, is_container=True)
            s.text(label, (60, 270 + 120 * n, 140, 286 + 120 * n), "misc")
            s.link(boxes[0], boxes[1], label, y=260 + 120 * n)
        else:
            s.box(label, 20 + 200 * n, 20, 160, 140, is_container=True)
            s.link(boxes[n], boxes[n - 1 if n else 1], label)
    return warned(s.done(kind), *labels)
