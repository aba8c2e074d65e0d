"""The work of an export, counted in calls, grows no faster than the diagram."""

import cProfile
import pstats
import runpy
from pathlib import Path

import pytest

from undiagram import Diagram
from undiagram.formats import SUFFIXES

parts = runpy.run_path(Path(__file__).parents[1] / "benchmarks/export_scaling.py")["parts"]


def calls(fields, format):
    diagram, profile = Diagram(**fields), cProfile.Profile()
    profile.runcall(diagram.export, format)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("layout", ["chain", "trunk", "leaders"])
def test_ten_times_the_nodes_take_at_most_twelve_times_the_calls(layout):
    small, large = parts(10, layout), parts(100, layout)
    for format in SUFFIXES:
        Diagram(**small).export(format)  # imports
        assert calls(large, format) <= 12 * calls(small, format), format


@pytest.mark.parametrize("kind", ["tree", "sequence", "class", "er", "state", "process"])
def test_so_does_each_kind(kind):
    small, large = (parts(count, "trunk") | {"kind": kind} for count in (10, 100))
    for format in ("mermaid", "plantuml", "bpmn", "text"):
        Diagram(**small).export(format)
        assert calls(large, format) <= 12 * calls(small, format), format
