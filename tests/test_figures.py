"""The figures take hours and data that is not here, so this checks only that their commands are well formed."""

import runpy
from pathlib import Path

import pytest

from undiagram.apps import options
from undiagram.apps.cli import _build_parser

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
SECTIONS = runpy.run_path(BENCHMARKS / "figures.py")["SECTIONS"]


@pytest.mark.parametrize("section", SECTIONS)
def test_each_command_exists_and_takes_its_flags(section, monkeypatch):
    monkeypatch.setattr(options, "_weights", str)
    for program, *arguments in map(str.split, SECTIONS[section]):
        if program == "undiagram":
            assert _build_parser().parse_args(arguments).run
        else:
            assert program == "{bench}/score.py" or Path(program.format(here=BENCHMARKS)).exists()
