"""Boxes and arrows, told by following the arrows. Each link is told once."""

from collections import Counter
from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.description.course import Course
from undiagram.formats.description.wording import Names, aside, counted, listed, looks, quoted, sentence
from undiagram.formats.structure.links import Link, links_of
from undiagram.formats.structure.states import starts_and_ends

_LONGEST_RUN = 5  # links in one sentence


def _decisions(graph: ParseGraph) -> set[str]:
    exits = Counter(edge.source for edge in graph.edges if edge.directed)
    return {node.id for node in graph.nodes if node.shape == "diamond" and exits[node.id] > 1}


def summary(graph: ParseGraph) -> str:
    parts = sum(bool(node.part_of) for node in graph.nodes)
    items, links, decisions = len(graph.nodes) - parts, counted(len(graph.edges), "link"), len(_decisions(graph))
    if graph.kind == "state":
        states = {node.id for node in graph.nodes}.difference(*starts_and_ends(graph)) | {g.id for g in graph.groups}
        return f"A state diagram with {counted(len(states), 'state')} and {counted(len(graph.edges), 'transition')}."
    if graph.kind == "labelled":
        sizes = [counted(items, "item"), counted(parts, "named part"), *[links] * bool(graph.edges)]
        return f"A labelled drawing with {listed(sizes)}."
    if graph.kind != "process" and not decisions:
        return f"A diagram with {counted(items, 'item')} and {links}."
    sizes = [counted(items - decisions, "step"), *[counted(decisions, "decision")] * bool(decisions), links]
    return f"A {'process' if graph.kind == 'process' else 'flowchart'} with {listed(sizes)}."


class _Telling:
    def __init__(self, graph: ParseGraph, names: Names, links: list[Link]) -> None:
        self._names, self._course, self._decisions = names, Course(graph, links), _decisions(graph)
        self._lanes = {node.id: node.group for node in graph.nodes if graph.kind == "process"}
        self._is_process, self._told = graph.kind == "process", set[str]()

    def overview(self) -> Iterator[str]:
        course, names = self._course, self._names
        ways = [
            f"{verb} at {listed(names[id_] for id_ in ids)}"
            for verb, ids in (("starts", course.starts), ("ends", course.ends))
            if ids
            and not all(names[id_].startswith(("the ", "start", "end")) for id_ in ids)  # "the start" says so itself
        ]
        if ways:
            yield f"It {', and '.join(ways)}."
        if len(path := course.main_path()) > 2 and any(len(course.out.get(id_, ())) > 1 for id_ in path):
            yield f"The main path: {', '.join(names[id_] for id_ in path)}."

    def _step(self, link: Link, is_condition: bool = False) -> str:
        edge, is_loop, remarks = link.edge, link in self._course.loops, looks(link, self._names)
        if is_condition:
            remarks.remove(f"labelled {quoted(edge.label)}")
        if (lane := self._lanes.get(edge.target)) and lane != self._lanes.get(edge.source):
            remarks.insert(0, f"in {self._names[lane]}")
        target = "itself" if edge.target == edge.source else self._names[edge.target]
        return f"{'back ' * is_loop}to {target}{aside(remarks + ['a loop'] * is_loop)}"

    def _run(self, link: Link, is_condition: bool = False) -> list[str]:
        """Up to the next place where ways part or meet."""
        course, steps = self._course, [self._step(link, is_condition)]
        while len(steps) < _LONGEST_RUN and (id_ := link.edge.target) not in self._told:
            if course.entries[id_] > 1 or len(course.out.get(id_, ())) != 1:
                break
            self._told.add(id_)
            steps.append(self._step(link := course.out[id_][0]))
        return steps

    def _from(self, id_: str) -> Iterator[str]:
        links, lane = self._course.out[id_], self._lanes.get(id_)
        name = self._names[id_] + (f" (in {self._names[lane]})" if lane else "")
        if len(links) == 1:
            yield sentence(f"{name} leads {', then '.join(self._run(links[0]))}")
        elif id_ in self._decisions:
            # A gateway whose branches have no conditions may well take them all.
            decides = not self._is_process or any(link.edge.label for link in links)
            yield sentence(f"{name} {'is a decision with' if decides else 'splits into'} {len(links)} branches:")
            for link in links:
                condition = link.edge.label and f"if {quoted(link.edge.label)}, "
                yield f"- {sentence(condition + ', then '.join(self._run(link, bool(condition))))}"
        else:
            yield sentence(f"{name} leads {listed(map(self._step, links))}")

    def steps(self) -> Iterator[str]:
        for id_ in self._course.order:
            if id_ not in self._told and id_ in self._course.out:
                self._told.add(id_)
                yield from self._from(id_)


def lines(graph: ParseGraph, names: Names) -> Iterator[str]:
    links = links_of(graph)
    heads = {(link.arrow.id, link.edge.source, link.edge.target) for link in links if link.edge.directed}
    one_way, others = [], []
    for link in links:
        source, target = link.edge.source, link.edge.target
        if not link.edge.directed:
            others.append(f"a line joins {names[source]} and {names[target]}{aside(looks(link, names))}")
        elif source == target or (link.arrow.id, target, source) not in heads:
            one_way.append(link)
        elif source < target:
            others.append(f"{names[source]} and {names[target]} point at each other{aside(looks(link, names))}")
    telling = _Telling(graph, names, one_way)
    yield from telling.overview()
    yield from telling.steps()
    yield from map(sentence, others)
