"""Class and ER diagrams, drawn with Graphviz and read both from their pixels and from their paths."""

import subprocess
from functools import cache

import pytest

import undiagram

CLASSES = r"""
    node [shape=record]; edge [dir=both, arrowtail=none, arrowsize=1.2, labeldistance=2]; nodesep=0.7; ranksep=0.9
    Animal [label="{Animal|+name: str\l#age: int\l|+speak(): void\l}"]
    Dog [label="{Dog|-breed: str\l|+fetch(toy): bool\l}"]; Cat [label="{Cat||+purr()\l}"]
    Kennel [label="{Kennel|size: int\l|}"]; Collar [label="{Collar|tag_id: int\l|}"]
    Animal -> Dog [arrowtail=empty, arrowhead=none]
    Animal -> Cat [arrowtail=empty, arrowhead=none, style=dashed]
    Kennel -> Dog [arrowtail=odiamond, arrowhead=none, headlabel="0..*"]
    Dog -> Collar [arrowtail=diamond, arrowhead=vee, label="  wears"]
"""
ENTITIES = """
    node [shape=plain]; edge [dir=both, arrowsize=1.2]; rankdir=LR; ranksep=1.3; nodesep=0.6
    customers [label=<{customers}>]; orders [label=<{orders}>]; coupons [label=<{coupons}>]
    customers:id -> orders:customer_id [arrowtail=teetee, arrowhead=crowodot]
    coupons:code -> orders:coupon [arrowtail=teeodot, arrowhead=crowtee]
"""
COLUMNS = {
    "customers": ["id int PK", "name text", "email text"],
    "orders": ["id int PK", "customer_id int FK", "total decimal", "coupon text FK", "placed date"],
    "coupons": ["code text PK", "amount int"],
}


def table(name):
    cells = "".join(f'<tr><td port="{row.split()[0]}" align="left">{row}</td></tr>' for row in COLUMNS[name])
    head = f'<tr><td bgcolor="#ccddee">{name}</td></tr>'
    return f'<table border="0" cellborder="1" cellspacing="0" cellpadding="5">{head}{cells}</table>'


@cache
def read(statements, kind, format):
    font = 'fontname="Liberation Sans"'
    source = f"digraph {{ pad=0.2; node [{font}]; edge [{font}]; {statements} }}"
    drawn = subprocess.run(["dot", f"-T{format}"], input=source.encode(), capture_output=True, check=True).stdout
    (diagram,) = undiagram.parse_document(drawn, kind=kind)
    assert (diagram.kind, diagram.origin.method if diagram.origin else "pixels") == (
        kind,
        "pixels" if format == "png" else "geometry",
    )
    return diagram


def entities(format):
    return read(ENTITIES.format(**{name: table(name) for name in COLUMNS}), "er", format)


def lines(diagram, field):
    """Each line's two names, with what the field holds for their ends."""
    names = {node.id: node.label for node in diagram.nodes}
    ends = (zip((names[edge.source], names[edge.target]), getattr(edge, field), strict=True) for edge in diagram.edges)
    return sorted(sorted(pair) for pair in ends)


in_each_format = pytest.mark.parametrize("format", ["png", "svg", "pdf"])


@in_each_format
def test_a_class_has_its_rows_with_their_punctuation(format):
    assert {node.label: node.rows for node in read(CLASSES, "class", format).nodes} == {
        "Animal": ("+name: str", "#age: int", "+speak(): void"),
        "Dog": ("-breed: str", "+fetch(toy): bool"),
        "Cat": ("+purr()",),
        "Kennel": ("size: int",),
        "Collar": ("tag_id: int",),
    }


@in_each_format
def test_each_line_is_one_edge_with_its_markers(format):
    diagram = read(CLASSES, "class", format)
    assert lines(diagram, "markers") == [
        [("Animal", "triangle"), ("Cat", "none")],
        [("Animal", "triangle"), ("Dog", "none")],
        [("Collar", "arrow"), ("Dog", "filled-diamond")],
        [("Dog", "none"), ("Kennel", "diamond")],
    ]
    assert diagram.warnings == ()


@in_each_format
def test_a_line_has_its_dashes_its_label_and_its_multiplicities(format):
    diagram = read(CLASSES, "class", format)
    names = {node.id: node.label for node in diagram.nodes}
    assert [(names[edge.source], names[edge.target]) for edge in diagram.edges if edge.dashed] == [("Cat", "Animal")]
    assert [(edge.label, names[edge.source]) for edge in diagram.edges if edge.label] == [("wears", "Collar")]
    assert [end for pair in lines(diagram, "multiplicities") for end in pair if end[1]] == [("Dog", "0..*")]


@in_each_format
def test_an_entity_has_its_columns_and_keys(format):
    assert {node.label: list(node.rows) for node in entities(format).nodes} == COLUMNS


@in_each_format
def test_crows_feet_may_be_optional(format):
    assert lines(entities(format), "markers") == [
        [("coupons", "one"), ("orders", "many")],
        [("customers", "one"), ("orders", "many")],
    ]
    assert lines(entities(format), "optional") == [
        [("coupons", True), ("orders", False)],
        [("customers", False), ("orders", True)],
    ]


@in_each_format
def test_a_line_remembers_the_rows_that_it_ends_on(format):
    assert lines(entities(format), "rows") == [
        [("coupons", "code text PK"), ("orders", "coupon text FK")],
        [("customers", "id int PK"), ("orders", "customer_id int FK")],
    ]


@pytest.mark.parametrize("format", ["png", "svg"])
def test_a_line_that_leads_nowhere_is_a_warning(format):
    statements = "node [shape=record]; rankdir=LR; ranksep=1.5; far [style=invis]; Order -> Item -> far [dir=none]"
    diagram = read(statements, "class", format)
    assert lines(diagram, "markers") == [[("Item", "none"), ("Order", "none")]]
    (warning,), item = diagram.warnings, next(node for node in diagram.nodes if node.label == "Item")
    assert warning.code == "loose-end"
    assert warning.box[0] == pytest.approx(item.box[2], abs=10)


def test_a_drawing_without_boxes_keeps_its_arrows():
    diagram = read("node [shape=plaintext]; Seed -> Plant", "class", "svg")
    assert lines(diagram, "markers") == [[("Plant", "arrow"), ("Seed", "none")]]
    assert [warning.code for warning in diagram.warnings] == ["doubtful-kind"]
