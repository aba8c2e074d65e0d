"""The kinds of diagram."""

from typing import Literal, get_args

Kind = Literal["flow", "tree", "sequence", "class", "er", "state", "process", "labelled", "none"]
KINDS: tuple[Kind, ...] = get_args(Kind)
