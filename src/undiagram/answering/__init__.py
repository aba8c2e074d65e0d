"""Questions about a diagram: the graph reasoner, DQA-Net, and a vision-language model for the rest."""

from typing import Literal, get_args

AnswererName = Literal["reasoner", "dqa"]
ANSWERER_NAMES: tuple[AnswererName, ...] = get_args(AnswererName)
DEFAULT_TIMEOUT = 120.0
