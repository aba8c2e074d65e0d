"""Mermaid flowcharts and DOT as inputs."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import AWKWARD_LABELS, every_kind, labelled_everywhere, links

import undiagram
from undiagram.errors import one_line
from undiagram.sources import INPUT_SUFFIXES, SOURCE_SUFFIXES

MERMAID = """\
---
title: "Café: orders"
config: {theme: dark}
---
%%{init: {"flowchart": {"curve": "basis"}}}%%
%% A --> comment
flowchart LR
    subgraph shop [Shop]
        subgraph Till
            A([Start]) --> B{Paid?}
        end
        B -- yes --> C[(Store)]:::warm
    end
    B -.->|no| D(Refund)
    shop --- E[/Bank/]
    classDef warm fill:#f96,stroke:#333;
    linkStyle 0 stroke:red
"""
DOT = """\
/* a -> comment */
digraph orders {
    rankdir=LR; compound=true
    subgraph cluster_shop {
        label=Shop
        subgraph cluster_till { label=Till; Start -> B [color=red]; B [label="Paid?", shape=diamond] }
        Store [shape=cylinder, style=filled, fillcolor="#ff9966"]
    }
    node [shape=box]
    B -> Store [label=" yes "]
    Refund [style=rounded]; Bank [shape=parallelogram]
    B -> Refund [label=no, style=dashed]
    Store -> Bank [ltail=cluster_shop, dir=none]
    label="Café: orders"
}
"""


def read(source):
    return undiagram.parse(source.encode())


def outline(diagram):
    """What a source states, by names."""
    names = {each.id: one_line(each.label) for each in (*diagram.nodes, *diagram.groups)} | {None: None}
    return (
        one_line(diagram.title),
        Counter((names[node.id], names[node.group]) for node in diagram.nodes),
        Counter((names[group.id], names[group.parent]) for group in diagram.groups),
        Counter((names[e.source], names[e.target], one_line(e.label), e.directed, e.dashed) for e in diagram.edges),
    )


@pytest.mark.parametrize("source", [MERMAID, DOT], ids=["mermaid", "dot"])
def test_a_source_is_read_exactly(source):
    diagram = read(source)
    title, nodes, groups, edges = outline(diagram)
    assert title == "Café: orders" and diagram.origin.exact
    assert dict(list(nodes)) == {"Start": "Till", "Paid?": "Till", "Store": "Shop"} | dict.fromkeys(
        ["Refund", "Bank", "Shop"]
    )
    assert dict(list(groups)) == {"Shop": None, "Till": "Shop"}
    assert list(edges.elements()) == [
        ("Start", "Paid?", "", True, False),
        ("Paid?", "Store", "yes", True, False),
        ("Paid?", "Refund", "no", True, True),
        ("Shop", "Bank", "", False, False),
    ]
    by_name = {node.label: node for node in diagram.nodes}
    shapes = [by_name[name].shape for name in ("Start", "Paid?", "Store", "Refund", "Bank")]
    assert shapes == ["ellipse", "diamond", "cylinder", "rounded", "parallelogram"]
    assert by_name["Store"].color == "#ff9966" and by_name["Start"].box[2] < by_name["Paid?"].box[0]
    assert [c.color for c in diagram.constituents if c.type == "arrow"] == ["#ff0000"] + ["#000000"] * 3


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("graph TD;A-->B;B-->C", "A > B; B > C"),
        ("graph\nA{Go}-->B", "Go > B"),
        ("graph TD\nA & B --> C & D ==> E", "A > C; A > D; B > C; B > D; C > E; D > E"),
        ("graph TD\nA <--> B\nC o--o D\nE --x F\nG -.- H", "A > B; B > A; C > D; D > C; E > F; G - H"),
        ("graph TD\nA---oB\nC --- oD", "A > B; C - oD"),
        ("graph TD\nA ~~~ B\nA\n  -->\n  C", "A > C"),
        ("graph TD\nA e1@--> B\ne1@{ animate: true }", "A > B"),
        ('graph TD\nA@{ shape: cyl, label: "a, b}" } --> B@{\n  label: two\n}', "a, b} > two"),
        ('graph TD\nA["x[0] --> y"] -- "a -- b" --> B>fa:fa-car Car]', "x[0] --> y > Car"),
        ('graph TD\nA["`**Bold** a_b_c`"] --> B[One<br/>two\\nthree #35;1]', "Bold a_b_c > One two three #1"),
        ('graph TD\nA["<a href="u">Link</a>"] --> a-b.c/d', "Link > a-b.c/d"),
        ("graph TD\nendpoint --> styles --> 日本\nendpoint[Late name]", "Late name > styles; styles > 日本"),
        ('graph TD\nclick A "u;v" _blank\naccDescr {\n x --> y\n}\nclass A k;A-->B %% note', "A > B"),
        ("graph TD\nsubgraph one\ntwo\nend\nsubgraph two\none\nend\none --> two", "one > two"),
        ("graph TD { a -- b }", "a - b"),
        ("digraph { a, b -> { c; d } -> e:port:n }", "a > c; a > d; b > c; b > d; c > e; d > e"),
        ("digraph { subgraph s { a } subgraph s { b } -> c }", "a > c; b > c"),
        ("STRICT Graph { a -- b; b -- a; 1.5 -- -2 }", "-2 - 1.5; a - b"),
        ("digraph { a -> b; a -> b; c -> d [key=1]; c -> d [key=1] }", "a > b; a > b; c > d"),
        ("digraph { a -> b [dir=back]; c -> d [dir=both]; e -> f [arrowhead=none] }", "b > a; c > d; d > c; e - f"),
        ("digraph { edge [dir=both]; a -> b [arrowtail=nonenone] }", "a > b"),
        ("digraph { { edge [style=invis]; a -> b } b -> c }", "b > c"),
        (r'digraph { a; node [label="\N!"]; a -> "b" + "\"c" }', 'a > b"c!'),
        (r'digraph { a [shape=record, label="{<p> x|y\|z}"]; a:p -> b; b [label="1\l2"] }', "x y|z > 1 2"),
        ("digraph { a [label=<<table><tr><td>x</td><td>&lt;y</td></tr></table>>]; a -> b }", "x <y > b"),
        ("digraph { subgraph cluster_c { label=C; b } a -> b [lhead=cluster_c] }", "a > b"),
        ("# 1\ndigraph { // }\n a -> nodes }", "a > nodes"),
    ],
)  # fmt: skip
def test_forms_of_the_languages(source, expected):
    assert "; ".join(links(read(source))) == expected


@pytest.mark.parametrize(
    "source",
    [
        "graph TD\nx\nsubgraph P\nx\nend\nsubgraph Q\nx --> y\nend",
        "digraph { x; subgraph cluster_p { label=P; { x } } subgraph cluster_q { label=Q; x -> y } {cluster=1} }",
    ],
)
def test_the_first_group_keeps_a_node(source):
    assert outline(read(source))[1:3] == ({("x", "P"): 1, ("y", "Q"): 1}, {("P", None): 1, ("Q", None): 1})


@pytest.mark.parametrize("source", [MERMAID, DOT], ids=["mermaid", "dot"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("utf-16-be"),
        lambda text: f"\n\n{text.strip()}".encode(),
        lambda text: f"```\n{text}```".encode(),
        lambda text: f"# Orders\n```python\ngraph\n```\n~~~ mermaid\n{text}~~~\nMore words.".encode(),
        lambda text: "".join(f"> {line}\n" for line in ["```dot", *text.splitlines(), "```"]).encode(),
    ],
)
def test_a_source_as_people_save_it(source, saved):
    assert undiagram.parse(saved(source)) == read(source)


def test_each_fence_is_a_page():
    markdown = f"```mermaid\n{MERMAID}```\n\n```dot\ndigraph {{ a -> b }}\n```\n".encode()
    first, second = undiagram.parse_document(markdown)
    assert (len(first.edges), links(second), second.origin.page) == (4, ["a > b"], 2)


def test_sources_in_a_folder_are_no_inputs():
    assert {".mmd", ".mermaid", ".dot", ".gv"} <= SOURCE_SUFFIXES - INPUT_SUFFIXES


def many(form, count):
    return "".join(form.format(number) for number in range(count))


REFUSED = {
    "Mermaid gitGraph": b"%% note\ngitGraph\ncommit",
    "Mermaid mindmap": b"```mermaid\nmindmap\nroot\n```",
    "Mermaid pie": b"pie title Pets",
    "not a PNG": b"graph theory is a field",
    "older than PPTX": b"\xd0\xcf\x11\xe0 a Word template, also called .dot",
    "line 6 of the Mermaid source is not understood at '-> C'": b"---\ntitle: x\n---\ngraph TD\n%% note\nB -> C",
    "line 2 of the Mermaid": b"graph TD\nA[open --> B[shut]",
    "Mermaid source is cut short": b"graph TD\nA -->",
    "a subgraph has no end": b"graph TD\nsubgraph a\nb",
    "front matter is not valid YAML": b"---\ntitle: a: b\n---\ngraph TD",
    "line 2 of the DOT source is not understood at '= b }'": b"digraph {\na -> = b }",
    "DOT source is cut short": b"digraph { a -> b",
    "several graphs": b"digraph { a } digraph { b }",
    "line 2 is not UTF-8": "graph TD\nA[é]".encode("cp1252"),
    "limit of 1 MB": b"graph TD\n" + b"A\n" * 500_000,
    "10,000 links": f"graph TD\n{many('a{} & ', 200)}a --> {many('b{} & ', 200)}b".encode(),
    "limit of 10,000 links": f"digraph {{ {{{many('a{} ', 200)}}} -> {{{many('b{} ', 200)}}} }}".encode(),
    "5,000 nodes": f"graph TD;{many('a{};', 5001)}".encode(),
    "500 groups": f"graph TD;{many('subgraph a{};end;', 501)}".encode(),
    "50 levels": f"graph TD;{many('subgraph a{};', 60)}{'end;' * 60}".encode(),
    "enters or leaves": f"graph TD;{many('subgraph g{};', 40)}a;{'end;' * 40}{'a-->b;' * 600}".encode(),
    "10,000 subgraphs": b"digraph {" + b"{}" * 10_001 + b"}",
    "limit of 50 levels": b"digraph " + b"{" * 3000 + b"}" * 3000,
    "characters in labels": f'digraph {{ node [label="{"x" * 9000}"]; {many("a{} ", 300)} }}'.encode(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_in_one_line(cause):
    with pytest.raises(undiagram.InputError) as caught:
        undiagram.parse(REFUSED[cause])
    assert cause in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize("source", [MERMAID, DOT], ids=["mermaid", "dot"])
def test_a_damaged_source_is_read_or_refused(source):
    chance, read_count = random.Random(0), 0
    for _ in range(300):
        start, other = chance.randrange(len(source)), chance.randrange(len(source))
        inserted = chance.choice([source[other : other + chance.randrange(30)], *'\0"<>{}[]()|&@#\\;\n'])
        with suppress(undiagram.InputError):
            read_count += bool(read(source[:start] + inserted + source[start + chance.randrange(9) :]).nodes)
    assert 30 < read_count < 270


PIECES = [
    *AWKWARD_LABELS,
    " ",
    "\xa0",
    "\u3000",
    "\ufeff",
    "\n",
    "&nbsp;",
    "#nbsp;",
    "ﬂ°",
    "```",
    "%PDF-",
]


@pytest.mark.parametrize("format", ["mermaid", "dot"])
@settings(max_examples=80)
@given(label=st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=4).map("".join))
@example(label="%PDF-1.7")
def test_any_label_survives_a_round_trip(format, label):
    diagram = labelled_everywhere(label)
    assert outline(read(diagram.export(format))) == outline(diagram)


@pytest.mark.parametrize("format", ["mermaid", "dot"])
def test_groups_and_shapes_survive_a_round_trip(format):
    assert outline(read(every_kind().export(format))) == outline(every_kind())
    diagram = read(MERMAID)
    assert {n.label: n.shape for n in read(diagram.export(format)).nodes} == {n.label: n.shape for n in diagram.nodes}
