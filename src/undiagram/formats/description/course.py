"""The order in which to follow a diagram's arrows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.structure.links import Link

_SETBACK = re.compile(
    r"(?:no|not|false|else|otherwise|invalid|(?:fail|error|reject|den[iy]|cancel|timeout)\w*)\b", re.I
)


class Course:
    """``links`` each have one head. One that closes a cycle, seen from where the diagram starts, is a loop."""

    def __init__(self, graph: ParseGraph, links: list[Link]) -> None:
        self.out = defaultdict[str, list[Link]](list)
        for link in links:
            self.out[link.edge.source].append(link)
        self.entries = Counter(link.edge.target for link in links)
        # A message from another pool does not make a start event a later step.
        solid = [link.edge for link in links if not (link.edge.dashed and graph.kind == "process")]
        entered, left = {edge.target for edge in solid}, {edge.source for edge in solid}
        placed = [node.id for node in sorted(graph.nodes, key=lambda node: node.box[0] + node.box[1])]
        inner = {node.id for node in graph.nodes if node.group and graph.kind == "state"}  # they start no diagram
        self.starts = [id_ for id_ in placed if id_ in left and id_ not in entered and id_ not in inner]
        self.ends = [id_ for id_ in placed if id_ in entered and id_ not in left and id_ not in inner]
        self.loops: set[Link] = set()
        self._finished: list[str] = []  # each node after those that it leads to
        others = sorted((id_ for id_ in placed if id_ in self.out), key=entered.__contains__)
        self.order = self._ordered([*self.starts, *others])

    def _ordered(self, roots: Iterable[str]) -> list[str]:
        """What each root reaches first, with every node before those that it leads to."""
        order: list[str] = []
        is_open: dict[str, bool] = {}
        for root in (root for root in roots if root not in is_open):
            is_open[root], stack, first = True, [(root, reversed(self.out.get(root, [])))], len(self._finished)
            while stack:
                id_, waiting = stack[-1]
                if not (link := next(waiting, None)):
                    is_open[id_] = False
                    self._finished.append(stack.pop()[0])
                elif (target := link.edge.target) not in is_open:
                    is_open[target] = True
                    stack.append((target, reversed(self.out.get(target, []))))
                elif is_open[target]:
                    self.loops.add(link)
            order += reversed(self._finished[first:])
        return order

    def main_path(self) -> list[str]:
        """From a start to an end: the longest way, except that it avoids dashes and branches such as "no"."""
        ends, best = set(self.ends), dict[str, tuple[bool, int, str]]()  # whether it ends, its length, its next node
        for id_ in self._finished:
            ways = [
                (best[to][0], not link.edge.dashed, not _SETBACK.match(link.edge.label), best[to][1] + 1, to)
                for link in self.out.get(id_, ())
                if link not in self.loops and id_ not in ends and (to := link.edge.target)
            ]
            arrives, _, _, length, to = max(ways, key=lambda way: way[:4], default=(id_ in ends, True, True, 0, ""))
            best[id_] = arrives, length, to
        path = [max(self.starts, key=lambda id_: best[id_][:2], default="")]
        while path[-1]:
            path.append(best[path[-1]][2])
        return path[:-1]
