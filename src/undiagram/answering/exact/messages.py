"""Reads a phrase that describes messages, such as "what A sends after login"."""

import re
from dataclasses import dataclass, replace

from undiagram.answering.answer import Evidence
from undiagram.answering.exact.conversation import Conversation
from undiagram.answering.exact.sets import Selection
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.operations import findings
from undiagram.answering.questions.stems import stems
from undiagram.words import listed

_SENDER, _RECEIVER = "source", "target"
_OTHER = {_SENDER: _RECEIVER, _RECEIVER: _SENDER}
VERB = r"(?<!\S)(send|call|called|receive|reply)(?!\S)"


@dataclass(frozen=True)
class Picked:
    numbers: frozenset[int]
    description: str
    role: str = ""  # the end that a question with "who" asks for
    about: frozenset[int] = frozenset()  # the messages that they come after or before


@dataclass(frozen=True)
class MessageReader:
    knowledge: Knowledge
    conversation: Conversation
    names: tuple[str, ...]
    scope: Picked

    def _labelled(self, term: str) -> tuple[set[int], str]:
        words = set(self.names[int(term[1:])].split())
        labels = {n: set(stems(edge.label)) for n, edge in enumerate(self.conversation.messages)}
        found = {n for n in labels if labels[n] == words} or {n for n in labels if words <= labels[n]}
        return found, listed(list(dict.fromkeys(f"“{self.conversation.messages[n].label}”" for n in sorted(found))))

    def _with(self, term: str, *ends: str) -> tuple[set[int], str]:
        ids = self.knowledge.find(self.names[int(term[1:])], linked=True)
        found = {n for n, edge in enumerate(self.conversation.messages) if any(getattr(edge, e) in ids for e in ends)}
        return found, f"{'of' if len(ends) > 1 else 'from' if _SENDER in ends else 'to'} {self.knowledge.name(ids[0])}"

    def clause(self, text: str) -> Picked | None:
        """The messages that a clause such as "A sends login to B" speaks of."""
        messages, verb = self.conversation.messages, re.search("send|receive", text) or re.search(VERB, text)
        subject = _RECEIVER if "receive" in text.split() else _SENDER
        roles = {"to": _RECEIVER, "from": _SENDER, "by": subject}
        filters, role, labels = [], subject if verb else "", set[int]()
        for m in re.finditer(r"(?:(to|from|by|between|and) )?(#\d+|self)|(?:or )?(@\d+)|(\S+)", text):
            if m[3]:
                found, said = self._labelled(m[3])
                labels |= found
                filters.append((labels, said))
            elif m[2] == "self":
                filters.append(({n for n, e in enumerate(messages) if e.source == e.target}, "to their own sender"))
            elif m[2] and (m[1] in ("between", "and") or not (m[1] or verb)):
                filters.append(self._with(m[2], _SENDER, _RECEIVER))
            elif m[2]:
                is_subject = not m[1] and verb and m.start() < verb.start()
                filters.append(self._with(m[2], end := roles.get(m[1], subject if is_subject else _OTHER[subject])))
                role = _OTHER[end] if is_subject else role
            elif m[4] == "called":
                role = _RECEIVER
                filters.append(({n for n, e in enumerate(messages) if not e.dashed}, "that call"))
            elif m[4] in ("reply", "call") and any(edge.dashed for edge in messages):
                filters.append(({n for n, e in enumerate(messages) if e.dashed == (m[4] == "reply")}, f"that {m[4]}"))
            elif m[4] == "loop":
                filters.append((set(self.conversation.repeated()), "in a loop"))
            elif m[4] in roles and m.end() == len(text):
                role = roles[m[4]]
            elif m[4] not in ("send", "receive", "call"):
                return None
        numbers = frozenset(range(len(messages))).intersection(*(found for found, _ in filters))
        return Picked(numbers, " ".join(("messages", *(said for _, said in filters))), role)

    def _beside(self, picked: Picked, word: str, anchor: Picked, is_nearest: bool) -> Picked:
        numbers, messages = picked.numbers, self.conversation.messages
        if word == "reply":
            pairs = {(messages[n].target, messages[n].source) for n in anchor.numbers}
            numbers = frozenset(n for n in numbers if (messages[n].source, messages[n].target) in pairs)
            numbers = frozenset(n for n in numbers if messages[n].dashed) or numbers
        numbers &= self.conversation.reached(anchor.numbers, word != "before", numbers if is_nearest else frozenset())
        how = "that answer the" if word == "reply" else f"{'next ' * is_nearest}{word} the"
        return Picked(
            numbers, f"{picked.description} {how} {anchor.description}", picked.role, picked.about | anchor.numbers
        )

    def picked(self, text: str, is_nearest: bool) -> Picked | None:
        text = re.sub(
            r"reply to (?=.*@)", "send answering ", re.sub(r"between (@\d+) and (@\d+)", r"after \1 before \2", text)
        )
        main, *rest = (part.strip() for part in re.split(r"(?<!\S)(after|before|answering)(?!\S)", text))
        if not (picked := self.clause(main)):
            return None
        picked = replace(
            picked, numbers=picked.numbers & self.scope.numbers, description=picked.description + self.scope.description
        )
        for word, clause in zip(rest[::2], rest[1::2], strict=True):
            if not (anchor := self.clause(clause)) or not anchor.numbers or not re.search(rf"@|{VERB}", clause):
                return None
            is_reply = word == "answering"
            picked = self._beside(
                picked, "reply" if is_reply else word, anchor, is_reply or (is_nearest and len(rest) == 2)
            )
        return picked

    def nth(self, picked: Picked, place: str) -> Picked:
        if place == "penultimate":
            rest = self.nth(replace(picked, numbers=picked.numbers - self.nth(picked, "last").numbers), "last")
            return replace(rest, description=f"last but one of the {picked.description}")
        numbers = frozenset(sorted(picked.numbers)[int(place) - 1 :][:1]) if place not in ("1", "last") else None
        numbers = self.conversation.outermost(picked.numbers, place == "last") if numbers is None else numbers
        said = {"1": "first", "last": "last"}.get(place, f"number {place}")
        return replace(picked, numbers=numbers, description=f"{said} of the {picked.description}")

    def evidence(self, picked: Picked) -> Evidence:
        edges = [self.conversation.messages[n] for n in sorted(picked.numbers | picked.about)]
        ends = self.knowledge.each(dict.fromkeys(end for edge in edges for end in (edge.source, edge.target)))
        return (*ends, *dict.fromkeys(edges)) or self.knowledge.graph.nodes

    def texts(self, picked: Picked) -> list[str]:
        edges, name = (self.conversation.messages[n] for n in sorted(picked.numbers)), self.knowledge.name
        return [edge.label or f"a message from {name(edge.source)} to {name(edge.target)}" for edge in edges]

    def parties(self, picked: Picked) -> Selection:
        """Whoever "checks the password" may be who asks for that or who is asked, so the sender is a guess."""
        edges = [self.conversation.messages[n] for n in sorted(picked.numbers)]
        is_clear = picked.role or (edges and all(edge.source == edge.target for edge in edges))
        evidence = self.evidence(picked)
        members = {getattr(edge, picked.role or _SENDER): evidence for edge in edges}
        return Selection(
            members,
            f"who {'receives' if picked.role == _RECEIVER else 'sends'} the {picked.description}",
            evidence,
            strength=None if is_clear else findings.DOUBTFUL,
        )
