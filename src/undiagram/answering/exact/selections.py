"""Small operations on sets of nodes, which the grammar combines."""

import operator
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Literal

import networkx

from undiagram.answering.answer import Evidence
from undiagram.answering.exact.relations import RELATIONS, ROW_SORTS, is_a_junction, relation_graph
from undiagram.answering.exact.sets import Selection, difference, weaker
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.lexicon import ABIOTIC, DECOMPOSER, DETRITUS
from undiagram.answering.operations.ecosystem import Ecosystem
from undiagram.answering.operations.findings import DOUBTFUL, SURE, joined
from undiagram.answering.operations.overview import starts_of
from undiagram.answering.questions.stems import stems
from undiagram.words import listed, phrase, yes_or_no_label

Relation = str  # "arrow", "dependency", "food", or one of RELATIONS
Depth = int | Literal["deep", "indirect"]
_WORDINGS = {
    ("arrow", True): "what follows {}", ("arrow", False): "what leads to {}",
    ("dependency", True): "what {} depends on", ("dependency", False): "what depends on {}",
    ("food", True): "what {} eats", ("food", False): "what eats {}",
    **{(name, True): onward for name, (_, onward, _) in RELATIONS.items()},
    **{(name, False): back for name, (_, _, back) in RELATIONS.items()},
}  # fmt: skip
_AMOUNTS = {
    "only": operator.eq, "morethan": operator.gt, "atleast": operator.ge,
    "lessthan": operator.lt, "atmost": operator.le,
}  # fmt: skip
AMOUNT = rf"most|fewest|none|(?:{'|'.join(_AMOUNTS)}) \d+"
# Groups nest, so all that lies in one counts, but only the nearest of those around a node.
_BACKWARDS = {"holds": "lies in", "performs": "in lane"}


class Selector:
    """Selects nodes of one diagram. With ``needs_links``, a name without arrows is taken for a fault of the parse."""

    def __init__(self, knowledge: Knowledge, is_food_web: bool, needs_links: bool = True) -> None:
        self.knowledge, self.is_food_web, self._needs_links = knowledge, is_food_web, needs_links
        self._graphs: dict[Relation, networkx.DiGraph] = {}
        self.assumption = ""  # what a selection took the arrows to mean, to be told with the answer

    @cached_property
    def is_flowchart(self) -> bool:
        graph = self.knowledge.graph
        if graph.kind in ("process", "state", "class", "er", "sequence"):
            return graph.kind in ("process", "state")
        return any(yes_or_no_label(edge.label) for edge in graph.edges) or any(
            node.shape == "diamond" or phrase(node.label).key in ("start", "begin") for node in graph.nodes
        )

    def _graph(self, relation: Relation) -> networkx.DiGraph:
        """An eater depends on its food, a step on the steps before it, and anything else on what it points to."""
        kind = self.knowledge.graph.kind
        if relation == "dependency" and kind in ("class", "er", "sequence"):
            relation = "needs"
        if relation in RELATIONS:
            if relation not in self._graphs:
                self._graphs[relation] = relation_graph(self.knowledge, relation)
            return self._graphs[relation]
        if relation == "food" or (relation == "dependency" and self.is_food_web):
            return Ecosystem(self.knowledge).web.reverse(copy=False)
        is_reversed = relation == "dependency" and self.is_flowchart
        if relation == "dependency":
            self.assumption = f"Each item is taken to need what {'leads to it' if is_reversed else 'it points to'}."
        flow = self._graph("follows") if kind in ("process", "state") else self.knowledge.flow
        return flow.reverse(copy=False) if is_reversed else flow

    def _strength(self, relation: Relation, label: str) -> float | None:
        """Outside a process, a group need not stand for who does the work."""
        kind = self.knowledge.graph.kind
        if relation in ("performs", "in lane"):
            return 1 if kind == "process" else DOUBTFUL
        return 1 if relation in RELATIONS or (label and kind in ("class", "er")) else None

    def of(self, ids: Iterable[str], description: str) -> Selection:
        return Selection({id_: self.knowledge.each([id_]) for id_ in ids}, description, strength=1)

    def named(self, name: str) -> Selection:
        ids = self.knowledge.find(name, self._needs_links)
        ids = [id_ for id_ in ids if id_ not in self.knowledge.rows] or ids
        description = listed(list(dict.fromkeys(map(self.knowledge.name, ids))))
        return Selection(self.of(ids, "").members, description, self.knowledge.each(ids), True, strength=1)

    def starts(self) -> Selection:
        ids = starts_of(self.knowledge)
        return Selection(self.of(ids, "").members, listed([self.knowledge.name(id_) for id_ in ids]), is_named=True)

    def complement(self, selection: Selection) -> Selection:
        """Leaves out the nodes that the question names."""
        entities = self.knowledge.entities
        shapes = (id_ for id_, node in self.knowledge.nodes.items() if node.label and node.shape != "text")
        ids = (id_ for id_ in dict.fromkeys([*self.knowledge.flow, *shapes]) if entities[id_] not in selection.about)
        named = (id_ for id_ in ids if not is_a_junction(self.knowledge, id_))
        return difference(self.of(named, "everything"), selection)

    def along(
        self,
        starts: Selection,
        relation: Relation,
        is_forward: bool,
        depth: Depth,
        without: Selection | None = None,
        label: str = "",
    ) -> Selection:
        """The nodes that many links away. ``without`` may not be entered, and ``label`` must be on each arrow."""
        if not is_forward and relation in _BACKWARDS:
            relation, is_forward = _BACKWARDS[relation], True
        elif label and self.knowledge.graph.kind in ("class", "er"):
            relation = "joined"  # a line's label does not say which way it reads
        graph, closed = self._graph(relation), without.members if without else {}
        onward, words = graph.succ if is_forward else graph.pred, set(label.split())
        reached: dict[str, Evidence] = {}
        nearest: set[str] = set()
        front = {id_: each for id_, each in starts.members.items() if id_ in graph and id_ not in closed}
        for step in range(depth if isinstance(depth, int) else len(graph)):
            ahead: dict[str, Evidence] = {}
            for here, there in ((a, b) for a in front for b in onward[a] if b not in closed):
                is_with_arrow = (graph is self.knowledge.flow) == is_forward
                link = self.knowledge.evidence(*((here, there) if is_with_arrow else (there, here)))
                link = (*link[:2], *onward[here][there].get("via", link[2:]))
                if not words or any(words <= set(stems(getattr(edge, "label", ""))) for edge in link[2:]):
                    ahead.setdefault(there, joined([front[here], link]))
            nearest = nearest if step else set(ahead)
            front = ahead if isinstance(depth, int) else {id_: ahead[id_] for id_ in ahead if id_ not in reached}
            reached = front if isinstance(depth, int) else reached | front
            if not front:
                break
        how = {1: "directly", "deep": "directly or not", "indirect": "only indirectly"}.get(
            depth, f"{depth} steps away"
        )
        description = _WORDINGS[relation, is_forward].format(starts.operand)
        description += "" if relation in (*ROW_SORTS, *_BACKWARDS, *_BACKWARDS.values()) else f", {how}"
        description += f", without {without.operand}" if without else ""
        description += ", along the arrows with that label" if label else ""
        members = {id_: each for id_, each in reached.items() if depth != "indirect" or id_ not in nearest}
        found = Selection(members, description, starts.about + (without.about if without else ()))
        return replace(found, strength=weaker(starts, replace(found, strength=self._strength(relation, label))))

    def lost_without(self, failed: Selection) -> Selection:
        """What depends on it. In a food web or a flowchart, only what nothing else supplies or leads to."""
        members = dict(self.along(failed, "dependency", False, "deep").members)
        description = f"what depends on {failed.operand}, directly or not, and so fails with it"
        if self.is_food_web or self.is_flowchart:
            graph = self._graph("dependency")
            sources = self.of((id_ for id_ in graph if not graph[id_]), "") if self.is_food_web else self.starts()
            kept = {*sources.members, *self.along(sources, "dependency", False, "deep", failed).members}
            members = {id_: each for id_, each in members.items() if id_ not in kept}
            description = f"what {'has no food' if self.is_food_web else 'is never reached'} without {failed.operand}"
        return Selection({id_: members[id_] for id_ in members if id_ not in failed.members}, description, failed.about)

    def in_loops(self) -> Selection:
        flow = self.knowledge.flow
        parts = (part for part in networkx.strongly_connected_components(flow) if flow.subgraph(part).edges)
        looped = {id_: part for part in parts for id_ in part}
        members = {
            id_: self.knowledge.evidence(id_, next(near for near in flow[id_] if near in looped[id_]))
            for id_ in flow
            if id_ in looped
        }
        return Selection(members, "what lies on a loop", self.knowledge.each(flow))

    def with_links(self, relation: Relation, is_forward: bool, amount: str) -> Selection:
        """The nodes with the most, the fewest, none or some number of one kind of direct link."""
        ids: Iterable[str] = (id_ for id_ in self.knowledge.flow if not is_a_junction(self.knowledge, id_))
        if relation in _BACKWARDS and is_forward:
            ids = self.lanes().members
        elif self.knowledge.graph.kind in ("class", "er"):
            ids = self.knowledge.nodes
        links = {id_: self.along(self.of([id_], ""), relation, is_forward, 1).members for id_ in ids}
        word, _, number = amount.replace("none", "only 0").partition(" ")
        wanted = int(number) if number else (max if word == "most" else min)(map(len, links.values()), default=0)
        members = {
            id_: joined([self.knowledge.each([id_]), *near.values()])
            for id_, near in links.items()
            if _AMOUNTS.get(word, operator.eq)(len(near), wanted)
        }
        said = re.sub(r"\B(than|least|most) ", r" \1 ", amount)
        description = f"what has {said} of ({_WORDINGS[relation, is_forward].format('it')}, directly)"
        return Selection(members, description, strength=self._strength(relation, ""))

    def lanes(self) -> Selection:
        return self.of((id_ for id_, tasks in self._graph("in lane").pred.items() if tasks), "the lanes")

    def organisms(self, are_plants: bool) -> Selection:
        ecosystem = Ecosystem(self.knowledge)
        living = (id_ for id_ in ecosystem.web if ecosystem.levels[id_] not in (ABIOTIC, DECOMPOSER, DETRITUS))
        ids = (id_ for id_ in living if (ecosystem.roles(id_).get("producer", 0) >= SURE) == are_plants)
        return self.of(ids, "the producers" if are_plants else "the consumers")

    def longest_chain(self) -> list[str]:
        """Empty if there is a loop. A food chain starts at a living thing."""
        graph = self.knowledge.flow
        if self.is_food_web:
            ecosystem = Ecosystem(self.knowledge)
            graph = ecosystem.web.copy()
            graph.remove_nodes_from([id_ for id_, level in ecosystem.levels.items() if level == ABIOTIC])
        return list(networkx.dag_longest_path(graph)) if networkx.is_directed_acyclic_graph(graph) else []
