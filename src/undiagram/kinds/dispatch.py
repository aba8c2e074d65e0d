"""Hands a drawing to the reader of its kind."""

from collections.abc import Callable
from functools import partial

from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds import state
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.process import reader as process
from undiagram.kinds.revision import as_kind
from undiagram.kinds.schema import reader as schema
from undiagram.kinds.sequence import reader as sequence

# A kind without a reader keeps the boxes and arrows of the evidence.
_READERS: dict[Kind, Callable[[Evidence], ParseGraph]] = {
    "class": partial(schema.read, kind="class"),
    "er": partial(schema.read, kind="er"),
    "process": process.read,
    "sequence": sequence.read,
    "state": state.read,
}


def read(evidence: Evidence, kind: Kind | None = None) -> ParseGraph:
    kind = kind or "flow"
    return as_kind(_READERS[kind](evidence) if kind in _READERS else evidence.graph, kind)
