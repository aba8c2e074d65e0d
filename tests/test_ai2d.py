"""Reading AI2D's annotations and folders. The quirks are those of the real files."""

import dataclasses
import json

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from samples import every_kind, links

import undiagram
from undiagram import InputError
from undiagram.evaluation.agreement import compare
from undiagram.evaluation.dataset import Question, annotated_samples, read_samples
from undiagram.formats.centre_line import centre_line


def records(**fields_by_id):
    return {id_: {"id": id_, **fields} for id_, fields in fields_by_id.items()}


def relationships(*rows):
    found = {}
    for category, id_, directed in rows:
        origin, *connector, destination = id_.split("+")
        found[id_] = {"category": category, "origin": origin, "destination": destination, "hasDirectionality": directed}
        found[id_] |= {"connector": connector[0]} if connector else {}
    return records(**found)


def text(box, value, letters):
    return {"rectangle": [box[:2], box[2:]], "value": value, "replacementText": letters}


QUIRKY = {
    "arrowHeads": records(
        H0={"orientation": -1, "rectangle": [[90, 40], [104, 60]]},
        H1={"orientation": 22.5, "rectangle": [[5, 5], [5, 5]]},
    ),
    "arrows": records(
        A0={"polygon": [[200, 45], [92, 45], [92, 55], [200, 55], [200, 45]]},
        A1={"polygon": [[40, 90], [44, 90], [44, 150], [40, 150]]},
        A2={"polygon": [[210, 60], [210, 90], [240, 90], [240, 60], [236, 60], [236, 86], [214, 86], [214, 60]]},
    ),
    "blobs": records(B0={"polygon": [[-2, 20], [50, 0], [90, 50], [50, 100], [30, 60], [-2, 20]]}),
    "containers": {},
    "imageConsts": records(I0={}),
    "meaningfulSpaces": {},
    "relationships": relationships(
        ("intraObjectLabel", "T0+B0", False),
        ("intraObjectLabel", "T1+B0", False),
        ("interObjectLinkage", "T2+A0+B0", True),
        ("interObjectLinkage", "T2+A2+T2", False),
        ("intraObjectTextLinkage", "T3+A1+B0", False),
        ("arrowHeadTail", "A0+H0", False),
        ("misc", "T4+I0", False),
        ("misc", "B0+I0", False),
    ),
    "text": records(
        T0=text([0, 102, 30, 114], "red", "A"),
        T1=text([0, 116, 30, 128], "fox", "B"),
        T2=text([202, 42, 250, 58], "hare", "C"),
        T3=text([30, 152, 60, 166], "paw", "AA"),
        T4=text([9, 9, 9, 9], "", "AB"),
    ),
}


def put(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2), encoding, newline="\r\n")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_annotation_is_written_back_whole(tmp_path, encoding):
    annotation = QUIRKY | {"remarks": ["a key that we do not know"]}
    diagram = undiagram.load(put(tmp_path / "0.png.json", annotation, encoding), format="ai2d")
    assert json.dumps(json.loads(diagram.export("ai2d")), sort_keys=True) == json.dumps(annotation, sort_keys=True)


def test_an_annotation_reads_as_a_graph(tmp_path):
    diagram = undiagram.load(put(tmp_path / "0.png.json", QUIRKY), format="ai2d")
    assert links(diagram) == ["hare - hare", "hare > red fox"]
    assert [(node.label, node.part_of) for node in diagram.nodes if node.part_of] == [("paw", "B0")]
    by_id = {constituent.id: constituent for constituent in diagram.constituents}
    assert np.allclose([by_id["A0"].path[0], by_id["A0"].path[-1]], [(200, 50), (92, 50)], atol=1.5)
    assert (by_id["H0"].angle, by_id["H1"].angle) == (180, 22.5)


def test_a_changed_diagram_exports_its_changes(tmp_path):
    diagram = undiagram.load(put(tmp_path / "0.png.json", QUIRKY), format="ai2d")
    assert json.loads(dataclasses.replace(diagram, relationships=()).export("ai2d"))["relationships"] == {}


def test_our_own_export_reads_back_as_the_same_graph(tmp_path):
    every_kind().save(tmp_path / "a.ai2d.json")
    loaded = undiagram.load(tmp_path / "a.ai2d.json", format="ai2d")
    assert compare(loaded, every_kind(), 0.8)[0].jaccard() == 1
    assert loaded.groups == every_kind().groups


@given(st.lists(st.tuples(st.integers(25, 200), st.integers(-80, 80)), min_size=1, max_size=4), st.floats(2, 12))
def test_the_centre_line_of_a_band_is_its_path(legs, width):
    path = shapely.LineString(np.cumsum([(0, 0), *legs], axis=0))
    found, found_width = centre_line(np.array(path.buffer(width / 2, cap_style="flat").exterior.coords))
    assert shapely.hausdorff_distance(shapely.LineString(found), path) < 2 + width / 2
    assert found_width == pytest.approx(width, abs=1)


@given(st.lists(st.tuples(st.integers(-3, 40), st.integers(-3, 40)), min_size=1, max_size=8))
def test_any_outline_has_a_centre_line(points):
    path, _ = centre_line(np.array(points, float))
    assert len(path) >= 2
    assert shapely.distance(shapely.MultiPoint(points).convex_hull, shapely.points(path)).max() < 20


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"relationships": []}, "not an AI2D annotation"),
        ({"text": {}}, "T0\\+B0 refers to T0"),
        ({"blobs": {"B0": {"polygon": [[1, "x"]]}}}, "blobs.B0.polygon"),
        ({"blobs": {"B0": {"polygon": [[1, 1e300]]}}}, "less than or equal"),
        ({"blobs": {"T0": {"polygon": [[1, 1]]}}}, "2 constituents have the id T0"),
    ],
)
def test_a_broken_annotation_gets_one_line_with_the_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=rf"\A.*bad\.json: .*{cause}.*\Z"):
        undiagram.load(put(tmp_path / "bad.json", QUIRKY | change), format="ai2d")


@pytest.fixture
def folder(tmp_path):
    for name in ("0.png", "1.png", "mine.JPG", ".DS_Store"):
        put(tmp_path / "images" / name, "")
    for name in ("0.png.json", "7.png.json", "mine.ai2d.json", "._0.png.json"):
        put(tmp_path / "annotations" / name, QUIRKY)
    question = {"abcLabel": True, "answerTexts": ["ear", "ear", "{}", ""], "correctAnswer": 1, "questionId": "1.png-0"}
    put(tmp_path / "questions/1.png.json", {"imageName": "1.png", "questions": {"What is A?": question}})
    put(tmp_path / "categories.json", {"0.png": "partsOfA"})
    put(tmp_path / "ai2d_test_ids.csv", '7\n"1"\n\n4325\n', "utf-8-sig")
    return tmp_path


def test_a_folder_lists_every_diagram_with_what_it_has(folder):
    samples = read_samples(folder)
    assert [(s.name, bool(s.image), bool(s.annotation), s.category, s.is_test) for s in samples] == [
        ("0.png", True, True, "partsOfA", False),
        ("1.png", True, False, None, True),
        ("7.png", False, True, None, True),
        ("mine.JPG", True, True, None, False),
    ]
    assert samples[1].questions() == [Question("1.png-0", "What is A?", ("ear", "ear", "", ""), 1, True)]
    assert [sample.name for sample in annotated_samples(folder, "train")] == ["0.png", "mine.JPG"]


def test_an_annotation_that_fits_two_pictures_is_refused(folder):
    put(folder / "images/mine.png", "")
    with pytest.raises(InputError, match="could belong to mine.JPG or to mine.png"):
        read_samples(folder)


@pytest.mark.parametrize("id_", ["7.0", '"1,267"', "1.267E+03"])
def test_a_test_id_that_a_spreadsheet_respelled_is_refused(folder, id_):
    put(folder / "ai2d_test_ids.csv", id_)
    with pytest.raises(InputError, match="no diagram is named"):
        read_samples(folder)
