"""Warnings on standard error, as an exit status, in batches and in the plugins' blocks."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from folders import put
from kind_samples import flow, warned

from undiagram.apps.batch.settings import Settings
from undiagram.apps.cli import main
from undiagram.apps.plugins.markdown import fenced
from undiagram.documents import Found

SAVED = Path(__file__).parent / "saved"
LINE = "warning: It ends nowhere. (loose-end at [10, 20, 30, 40])"


@pytest.fixture(autouse=True)
def inputs_that_state_their_warnings(tmp_path, monkeypatch):
    """A file holds a number of warnings for each of its diagrams."""

    def diagrams_in(_, source, name):
        for page, count in enumerate(source.read_text().split(), 1):
            diagram = warned(flow(), *["It ends nowhere."] * int(count))
            yield Found(diagram, f".p{page}.1", page) if name.endswith(".pdf") else Found(diagram, "")

    monkeypatch.setattr(Settings, "diagrams_in", diagrams_in)
    monkeypatch.setattr(Settings, "digest", lambda _: "")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def parse(capsys):
    def run(arguments):
        status = main(["parse", *arguments.split()])
        return status, [line.removeprefix("undiagram: ") for line in capsys.readouterr().err.splitlines()]

    return run


def test_a_warning_is_told_and_fails_only_a_strict_run(parse):
    put("a.png", b"1")
    put("b.png", b"0")
    assert parse("a.png") == (0, [f"a.png: {LINE}"])
    assert parse("a.png --strict -o a.mmd") == (3, [f"a.png: {LINE}"])
    assert "It ends nowhere." in Path("a.mmd").read_text()
    assert parse("b.png --strict") == (0, [])


def test_only_a_diagrams_first_warnings_are_told(parse):
    put("a.png", b"40")
    assert parse("a.png")[1] == [f"a.png: {LINE}"] * 5 + ["a.png: and 35 more warnings; --to graph lists them all"]


def test_a_rerun_has_the_status_and_the_count_of_the_results_that_it_skips(parse):
    put("in/a.pdf", b"0 1 0")
    put("in/b.png", b"0")
    assert parse("in -o out") == (0, [f"in/a.pdf#2.1: {LINE}", "2 parsed; 1 with warnings"])
    assert parse("in -o out --strict") == (3, ["2 unchanged; 1 with warnings"])
    assert parse("in/b.png -o out --strict") == (0, ["1 unchanged"])
    put("in/a.pdf", b"0 0")
    assert parse("in -o out --strict") == (0, ["1 parsed, 1 unchanged"])
    assert parse("in -o out --strict") == (0, ["2 unchanged"])


def test_each_format_remembers_its_own_warnings(parse):
    put("in/a.png", b"1")
    assert parse("in -o out --to dot --strict")[0] == 3
    put("in/a.png", b"0")
    assert parse("in -o out --to text --strict")[0] == 0
    put("in/a.png", b"1")
    assert parse("in -o out --to dot --strict") == (3, ["1 unchanged; 1 with warnings"])


def test_a_failure_comes_before_a_warning(parse):
    put("in/a.png", b"1")
    put("in/b.png", b"damaged")
    status, told = parse("in -o out --strict")
    assert (status, told[-1]) == (1, "1 parsed, 1 failed; 1 with warnings")


def test_a_record_from_before_warnings_vouches_for_none(parse):
    shutil.copytree(SAVED / "version-2-batch", "out")
    put("y/a.drawio", b"1")
    assert [parse("y -o out --strict")[0] for _ in range(2)] == [3, 3]
    assert "It ends nowhere." in Path("out/a.undiagram.mmd").read_text()


@pytest.mark.parametrize("diagram", [flow(), replace(flow(), relationships=())], ids=["mermaid", "text"])
def test_a_plugins_block_holds_the_warnings(diagram):
    assert "Warning: It ends nowhere." in fenced(warned(diagram, "It ends nowhere."))
