"""A proposal to the part of it that a named selector believes."""

from undiagram.detection.found import Found
from undiagram.detection.runtime import Judge
from undiagram.relations.candidates import Candidate
from undiagram.relations.proposal import Proposal
from undiagram.selection import SelectorName, astar, dsdp, greedy
from undiagram.selection.board import Board
from undiagram.selection.finishing import finish
from undiagram.selection.twins import Twins

_SELECTORS = {"dsdp": dsdp.select, "greedy": greedy.select, "astar": astar.select}


def select(proposal: Proposal, selector: SelectorName, judge: Judge) -> tuple[list[Found], list[Candidate]]:
    twins = Twins(proposal.constituents)
    chosen = _SELECTORS[selector](Board(proposal, twins), judge) if proposal.candidates else []
    return finish(proposal, twins, [proposal.candidates[number] for number in chosen])
