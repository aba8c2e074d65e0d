"""The review page in Chromium, worked by one hand: a mouse, the keyboard alone, or fingers on a phone."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from undiagram import Diagram
from undiagram.formats import dpg

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples/food-web.png"
GRASS, RABBIT, FOX, OWL = (132, 392), (399, 394), (646, 390), (720, 120)  # in that picture
OLD_REVIEW = json.loads((HERE.parent / "saved/version-1-review.json").read_text("utf-8"))

# Puts records where the page keeps them, in place of all others.
_STORE = """async (records) => {
    const [store, library] = await Promise.all(["store", "library"].map((name) => import(`/page/files/${name}.js`)));
    const byId = (id) => document.getElementById(id);
    document.activeElement.blur();
    if (!byId("preview").hidden) byId("show-preview").click();
    [byId("format").value, byId("question").value, byId("status").textContent] = ["mermaid", "", ""];
    for (const key of await store.keys()) await store.forget(key);
    await library.openStored();
    for (const { key, value } of records) await store.save(key, value);
    await library.openStored();
    byId("list").focus();
    scrollTo(0, 0);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))); // the picture is fitted again
}"""


@contextmanager
def browser_at(address):
    command = ["node", HERE / "driver.js", shutil.which("chromium") or "chromium", address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as driver:

        def act(*action):
            print(json.dumps(action, default=str), file=driver.stdin, flush=True)
            reply = json.loads(driver.stdout.readline())
            assert not reply["faults"], reply["faults"]
            return reply["result"]

        yield act


def document_of(diagram):
    return json.loads(diagram.export("dpg"))


def food_web(without=None, warnings=()):
    """A fixed parse of the example, perhaps without one arrow. Each warning is a code and a box."""
    document = OLD_REVIEW["value"]["past"][0]
    lost = [r for r in document["relationships"] if without and without in (r["connector"], r["origin"])]
    ids = {without, *(r["destination"] for r in lost if r["kind"] == "head")}
    return document | {
        "format_version": 2,
        "constituents": [c for c in document["constituents"] if c["id"] not in ids],
        "relationships": [r for r in document["relationships"] if r not in lost],
        "warnings": [{"code": code, "message": f"About {code}.", "box": box} for code, box in warnings],
    }


class Page:
    def __init__(self, act, hand):
        self.do, self.hand = act, hand
        self.device = "phone" if hand == "touch" else "desk"
        act("closeTabs", self.device)

    def value(self, expression):
        return self.do("call", f"async () => {expression}", None)

    def texts(self, selector):
        return self.do("call", "(all) => [...document.querySelectorAll(all)].map((one) => one.textContent)", selector)

    def wait_for(self, words, where="#status"):
        self.do("until", f"document.querySelector({json.dumps(where)})?.textContent.includes({json.dumps(words)})")

    def keep(self, *records):
        self.do("call", _STORE, records)

    def show(self, diagram, picture=None, name="sample.png"):
        """As a review that the browser has kept, so that no test depends on what the detector finds."""
        document = diagram if isinstance(diagram, dict) else document_of(diagram)
        review = {"diagram": document, "picture": picture, "past": [], "future": []}
        self.keep({"key": [1, name], "value": review})

    def show_web(self, without=None, warnings=()):
        self.show(food_web(without, warnings), OLD_REVIEW["value"]["picture"], "food-web.png")

    def open(self, *paths, button="#open-file"):
        self.do("willChoose", paths)
        self.press(button)

    @property
    def diagram(self):
        return dpg.from_document(self.value('(await import("/page/state.js")).state.review.diagram'), Diagram)

    @property
    def steps(self):
        return self.value('(await import("/page/state.js")).state.review.past.length')

    @property
    def selected(self):
        return "".join(self.texts("#list [aria-selected] span"))

    @property
    def status(self):
        return self.texts("#status")[0]

    @property
    def focus(self):
        return self.value("document.activeElement.id")

    @property
    def view(self):
        """The part of the picture that is in view, as a box."""
        return self.value("""{
            const [frame, back] = [stage.getBoundingClientRect(), view.getScreenCTM().inverse()];
            const corners = [[frame.left, frame.top], [frame.right, frame.bottom]];
            return corners.flatMap(([x, y]) => [back.a * x + back.e, back.d * y + back.f]);
        }""")

    def keys(self, keys):
        for key in keys.split():
            self.do("keyboard.press", key)

    def type(self, words):
        self.do("keyboard.type", words)

    def reach(self, selector):
        if self.hand == "keyboard":
            self.do("tabTo", selector)
        else:
            self.do("tap" if self.hand == "touch" else "mouse.click", *self.do("spot", selector))

    def press(self, button):
        self.reach(button)
        if self.hand == "keyboard":
            self.keys("Space")

    def choose(self, title):
        """A row of the list."""
        rows = self.value('[...list.querySelectorAll("[role=option]")].map((r) => [r.firstChild.textContent, r.id])')
        titles = [each for each, _ in rows]
        if self.hand != "keyboard":
            return self.reach(f'[id="{rows[titles.index(title)][1]}"]')
        self.keys("Escape" if self.selected else "Escape Home")
        by = titles.index(title) - titles.index(self.selected)
        self.do("step", "arrow", by)

    def pick(self, menu, label):
        """An open menu is the system's, which only the keyboard can be sent to."""
        if self.hand != "keyboard":
            self.do("spot", menu)
            self.do("focus", menu)
            return self.do("selectOption", menu, {"label": label})
        self.reach(menu)
        by = self.texts(f"{menu} option").index(label) - self.value(f'document.querySelector("{menu}").selectedIndex')
        self.do("step", "arrow", by)

    def fill(self, field, words):
        self.reach(field)
        self.keys("Control+a")
        self.type(words)

    def drag(self, *points):
        """Through points of the picture. One point is a click or a tap."""
        self.do("touchDrag" if self.hand == "touch" else "mouseDrag", points)

    def add(self, tool, points, first=None, second=None):
        """Draws it through those points. The keyboard fills in the tool's form."""
        self.press(f"#add-{tool}")
        if self.hand != "keyboard":
            return self.drag(*points)
        if first:
            self.pick("#first", first)
            self.pick("#second", second)
        self.press("#apply")

    def node(self, name):
        (node,) = (node for node in self.diagram.nodes if node.label == name)
        return node

    def download(self, format):
        self.do("selectOption", "#format", format)
        return self.do("download")
