import base64
import io
import json
import re
import runpy
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import FLOWCHART_LINKS, encoded, image
from PIL import Image, ImageDraw

import undiagram
from undiagram import Blob, Canvas, Diagram, InputError, formats, geometry
from undiagram.apps.cli import main
from undiagram.detection.ocr import Ocr
from undiagram.detection.photos.ruling import looks_squared, without_ruling
from undiagram.detection.photos.straightening import straight_view
from undiagram.diagram.projection import as_photographed, projected, straightened
from undiagram.sources.images import read_picture

TESTS = Path(__file__).parent
CHANGES = runpy.run_path(str(TESTS.parent / "benchmarks/photos.py"))["CHANGES"]


@cache
def parsed(change):
    return undiagram.parse(CHANGES[change](image(), np.random.default_rng(1)))


def links(diagram):
    names = {node.id: node.label for node in diagram.nodes}
    return sorted(f"{names[edge.source]} > {names[edge.target]}" for edge in diagram.edges)


def boxes(diagram):
    return {node.label: node.box for node in diagram.nodes}


@pytest.mark.parametrize("change", ["turned-90", "turned-180", "turned-270", "photographed", "skewed-2"])
def test_a_turned_or_photographed_flowchart_keeps_its_links(change):
    assert links(parsed(change)) == FLOWCHART_LINKS


def test_boxes_stay_in_the_pixels_of_a_turned_picture():
    upright, turned, width = parsed("upright"), parsed("turned-90"), image().width
    assert (turned.canvas.height, turned.canvas.width) == image().size
    for name, (x0, y0, x1, y1) in boxes(upright).items():
        assert boxes(turned)[name] == pytest.approx((y0, width - x1, y1, width - x0), abs=1)


def test_boxes_lie_on_the_photographed_shapes():
    marked = image()
    ImageDraw.Draw(marked).rectangle(boxes(parsed("upright"))["Archive"], "blue")
    photo = np.asarray(CHANGES["photographed"](marked, np.random.default_rng(1))).astype(int)
    rows, columns = np.nonzero(photo[..., 2] > photo[..., 0] + 40)
    seen = columns.min(), rows.min(), columns.max(), rows.max()
    assert geometry.iou(boxes(parsed("photographed"))["Archive"], seen) > 0.8


def test_a_clean_picture_is_not_copied_and_costs_a_few_lines(monkeypatch):
    picture, ocr, read = read_picture(image()), Ocr(), []
    recognise = ocr.probabilities
    monkeypatch.setattr(ocr, "probabilities", lambda *where: read.append(where) or recognise(*where))
    view = straight_view(picture, ocr)
    assert view.pixels is picture.pixels and view.matrix is None and len(read) <= 2
    assert "straightening" not in parsed("upright").export("dpg")


@pytest.mark.parametrize("format", ["mermaid", "drawio", "excalidraw"])
def test_a_turned_picture_is_exported_upright(format):
    assert parsed("turned-90").export(format).split() == parsed("upright").export(format).split()


def test_a_picture_in_a_turned_diagram_is_cut_out_upright():
    pixels = np.full((100, 200, 3), 255, np.uint8)
    pixels[20:50, 20:180], pixels[50:80, 20:180] = (255, 0, 0), (0, 0, 255)
    outline = tuple(map(tuple, geometry.corners((20, 20, 180, 80)).tolist()))
    flag = Blob(id="B0", box=(20, 20, 180, 80), polygon=outline, shape="picture")
    upright = Diagram(canvas=Canvas(width=200, height=100), constituents=(flag,))
    turned = as_photographed(upright, np.array([[0, -1, 200], [1, 0, 0], [0, 0, 1.0]]), (100, 200))
    drawing = formats.render("drawio", turned, encoded(Image.fromarray(np.rot90(pixels)), "JPEG"))
    cutout = np.asarray(Image.open(io.BytesIO(base64.b64decode(re.search("image/png,([^;]+)", drawing)[1]))))
    assert cutout.shape[:2] == (60, 160) and (cutout[10, 80, :3].argmax(), cutout[50, 80, :3].argmax()) == (0, 2)


def test_a_saved_photo_opens_with_its_straightening(tmp_path):
    parsed("photographed").save(path := tmp_path / "photo.dpg.json")
    assert undiagram.load(path) == parsed("photographed")
    stored = undiagram.load(TESTS / "saved/version-2-photo.dpg.json")
    assert stored.canvas.straightening and links(stored) == FLOWCHART_LINKS


@pytest.mark.parametrize("terms", [(0,) * 9, (-1, 0, 0, 0, 1, 0, 0, 0, 1), (1, 0, 0, 0, 1, 0, -0.5, 0, 1), (1, 0)])
def test_an_impossible_straightening_is_refused(tmp_path, terms):
    document = {"format_version": 2, "canvas": {"width": 100, "height": 100, "straightening": terms}}
    (path := tmp_path / "bad.dpg.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="straightening"):
        undiagram.load(path)


@settings(max_examples=15)
@given(angle=st.floats(-0.7, 0.7), turns=st.integers(0, 3), depth=st.floats(-1e-4, 1e-4))
def test_straightening_gives_back_the_boxes_that_were_read(angle, turns, depth):
    upright = replace(parsed("upright"), canvas=Canvas(width=2000, height=2000))
    cos, sin = np.cos(angle + turns * np.pi / 2), np.sin(angle + turns * np.pi / 2)
    to_photo = np.array([[cos, -sin, 800], [sin, cos, 800], [depth, 0, 1]])
    photo = as_photographed(upright, np.linalg.inv(to_photo), (1600, 1600))
    again = boxes(straightened(photo))
    for name, box in boxes(upright).items():
        assert again[name] == pytest.approx(box, abs=0.5)
        assert geometry.box_distances(projected(to_photo, geometry.centre(box)), boxes(photo)[name]) < 0


def test_squared_paper_goes_and_the_ink_on_it_stays():
    drawn = np.asarray(image(dpi=150))
    paper = np.full_like(drawn, 255)
    paper[::12], paper[:, ::12] = (190, 200, 225), (190, 200, 225)
    assert looks_squared(ruled := np.minimum(drawn, paper)) and not looks_squared(drawn)
    cleaned = without_ruling(ruled)
    assert (cleaned[drawn == 255] > 245).mean() > 0.98 and (cleaned[drawn < 100] < 128).mean() > 0.99


def test_a_drawn_landscape_is_not_taken_for_a_sheet_on_a_desk():
    sky = np.linspace((140, 180, 240), (235, 245, 255), 200)[:, None].repeat(400, 1)
    soil = np.random.default_rng(0).integers(60, 160, (100, 400, 3))
    landscape = Image.fromarray(np.vstack([sky, soil]).astype(np.uint8))
    for row in range(20, 200, 40):
        ImageDraw.Draw(landscape).text((40, row), "Evaporation from the sea", "black", font_size=18)
    picture = read_picture(landscape)
    assert straight_view(picture, Ocr()).pixels is picture.pixels


def test_a_heic_photo_is_read_upright():
    diagram = undiagram.parse(TESTS / "sideways.heic")
    assert links(diagram) == ["Cause > Effect"]
    assert diagram.canvas.width > diagram.canvas.height and not diagram.canvas.straightening


def test_a_damaged_heic_photo_gets_one_line():
    with pytest.raises(InputError, match=r"\Aimage: [^\n]*damaged[^\n]*\Z"):
        undiagram.parse((TESTS / "sideways.heic").read_bytes()[:-600])


def test_a_heic_photo_names_the_extra_that_it_needs(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    assert main(["parse", str(TESTS / "sideways.heic")]) == 1
    assert capsys.readouterr().err.endswith("reading a HEIC photo needs pip install 'undiagram[heic]'\n")
