"""What draw.io builds from several cells, and files with a damaged page."""

import pytest
from drawings import OTHER, PAIR, A, B, line, links, model, mxfile, shape

import undiagram
from undiagram import InputError
from undiagram.documents import diagrams_in
from undiagram.weight_folders import Weights

C = shape("c", "Other", 500, 100)
WAYPOINT = shape("w", "", 440, 250, 20, 20, "shape=waypoint;perimeter=centerPerimeter")
BARE = "endArrow=none"


def read(*cells):
    return undiagram.parse(model(*cells).encode())


def labels(diagram):
    return sorted(node.label for node in diagram.nodes)


def table(id_, name, x, rows):
    yield shape(id_, name, x, 0, 160, 30 + 30 * len(rows), "shape=table;startSize=30;childLayout=tableLayout")
    for n, (key, column) in reversed(list(enumerate(rows))):
        yield shape(f"{id_}{n}", "", 0, 30 + 30 * n, 160, 30, "shape=tableRow;fillColor=none", id_)
        yield shape(f"{id_}{n}c", column, 30, 0, 130, 30, "shape=partialRectangle", f"{id_}{n}")
        yield shape(f"{id_}{n}k", key, 0, 0, 30, 30, "shape=partialRectangle", f"{id_}{n}")


def test_a_table_is_one_entity_with_its_rows_in_order():
    author, book = table("s", "Author", 0, [("PK", "id")]), table("t", "Book", 300, [("", "title"), ("FK", "author")])
    diagram = read(*author, *book, line("s0", "t1c", style="startArrow=ERone;endArrow=ERmany"))
    assert (links(diagram), len(diagram.nodes), diagram.groups) == (["Author - Book"], 2, ())
    assert (diagram.kind, [node.rows for node in diagram.nodes]) == ("er", [("PK id",), ("title", "FK author")])
    assert (diagram.edges[0].markers, diagram.edges[0].rows) == (("one", "many"), ("PK id", "FK author"))


def test_classes_have_rows_markers_and_multiplicities():
    ruled = "<p>«interface»<br>Pet</p><hr>+name: str<hr>+feed()"
    count = '<mxCell value="0..*" vertex="1" parent="has"><mxGeometry x="0.9" relative="1"/></mxCell>'
    diagram = read(
        shape("p", ruled, 0, 0, 120, 90, "overflow=fill;html=1"),
        shape("d", "Dog", 0, 200, 120, 80, "swimlane;childLayout=stackLayout"),
        shape("r", "+bark()\n+sit()", 0, 30, 120, 40, "text", "d"),
        shape("k", "Kennel", 300, 200),
        line("p", "d", style="startArrow=block;startFill=0;endArrow=none"),
        line("k", "d", style="startArrow=diamondThin;endArrow=open", id_="has"),
        count,
    )
    assert (diagram.kind, links(diagram)) == ("class", ["Dog > Pet", "Kennel > Dog"])
    assert [node.rows for node in diagram.nodes] == [
        ("«interface»", "+name: str", "+feed()"),
        ("+bark()", "+sit()"),
        (),
    ]
    assert [(edge.markers, edge.multiplicities) for edge in diagram.edges] == [
        (("none", "triangle"), ("", "")), (("filled-diamond", "arrow"), ("", "0..*")),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("style", "expected"), [("text", ["Cause > Dog"]), ("rounded=1", ["Cause > +bark()"])], ids=["row", "box"]
)
def test_a_list_takes_in_rows_but_not_boxes(style, expected):
    stack = shape("d", "Dog", 0, 0, 120, 60, "swimlane;childLayout=stackLayout")
    diagram = read(A, stack, shape("r", "+bark()", 0, 30, 120, 26, style, "d"), line("a", "r"))
    assert (links(diagram), diagram.kind) == (expected, "flow")


def test_a_table_of_lanes_stays_a_container():
    steps = shape("p", "Pack", 35, 35, 40, 20), shape("q", "Post", 35, 65, 40, 20)
    diagram = read(*table("t", "Shop", 0, [("", ""), ("", "")]), *steps, line("p", "q"))
    assert links(diagram) == ["Pack > Post"] and "Shop" in [group.label for group in diagram.groups]


ICON, BESIDE = "shape=mxgraph.gcp2.pubsub;", "labelPosition=right;align=left;"


@pytest.mark.parametrize("end", ["f", "i"])
@pytest.mark.parametrize(
    "inside",
    [
        [shape("i", "Queue", 10, 10, 30, 30, ICON + BESIDE + "part=1", "f")],
        [shape("i", "Queue", 10, 10, 30, 30, ICON + BESIDE)],
        [shape("i", "", 10, 10, 30, 30, ICON), shape("t", "Queue", 45, 10, 60, 30, "text")],
    ],
    ids=["part", "caption", "text"],
)
def test_a_card_is_one_named_node(inside, end):
    diagram = read(A, shape("f", "", 0, 0, 120, 50), *inside, line("a", end))
    assert (links(diagram), labels(diagram), diagram.groups) == (["Cause > Queue"], ["Cause", "Queue"], ())


def test_a_titled_frame_around_a_captioned_icon_is_a_container():
    inside = shape("i", "Queue", 10, 25, 30, 30, ICON + BESIDE), shape("t", "Zone", 5, 0, 60, 20, "text")
    diagram = read(shape("f", "", 0, 0, 120, 60), *inside)
    assert (labels(diagram), [group.label for group in diagram.groups]) == (["Queue"], ["Zone"])


def test_a_placeholder_takes_the_nearest_value_around_it():
    def wrapped(id_, data, *place, parent="1"):
        return f'<object id="{id_}" {data}>{shape("", "", *place, parent=parent)}</object>'

    diagram = read(
        wrapped("o", 'label="" owner="Ops" state="new"', 0, 0, 400, 300),
        wrapped("m", 'label="" state="done"', 10, 10, 300, 200, parent="o"),
        wrapped("i", 'label="%owner%: %state% %nothing%" placeholders="1"', 10, 10, parent="m"),
        wrapped("j", 'label="%state%"', 10, 100, parent="m"),
    )
    assert labels(diagram) == ["%state%", "Ops: done %nothing%"]


def test_messages_join_participants_from_the_top_down():
    style = "shape=umlLifeline;perimeter=lifelinePerimeter"
    loose = '<mxPoint x="250" y="{0}" as="sourcePoint"/><mxPoint x="50" y="{0}" as="targetPoint"/>'
    diagram = read(
        shape("u", "User", 0, 0, 100, 300, style),
        shape("s", "Shop", 200, 0, 100, 300, style),
        shape("ub", "", 45, 60, 10, 100, parent="u"),
        shape("sb", "", 245, 70, 10, 80),
        line(None, None, "bye", inside=loose.format(250), id_="last"),
        line("sb", "ub", "receipt", "exitX=0;exitY=1"),
        line("ub", "sb", "order", "exitX=1;exitY=0.1"),
    )
    names = {node.id: node.label for node in diagram.nodes}
    assert (labels(diagram), diagram.groups, diagram.kind) == (["Shop", "User"], (), "sequence")
    assert [(names[e.source], e.label, names[e.target]) for e in diagram.edges] == [
        ("User", "order", "Shop"), ("Shop", "receipt", "User"), ("Shop", "bye", "User"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([line("a", "w", "go", BARE), line("w", "b")], ["Cause > Effect: go"]),
        ([line("w", "a", style=BARE), line("w", "b")], ["Cause > Effect"]),
        ([line("a", "w"), line("b", "w", style=BARE)], ["Cause > Effect"]),
        ([line("w", "a"), line("w", "b")], ["Cause > Effect", "Effect > Cause"]),
        ([line("a", "w", style=BARE), line("w", "b", "1"), line("w", "c")], ["Cause > Effect: 1", "Cause > Other"]),
        (
            [line("a", "w", style=BARE), line("c", "w", style=BARE), line("w", "b")],
            ["Cause > Effect", "Other > Effect"],
        ),
        ([line(*ends, style=BARE) for ends in ("aw", "wb", "wc")], ["Cause - Effect", "Cause - Other"]),
        ([line("a", "w"), line("w", "w")], []),
    ],
)
def test_lines_run_on_through_a_waypoint(lines, expected):
    diagram = read(A, B, C, WAYPOINT, *lines)
    assert (links(diagram), labels(diagram)) == (expected, ["Cause", "Effect", "Other"])


@pytest.mark.parametrize("damaged", ["AAAA", PAIR[:-40], PAIR.replace("Cause", "R&D")], ids=["packed", "cut", "amp"])
def test_a_damaged_page_costs_only_itself(damaged):
    found = []
    with pytest.raises(InputError, match=r"\Ax: page 2: .*\Z"):
        found.extend(diagrams_in(mxfile(PAIR, damaged, OTHER).encode(), "x", weights=Weights()))
    assert [(each.tag, links(each.diagram)) for each in found] == [
        (".p1.1", ["Cause > Effect"]), (".p3.1", ["Top > Bottom"]),
    ]  # fmt: skip
