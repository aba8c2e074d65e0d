"""Reads a phrase that describes nodes, such as "what both Auth and Orders call", as a selection."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

from undiagram.answering.exact.kind_phrases import kind_readings
from undiagram.answering.exact.relations import ROW_SORTS
from undiagram.answering.exact.selections import AMOUNT, Depth, Relation, Selector
from undiagram.answering.exact.sets import Selection, difference, intersection, union
from undiagram.answering.operations.findings import DOUBTFUL

NAMES = r"(?:either )?#\d+(?:(?: #\d+)* (?:and|or) #\d+)*"
# Each verb's relation, whether it leads from its subject to its object, and how far it reaches unless told.
_VERBS: dict[str, tuple[Relation, bool, Depth]] = {
    "link": ("arrow", True, 1), "lead": ("arrow", True, 1), "receive": ("arrow", False, 1),
    "depend": ("dependency", True, "deep"), "reach": ("arrow", True, "deep"), "path": ("arrow", True, "deep"),
    "eat": ("food", True, 1), "after": ("arrow", False, 1), "before": ("arrow", True, 1),
    "joined": ("joined", True, 1), "refer": ("refers", True, 1),
    "inherit": ("inherits", True, "deep"), "extend": ("inherits", True, 1),
    "contain": ("contains", True, 1), "belong": ("contains", False, 1),
    "report": ("reports", True, 1), "manage": ("reports", False, 1),
    "under": ("reports", True, "deep"), "above": ("reports", False, "deep"),
    "perform": ("performs", True, 1), "hold": ("holds", True, 1), "inside": ("holds", False, 1),
}  # fmt: skip
# The same for "the dependencies of X", which lead from X.
_NOUNS: dict[str, tuple[Relation, bool, Depth]] = {
    "dependency": ("dependency", True, "deep"), "dependent": ("dependency", False, "deep"),
    "successor": ("arrow", True, 1), "predecessor": ("arrow", False, 1),
    "downstream": ("arrow", True, "deep"), "upstream": ("arrow", False, "deep"),
    "later": ("arrow", True, 1), "earlier": ("arrow", False, 1),
    "prey": ("food", True, 1), "predator": ("food", False, 1),
    "superclass": ("inherits", True, 1), "ancestor_class": ("inherits", True, "deep"),
    "subclass": ("inherits", False, "deep"), "child_class": ("inherits", False, 1), "part": ("contains", True, 1),
    "manager": ("reports", True, 1), "subordinate": ("reports", False, 1),
    "lane": ("performs", False, 1), "group": ("holds", False, 1), "task": ("performs", True, 1),
    **{sort: (sort, True, 1) for sort in ROW_SORTS},
}  # fmt: skip
VERB, NOUN = rf"({'|'.join(_VERBS)}|@\d+)", f"({'|'.join(_NOUNS)})"
RELATION = rf"(?:{'|'.join((*_VERBS, *_NOUNS))}|@\d+)"


@dataclass(frozen=True)
class PhraseReader:
    selector: Selector
    names: tuple[str, ...]
    depth: Depth | None = None  # as the question states it
    without: Selection | None = None
    is_common: bool = False  # the question says "both" or "in common"
    may_nest: bool = True  # one relation may be the object of another
    seeks_nearest: bool = False  # "their common manager" may be several levels up
    food_depth: Depth = 1  # how far "depends on" reaches in a food web
    _read: dict[str, Selection | None] = field(default_factory=dict, init=False)

    def each_named(self, text: str) -> list[Selection]:
        return [self.selector.named(self.names[int(number)]) for number in re.findall(r"#(\d+)", text)]

    def named(self, text: str) -> Selection:
        return reduce(union, self.each_named(text))

    def _step(self, word: str, operand: str, is_from_subject: bool, steps: str | None = None) -> Iterator[Selection]:
        relation, is_forward, depth = (_VERBS | _NOUNS).get(word, ("arrow", True, 1))
        if relation == "food" and not self.selector.is_food_web:
            return
        depth = self.food_depth if word == "depend" and self.selector.is_food_web else depth
        label = self.names[int(word[1:])] if word[0] == "@" else ""
        how = (
            relation,
            is_forward == is_from_subject,
            int(steps) if steps else self.depth or depth,
            self.without,
            label,
        )
        if re.fullmatch(NAMES, operand):
            # "What calls A and B" asks for both, and "what A and B call" for either.
            is_both = self.is_common or (" and " in operand and not is_from_subject)
            parts = [self.selector.along(each, *how) for each in self.each_named(operand)]
            found = reduce(intersection, parts) if is_both else reduce(lambda a, b: union(a, b, "and"), parts)
            if is_both and not found.members and word in ("manager", "superclass") and self.seeks_nearest:
                parts = [self.selector.along(each, relation, True, "deep") for each in self.each_named(operand)]
                found = reduce(intersection, parts)
                found = difference(found, self.selector.along(found, relation, True, 1))
            # A thing has parts, a place and somebody who does it, whether or not a group shows that.
            if any(part.members for part in parts) or not (label or relation in ("holds", "performs")):
                yield found
        elif (
            not label
            and (self.may_nest or "#" not in operand or relation == "performs")
            and (inner := self.read(operand))
        ):
            yield self.selector.along(inner, *how)

    def _by_number(self, text: str) -> Iterator[Selection]:
        """ "Calls nothing", "is called by the most", "has no dependencies"."""
        text = re.sub(r"^(?:do )?not (.+) any$", r"\1 none", text)
        if m := re.fullmatch(rf"{VERB}(?: to)?( by)? ({AMOUNT})", text):
            word, is_from_subject, amount = m[1], not m[2], m[3]
        elif m := re.fullmatch(rf"({AMOUNT}) {NOUN}", text):
            word, is_from_subject, amount = m[2], True, m[1]
        else:
            return
        if (
            word[0] != "@"
            and (word not in ("eat", "prey", "predator") or (" " in amount and self.selector.is_food_web))
            and not (self.without or self.depth not in (None, 1))
        ):
            relation, is_forward, _ = (_VERBS | _NOUNS)[word]
            yield self.selector.with_links(relation, is_forward == is_from_subject, amount)

    def _only_with(self, word: str, is_passive: bool, names: str) -> Iterator[Selection]:
        """ "Calls only A": it calls A, and nothing else."""
        relation, is_forward, _ = _VERBS[word]
        named, is_forward = self.named(names), is_forward != is_passive
        if self.depth in (None, 1) and not self.without and (relation != "food" or self.selector.is_food_web):
            near = self.selector.along(named, relation, not is_forward, 1)
            others = difference(self.selector.along(near, relation, is_forward, 1), named)
            found = difference(near, self.selector.along(others, relation, not is_forward, 1))
            yield replace(found, description=f"{near.description}, and has no other such link")

    def _readings(self, text: str) -> Iterator[Selection]:
        if m := re.fullmatch(r"sort (.+)", text):  # "Which database" asks for more than the arrows show
            yield from (replace(s, strength=DOUBTFUL) for s in [self.read(m[1])] if s)
        yield from self._by_number(text)
        yield from kind_readings(self.selector, self.names, self.read, self.named, text.removeprefix("do "))
        if m := re.fullmatch(rf"do (.+) {VERB}(?: to)?", text) or re.fullmatch(r"do (.+) (@\d+) from", text):
            yield from self._step(m[2], m[1], True)
        text = text.removeprefix("do ")
        if m := re.fullmatch(rf"({'|'.join(_VERBS)})(?: to)?( by)? only(?: to)?( by)? ({NAMES})", text):
            yield from self._only_with(m[1], bool(m[2] or m[3]), m[4])
        if m := re.fullmatch(rf"(.+) except ({NAMES})", text):
            yield from (difference(kept, self.named(m[2])) for kept in [self.read(m[1])] if kept)
        if m := re.fullmatch(r"(.*?)(#\d+)(.*?) (?:but|and) not (?:to |by |from )?(#\d+)", text):
            first, second = self.read(m[1] + m[2] + m[3]), self.read(m[1] + m[4] + m[3])
            yield from [difference(first, second)] if first and second else []
        if m := re.fullmatch(r"(.+?) (and|or|but) (.+)", text):
            first, second = self.read(m[1]), self.read(m[3])
            yield from [(union if m[2] == "or" else intersection)(first, second)] if first and second else []
        if m := re.fullmatch(r"(?:(#\d+) )?not (.+)", text):
            yield from (self.selector.complement(s) for s in [self.read(f"{m[1] or ''} {m[2]}".strip())] if s)
        if m := re.fullmatch(r"(?:reach )?([1-9]\d?) (?:(?:to |away |link )?from|after) (.+)", text):
            yield from self._step("link", m[2], True, m[1])
        if m := re.fullmatch(rf"(?:reach )?([1-9]\d?) (?:before|{NOUN}(?: from)?) (.+)", text):
            yield from self._step(m[2] or "earlier", m[3], True, m[1])
        if m := re.fullmatch(r"within ([2-9]) (#\d+)", text):
            yield reduce(union, (next(self._step("link", m[2], True, str(n + 1))) for n in range(int(m[1]))))
        if m := re.fullmatch(r"after (#\d+) ([1-9]\d?) later", text):
            yield from self._step("link", m[1], True, m[2])
        if m := re.fullmatch(rf"{VERB}(?: to)? by (.+)", text) or re.fullmatch(r"(reach|link) from (.+)", text):
            yield from self._step(m[1], m[2], True)
        if m := re.fullmatch(rf"{VERB}(?: to)? (.+)", text) or re.fullmatch(r"(@\d+) from (.+)", text):
            yield from self._step(m[1], re.sub("^from ", "", m[2]) if m[1][0] == "@" else m[2], False)
        if m := re.fullmatch(rf"{NOUN}(?: to| by| from| between)? ((?:{NOUN} )*{NAMES})", text):
            yield from self._step(m[1], m[2], True)
        if m := re.fullmatch(rf"({NAMES}) (?:depend to|must) work|must work to ({NAMES}) to work", text):
            yield from self._step("depend", m[1] or m[2], True)
        if m := re.fullmatch(r"dependency (.*(?:link|depend) .*|.+ (?:link|depend))", text):
            yield from filter(None, [self.read(m[1])])  # "Which dependency is used by Auth?"
        if m := re.fullmatch(rf"(.+) {VERB}(?: to)? by", text) or re.fullmatch(r"(.+) (reach) from", text):
            yield from self._step(m[2], m[1], False)
        if m := re.fullmatch(rf"(.+) {VERB}(?: to)?", text) or re.fullmatch(rf"(.+) {NOUN}", text):
            yield from self._step(m[2], m[1], True)
        if m := re.fullmatch(rf"(#\d+(?: #\d+)* (?:and|or) #\d+) ({RELATION}(?: to| by| from)? #\d+)", text):
            options = self.named(m[1])  # "Which of Auth and Orders calls Mailer?"
            yield from (intersection(options, found) for found in [self.read(m[2])] if found)
        if self.is_common and (m := re.fullmatch(r"(?:(to |by )|between )?(#\d+(?: #\d+)* and #\d+)", text)):
            # "What do A and B have in common?" asks for their shared neighbours, on either side.
            after, before = (next(self._step("link", m[2], side)) for side in (True, False))
            yield after if m[1] and after.members else union(after, before, "and")
        if text == "loop":
            yield self.selector.in_loops()
        if text in ("plant", "animal") and self.selector.is_food_web:
            yield self.selector.organisms(are_plants=text == "plant")

    def degree(self, of: Selection, word: str, is_passive: bool) -> Selection:
        """What it has directly of one relation, to be counted."""
        relation, is_forward, _ = (_VERBS | _NOUNS)[word]
        return self.selector.along(of, relation, is_forward != is_passive, self.depth or 1)

    def read(self, text: str) -> Selection | None:
        """None for a bare name, which describes nothing."""
        if text not in self._read:
            self._read[text] = next(self._readings(text), None)
        return self._read[text]
