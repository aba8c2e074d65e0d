"""Reads questions about the messages of a sequence diagram: their order, senders, receivers and replies."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from undiagram.answering.exact import results
from undiagram.answering.exact.conditions import clauses_of
from undiagram.answering.exact.conversation import Conversation
from undiagram.answering.exact.messages import VERB, MessageReader, Picked
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.sets import Selection
from undiagram.answering.exact.terms import taken_out, term_sequences
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.operations import findings
from undiagram.answering.questions.forms import Form
from undiagram.words import listed

_OF_MESSAGES = rf"after|before|between|loop|{VERB}"
_PLURAL = re.compile(
    r"^list|\b(?:all|every|everything|messages|calls are|requests are|replies are|steps)\b", re.IGNORECASE
)


def _closed(reader: MessageReader, text: str, place: str, is_direct: bool) -> Iterator[Reading]:
    picked = reader.picked(text.replace("any", "").strip(), is_nearest=False)
    if not picked or not re.search(rf"@|loop|#.*#|#.*{VERB}|{VERB}.*#", text):
        return
    numbers = picked.numbers
    if is_direct and (order := re.search(r"(after|before) .+", text)) and (beside := reader.picked(order[0], True)):
        numbers &= beside.numbers
    numbers &= reader.nth(reader.scope, place).numbers if place else numbers
    picked = replace(picked, numbers=numbers)
    understood = f"whether there are {picked.description}" + f", at the place {place}" * bool(place)
    reason = f"Found: {listed(reader.texts(picked)) or 'nothing'}."
    yield results.verdict(reader.knowledge, bool(numbers), understood, reader.evidence(picked), reason)


def _busiest(reader: MessageReader, text: str) -> Iterator[Reading]:
    if (picked := reader.picked(text, is_nearest=False)) and picked.role and picked.numbers:
        counts = Counter(getattr(reader.conversation.messages[n], picked.role) for n in picked.numbers)
        parties, highest = reader.parties(picked), max(counts.values())
        members = {id_: each for id_, each in parties.members.items() if counts[id_] == highest}
        yield results.members(reader.knowledge, Selection(members, f"{parties.description} most often"), counts=False)


def _conditions(reader: MessageReader, text: str) -> Iterator[Reading]:
    picked = reader.picked(text, is_nearest=False) if "@" in text else None
    if picked and (conditions := reader.conversation.conditions_of(picked.numbers)):
        support = findings.Support(1, reader.evidence(picked))
        yield results.in_words(f"the conditions on the {picked.description}", conditions, support)


def _participants(knowledge: Knowledge, counts: bool) -> Reading:
    nodes = (
        node for node in knowledge.graph.nodes if node.label and (node.shape != "text" or node.id in knowledge.flow)
    )
    return results.members(knowledge, Selection({node.id: (node,) for node in nodes}, "the participants"), counts)


def _messages(reader: MessageReader, picked: Picked, counts: bool) -> Reading:
    support, texts = results.support_of(reader.knowledge, reader.evidence(picked)), reader.texts(picked)
    if not counts:
        return results.in_words(f"the {picked.description}", texts, support)
    reason = f"Found: {listed(texts) or 'nothing'}."
    return Reading(f"the number of {picked.description}", findings.count(len(texts), reason, support))


def _in_plain_order(text: str) -> str:
    """The question word first, and then what it comes after."""
    text = re.sub(r"^((?:after|before|if) .+?) ((?:what|who|count)\b.*)", r"\2 \1", text)
    text = re.sub(r"called to (?=@)", "called ", text)
    text = re.sub(r"^(to|from|by) (who|what) (.+)", r"\2 \3 \1", text)
    text = re.sub(r"\bafter (?=(?:message |send )*after\b)", "", re.sub(r"\bif\b", "after", text))
    return re.sub(r"(?<=^what do #0 )message$", "send", text)  # "What does it request?"


def _readings(reader: MessageReader, text: str, form: Form, is_plural: bool) -> Iterator[Reading]:
    terms = (text := _in_plain_order(text)).split()
    has_noun, has_party, is_direct = (term in terms for term in ("message", "participant", "direct"))
    place, text = taken_out(r"([1-9]\d?|last|penultimate)", text)
    asks, text = taken_out("(what|who|count|condition)", text.replace("how", "what") if place else text)
    text = " ".join(term for term in text.split() if term not in ("do", "message", "participant", "direct", "most"))
    is_nearest = is_direct or not (is_plural or place or asks == "count")
    if "most" in terms:
        yield from _busiest(reader, text) if asks == "who" and not place else ()
    elif form == "yes or no":
        yield from () if asks or has_party else _closed(reader, text, place, is_direct)
    elif asks == "condition":
        yield from _conditions(reader, text)
    elif asks and has_party and not (text or place):
        yield _participants(reader.knowledge, asks == "count")
    elif asks and (picked := reader.picked(text, is_nearest)):
        picked = reader.nth(picked, place) if place else picked
        # Without one of these, "What is login?" would be answered with "login".
        is_of_messages = has_noun or place or reader.scope.description or re.search(_OF_MESSAGES, text)
        if asks == "who" or has_party or (asks == "what" and "call" in terms and not (has_noun or is_plural)):
            if picked.role or "@" in text:
                yield results.members(reader.knowledge, reader.parties(picked), asks == "count")
        elif is_of_messages:
            yield _messages(reader, picked, asks == "count")


def sequence_readings(knowledge: Knowledge, question: str, form: Form) -> Iterator[Reading]:
    conversation = Conversation(knowledge.graph)
    wordings = [
        (main, Picked(numbers, f" {condition.strip(' ,?.')}"))
        for main, condition in clauses_of(question)
        if (numbers := conversation.under(condition)) is not None
    ]
    for wording, scope in [*wordings, (question, Picked(frozenset(range(len(conversation.messages))), ""))]:
        for terms in term_sequences(knowledge, wording, ("sequence",)):
            reader = MessageReader(knowledge, conversation, terms.names, scope)
            yield from _readings(reader, terms.text, form, bool(_PLURAL.search(wording)))
