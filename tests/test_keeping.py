"""No run costs anyone a file that it cannot show to be its own unchanged result for the same input."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from contextlib import chdir, redirect_stderr, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import fsspec
import pytest
from drawings import OTHER, PAIR, mxfile
from folders import files_in, put, results_in, stamps_in
from hypothesis import given, settings
from hypothesis import strategies as st

import undiagram
from undiagram.apps.batch.settings import Settings
from undiagram.apps.cli import main
from undiagram.apps.keeping.fixed import FixedFiles
from undiagram.formats import SUFFIXES

SAVED = Path(__file__).parent / "saved"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def _words_as_diagrams(_, source, name):
    """A picture's result is its content. A PDF gives one for each word."""
    text = (source if isinstance(source, bytes) else source.read_bytes()).decode()
    words = {f".p{n}.1": word for n, word in enumerate(text.split(), 1)} if name.endswith(".pdf") else {"": text}
    for tag, word in words.items():
        diagram = SimpleNamespace(export=lambda format, word=word, **_: f"{format} {word}", warnings=())
        yield SimpleNamespace(tag=tag, label="", diagram=diagram)


@pytest.fixture(scope="class")
def without_the_parser():
    with (
        mock.patch.multiple(Settings, diagrams_in=_words_as_diagrams, digest=lambda _: ""),
        mock.patch("undiagram.apps.batch.work.shows_a_diagram", return_value=True),
    ):
        yield


def parse(arguments):
    """Returns the messages."""
    with redirect_stderr(io.StringIO()) as messages:
        assert main(["parse", *arguments.split()]) == 0, messages.getvalue()
    return messages.getvalue()


class Killed(BaseException):
    pass


def parse_until_killed(arguments, steps):
    """Every change that a run makes to a folder is a rename or a removal. It gets that many."""
    left = iter(range(steps))

    def counted(real):
        def step(*given, **named):
            if next(left, None) is None:
                raise Killed
            return real(*given, **named)

        return step

    with suppress(Killed), mock.patch.multiple(Path, replace=counted(Path.replace), unlink=counted(Path.unlink)):
        parse(arguments)


def visible(folder="out"):
    return {name: content for name, content in results_in(folder).items() if not name.startswith(".")}


_INPUTS = st.sampled_from(["x/a.png", "y/a.png", "x/a.jpg", "x/a.pdf", "y/a.pdf", "x/a.p1.1.png"])
_NAMES = st.sampled_from(["a.mmd", "a.dot", "a.png.mmd", "a.undiagram.mmd", "a.p1.1.mmd", "a.p2.1.mmd"])
_RUNS = st.tuples(st.sampled_from(["x", "y"]) | _INPUTS, st.sampled_from(["", "--to dot,mermaid", "--force"]))
_STEPS = st.one_of(
    st.tuples(st.just("run"), _RUNS, st.none()),
    st.tuples(st.just("run"), _RUNS, st.integers(0, 6)),
    st.tuples(st.just("draw"), _INPUTS, st.integers(1, 2)),
    st.tuples(st.just("rename input"), _INPUTS, _INPUTS),
    st.tuples(st.just("write"), _NAMES, st.none()),
    st.tuples(st.sampled_from(["rename", "link", "hard link"]), _NAMES, _NAMES),
    st.tuples(st.just("delete"), _NAMES | st.just(".undiagram"), st.none()),
)


class History:
    """Every content is unique, so each file tells which inputs may replace it: those that it was made from."""

    def __init__(self):
        self.count, self.read_from = 0, {}
        Path("out").mkdir()
        for name in ("x/a.png", "y/a.png", "x/a.pdf"):
            self.draw(name, 2)

    def _word(self):
        self.count += 1
        return f"w{self.count}"

    def draw(self, name, pages):
        put(name, " ".join(self._word() for _ in range(pages if name.endswith(".pdf") else 1)).encode())

    def change(self, action, first, second):
        first = Path(first if action == "rename input" else f"out/{first}")
        if action == "write":
            first.unlink(missing_ok=True)
            put(first, f"mine {self._word()}".encode())
        elif action == "delete":
            shutil.rmtree(first) if first.is_dir() else first.unlink(missing_ok=True)
        elif action == "rename input":
            if first.exists():
                first.replace(second)
        else:
            with suppress(FileNotFoundError, FileExistsError):
                {"rename": os.replace, "hard link": os.link, "link": os.symlink}[action](
                    first.absolute(), f"out/{second}"
                )

    def run(self, source, flags, steps):
        inputs = [source] if Path(source).is_file() else [f"{source}/{name}" for name in files_in(source)]
        if not inputs:
            return
        words = {word: name for name in inputs for word in Path(name).read_text().split()}
        for word, name in words.items():
            self.read_from.setdefault(word, set()).add(name)
        before = {name: content for name, content in visible().items() if not Path("out", name).is_symlink()}
        links = {path: path.readlink() for path in Path("out").iterdir() if path.is_symlink()}
        command = f"{source} -o out {flags}"
        messages = parse(command) if steps is None else parse_until_killed(command, steps)
        after = visible()

        assert {path: path.readlink() for path in links} == links
        for name, content in before.items():
            kind, *its_words = content.decode().split()
            is_replaceable = kind != "mine" and any(self.read_from[word] & set(inputs) for word in its_words)
            if not is_replaceable and after.get(name) != content:
                assert any(new.startswith(f"{name}.edited-") and after[new] == content for new in after)
                assert steps is not None or f"out/{name}: changed" in messages
        if steps is None:
            current = [content for name, content in after.items() if name.endswith(".mmd")]
            assert {word for content in current for word in content.decode().split()} >= set(words)
            stamps = stamps_in("out")
            assert parse(command.removesuffix("--force")) == f"undiagram: {len(inputs)} unchanged\n"
            assert stamps_in("out") == stamps


@pytest.mark.usefixtures("without_the_parser")
class TestFolders:
    @settings(max_examples=60)
    @given(st.lists(_STEPS, min_size=8, max_size=20))
    def test_no_sequence_of_runs_edits_renames_and_kills_loses_a_file(self, steps):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            history = History()
            for action, first, second in steps:
                if action == "run":
                    history.run(*first, second)
                elif action == "draw":
                    history.draw(first, second)
                else:
                    history.change(action, first, second)

    def test_an_authors_source_stays_beside_its_picture(self):
        put("out/web.png", b"one")
        put("out/web.dot", b"mine")
        assert "web.dot: left as it is; the result is in web.undiagram.dot" in parse("out --to dot -o out")
        assert parse("out --to dot -o out") == "undiagram: 1 unchanged\n"
        put("out/web.png", b"two")
        parse("out --to dot -o out --force")
        assert results_in("out") == {"web.png": b"two", "web.dot": b"mine", "web.undiagram.dot": b"dot two"}

    def test_an_edit_outlives_its_picture(self):
        put("in/a.png", b"one")
        parse("in -o out")
        put("out/a.mmd", b"mine")
        Path("in/a.png").replace("in/a.jpg")
        parse("in -o out")
        assert results_in("out") == {"a.mmd": b"mine", "a.undiagram.mmd": b"mermaid one"}

    def test_an_edit_that_is_put_back_keeps_its_name(self):
        put("in/a.png", b"one")
        for _ in range(3):
            parse("in -o out")
            put("out/a.mmd", b"mine")
        assert list(results_in("out").values()) == [b"mine", b"mine", b"mermaid one"]

    @pytest.mark.parametrize("out", ["out", "dir://out"])
    def test_pictures_of_one_name_each_keep_a_result(self, out, monkeypatch):
        monkeypatch.setitem(fsspec.config.conf, "dir", {"path": str(Path.cwd()), "target_protocol": "file"})
        for turn in ("1", "2"):
            for folder in "xyz":
                put(f"{folder}/a.png", (folder + turn).encode())
                parse(f"{folder} -o {out}")
        assert {parse(f"{folder} -o {out}") for folder in "xyz"} == {"undiagram: 1 unchanged\n"}
        expected = {"a.mmd": b"mermaid x2", "a.undiagram.mmd": b"mermaid y2", "a.undiagram-2.mmd": b"mermaid z2"}
        assert results_in("out") == expected

    def test_a_copy_shares_a_result_until_it_differs(self):
        put("x/a.png", b"one")
        put("y/a.png", b"one")
        parse("x -o out")
        assert parse("y -o out") == "undiagram: 1 unchanged\n"
        put("y/a.png", b"two")
        parse("y -o out")
        assert results_in("out") == {"a.mmd": b"mermaid one", "a.undiagram.mmd": b"mermaid two"}

    @pytest.mark.parametrize(
        ("move", "moved", "source", "out"),
        [
            (shutil.copytree, "tree", "new/in", "new/out"),
            (shutil.move, "tree", "new/in", "new/out"),
            (shutil.move, "tree/out", "tree/in", "new"),
            (shutil.move, "tree/in", "new", "tree/out"),
        ],
    )
    def test_results_stay_ours_when_folders_move(self, move, moved, source, out):
        put("tree/in/a.png", b"one")
        parse("tree/in -o tree/out")
        move(moved, "new")
        if moved == "tree/in":  # only its content shows that it is the same
            assert parse(f"{source} -o {out}") == "undiagram: 1 unchanged\n"
        put(f"{source}/a.png", b"two")
        assert parse(f"{source} -o {out}") == ""
        assert results_in(out) == {"a.mmd": b"mermaid two"}

    @pytest.mark.parametrize("steps", range(6))
    def test_a_kill_at_any_point_leaves_our_files_known_as_ours(self, steps):
        put("in/a.pdf", b"one two")
        parse_until_killed("in -o out", steps)
        put("in/a.pdf", b"three")
        assert parse("in -o out") == ""
        assert visible() == {"a.p1.1.mmd": b"mermaid three"}

    def test_a_long_document_resumes_past_what_its_record_announced(self):
        put("in/a.pdf", b"word " * 120)
        parse_until_killed("in -o out", 210)
        assert len(visible()) == 110
        assert parse("in -o out") == ""
        assert len(visible()) == 120

    def test_standard_input_keeps_its_name_and_the_result_before(self, monkeypatch):
        for content in (b"one", b"two", b"two", b"one", b"two"):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
            parse("- -o out")
            assert results_in("out")["stdin.mmd"] == b"mermaid " + content
        assert sorted(results_in("out").values()) == [b"mermaid one", b"mermaid two", b"mermaid two"]

    def test_a_name_that_is_not_utf_8_is_recorded(self):
        put(os.fsdecode(b"caf\xe9/100%41 \xe9.png"), b"one")
        parse(os.fsdecode(b"caf\xe9 -o out"))
        assert parse(os.fsdecode(b"caf\xe9 -o out")) == "undiagram: 1 unchanged\n"


def test_a_record_of_version_2_still_tells_whose_each_file_is():
    shutil.copytree(SAVED / "version-2-batch", "out")
    before = results_in("out")
    put("y/a.drawio", mxfile(PAIR).encode())
    parse("y -o out")
    after = results_in("out")
    assert b"Top" in before.pop("a.undiagram.mmd") and b"Cause" in after.pop("a.undiagram.mmd")
    assert after == before


def test_workers_keep_files_too():
    put("in/a.drawio", mxfile(PAIR).encode())
    put("in/a.mmd", b"mine")
    assert "a.mmd: left as it is" in parse("in -o in --jobs 1")
    assert results_in("in")["a.mmd"] == b"mine" and b"Cause" in results_in("in")["a.undiagram.mmd"]


class TestOneNamedFile:
    @pytest.fixture(autouse=True)
    def drawings(self, in_empty_folder):
        put("a.drawio", mxfile(PAIR).encode())
        put("b.drawio", mxfile(OTHER).encode())

    @pytest.mark.parametrize("name", ["keep.pdf", "link.mmd"])
    def test_a_file_of_another_type_stays(self, name):
        put("out/keep.pdf", b"%PDF")
        Path("out/link.mmd").symlink_to("keep.pdf")
        for _ in range(2):
            assert "the result is in keep.pdf.undiagram.mmd" in parse(f"a.drawio -o out/{name}")
        assert results_in("out") == {"keep.pdf": b"%PDF", "link.mmd": b"%PDF", "keep.pdf.undiagram.mmd": mock.ANY}

    @pytest.mark.parametrize(
        ("name", "format", "held"),
        [("a.mmd", "mermaid", b"mine"), ("a.GV", "dot", b"mine"), ("tmp.x1", "dot", b""), ("a.json", "graph", b"")],
    )
    def test_a_file_of_its_own_type_or_an_empty_one_is_replaced(self, name, format, held):
        put(f"out/{name}", held)
        assert parse(f"a.drawio --to {format} -o out/{name}") == ""
        assert name == "tmp.x1" or parse(f"b.drawio --to {format} -o out/{name}") == ""
        assert files_in("out") == [name] and results_in("out")[name] != held

    @pytest.mark.parametrize("format", SUFFIXES)
    def test_a_script_finds_its_latest_result_under_any_name(self, format):
        assert parse(f"a.drawio --to {format} -o out/a.out") == parse(f"a.drawio --to {format} -o out/a.out") == ""
        (first,) = results_in("out").values()
        assert "so it is kept as a.out.earlier-" in parse(f"b.drawio --to {format} -o out/a.out")
        assert list(results_in("out").values()) == [undiagram.parse("b.drawio").export(format).encode(), first]

    def test_standard_output_by_name_adds_to_a_log(self):
        put("log", b"so far\n")
        with Path("log").open("ab") as log:
            command = [sys.executable, "-m", "undiagram", "parse", "a.drawio", "-o", "/dev/stdout"]
            subprocess.run(command, stdout=log, check=True)
        assert Path("log").read_bytes().startswith(b"so far\nflowchart")

    def test_an_asset_pack_replaces_only_a_zip_file(self, monkeypatch):
        monkeypatch.setattr("undiagram.training.generator.packing.pack_assets", lambda pack, *_: put(pack, b"pack"))
        for name in ("out/a.pdf", "out/a.zip"):
            put(name, b"mine")
            assert main(["train", "assets", "-o", name]) == 0
        assert results_in("out") == {"a.pdf": b"mine", "a.pdf.undiagram.zip": b"pack", "a.zip": b"pack"}

    @pytest.mark.parametrize("content", [b"x", b"my notes"])
    def test_an_index_is_never_made_over_another_file(self, content):
        put("notes", content)
        assert main(["index", ".", "-o", "notes"]) == 1
        assert Path("notes").read_bytes() == content


class TestFixedNames:
    def files(self, data="data"):
        self.said = []
        return FixedFiles(Path("out"), Namespace(data=Path(data), output=Path("out")), self.said.append)

    def test_a_report_replaces_only_the_same_commands(self):
        put("out/report.html", b"mine")
        for data, content in (("x", b"one"), ("x", b"two"), ("y", b"three")):
            for name in ("report.html", "results.json"):
                self.files(data).write(name, content)
        kept = results_in("out")
        assert (kept["report.html"], kept["report.undiagram.html"], kept["results.json"]) == (b"mine", *[b"three"] * 2)
        assert list(kept.values()).count(b"two") == 2 and len(kept) == 5

    def train(self, content, data="data"):
        with self.files(data).rewritten("*.onnx"):
            Path("out/a.onnx").write_bytes(content)

    def test_training_keeps_the_models_that_it_did_not_make(self):
        put("out/a.onnx", b"mine")
        put("out/untouched.onnx", b"other")
        self.train(b"one")
        assert len(self.said) == 1
        self.train(b"two")
        assert not self.said
        self.train(b"three", "other data")
        assert sorted(results_in("out").values()) == [b"mine", b"other", b"three", b"two"]

    @pytest.mark.parametrize("link", [os.link, os.symlink])
    def test_training_writes_through_no_link(self, link):
        Path("out").mkdir()
        self.train(b"one")
        Path("out/a.onnx").replace("best.onnx")
        link(Path("best.onnx").absolute(), "out/a.onnx")
        self.train(b"two")
        assert (Path("best.onnx").read_bytes(), Path("out/a.onnx").read_bytes()) == (b"one", b"two")

    def test_an_export_keeps_what_it_would_replace(self):
        put("out/dataset/train/00000.png", b"mine")
        for _ in range(2):
            assert main(["probe", "--export", "--sample", "1", "-o", "out"]) == 0
        assert len(results_in("out")) == 3 and b"mine" in results_in("out").values()
