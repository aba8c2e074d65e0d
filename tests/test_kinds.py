"""Setting a diagram's kind by hand."""

import json
from pathlib import Path

import pytest

import undiagram
from undiagram.apps.cli import main

EXAMPLE = Path(__file__).parents[1] / "examples" / "food-web.png"
DOT = b'digraph { Order -> Pay [label="card"]; Pay -> Ship; Ship -> Order }'
SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="400" height="100" font-size="14">
<g fill="none" stroke="black"><rect x="10" y="30" width="100" height="40"/>
<rect x="280" y="30" width="100" height="40"/>
<path d="M110 50H270"/></g><path d="M270 45L280 50L270 55Z"/>
<text x="40" y="55">Order</text><text x="310" y="55">Pay</text><text x="180" y="44">card</text></svg>"""


def texts(diagram):
    return sorted(c.text for c in diagram.constituents if c.type == "text")


@pytest.mark.parametrize("source", [DOT, SVG, EXAMPLE], ids=["source", "geometry", "pixels"])
def test_no_diagram_has_no_links_and_keeps_its_texts(source):
    flow, none = (undiagram.parse(source, kind=kind) for kind in ("flow", "none"))
    assert (flow.kind, none.kind) == ("flow", "none")
    assert flow.edges
    assert not none.edges
    assert texts(none) == texts(flow)
    assert all(text in none.export("text") for text in texts(flow))


def test_an_unknown_kind_is_refused():
    with pytest.raises(ValueError, match="unknown kind 'gantt'; choose from flow, tree"):
        undiagram.parse(DOT, kind="gantt")


def test_a_batch_is_redone_for_another_kind(tmp_path, capsys):
    (source := tmp_path / "shop.dot").write_bytes(DOT)
    for kind in ("state", "none"):
        assert main(["parse", str(source), "--to", "graph", "-o", f"{tmp_path}/out/", "--kind", kind]) == 0
        assert json.loads((tmp_path / "out" / "shop.graph.json").read_text())["kind"] == kind
    assert capsys.readouterr().err == f"undiagram: {source}: no diagram found\n"
