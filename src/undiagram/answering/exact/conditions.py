"""Finds the branch for a condition in the asker's words: "What should I do if it is not valid?"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import networkx

from undiagram.answering.exact.sets import Selection
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.questions.stems import stems
from undiagram.diagram.view import Edge
from undiagram.words import yes_or_no_label

_IF = r"(?:if|when|whenever|once|in case|in the event|unless)\b"
_CLAUSES = (
    re.compile(rf"(?P<main>.+?)\b(?P<condition>{_IF}.+)", re.IGNORECASE),
    re.compile(rf"\W*(?P<condition>{_IF}.+)(?P<main>\b(?:what|where|which|who)\b.+)", re.IGNORECASE),
    re.compile(rf"\W*(?P<condition>{_IF}[^,]+),(?P<main>.+)", re.IGNORECASE),
    # "What happens to an invalid form?"
    re.compile(
        r"(?P<main>.+ (?:to|with|for)|where does) (?:an? |(?=\w+ \w+s\b))(?P<condition>\w+) \w+(?: go)?\W*",
        re.IGNORECASE,
    ),
)
_ASKS = set(stems("what where which"))
_MAIN = _ASKS | set(
    stems("""and should must do does did i we you it the a is will would to happen next then go come step branch take
    flow process lead follow action state now need have get end up done proceed path so be outcome result taken they
    am one supposed machine system program
    move on continue after that there task activity perform carry out occur right thing handle deal with for""")
)
_PLAIN = set(
    stems("""if when whenever once in case i'm now so then it its the a an is are was were be been has have had
    do does did i we you they there
    my our your this that to of answer check result get come back any remain still stay
    everything all event for at on""")
)
_NEGATIONS = set(
    stems("not no never without false isn't aren't wasn't weren't doesn't don't didn't hasn't haven't can't cannot")
)
_GOOD = set(stems("ok okay pass succeed success successful yes true good green"))
_BAD = set(stems("fail failure red"))
# These answer only a decision on success, such as "Payment OK?".
_OUTCOMES = dict.fromkeys(stems("accepted approved works clears fine"), True) | dict.fromkeys(
    stems("declined rejected denied refused bad"), False
)
_OPPOSITES = {
    word: opposite
    for pair in ("reject approve", "deny grant", "decline accept", "wrong correct", "missing found", "miss hit")
    for word, opposite in (stems(pair), stems(pair)[::-1])
}


_SYNONYMS = dict(zip(stems("right sufficient accepted finished"), stems("correct enough approved done"), strict=True))


def clauses_of(question: str) -> Iterator[tuple[str, str]]:
    """The ways to split it into a main clause and a condition."""
    for clauses in filter(None, (pattern.fullmatch(question.strip()) for pattern in _CLAUSES)):
        plain = re.sub(r"\bturn(?:s|ed)? out\b", "", clauses["condition"])
        plain = re.sub(r"\b(?:go|goes|went|gone) through\W*$", "succeeds", plain)
        yield clauses["main"], re.sub(r"\b(?:runs? |ran )?out of\b", "not", plain)


def condition_words(condition: str) -> tuple[set[str], bool]:
    """Its words that matter, and whether it is denied."""
    words = [word for word in stems(condition) if word not in _PLAIN]
    denials = [word for word in words if word in _NEGATIONS or word == "unless"]
    return set(words) - set(denials), len(denials) % 2 == 1


def _fit(said: list[str], subject: set[str], decision: str, edge: Edge) -> int:
    """How many words of the decision and the label the condition has. 0 unless it picks this arrow, word for word."""
    asked, label = set(stems(decision)) - _PLAIN, set(stems(edge.label)) - _PLAIN
    answer = yes_or_no_label(edge.label)
    own = asked | (set() if answer else label)
    is_negated, matched, left = False, set(), set()
    for word in said:
        word = word if word in own else _SYNONYMS.get(word, word)
        opposite = _OPPOSITES.get(word) or re.sub("^(un|in|im|non|dis)", "", word)
        opposite = opposite if opposite in own else _SYNONYMS.get(opposite, opposite)
        if same := {each for each in own if each == word or (len(each) > 4 and word.startswith(each))}:
            matched |= same  # "validation" for "Valid?"
        elif word in _NEGATIONS or word == "unless":
            is_negated = not is_negated
        elif opposite in own:
            matched.add(opposite)
            is_negated = not is_negated
        elif word in _OUTCOMES and answer and asked & _GOOD:
            matched |= asked & _GOOD
            is_negated ^= not _OUTCOMES[word]
        elif word in _BAD | _GOOD and (answer or own & (_BAD | _GOOD)):
            matched |= own & (_BAD | _GOOD)
            is_negated ^= (word in _BAD) != bool((asked if answer else label) & _BAD)
        else:
            left.add(word)
    # The diagram need not name the subject of "if the draft is valid", but then the rest must be all there.
    is_whole = (asked if answer else label) <= matched
    if left - (subject if is_whole else set()) or not matched:
        return 0
    if answer:
        has_a_verdict = is_whole or len(matched) > len(asked) / 2 or bool(set(said) & (_BAD | _GOOD | {"no"}))
        has_a_verdict = has_a_verdict or list(filter(asked.__contains__, stems(decision)))[-1] in matched
        return len(matched) * (has_a_verdict and is_negated == (answer == "no"))
    return len(matched) * (bool(label) and is_whole and not is_negated)


def arrows_for(knowledge: Knowledge, condition: str) -> list[Edge]:
    """Empty unless exactly one decision fits best."""
    said = [word for word in stems(condition) if word not in _PLAIN]
    subject = re.match(r"\w+ (?:the|my|our|your|an?) (\w+) ", condition, re.IGNORECASE)
    named = (stems(node.label) for node in knowledge.graph.nodes if "?" not in node.label and node.shape != "diamond")
    objects = {word for words in named if subject and stems(subject[1]) == words[1:2] for word in words[1:]}

    @cache
    def harmless(decision: str) -> set[str]:
        """The subject, as a step names it, and the step that is decided on: "if I enter the wrong PIN"."""
        steps = map(knowledge.label, knowledge.flow.pred[decision])
        return objects | set(stems(" ".join((subject[1] if subject else "", *steps))))

    fits = {
        edge: _fit(said, harmless(edge.source), knowledge.label(edge.source), edge)
        for edge in knowledge.graph.edges
        if edge.label and edge.directed
    }
    most = max(fits.values(), default=0)
    taken = [edge for edge, fit in fits.items() if fit == most > 0]
    return taken if len({edge.source for edge in taken}) == 1 else []


def _after_all(knowledge: Knowledge, condition: str) -> list[Edge]:
    """The last branch for "if it is complete but not covered", where each leads on to the next one's decision."""
    each = [arrows_for(knowledge, part) for part in re.split(r"\b(?:and|but)\b", condition)]
    if not all(each):
        return []
    for first, second in pairwise(arrows[0] for arrows in each):
        onward = networkx.restricted_view(knowledge.flow, [first.source], [])
        if first.source in (first.target, second.source) or not networkx.has_path(onward, first.target, second.source):
            return []
    return each[-1]


def along_arrows(knowledge: Knowledge, taken: list[Edge]) -> Selection:
    members = {edge.target: (*knowledge.each((edge.source, edge.target)), edge) for edge in taken}
    source = knowledge.label(taken[0].source)
    return Selection(members, f"where the arrow “{taken[0].label}”{f' from {source}' * bool(source)} leads")


def branch_for(knowledge: Knowledge, question: str) -> Selection | None:
    for main, condition in clauses_of(question):
        what_passes = re.search(r"\b(?:to|with) (?:the|my|our|an?) (\w+)\W*$", main)
        is_unnamed = what_passes and not knowledge.names.mentions([what_passes[1]])
        words = set(stems(main[: what_passes.start()] if what_passes and is_unnamed else main))
        asks_what_next = words <= _MAIN and (words & _ASKS or words == {"and"})
        if asks_what_next and (taken := arrows_for(knowledge, condition) or _after_all(knowledge, condition)):
            return along_arrows(knowledge, taken)
    return None
