"""Which form of a figure is read: its geometry, its geometry with OCR, or its pixels."""

import base64
import io
import json
import pickle
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from drawings import links
from matplotlib.figure import Figure
from pictures import png
from PIL import Image
from samples import every_kind

import undiagram
from undiagram import Diagram, Origin, pipeline
from undiagram.apps.cli import main

SAVED = Path(__file__).parent / "saved"
SOURCE = 'digraph { rankdir=LR; node [shape=box]; "Take order" -> "Pack goods" [label=paid]; "Pack goods" -> Ship }'
LINKS = ["Pack goods > Ship", "Take order > Pack goods: paid"]


def drawn(format):
    return subprocess.run(["dot", f"-T{format}"], input=SOURCE.encode(), capture_output=True, check=True).stdout


@pytest.fixture
def no_detector(monkeypatch):
    monkeypatch.setattr(pipeline, "loaded_parser", lambda _: pytest.fail("the detector was loaded"))


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_geometry_and_pixels_give_the_same_links_in_the_same_coordinates(format):
    (stated,), (seen,) = (undiagram.parse_document(drawn(format), pixels=pixels) for pixels in (False, True))
    assert (stated.origin.method, seen.origin.method) == ("geometry", "pixels")
    assert links(stated) == links(seen) == LINKS
    for ours, theirs in zip(*(sorted(d.nodes, key=lambda node: node.label) for d in (stated, seen)), strict=True):
        assert ours.box == pytest.approx(theirs.box, abs=0.02 * stated.canvas.width)


def test_text_that_is_only_outlines_is_recognised(no_detector):
    outlined = drawn("svg:cairo")
    assert b"<text" not in outlined
    diagram = undiagram.parse(outlined)
    assert (links(diagram), diagram.origin.method) == (LINKS, "geometry")


def test_a_bitmap_in_an_svg_is_read_from_its_pixels():
    bitmap = png("Cause -> Effect")
    size = 'width="{}" height="{}"'.format(*Image.open(io.BytesIO(bitmap)).size)
    image = f'<image {size} href="data:image/png;base64,{base64.b64encode(bitmap).decode()}"/>'
    diagram = undiagram.parse(f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'.encode())
    assert (links(diagram), diagram.origin.method) == (["Cause > Effect"], "pixels")


def test_a_chart_is_no_diagram(no_detector):
    axes = (figure := Figure()).subplots()
    axes.plot([3, 1, 4, 1, 5], "-o", label="measured")
    axes.annotate("peak", (2, 4), (0.5, 4.8), arrowprops={"arrowstyle": "->"})
    axes.grid()
    axes.legend()
    figure.savefig(content := io.BytesIO(), format="pdf")
    assert not list(undiagram.parse_document(content.getvalue()))


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_the_picture_is_drawn_when_it_is_first_shown_also_in_another_process(format):
    (diagram,) = undiagram.parse_document(drawn(format))
    copy = pickle.loads(pickle.dumps(diagram))  # as multiprocessing passes it
    assert "data:image/jpeg" in copy.export("svg") and copy.export("svg") == diagram.export("svg")


def test_geometry_loads_no_detector():
    script = "import sys, undiagram as u; u.parse(sys.stdin.buffer.read()); print('undiagram.pipeline' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], input=drawn("svg")).strip() == b"False"


def test_what_a_diagram_keeps_beside_its_graph_is_no_part_of_its_value():
    diagram = undiagram.parse(drawn("svg"))
    assert Diagram(**json.loads(json.dumps(asdict(diagram)))) == diagram
    assert "data:image" not in replace(diagram, origin=None).export("svg")


def test_version_2_files_open_whole_and_version_1_files_are_saved_unchanged():
    loaded = undiagram.load(SAVED / "version-2.dpg.json")
    assert loaded == replace(every_kind(), origin=Origin(page=3, box=(72, 90.5, 300, 240)))
    details = loaded.origin.method, loaded.origin.caption, loaded.origin.embedded_source
    assert details == ("geometry", "Figure 2: Pond life", "@startuml\nA -> B\n@enduml")
    assert "Figure 2: Pond life" in loaded.export("text")
    for name in ("version-1.dpg.json", "version-1-origin.dpg.json", "version-2.dpg.json"):
        assert undiagram.load(SAVED / name).export("dpg") == (SAVED / name).read_text("utf-8")
    grown = replace(undiagram.load(SAVED / "version-1.dpg.json"), origin=loaded.origin)
    assert json.loads(grown.export("dpg"))["format_version"] == 2


@pytest.mark.parametrize(
    ("flags", "steps"),
    [([], "drawing arrows graph"), (["--pixels"], "areas lines drawing arrows candidates graph")],
)
def test_steps_draws_each_step(tmp_path, capsys, flags, steps):
    (file := tmp_path / "flow.svg").write_bytes(drawn("svg"))
    assert main(["steps", str(file), "-o", str(tmp_path / "steps"), *flags]) == 0
    written = list(map(Path, capsys.readouterr().out.split()))
    assert [path.name for path in written] == [f"1.{n}-{step}.png" for n, step in enumerate(steps.split(), 1)]
    assert len({Image.open(path).tobytes() for path in written}) == len(written)


def test_steps_refuses_a_damaged_file_in_one_line(tmp_path, capsys):
    (file := tmp_path / "flow.svg").write_bytes(drawn("svg")[:-40])
    with pytest.raises(SystemExit):
        main(["steps", str(file), "-o", str(tmp_path / "steps")])
    assert len(capsys.readouterr().err.splitlines()) == 1 and not (tmp_path / "steps").exists()
