"""What sort of answer a question asks for."""

import re
from typing import Literal

from undiagram.answering.names import Names
from undiagram.answering.questions.tokens import tokenized

Form = Literal["yes or no", "number", "open", "alternative", "unclear"]
_VERB = r"(is|are|was|were|am|do|does|did|can|could|will|would|should|must|has|have|may|might)(n't|not|'t)?"
_REQUEST = (
    r"(can|could|would|will) you (please )?(name|list|give|identify|count|total|add|show|tell|say|work|read|point)"
)


def form_of(question: str, names: Names) -> Form:
    """The words of a name, such as "Is it valid?", do not count."""
    tokens = tokenized(question, names)[1:]
    asks = ("what", "which", "who", "how", "where")
    text = " ".join("name_" if t.is_in_a_name and (n or t.word not in asks) else t.word for n, t in enumerate(tokens))
    if re.search(r"\bhow many\b|^what \w+ the (total )?number of\b", text):
        return "number"
    if re.search(
        r"^(?!wh(o|at|ich|ere) ).*\bwhether\b|\b(check|tell me|know|say|see) if\b|\byes or no\b|\btrue or false\b",
        text,
    ):
        return "yes or no"
    if re.match(rf"{_VERB} (?!you )", text):  # "Is there a path which avoids it?"
        text = re.sub(r"(?<=\w)(?<! of)(?<! to)(?<! by) (which|who|where) ", " that ", text)
    if re.search(rf"\b(what|whats|which|who|whom|where|how|why|{_REQUEST})\b", text):
        return "open"
    if re.search(rf"(^|[,.:;?] |\bthen ){_VERB} ", text):
        pairs = "before|after|increase|decrease|rise|fall|up|down|first|last|predator|prey|producer|consumer|[a-z]+vore"
        return "alternative" if re.search(rf"\b({pairs}) or (?!not)|\bor (an? )?({pairs})\b", text) else "yes or no"
    return "open" if re.match("(name|list|give|identify|show)( |$)", text) else "unclear"


def fits(form: Form, answer: str, is_verdict: bool) -> bool:
    """Whether the answer is of the sort that was asked for."""
    return form == "unclear" or (answer.isdigit() if form == "number" else is_verdict == (form == "yes or no"))
