"""The graph reasoner: interprets the question, runs the operation, and scores the choices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from undiagram.answering.answer import Answer, Evidence
from undiagram.answering.exact.reading import exact_reading, is_compound
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.vocabulary import known_words
from undiagram.answering.knowledge import Knowledge, Unanswerable
from undiagram.answering.lexicon import is_food_web
from undiagram.answering.operations import arrows, food_web, labels, overview, populations
from undiagram.answering.operations.findings import DOUBTFUL, SURE, Finding, Support, joined, strongest
from undiagram.answering.questions.accounting import described, is_ambiguous, says_what_to_do, unexplained
from undiagram.answering.questions.forms import Form, fits, form_of
from undiagram.answering.questions.interpreter import Interpretation, Interpreter
from undiagram.answering.questions.stems import stem
from undiagram.answering.reasoner.choices import Choice
from undiagram.answering.reasoner.priors import prior
from undiagram.words import listed

OPERATIONS: dict[str, Callable[[Knowledge, Interpretation], Finding]] = {
    "next": arrows.next_, "previous": arrows.previous, "neighbours": arrows.neighbours, "branch": arrows.branch,
    "downstream": arrows.downstream, "upstream": arrows.upstream, "between": arrows.between, "path": arrows.path,
    "distance": arrows.distance, "linked": arrows.linked, "joined": arrows.joined_either_way,
    "reaches": arrows.reaches, "arrow_label": arrows.arrow_label,
    "first": overview.first, "last": overview.last, "nth": overview.nth, "order": overview.order,
    "place_in_order": overview.place_in_order, "earlier": overview.earlier, "later": overview.later,
    "count_items": overview.count_items, "count_arrows": overview.count_arrows, "decisions": overview.decisions,
    "has_loop": overview.has_loop, "most_out": overview.most_out, "most_in": overview.most_in,
    "most_linked": overview.most_linked,
    "title": labels.title, "identify": labels.identify, "parts": labels.parts, "whole": labels.whole,
    "shown": labels.shown, "is_shown": labels.is_shown, "outermost": labels.outermost, "beside": labels.beside,
    "eaters": food_web.eaters, "food": food_web.food, "eats": food_web.eats, "with_role": food_web.with_role,
    "role_of": food_web.role_of, "has_role": food_web.has_role, "relation": food_web.relation,
    "competitors": food_web.competitors, "true_claim": food_web.true_claim,
    "effect": populations.effect, "effect_is": populations.effect_is, "affected": populations.affected,
    "cause": populations.cause,
}  # fmt: skip
_META_CHOICES = ("all_choices", "no_choice", "cannot_tell")
_OF_STEPS = "next previous branch between first last nth order place_in_order earlier later count_items".split()
_OF_ARROWS = "next previous downstream upstream between linked reaches".split()
_MIN_ANSWER_PROBABILITY = 0.4  # of the interpretation; below it, the answer is a guess
_MIN_GUESS_PROBABILITY = 0.25
_PRIOR_WEIGHT = 0.12
_NOT_IN_GRAPH = "That takes knowledge that the diagram's graph does not hold."
_NOT_SAID, _NOT_UNDERSTOOD = "The diagram does not say.", "I did not understand the question."
_CAN_ASK = (
    "You can ask what comes before or after something, what it depends on, what breaks without it, what reaches it,"
    " what two things have in common, where a branch leads, or how many there are."
)

_Found = list[tuple[Interpretation, Finding]]


@dataclass(frozen=True)
class _Asked:
    knowledge: Knowledge
    text: str
    form: Form


def _findings(knowledge: Knowledge, interpretations: Sequence[Interpretation]) -> tuple[_Found, str]:
    """The finding of each interpretation that has one, and the first failure's message."""
    found, causes = [], []
    for interpretation in interpretations:
        try:
            if interpretation.operation not in OPERATIONS:
                raise Unanswerable(_NOT_IN_GRAPH)
            found.append((interpretation, OPERATIONS[interpretation.operation](knowledge, interpretation)))
        except Unanswerable as cause:
            causes.append(str(cause))
    return found, causes[0] if causes else ""


def _objection(asked: _Asked, interpretation: Interpretation, finding: Finding) -> tuple[str, str] | None:
    """Why the finding does not answer the question as it was put: the reply, and its reason."""
    if words := unexplained(asked.knowledge, asked.text, interpretation):
        quoted = listed([f"“{word}”" for word in dict.fromkeys(words)])
        is_wording = known_words().issuperset(map(stem, words)) or asked.knowledge.names.mentions(words)
        if is_wording:
            return _NOT_UNDERSTOOD, f"No reading of the question accounts for {quoted}. {_CAN_ASK}"
        return _NOT_SAID, f"{_NOT_IN_GRAPH} Nothing accounts for {quoted}. {_CAN_ASK}"
    if not says_what_to_do(asked.knowledge, asked.text, interpretation):
        return _NOT_SAID, f"{_NOT_IN_GRAPH} {_CAN_ASK}"
    if _is_about_food_by_mistake(asked, interpretation):
        return _NOT_UNDERSTOOD, f"Its only reading is about a food web. {_CAN_ASK}"
    if not fits(asked.form, finding.text, finding.is_verdict):
        return _NOT_UNDERSTOOD, f"No reading of the question gives the sort of answer that it asks for. {_CAN_ASK}"
    return None


def _is_out_of_place(asked: _Asked, interpretation: Interpretation) -> bool:
    """A question about messages or lanes that was taken for one about steps, or one that asks more than that."""
    if interpretation.operation in _OF_ARROWS and is_compound(asked.knowledge, asked.text):
        return True
    graph = asked.knowledge.graph
    asks_for_a_lane = graph.kind == "process" and graph.groups and asked.text.casefold().startswith("who")
    return bool(graph.kind == "sequence" or asks_for_a_lane) and interpretation.operation in _OF_STEPS


def _is_about_food_by_mistake(asked: _Asked, interpretation: Interpretation) -> bool:
    is_ecological = OPERATIONS[interpretation.operation].__module__ in (food_web.__name__, populations.__name__)
    names = map(asked.knowledge.label, asked.knowledge.flow)
    return is_ecological and interpretation.operation != "true_claim" and not is_food_web(names, asked.text)


def _answer(reading: Reading, text: str, choice: int | None, evidence: Evidence, is_settled: bool) -> Answer:
    return Answer(
        text=text, choice=choice, evidence=joined([evidence]), status="answered" if is_settled else "guess",
        reason=f"Understood as: {reading.understood}. {reading.finding.reason}", answerer="reasoner",
    )  # fmt: skip


def _stated(reading: Reading, is_likely: bool = True) -> Answer:
    support = reading.finding.support
    return _answer(reading, reading.finding.text, None, support.evidence, is_likely and support.strength >= SURE)


def _open_answer(asked: _Asked, interpretations: Sequence[Interpretation], exact: Reading | None) -> Answer:
    if exact and exact.finding.support.strength >= SURE:
        return _stated(exact)
    found, cause = _findings(asked.knowledge, interpretations)
    objections = []
    for interpretation, finding in (each for each in found if each[0].probability >= _MIN_GUESS_PROBABILITY):
        if not (objection := _objection(asked, interpretation, finding)):
            reading = Reading(described(asked.knowledge, interpretation), finding)
            is_likely = interpretation.probability >= _MIN_ANSWER_PROBABILITY
            is_likely = is_likely and not is_ambiguous(asked.knowledge, interpretation)
            return _stated(reading, is_likely and not _is_out_of_place(asked, interpretation))
        objections.append(objection)
    if exact:
        return _stated(exact)
    text, reason = objections[0] if objections else (_NOT_SAID, f"{cause or _NOT_IN_GRAPH} {_CAN_ASK}")
    return Answer(text=text, choice=None, evidence=(), reason=reason, status="unknown", answerer="reasoner")


def _choice_supports(finding: Finding, choices: Sequence[Choice]) -> list[Support]:
    """The support for each choice, with "not", "all of the above" and "none of the above" worked in."""
    supports = [finding.score_choice(choice) for choice in choices]
    ordinary = [n for n, choice in enumerate(choices) if choice.text.strip() and choice.meaning not in _META_CHOICES]
    if finding.is_negated:
        others_hold = sum(supports[n].strength >= SURE for n in ordinary) >= len(ordinary) - 1
        ceiling = finding.support.strength if others_hold else DOUBTFUL
        for n in ordinary:
            supports[n] = Support(ceiling * max(0, 1 - supports[n].strength), finding.support.evidence)
    right = {choices[n].text.casefold(): supports[n] for n in ordinary if supports[n].strength >= SURE}
    best = strongest(supports[n] for n in ordinary)
    for n, choice in enumerate(choices):
        if choice.meaning == "all_choices":
            is_all = len(right) > 1
            supports[n] = Support(1.2, joined(s.evidence for s in right.values())) if is_all else Support()
        elif choice.meaning == "no_choice" and not supports[n].strength:
            is_none = finding.is_complete and best.strength < 0.45 and not finding.is_negated
            supports[n] = Support(SURE * is_none, finding.support.evidence)
    return supports


def _chosen_exactly(reading: Reading, choices: Sequence[Choice]) -> Answer | None:
    """None unless the finding settles on one choice."""
    supports = _choice_supports(reading.finding, choices)
    best = strongest(supports)
    if best.strength < SURE or sum(support.strength == best.strength for support in supports) > 1:
        return None
    chosen = supports.index(best)
    return _answer(reading, choices[chosen].text, chosen, best.evidence, is_settled=True)


def _chosen(asked: _Asked, interpretations: Sequence[Interpretation], choices: Sequence[Choice]) -> Answer:
    knowledge = asked.knowledge
    found, cause = _findings(knowledge, interpretations)
    scored = [(interpretation, finding, _choice_supports(finding, choices)) for interpretation, finding in found]
    priors = [prior(knowledge, asked.text, interpretations[0], choice) for choice in choices]
    totals = [
        _PRIOR_WEIGHT * choice_prior.strength
        + sum(interpretation.probability**0.7 * each[n].strength for interpretation, _, each in scored)
        for n, choice_prior in enumerate(priors)
    ]
    chosen = totals.index(max(totals))
    if scored:
        interpretation, finding, supports = max(scored, key=lambda each: each[0].probability * each[2][chosen].strength)
        support = supports[chosen]
        if interpretation is interpretations[0] or (
            support.strength > 0.25 and interpretation.probability >= _MIN_GUESS_PROBABILITY
        ):
            is_settled = support.strength >= SURE and interpretation.probability >= _MIN_ANSWER_PROBABILITY
            understood = described(knowledge, interpretation)
            if words := unexplained(knowledge, asked.text, interpretation):
                is_settled, understood = False, f"{understood}, which leaves out “{' '.join(words)}”"
            evidence = support.evidence if support.strength else finding.support.evidence
            return _answer(Reading(understood, finding), choices[chosen].text, chosen, evidence, is_settled)
    return Answer(
        text=choices[chosen].text, choice=chosen, evidence=joined([priors[chosen].evidence]),
        reason=cause or _NOT_IN_GRAPH, status="guess", answerer="reasoner",
    )  # fmt: skip


def reason_about(interpreter: Interpreter, knowledge: Knowledge, question: str, choices: Sequence[str]) -> Answer:
    asked = _Asked(knowledge, question, form_of(question, knowledge.names))
    exact = exact_reading(knowledge, question, asked.form)
    interpretations = interpreter.interpret(question, knowledge.names)
    if not choices:
        return _open_answer(asked, interpretations, exact)
    options = [
        Choice(text, interpreter.interpret(text, knowledge.names, is_choice=True)[0], knowledge) for text in choices
    ]
    return (_chosen_exactly(exact, options) if exact else None) or _chosen(asked, interpretations, options)
