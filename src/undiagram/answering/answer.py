"""The answer to a question."""

from dataclasses import dataclass
from typing import Literal

from undiagram.diagram.constituents import Text
from undiagram.diagram.view import Edge, Group, Node
from undiagram.diagram.warning import ParseWarning

Evidence = tuple[Node | Edge | Group | Text, ...]


@dataclass(frozen=True, kw_only=True)
class Answer:
    """``diagram.ask("What eats rabbits?").text``"""

    text: str
    choice: int | None  # the index of ``text`` among the choices
    evidence: Evidence  # a Text for something that is not a node, such as the title
    reason: str
    status: Literal["answered", "guess", "unknown"]
    answerer: Literal["reasoner", "dqa", "model"]
    warnings: tuple[ParseWarning, ...] = ()  # those of the parse that lie at the evidence
