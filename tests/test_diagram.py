import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import blob, every_kind, labelled_everywhere, links, related

import undiagram
from undiagram import Arrow, Canvas, Diagram, InputError, Text
from undiagram.formats import dpg

SCHEMA = json.loads((Path(__file__).parents[1] / "docs/dpg.schema.json").read_text("utf-8"))
SAVED = Path(__file__).parent / "saved"


def test_plain_view():
    diagram = every_kind()
    assert diagram.title == "Pond life"
    assert links(diagram) == ["Fly > Frog", "Pond - Water"]
    assert [(group.label, group.parent) for group in diagram.groups] == [("Pond", None), ("", "B0")]
    assert {node.label: (node.group, node.part_of) for node in diagram.nodes} == {
        "Pond": (None, None),
        "Frog": ("B1", None),
        "Water": (None, None),
        "leg": (None, "B2"),
        "skin": (None, "B2"),
        "Fly": (None, None),
    }


def test_networkx_holds_the_plain_view():
    graph = every_kind().to_networkx()
    assert graph.nodes["B2"]["color"] == "#22aa44"
    assert graph.edges["T9", "B2", 0] == {
        "label": "eats", "directed": True, "dashed": True, "confidence": 0.9, "markers": ("none", "arrow"),
        "optional": (False, False), "multiplicities": ("", ""), "rows": ("", ""),
    }  # fmt: skip
    assert graph.graph["title"] == "Pond life"


def test_a_linked_picture_takes_the_name_on_its_only_leader_line():
    diagram = Diagram(
        canvas=Canvas(width=99, height=99),
        constituents=[
            blob("B0", (0, 0, 9, 9)),
            *(Text(id=f"T{n}", box=(20, 20, 30, 30), text=word) for n, word in enumerate(["Egg", "Larva"])),
            *(Arrow(id=f"A{n}", path=[(9, 9), (20, 20)]) for n in range(2)),
        ],
        relationships=[
            related("pointer", "T0", "B0", connector="A0"),
            related("link", "B0", "T1", connector="A1", directed=True),
        ],
    )
    assert [node.label for node in diagram.nodes] == ["Egg", "Larva"]
    assert links(diagram) == ["Egg > Larva"]


def test_canvas_is_what_nothing_covers():
    mask = every_kind().canvas_mask()
    assert mask.shape == (400, 600)
    assert [mask[y, x] for x, y in [(150, 200), (250, 190), (50, 300), (550, 200)]] == [False, False, True, True]


def test_diagrams_are_immutable_values():
    diagram = every_kind()
    assert diagram == every_kind() and hash(diagram) == hash(every_kind())
    for value, field in ((diagram, "constituents"), (diagram.constituents[0], "id"), (diagram.nodes[0], "label")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(value, field, "x")


@given(label=st.text(st.characters(codec="utf-8")))
def test_saving_and_loading_changes_nothing(tmp_path_factory, label):
    path, diagram = tmp_path_factory.getbasetemp() / "any.dpg.json", labelled_everywhere(label)
    diagram.save(path)
    assert undiagram.load(path) == diagram


def test_version_1_files_open_whole():
    assert undiagram.load(SAVED / "version-1.dpg.json") == every_kind()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_by_windows_editors_open(tmp_path, encoding):
    (tmp_path / "a.json").write_text(every_kind().export("dpg"), encoding, newline="\r\n")
    assert undiagram.load(tmp_path / "a.json") == every_kind()


def test_published_schema_is_current_and_accepts_our_files():
    assert dpg.schema() == SCHEMA
    jsonschema.validate(json.loads(every_kind().export("dpg")), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(every_kind().export("graph")), SCHEMA)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 2', '"format_version": 3', "needs a newer release"),
        ('"format_version": 2,', "", "not a saved diagram"),
        ('"id": "B4"', '"id": "B3"', "2 constituents have the id B3"),
        ('"id": "B4"', '"id": "a b"', "should match pattern"),
        ('"origin": "T8"', '"origin": "T99"', "T99, which is no constituent"),
        ('"origin": "T8"', '"origin": "B4"', "origin of a misc cannot be B4"),
        ('"connector": "A2"', '"connector": null', "connector of a link cannot be missing"),
        ('"confidence": 0.9', '"confidence": 9', "less than or equal to 1"),
        ('"angle": 180.0', '"angle": NaN', "angle"),
        ("[560.0, 10.0, 590.0", "[600.0, 10.0, 590.0", "x0 <= x1"),
        ('"dashed": true', '"dotted": true', "dotted"),
        ('"Pond life"', '"\\ud800"', "text"),
        ("]\n}", "", "not JSON"),
    ],
)
def test_broken_files_get_one_line_with_the_cause(tmp_path, old, new, cause):
    (tmp_path / "bad.json").write_text(every_kind().export("dpg").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=rf"\A.*bad\.json: .*{cause}.*\Z"):
        undiagram.load(tmp_path / "bad.json")


def test_saving_under_an_unknown_name_writes_nothing(tmp_path):
    with pytest.raises(ValueError, match="must end in"):
        every_kind().save(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_every_public_name_resolves():
    assert [getattr(undiagram, name).__name__ for name in undiagram.__all__] == undiagram.__all__


@pytest.mark.parametrize(("module", "unwanted"), [("apps.cli", "numpy"), ("api", "onnxruntime"), ("pipeline", "torch")])
def test_heavy_libraries_stay_out(module, unwanted):
    check = f"import sys, undiagram.{module}; print('{unwanted}' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
