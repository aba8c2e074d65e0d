import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from folders import files_in, put, results_in
from pictures import FLOWCHART, encoded, png
from PIL import Image

import undiagram
from undiagram.apps.cli import main
from undiagram.apps.jobs import plan_jobs
from undiagram.formats import SUFFIXES

PAIR = "Cause -> Effect"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_standard_input_to_mermaid_on_standard_output():
    done = subprocess.run([sys.executable, "-m", "undiagram", "parse", "-"], input=png(FLOWCHART), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.decode() == undiagram.parse(png(FLOWCHART)).export("mermaid")


def test_onnx_runtimes_telemetry_never_starts(tmp_path):
    """When it does, it stores a device id below the home folder."""
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-m", "undiagram", "parse", "-"], input=png(PAIR), env=environment, check=True)
    assert files_in(tmp_path) == []


def test_one_picture_loads_nothing_of_large_batches():
    script = "import sys; from undiagram.apps.cli import main; main(['parse', '-', '-o', 'a.mmd']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], input=png(PAIR)).decode().split()
    assert files_in(".") == ["a.mmd"]
    assert not {"ray", "fsspec", "pyarrow", "pypdfium2", "undiagram.apps.batch.workers"} & set(modules)


def test_every_format_is_written_under_its_suffix():
    put("pair.png", png(PAIR))
    assert main(["parse", "pair.png", "--to", ", ".join(SUFFIXES), "-o", "out"]) == 0
    assert list(results_in("out")) == sorted(f"pair{suffix}" for suffix in SUFFIXES.values())
    assert undiagram.load("out/pair.dpg.json") == undiagram.parse("pair.png")
    assert "data:image/jpeg;base64," in Path("out/pair.svg").read_text("utf-8")


def test_an_output_files_name_chooses_the_format():
    put("pair.png", png(PAIR))
    assert main(["parse", "pair.png", "-o", "new/result.graph.json"]) == 0
    assert len(json.loads(Path("new/result.graph.json").read_bytes())["edges"]) == 1


def test_a_batch_goes_on_past_bad_files(capsys):
    put("in/a-empty.png")
    put("in/b-cut.png", png(PAIR)[:500])
    put("in/blank.jpg", encoded(Image.new("L", (99, 99), 255), "JPEG"))
    put("in/deep/good.PNG", png(PAIR))
    put("in/notes.txt")
    put("in/._good.png")
    assert main(["parse", "in", "-o", "out"]) == 1
    assert list(results_in("out")) == ["blank.mmd", "deep/good.mmd"]
    empty, cut, blank = capsys.readouterr().err.splitlines()
    assert empty.endswith("a-empty.png: the file is empty")
    assert "b-cut.png: the image is cut short" in cut
    assert blank.endswith("blank.jpg: no diagram found")


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        (["a.png", "a.jpg", "b.png"], ["a.jpg.mmd", "a.png.mmd", "b.mmd"]),
        (["A.png", "a.jpg"], ["A.png.mmd", "a.jpg.mmd"]),
        (["a.png", "a.jpg", "a.png.gif"], ["a.jpg.mmd", "a.png.gif.mmd", "a.png.mmd"]),
        (["a.png", "a.svg"], ["a.mmd", "a.svg.mmd"]),
        (["a.png", "a.drawio", "a.drawio.png"], ["a.drawio.mmd", "a.drawio_.mmd", "a.mmd"]),
        (["x/a.png", "y/a.png"], ["x/a.mmd", "y/a.mmd"]),
        (["x/a.png", "x/../x/a.png", "-"], ["a.mmd", "stdin.mmd"]),
    ],
)
def test_outputs_never_collide(inputs, expected):
    jobs = plan_jobs(inputs, None, "out")
    assert sorted(job.outputs["mermaid"].relative_to("out").as_posix() for job in jobs) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("parse a.png -o a.png", "may not overwrite an input"),
        ("parse a.txt --to text -o .", "may not overwrite an input"),
        ("parse a.png a.txt", "need a folder"),
        ("parse a.png --to dot,svg -o a.txt", "need a folder"),
        ("parse a.png --to pdf", "choose from mermaid"),
        ("parse a.png -o a.json", "say which JSON"),
        ("parse empty -o out", "holds no images"),
        ("train detector --assets a.png", "no asset pack"),
        ("parse a.png --jobs 0", "above zero"),
        ("parse a.png --pages 3-1", "run backwards"),
        ("parse a.png --ray auto", "add -o FOLDER"),
        ("parse a.png --ray ray://127.0.0.1:1 -o out", "no client mode"),
        ("parse a.png -o nowhere://out", "Protocol not known"),
        ("parse a.png --selector best", "invalid choice"),
        ("parse a.png --weights empty", "holds no weights"),
        ("train parser empty", "no annotations folder"),
        ("eval parsing missing", "no such folder"),
        ("eval parsing empty --iou 50", "above 0 and up to 1"),
    ],
)
def test_wrong_commands_get_one_line_and_change_nothing(capsys, arguments, cause):
    put("a.png", png(PAIR))
    put("a.txt", png(PAIR))
    Path("empty").mkdir()
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert files_in(".") == ["a.png", "a.txt"]
    assert Path("a.png").read_bytes() == Path("a.txt").read_bytes() == png(PAIR)
