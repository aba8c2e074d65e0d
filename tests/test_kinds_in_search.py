"""Order, rows, markers and lanes in search and comparison."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from dialects import CLASSES, DIALECTS, ENTITIES, LANES, ORG_CHART, SEQUENCE, read
from hypothesis import given
from hypothesis import strategies as st

from undiagram import Index, compare
from undiagram.apps.cli import main
from undiagram.search import space, store
from undiagram.search.details import out_of_order


def changed(source, old, new, kind=None):
    assert old in source
    return compare(read(source, kind), read(source.replace(old, new), kind))


@pytest.mark.parametrize("suffix", [".dpg.json", ".graph.json", ".graphml"])
@pytest.mark.parametrize("kind", [*DIALECTS, "process"])
def test_each_saved_form_keeps_what_counts(tmp_path, kind, suffix):
    diagram = read(DIALECTS.get(kind, LANES), kind)
    diagram.save(path := tmp_path / f"saved{suffix}")
    assert {(found.node_f1, found.link_f1) for found in (compare(diagram, path), compare(path, diagram))} == {(1, 1)}


@pytest.mark.parametrize(
    ("source", "old", "new", "field"),
    [
        (CLASSES, "Puppy --|> Dog", "Puppy --> Dog", "remarked"),
        (CLASSES, "Puppy --|> Dog", "Puppy <|-- Dog", "reversed"),
        (CLASSES, "*--", "o--", "remarked"),
        (CLASSES, "0..*", "1..*", "remarked"),
        (ENTITIES, "||--o{ ORDER", "||--|{ ORDER", "remarked"),
        (ENTITIES, "||--o{ ORDER", "}o--|| ORDER", "reversed"),
    ],
)
def test_markers_count(source, old, new, field):
    found = changed(source, old, new)
    assert found.node_f1 == 1 > found.link_f1 and len(getattr(found, field)) == 1 and not found.missing


def test_the_way_a_line_is_written_does_not_count():
    assert changed(ENTITIES, "CUSTOMER ||--o{ ORDER", "ORDER }o--|| CUSTOMER").link_f1 == 1
    assert changed("classDiagram\nA <--> B", "A <--> B", "B <--> A").link_f1 == 1


def test_rows_count_and_may_slip_only_in_ocr():
    found = changed(ENTITIES, "string email", "string emai1")
    assert (found.missing_rows, found.extra_rows) == ((("CUSTOMER", "string email"),), (("CUSTOMER", "string emai1"),))
    assert (found.node_f1, found.link_f1) == (pytest.approx(8 / 9), 1)
    assert compare(read(ENTITIES), replace(read(ENTITIES.replace("email", "emai1")), origin=None)).node_f1 == 1


def test_a_typed_graph_leaves_open_what_it_does_not_state(tmp_path):
    diagram, path = read('classDiagram\nA "1" *-- B\nA : +x'), tmp_path / "spec.json"
    for node, edge, scores in (
        ({"group": {"of": "another program"}}, {}, (1, 1)),
        ({"rows": ["+x"]}, {"markers": ["none", "filled-diamond"]}, (1, 1)),
        ({"rows": []}, {"markers": ["none", "diamond"]}, (0.8, 0)),
    ):
        edges = [{"source": "B", "target": "A"} | edge]
        path.write_text(json.dumps({"nodes": [{"id": "A"} | node, {"id": "B"}], "edges": edges}))
        found = compare(path, diagram)
        assert (found.node_f1, found.link_f1) == scores


def test_the_order_of_messages_counts():
    def talk(labels):
        return read("sequenceDiagram\n" + "\n".join(f"A->>B: {label}" for label in labels.split()))

    found = compare(talk("open read write close"), talk("close open read write"))
    assert ([link.label for link in found.reordered], found.link_f1) == (["close"], 0.75)
    found = compare(talk("ping open ping close"), talk("open ping close"))
    assert ([link.label for link in found.missing], found.reordered) == (["ping"], ())


@given(st.lists(st.integers(0, 4), max_size=9), st.lists(st.integers(0, 4), max_size=9))
def test_only_shared_items_are_out_of_order(first, second):
    moved = out_of_order(first, second)
    assert len(moved) == len(out_of_order(second, first)) and all(first[place] in second for place in moved)
    assert not out_of_order(first, first[::2]) and not out_of_order(first[::2], first)


def test_lanes_count_in_a_process():
    swap = "ship[Ship goods]\n    end", "end\n    ship[Ship goods]"
    found = changed(LANES, *swap, "process")
    assert (
        found.moved == (("Ship goods", "Warehouse", ""),) and found.node_f1 < 1 == changed(LANES, *swap, "flow").node_f1
    )


def test_the_command_tells_and_draws_them(tmp_path, capsys):
    first, second, picture = (tmp_path / name for name in ("a.mmd", "b.mmd", "out.svg"))
    first.write_text("classDiagram\nA <|-- B\nA : +x")
    second.write_text("classDiagram\nA *-- B\nA : -x")
    assert main(["compare", str(first), str(second), "--diff", str(picture), "--fail-under", "1"]) == 1
    assert capsys.readouterr().out.splitlines()[1:] == [
        "missing row: A: +x", "extra row: A: -x", "remarked: B ->[triangle] A is now B ->[filled-diamond] A",
    ]  # fmt: skip
    texts = {text.text for text in ElementTree.parse(picture).iterfind(".//{*}text")}
    assert {"missing: +x", "extra: -x", "none/triangle →", "none/filled-diamond"} < texts


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    diagrams = {
        "sequence": read(SEQUENCE),
        "token first": read("sequenceDiagram\nAuth->>User: token\nAuth->>User: login"),
        "classes": read(CLASSES),
        "other classes": read("classDiagram\nDog --> Animal\nPen --|> Animal\nPen : +fetch()"),
        "entities": read(ENTITIES),
        "other entities": read("erDiagram\nCUSTOMER }o--|| ORDER : x\nORDER { string email }"),
        "lanes": read(LANES, "process"),
        "other lanes": read(LANES.replace("Manager", "X").replace("Sales", "Manager"), "process"),
        "chart": read(ORG_CHART, "tree"),
        "other chart": read("flowchart TD\nCTO --- CEO", "tree"),
    }
    with store.opened(path := tmp_path_factory.mktemp("kinds") / "index", may_create=True) as stored:
        for name, diagram in diagrams.items():
            stored.put_diagrams(name.encode(), "", [store.Entry(diagram)])
            stored.put_file(name, "", name.encode())
        stored.commit()
    return Index(path)


@pytest.mark.parametrize(
    ("query", "path", "matched"),
    [
        ("login before token", "sequence", "login, then token"),
        ("login after token", "token first", "token, then login"),
        ("User sends login", "sequence", "User sends login"),
        ("Dog inherits from Animal", "classes", "Dog inherits from Animal"),
        ("Animal is the base class of Pen", "other classes", "Pen inherits from Animal"),
        ("a pen is composed of animals", "classes", "Animal is part of Pen<T>"),
        ("dog with a fetch method", "classes", "Dog has +fetch(ball) : bool"),
        ("composition", "classes", "composition"),
        ("a customer has many orders", "entities", "CUSTOMER has many ORDER"),
        ("order email", "other entities", "ORDER has string email"),
        ("the manager approves the order", "lanes", "Approve order in Manager"),
        ("CTO reports to CEO", "chart", "CTO is under CEO"),
    ],
)
def test_search_knows_them(index, query, path, matched):
    first, *others = index.search(query)
    assert first.path == path and matched in first.matched and all(first.score > hit.score for hit in others)


def test_a_stored_index_of_kinds_opens_and_has_the_vectors_of_its_version(tmp_path, monkeypatch):
    path = shutil.copy(Path(__file__).parent / "saved/version-2-space-3.index", tmp_path)
    hits = [Index(path).search(query) for query in ("Dog inherits from Animal", "login before token")]
    monkeypatch.setattr(space, "VERSION", space.VERSION + 1)
    assert hits == [Index(path).search(query) for query in ("Dog inherits from Animal", "login before token")]
    assert [found[0].path for found in hits] == ["/diagrams/class.mmd", "/diagrams/sequence.mmd"]
