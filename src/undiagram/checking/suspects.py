"""Places where a graph may be wrong, and which of them get a warning."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from undiagram import geometry
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.warning import ParseWarning
from undiagram.geometry import Box

LEAST_RISK = 0.6  # about nine in ten real diagrams with less are exact
OWN_CHECKS = ("sequence", "class", "er")  # kinds whose readers find their own lines, and warn of those
MOST_WARNINGS = 50

# reason: its code and its message
REASONS = {
    "ink": ("unexplained-ink", "Something is drawn here that belongs to no node, link or text."),
    "bitmap": ("unexplained-ink", "This large picture was not read, and may hold links."),
    "line": ("unexplained-ink", "A line here belongs to no link."),
    "loose line": ("loose-end", "A line here does not lead from one node to another."),
    "tail": ("loose-end", "A line seems to start here, but no link does."),
    "head": ("lone-head", "An arrowhead here belongs to no link."),
    "unlinked": ("unlinked-node", "This has no link, though other nodes do."),
    "node": ("doubtful-link", "The links of this node may be wrong or incomplete."),
    "link": ("doubtful-link", "This link may be wrong in its ends or its direction."),
    "pointer": ("doubtful-link", "This line was taken to name a part, but may be a link."),
    "rejected": ("doubtful-link", "There may be a link here that was left out."),
    "unread": ("unread-text", "There is text here that could not be read."),
    "nameless": ("unread-text", "No name was found for this node, though the others have one."),
    "misread": ("unread-text", "This text was hard to read, and may be wrong."),
}


@dataclass(frozen=True)
class Suspect:
    reason: str
    box: Box  # on the canvas
    ids: tuple[str, ...] = ()  # of the constituents that it is about


Rated = tuple[Suspect, float]  # with the chance that the graph is wrong there


def risk_of(rated: Iterable[Rated]) -> float:
    """More than the highest chance. A sum would count each fault many times, since it has many suspects."""
    return float(sum(chance**2 for _, chance in rated) ** 0.5)


def _repeats(suspect: Suspect, code: str, earlier: ParseWarning) -> bool:
    """A doubt about a node adds nothing to a warning at its side."""
    if suspect.reason == "node" and not geometry.box_gap(suspect.box, earlier.box):
        return True
    is_alike = code == earlier.code or (code, earlier.code) == ("unread-text", "unknown-script")
    return is_alike and geometry.share_inside(geometry.with_area(suspect.box), earlier.box) > 0.6


def with_warnings(graph: ParseGraph, rated: Iterable[Rated]) -> ParseGraph:
    """Warns of the likeliest suspects first. Several slight doubts together earn a warning for the worst of them."""
    ranked = sorted(rated, key=lambda each: -each[1])
    if risk_of(ranked) < LEAST_RISK:
        return graph
    warnings, limits = list[ParseWarning](), (graph.canvas.width, graph.canvas.height) * 2
    for suspect, chance in ranked:
        if len(warnings) == MOST_WARNINGS or (warnings and chance < LEAST_RISK):
            break
        code, message = REASONS[suspect.reason]
        if not any(_repeats(suspect, code, earlier) for earlier in (*graph.warnings, *warnings)):
            x0, y0, x1, y1 = np.clip(suspect.box, 0, limits).round(1).tolist()
            warnings.append(ParseWarning(code=code, message=message, box=(x0, y0, x1, y1)))
    return replace(graph, warnings=(*graph.warnings, *warnings))
