"""Batches: names, resuming, workers and URLs."""

import io
import multiprocessing
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePath

import fsspec
import psutil
import pytest
from folders import Gate, files_in, put, results_in, stamps_in, wait_until
from hypothesis import given
from hypothesis import strategies as st
from pictures import encoded, image, png
from PIL import Image

import undiagram
from undiagram.apps.batch import cluster, settings
from undiagram.apps.batch.names import stems_of
from undiagram.apps.batch.work import Work
from undiagram.apps.cli import main
from undiagram.apps.jobs import plan_jobs
from undiagram.weight_folders import SHIPPED, Weights

SAVED = Path(__file__).parent / "saved"
LINKS = ["Cause -> Effect", "Grass -> Rabbit", "Order -> Invoice", "Cloud -> Rain"]
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"><circle cx="30" cy="30" r="20"/></svg>'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parse(arguments):
    return main(["parse", *arguments.split()])


def written_by(arguments):
    before = stamps_in("out")
    assert parse(arguments) == 0
    return [name for name, stamp in stamps_in("out").items() if stamp != before.get(name)]


def put_pictures(count):
    for name, link in zip("abcd"[:count], LINKS, strict=False):
        put(f"in/{name}.png", png(link))


def paged(count, format="TIFF"):
    first, *others = map(image, LINKS[:count])
    first.save(file := io.BytesIO(), format, save_all=True, append_images=others)
    return file.getvalue()


_PIECES = st.lists(
    st.sampled_from([".p1.1", ".png", ".pdf", ".svg", ".tif", ".docm", ".mmd", "_"]), min_size=1, max_size=3
)


@given(st.lists(st.tuples(st.sampled_from("aA"), _PIECES.map("".join)).map("".join), unique_by=str.casefold))
def test_no_two_results_share_a_name_and_documents_rename_no_picture(files):
    names = {file: PurePath(file) for file in files}
    last = {file for file, name in names.items() if name.suffix in (".docm", ".mmd")}
    stems, tagged = stems_of(names, last, [])
    results = [*stems.values(), *(stem + ".p1.1" for stem in tagged.values())]
    assert len({result.casefold() for result in results}) == 2 * len(files)
    first = {file: name for file, name in names.items() if file not in last}
    assert all(a.items() <= b.items() for a, b in zip(stems_of(first, set(), []), (stems, tagged), strict=True))
    pictures = {file: name for file, name in first.items() if name.suffix not in (".pdf", ".svg")}
    assert stems_of(pictures, set(), [])[0].items() <= stems.items()


@pytest.mark.parametrize("other", ["paper.p3.1.png", "out/paper.p3.1.svg"])
def test_a_documents_result_takes_no_other_inputs_name(other):
    paper, _ = plan_jobs(["paper.pdf", other], ["svg"], "out")
    assert paper.output("svg", ".p3.1") == Path("out/paper.pdf.p3.1.svg")


def test_a_rerun_does_only_what_is_not_current(capsys):
    put_pictures(2)
    assert written_by("in -o out") == ["a.mmd", "b.mmd"]
    put("in/a.png", png(LINKS[0]))  # touched, but the same
    assert written_by("in -o out") == []
    assert capsys.readouterr().err == "undiagram: 2 unchanged\n"
    put("in/a.png", png(LINKS[2]))
    assert written_by("in -o out") == ["a.mmd"]
    assert b"Invoice" in results_in("out")["a.mmd"]
    Path("out/b.mmd").unlink()
    assert written_by("in -o out") == ["b.mmd"]
    assert written_by("in/a.png --to dot -o out") == ["a.dot"]
    assert written_by("in/a.png --to dot,mermaid -o out") == []
    assert written_by("in/a.png -o out --force") == ["a.mmd"]


def test_other_options_weights_or_code_make_a_result_stale(monkeypatch):
    put_pictures(1)
    put("same/detector.onnx", (SHIPPED / "detector.onnx").read_bytes())
    put("other/detector.onnx", (SHIPPED / "detector.onnx").read_bytes() + b"\x32\x01x")  # gives it a doc string
    assert written_by("in -o out") == ["a.mmd"]
    assert written_by("in -o out --weights same") == []
    options = ""
    for option in ("--pixels", "--pages 1", "--selector greedy", "--weights other"):
        assert written_by(f"in -o out {(options := f'{options} {option}')}") == ["a.mmd"]
    shutil.copytree(SHIPPED.parent, "release", ignore=shutil.ignore_patterns("weights", "__pycache__"))
    monkeypatch.setattr(undiagram, "__file__", "release/__init__.py")
    assert written_by(f"in -o out {options}") == []
    put("release/pipeline.py", b"# changed")
    assert written_by(f"in -o out {options}") == ["a.mmd"]


def test_an_edited_result_is_kept_beside_the_new_one(capsys):
    put_pictures(1)
    assert written_by("in -o out") == ["a.mmd"]
    result = results_in("out")["a.mmd"]
    put("out/a.mmd", b"my corrections")
    _, copy = written_by("in -o out")
    assert results_in("out") == {"a.mmd": result, copy: b"my corrections"}
    assert f"kept as {copy}" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [b"", b"[1]", b'{"version": 3}', b'{"version": 1, "formats": {"mermaid": {"results": {"/../../in/a": "0"}}}}'],
)
def test_an_unusable_record_costs_only_a_parse(content):
    put_pictures(1)
    parse("in -o out")
    put(next(Path("out/.undiagram").iterdir()), content)
    assert written_by("in -o out") == ["a.mmd"]
    assert written_by("in -o out") == []


def test_a_record_of_version_1_still_tells_our_files_from_edited_ones():
    shutil.copytree(SAVED / "version-1-batch", "out")
    put("out/scan.p2.1.mmd", b"my corrections")
    put("scan.tif", paged(1))
    assert parse("scan.tif -o out") == 0
    assert list(results_in("out")) == ["scan.mmd", "scan.p2.1.mmd.edited-80ecbe06"]


def test_a_documents_lost_diagrams_go_but_unread_pages_stay():
    put("scan.tif", paged(3))
    assert written_by("scan.tif -o out") == ["scan.mmd", "scan.p2.1.mmd", "scan.p3.1.mmd"]
    assert written_by("scan.tif -o out --pages 2") == ["scan.p2.1.mmd"]
    put("scan.tif", b"damaged")
    assert parse("scan.tif -o out") == 1
    assert len(results_in("out")) == 3
    put("scan.tif", paged(2))
    assert parse("scan.tif -o out") == 0
    assert list(results_in("out")) == ["scan.mmd", "scan.p2.1.mmd"]


def test_a_document_with_room_for_one_result_gives_its_first(capsys):
    put("scan.tif", paged(2))
    assert parse("scan.tif") == 0
    printed = capsys.readouterr()
    assert "Cause" in printed.out and "Grass" not in printed.out and "-o FOLDER" in printed.err
    assert parse("scan.tif --pages 2 -o second.mmd") == 0
    assert b"Grass" in Path("second.mmd").read_bytes() and not capsys.readouterr().err


def test_a_pdf_may_give_none_or_many(capsys):
    put("in/paper.pdf", paged(2, "PDF"))
    put("in/blank.pdf", encoded(Image.new("L", (99, 99), 255), "PDF"))
    put("in/~$open.docx", b"a lock")
    assert written_by("in -o out") == ["paper.p1.1.mmd", "paper.p2.1.mmd"]
    assert capsys.readouterr().err.startswith("undiagram: in/blank.pdf: no diagram found\n")
    assert written_by("in -o out") == []
    assert capsys.readouterr().err.startswith("undiagram: 2 unchanged")
    assert parse("in/blank.pdf -o blank.mmd") == 1
    assert not Path("blank.mmd").exists()


def test_a_folders_documents_need_no_extra_for_its_pictures_to_be_read(monkeypatch, capsys):
    put_pictures(1)
    put("in/a.pdf", paged(1, "PDF"))
    monkeypatch.setitem(sys.modules, "undiagram.sources.pdf.document", None)
    assert written_by("in -o out") == ["a.mmd"]
    (message,) = capsys.readouterr().err.splitlines()
    assert "pip install 'undiagram[documents]'" in message and message.endswith("passed over")
    assert parse("in") == 0
    assert capsys.readouterr().out.encode() == results_in("out")["a.mmd"]
    assert parse("in in/a.pdf -o out") == 1
    Path("in/a.png").unlink()
    assert parse("in -o out") == 1


def test_results_among_the_inputs_are_not_read_and_no_input_is_replaced():
    put("out/a.png", png(LINKS[0]))
    assert written_by("out --to svg,drawio -o out") == ["a.drawio", "a.svg"]
    shutil.rmtree("out/.undiagram")
    assert written_by("out --to svg,drawio -o out") == ["a.drawio", "a.svg"]
    put("out/a.svg", LOGO)
    assert written_by("out --to svg,mermaid -o out") == ["a.mmd", "a.png.svg", "a.svg.mmd", "a.svg.svg"]
    assert written_by("out --to svg,mermaid -o out") == []
    assert Path("out/a.svg").read_bytes() == LOGO


def test_a_fault_in_the_parser_costs_one_file(monkeypatch, capsys):
    put_pictures(2)
    real = settings.diagrams_in
    monkeypatch.setattr(
        settings, "diagrams_in", lambda file, name, **rest: real(file, name, **rest) if "b" in name else 1 / 0
    )
    assert parse("in -o out") == 1
    assert list(results_in("out")) == ["b.mmd"]
    (message,) = capsys.readouterr().err.splitlines()
    assert "a.png: could not be parsed (ZeroDivisionError" in message


def test_a_crashed_worker_costs_one_file_and_the_rest_equal_one_process(capsys):
    put_pictures(4)
    parse("in --to dpg -o alone")
    gates = [Gate("in/a.png"), Gate("in/b.png")]
    with ThreadPoolExecutor() as threads:
        batch = threads.submit(parse, "in --to dpg -o out --jobs 2")
        wait_until(lambda: all(gate.is_reached() for gate in gates))
        multiprocessing.active_children()[0].kill()
        wait_until(lambda: len(results_in("out")) == 2)  # by the worker that took its place
        for gate in gates:
            gate.open()
        assert batch.result() == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert message.endswith(".png: the process that was reading it died (killed)")
    assert not multiprocessing.active_children()
    assert len(written_by("in --to dpg -o out")) == 1
    assert results_in("out") == results_in("alone")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_batch_leaves_no_worker_and_resumes(sent, status):
    put_pictures(3)
    gate = Gate("in/b.png")
    # Tests that run in a shell's background begin with Ctrl-C ignored.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import undiagram.__main__ as m; "
    script += "raise SystemExit(m.main())"
    with subprocess.Popen([sys.executable, "-c", script, "parse", "in", "-o", "out", "--jobs", "1"]) as batch:
        wait_until(gate.is_reached)
        workers = psutil.Process(batch.pid).children()
        batch.send_signal(sent)
    assert batch.returncode == status

    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, workers)))
    gate.open()
    assert list(results_in("out")) == ["a.mmd"]
    assert written_by("in -o out") == ["b.mmd", "c.mmd"]


def test_standard_input_joins_a_batch_of_workers(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(png(LINKS[0]))))
    assert written_by("- -o out --jobs 2") == ["stdin.mmd"]


def test_urls_give_what_paths_give(capsys):
    put("in/deep/a [1].png", png(LINKS[0]))
    put("in/scan.tif", paged(2))
    put("in/.hidden/b.png")
    parse("in --to svg -o local")
    store = fsspec.filesystem("memory")
    store.pipe({f"/bucket/{name}": Path("in", name).read_bytes() for name in files_in("in")})
    try:
        for _ in range(2):
            assert parse("memory://bucket --to svg -o memory://bucket") == 0
        assert capsys.readouterr().err == "undiagram: 2 unchanged\n"
        assert {name: store.cat_file(f"/bucket/{name}") for name in results_in("local")} == results_in("local")
        store.pipe_file("/bucket/scan.tif", paged(1))
        assert parse("memory://bucket/scan.tif memory://bucket/lost.png --to svg -o memory://bucket") == 1
        assert capsys.readouterr().err == "undiagram: memory:///bucket/lost.png: no such file or directory\n"
        assert store.glob("/bucket/*.svg") == ["/bucket/scan.svg"]
    finally:
        store.rm("/bucket", recursive=True)
    assert parse(f"{Path('in').absolute().as_uri()} --to svg -o local") == 0
    assert capsys.readouterr().err == "undiagram: 2 unchanged\n"


def test_a_node_with_other_weights_writes_nothing():
    put_pictures(1)
    (job,) = plan_jobs(["in"], None, "out")
    chosen = settings.Settings(weights=Weights(), selector="astar", pages=None, pixels=False)
    row = cluster._do_row({"job": cluster._as_text(job)}, Work(chosen, "the digest of other weights", force=False))
    assert "or other weights" in row["outcome"]
    assert files_in(".") == ["in/a.png"]


@pytest.mark.parametrize(("module", "arguments"), [("ray.data", "-o out --ray auto"), ("fsspec", "-o memory://out")])
def test_a_missing_extra_gets_its_install_command(monkeypatch, capsys, module, arguments):
    put_pictures(1)
    for name in (module, module.partition(".")[0]):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(SystemExit, match="2"):
        parse(f"in {arguments}")
    (message,) = capsys.readouterr().err.splitlines()
    assert "pip install 'undiagram[ray]'" in message
