"""Mermaid's sequence, class, ER and state diagrams as inputs."""

import random
from contextlib import suppress

import pytest
from dialects import CLASSES, DIALECTS, ENTITIES, SEQUENCE, STATES, read
from hypothesis import given, settings
from hypothesis import strategies as st
from mermaid_details import by_mermaid, details, differences, frames_of

import undiagram


def test_they_are_read_as_mermaid_reads_them():
    sources = list(DIALECTS.values())
    for source, found in zip(sources, by_mermaid(sources), strict=True):
        assert found and not differences(read(source), found), source


def test_a_sequence_has_its_order_frames_and_notes():
    diagram = read(SEQUENCE)
    found = details(diagram)
    assert (diagram.kind, diagram.title, found["notes"]) == ("sequence", "Signing in", ["over TLS"])
    assert [(name, group) for name, _, group in found["nodes"]] == [
        ("User", "Client side"), ("Web App", "Client side"), ("Auth", ""), ("Database", ""),
    ]  # fmt: skip
    alt = "alt [password is right]"
    assert list(zip((edge.label for edge in diagram.edges), found["frames"], strict=True))[2:8] == [
        ("rotate keys", ["loop [every minute]"]),
        ("find user by name #1", []),
        ("token", [alt]),
        ("welcome", [alt, "opt [first visit]"]),
        ("denied", [alt, "else [password is wrong]"]),
        ("List<Reason>", [alt, "else [locked]"]),
    ]


def test_a_class_line_is_one_edge_that_leads_to_its_marker():
    found = details(read(CLASSES))
    assert found["nodes"][:3] == [
        ["Animal", ["«abstract»", "+name: str", "-tags: Map<str, List<int>>", "+speak() : void"], "Pets"],
        ["Dog", ["+fetch(ball) : bool"], "Pets"],
        ["Pen<T>", [], ""],
    ]
    assert [found["lines"][n] for n in (0, 3, 4)] == [
        ["Dog", "Animal", "", False, "none", "triangle"],
        ["Animal", "Pen<T>", "holds", False, "none0..*", "filled-diamond1"],
        ["Keeper", "Pen<T>", "", False, "diamond", "arrow"],
    ]
    assert [edge.directed for edge in read(CLASSES).edges] == [True] * 6 + [False]


def test_entities_have_columns_and_crows_feet():
    found = details(read(ENTITIES))
    assert found["nodes"][1][1] == ["int id PK", "int customer_id FK, UK who pays", "decimal(10,2) total"]
    assert found["lines"][2] == ["Product", "LINE-ITEM", "listed in", True, "one?", "many"]


def test_each_region_of_a_state_has_its_own_start():
    diagram = read(STATES)
    entered = {edge.target for edge in diagram.edges}
    starts = [node for node in diagram.nodes if node.shape == "ellipse" and node.id not in entered]
    assert len({start.group for start in starts}) == 3 and not any(start.label for start in starts)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["A->>B", "B->>B", "C-->>A", "loop", "alt", "else", "end", "note"]), max_size=14))
def test_a_message_lies_in_just_the_frames_that_are_open(steps):
    lines, open_, expected = ["sequenceDiagram"], [], []
    for number, step in enumerate(steps):
        if step in ("loop", "alt") or (open_ and step == "else"):
            name = [f"{step} [{'long ' * number}{number}]"]
            open_.append(open_.pop()[:1] + name if step == "else" else name)
            lines.append(f"{step} {'long ' * number}{number}")
        elif open_ and step == "end":
            open_.pop()
            lines.append(step)
        elif step == "note":
            lines.append("note left of A: aside")
        elif ">" in step:
            lines.append(f"{step}: {number}")
            expected.append([name for frame in open_ for name in frame])
    diagram = read("\n".join([*lines, *["end"] * len(open_)]))
    assert frames_of(diagram) == expected and not any(node.group for node in diagram.nodes)
    assert all(g.box[0] >= 0 and g.box[2] <= diagram.canvas.width for g in diagram.groups)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("sequenceDiagram\nA->>B: hi\nA => B", "line 3 of the Mermaid source is not understood at 'A => B'"),
        ("sequenceDiagram\nloop\nA->>B: hi", "a box or a frame has no end"),
        ("sequenceDiagram\n" + "loop\n" * 60, "50 levels"),
        ("sequenceDiagram\n" + "loop\nend\n" * 501, "500 frames"),
        ("classDiagram\nclass A {\n+x", "line 2"),
        ("classDiagram\nclass A {" + "x\n" * 20_001 + "}", "20,000 rows"),
        ("erDiagram\nA ||--o{ B", "cut short"),
        ("stateDiagram\nA -> B", "line 2"),
        ("stateDiagram\nstate A {\nB", "cut short"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_read_is_refused(source, cause):
    with pytest.raises(undiagram.InputError, match=cause):
        read(source)


@pytest.mark.parametrize("kind", DIALECTS)
def test_a_damaged_source_is_read_or_refused(kind):
    source, chance, read_count = DIALECTS[kind], random.Random(0), 0
    for _ in range(100):
        start, other = chance.randrange(len(source)), chance.randrange(len(source))
        inserted = chance.choice([source[other : other + chance.randrange(30)], *'\0"<>{}[]()|~`@#\\;\n'])
        with suppress(undiagram.InputError):
            read_count += read(source[:start] + inserted + source[start + chance.randrange(9) :]).kind == kind
    assert 10 < read_count < 95
