"""Candidates to a parse graph."""

from typing import Literal, get_args

SelectorName = Literal["dsdp", "greedy", "astar"]
SELECTOR_NAMES: tuple[SelectorName, ...] = get_args(SelectorName)
DEFAULT_SELECTOR: SelectorName = "astar"
