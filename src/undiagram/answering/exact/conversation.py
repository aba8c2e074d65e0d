"""A sequence diagram's messages by their numbers, with what may follow what."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import networkx

from undiagram.answering.exact.conditions import condition_words
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge
from undiagram.formats.structure.links import Link
from undiagram.formats.structure.sequence import End, Frame, Script

_START = -1
_EITHER_OR = ("alt", "critical")


@dataclass
class _Block:
    """A frame, with the condition and the messages of each of its branches."""

    keyword: str
    entries: set[int]  # the messages just before it
    exits: set[int] = field(default_factory=set)  # the last of each branch that has ended
    branches: list[tuple[str, set[int]]] = field(default_factory=list)


class Conversation:
    """The branches of an alternative stand side by side. All else is in the order drawn."""

    def __init__(self, graph: ParseGraph) -> None:
        self.messages: list[Edge] = []
        self._order, self._blocks = networkx.DiGraph(), list[_Block]()
        latest, open_ = {_START}, list[_Block]()
        for _, step in Script(graph).steps():
            if isinstance(step, Link):
                self._order.add_edges_from((before, len(self.messages)) for before in latest)
                latest = {len(self.messages)}
                self.messages.append(step.edge)
                for block in open_:
                    block.branches[-1][1].update(latest)
            elif isinstance(step, End):
                latest = latest | open_.pop().exits
            elif isinstance(step, Frame):
                if not (step.is_branch and open_):
                    open_.append(_Block(step.keyword, latest))
                    self._blocks.append(open_[-1])
                elif step.keyword in _EITHER_OR:
                    open_[-1].exits |= latest
                    latest = open_[-1].entries
                open_[-1].branches.append((step.condition, set()))

    def reached(self, starts: Iterable[int], is_forward: bool, stops: frozenset[int] = frozenset()) -> set[int]:
        """The messages after the starts, or before them, up to and with the first of ``stops`` on each way."""
        onward, found = self._order.succ if is_forward else self._order.pred, set[int]()
        for here in (waiting := list(starts)):
            for there in (there for there in onward.get(here, ()) if there not in found):
                found.add(there)
                waiting += [there] * (there not in stops)
        return found - {_START}

    def outermost(self, numbers: frozenset[int], is_last: bool) -> frozenset[int]:
        """The first of them, or the last, in each branch."""
        return numbers - self.reached(numbers, not is_last)

    def repeated(self) -> frozenset[int]:
        return frozenset(n for block in self._blocks if block.keyword == "loop" for n in block.branches[0][1])

    def conditions_of(self, numbers: frozenset[int]) -> list[str]:
        """Those of the frames around them. Empty if any of them lies in none."""
        around = [branch for block in self._blocks for branch in block.branches if branch[0] and branch[1] & numbers]
        is_framed = numbers <= set[int]().union(*(messages for _, messages in around))
        return [condition for condition, _ in around] if is_framed else []

    def under(self, condition: str) -> frozenset[int] | None:
        """The messages of the one branch with that condition, or of the other of two if the condition is denied."""
        (asked, is_denied), found = condition_words(condition), []
        for block in self._blocks:
            for place, (written, messages) in enumerate(block.branches):
                words, is_negative = condition_words(written)
                if words and asked and (asked <= words or (words <= asked and len(asked - words) == 1)):
                    if is_negative == is_denied:
                        found.append((words != asked, False, messages))
                    elif block.keyword == "alt" and len(block.branches) == 2:
                        found.append((words != asked, True, block.branches[1 - place][1]))
        best = {frozenset(each[2]) for each in found if each[:2] == min(fit[:2] for fit in found)}
        return best.pop() if len(best) == 1 else None
