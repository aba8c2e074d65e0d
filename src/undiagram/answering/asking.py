"""Asks the chosen answerer, and falls back on a vision-language model if the answer is uncertain."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from undiagram.answering import ANSWERER_NAMES, DEFAULT_TIMEOUT, AnswererName
from undiagram.answering.answer import Answer
from undiagram.answering.doubts import with_warnings
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.questions.interpreter import loaded_interpreter
from undiagram.answering.reasoner.reasoning import reason_about
from undiagram.answering.vlm import vision_language
from undiagram.errors import InputError
from undiagram.runtime.forks import delaying_forks
from undiagram.weight_folders import DQA, READER, Weights

LONGEST_TEXT, MOST_CHOICES = 2000, 26


def checked(question: str, choices: Sequence[str] | None) -> tuple[str, tuple[str, ...]]:
    is_one_string, choices = isinstance(choices, str), tuple(() if choices is None else choices)
    if is_one_string or not all(isinstance(text, str) for text in (question, *choices)):
        raise TypeError("expected a question as a string, and choices as a list of strings")
    if len(choices) > MOST_CHOICES:
        raise InputError(f"there are {len(choices)} choices, and the limit is {MOST_CHOICES}")
    for text in (question, *choices):
        if len(text) > LONGEST_TEXT:
            raise InputError(f"a question or a choice has more than the limit of {LONGEST_TEXT:,} characters")
        if any(unicodedata.category(character) == "Cs" for character in text):
            raise InputError("a question or a choice is not valid Unicode; check the terminal's encoding")
    if not any(map(str.isalnum, question)):
        raise InputError("the question is empty")
    return question, choices


@dataclass(frozen=True)
class Asker:
    answerer: AnswererName = "reasoner"
    weights: Weights = Weights()
    model: str | None = None
    endpoint: str | None = None
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        if self.answerer not in ANSWERER_NAMES:
            raise ValueError(f"unknown answerer {self.answerer!r}; choose from {', '.join(ANSWERER_NAMES)}")
        if not 0 < self.timeout < math.inf:
            raise ValueError(f"the timeout must be a number of seconds above zero, not {self.timeout}")
        if self.endpoint is not None:
            from undiagram.answering.vlm.endpoint import chat_address

            chat_address(self.endpoint)

    @property
    def has_model(self) -> bool:
        return self.model is not None or self.endpoint is not None

    def reply(self, message: vision_language.Message, most_tokens: int) -> str:
        if self.endpoint is not None:
            from undiagram.answering.vlm.endpoint import reply

            return reply(self.endpoint, self.model, self.timeout, message, most_tokens)
        try:
            from undiagram.answering.vlm.local_model import loaded_model
        except ImportError as error:
            raise InputError(f"a local model needs pip install 'undiagram[vlm]' ({error})") from error
        return loaded_model(self.model).reply(message, most_tokens)

    def ask(self, knowledge: Knowledge, jpeg: bytes | None, question: str, choices: Sequence[str] | None) -> Answer:
        question, choices = checked(question, choices)
        with delaying_forks():
            if self.answerer == "dqa":
                from undiagram.answering.dqa.answerer import loaded_network

                answer_with = partial(loaded_network(self.weights.answering(DQA)).answer, jpeg)
            else:
                answer_with = partial(reason_about, loaded_interpreter(self.weights.answering(READER)))
            answer = answer_with(knowledge, question, choices)
        if answer.status != "answered" and self.has_model:
            answer = vision_language.fallback_answer(self.reply, knowledge, jpeg, question, choices, answer)
        return with_warnings(knowledge.graph, answer)
