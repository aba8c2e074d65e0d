"""Revises what was traced in a picture of boxes and arrows. A vector file states these things itself."""

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds.draft import Draft
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.flow.conditions import join_across_conditions, label_branches
from undiagram.kinds.flow.headed_boxes import split_headed_boxes
from undiagram.kinds.flow.signals import link_signals


def read(evidence: Evidence) -> ParseGraph:
    if not (maps := evidence.drawing.maps) or not evidence.proposal:
        return evidence.graph
    draft = Draft(evidence)
    join_across_conditions(draft)
    label_branches(draft)
    link_signals(draft, maps, evidence.proposal.candidates)
    split_headed_boxes(draft, maps.pixels)
    return draft.graph()
