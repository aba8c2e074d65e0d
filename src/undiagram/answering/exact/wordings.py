"""Plainer ways to put a question, in its words and in the grammar's terms."""

import re
from collections.abc import Iterator

from undiagram.answering.exact.phrases import NAMES, NOUN
from undiagram.answering.exact.relations import ROW_SORT
from undiagram.answering.exact.selections import AMOUNT
from undiagram.answering.knowledge import Knowledge

_VERB = "is|are|was|were|do|does|did|can|could|will|would|should|must"
_SUPPOSING = "assuming|suppose|supposing|provided|given|say|imagine|in the case|in the event"
_I_JUST = r"(?:I|we)(?:'ve| have)? (?:just |already )+(?:did |done |finished |completed )?"
_WHAT_NEXT = r"(?:what|where)(?:'s| is| happens| comes| (?:do|should|must|can) \w+ (?:do|go))*(?: next| then)?"
_IN_WORDS = [
    (re.compile(pattern, re.IGNORECASE), plainer)
    for pattern, plainer in (
        (r"(?<=[a-z])-(?=[a-z])(?:(\w+)-)?", r" \1 "),
        (" [-–—] |—", ". "),
        (rf"\b(?:{_SUPPOSING})(?: that| where)?\b(?! of)", "if"),
        (r"\b(?:to|with|for) (?:an? |the )?\w+ (?:who|that|which) ", "if it "),
        (rf"^{_I_JUST}([^.,;]+)[.,;].*\b(?:next|now)\W*$", r"what is after \1"),
        (rf"^(?:once|when|after) ([^,]+), {_WHAT_NEXT}\W*$", r"what is after \1"),
        (rf"^{_WHAT_NEXT} (?:once|when) ", "what is after "),
        (r"^(?!if )(.*\w(?:[.;:]|, so) \w)", r"if \1"),  # "Auth is down. What breaks?"
        (r"^is it possible for (.+?) to ", r"can \1 "),
        (r"(?<= do )with (?=\w+\W*$)", "if it is "),
        (r"\bha(?:s|ve) (.+) as an? (direct |)dependency", r"\2 depend on \1"),
        (r"^(to|from|on|in|under|with|for) ((?:whom|what|which) .+?)\W*$", r"\2 \1"),
        (rf"^when ({_VERB}) ", r"under what condition \1 "),
        (rf"^({_VERB}) (?:every|each|all) \w+ (?=get|be|go|end|pass|reach|have|need|\w+ed\b)", r"\1 it always "),
        (r"^what can (.+) do\W*$", r"what methods \1"),
        (r"^(what .*\b(?:do|does) .+) do\W*$", r"\1 perform"),
    )
]
# What passes through a process need not be in its diagram: "Can a draft be archived without being published?"
_SUBJECT = re.compile(
    r"\b(?:an?|the|my|our) (\w+)(?= (?:ever |still |always )?(?:be |get |is |have to be )?\w+(?:ed|id|nt)\b)"
)
_IS_A = re.compile(r"^(?:is|are) (.+?) an? (?:kind of |type of |sort of )?(.+)", re.IGNORECASE)
_N = r"(#\d+)"
_IN_TERMS = [
    (re.compile(rf"(?<!\S){pattern}(?!\S)"), plainer)
    for pattern, plainer in (
        # classes and tables
        ("(inherit|extend) from", r"\1"),
        (rf"has ((?:{AMOUNT}|any) {NOUN})", r"\1"),
        (rf"({NOUN} {NAMES}) has$", r"\1"),
        (rf"({ROW_SORT}) (?:work|belong|inside|has|contain)(?: to)? {_N}$", r"\1 \2"),
        (rf"^{_N} has (\$.+|{ROW_SORT} \$\d+)", r"\1 inherits_or_has \2"),
        (rf"^(?:link )?(\$\d+) to {_N}$", r"\2 inherits_or_has \1"),
        (rf"^{_N} has {NOUN}$", r"\1 any \2"),
        (rf"^(?:any )?relationship between {_N} and {_N}$", r"\1 joined \2"),
        (rf"has ({AMOUNT}) relationship$", r"joined \1"),
        (rf"^what type {_N}$", r"what subclass \1"),
        (rf"^{_N} inherit (\$\d+)$", r"\1 inherits_or_has \2"),
        (rf"^what do ({_N} inherit {_N})$", r"what row \1"),
        # trees
        ("^to (what .* report)$", r"\1 to"),
        ("report(?! to)", "subordinate"),
        (rf"^what to {_N} subordinate$", r"what subordinate \1"),
        # lanes
        (rf"^({NAMES}) (?:inside|perform by) (lane|group)$", r"\2 \1"),
        (rf"(?<!what )(?<!count ){_N} (?:lane|group)", r"\1"),
        (rf"(?<=inside )(?:lane|group) {_N}", r"\1"),
        (rf"^who (?:perform |must |depend to |to )?{_N}(?: perform)?(?: by)?$", r"what perform \1"),
        ("^who (after|before)", r"what perform \1"),
        (rf"^what do {_N} must perform$", r"what \1 perform"),
        (rf"^{_N} by {_N}$", r"\1 perform by \2"),
        (rf"^{_N} (?:perform )?who$", r"what perform \1"),
        (rf"^{_N} (?:who|perform|who perform) {_N}$", r"\2 perform by \1"),
        (rf"^{_N} hold {_N}$", r"\2 inside \1"),
        ("who", "what"),
        # dependencies and failures
        ("^what any", "what"),
        ("^what (?:do )?none (link|depend)(?: to)?$", r"what \1 by none"),
        (rf"^any (except {_N}) (.+)", r"any \3 \1"),
        (rf"^{_N} bottleneck (?:between|from) {_N} (?:and|to) {_N}$", r"must \2 through \1 to reach \3"),
        (rf"^what between ({NOUN} .+)", r"what \1"),
        (rf"^dependency {_N} to {_N}$", r"\1 depend \2"),
        (rf"^{_N} {_N} only {NOUN}$", r"\1 only \3 \2"),
        (rf"if ({NAMES}) (?:unreachable(?! from)|not reach(?! #| to| from))", r"if \1 fail"),
        (rf"^(?:fail {_N}|{_N} fail)(?: to)? fail {_N}$", r"\3 break if \1\2 fail"),
        (rf"survive (?:{_N} fail|fail (?:to )?{_N})$", r"survive if \1\2 fail"),
        (rf"^work to {_N}", r"\1 work"),
        # routes and steps
        (rf"(without {_N}) 1", r"\1"),
        (rf"^(?:path to )?(without {_N}) and (reach .+)", r"\3 \1"),
        (rf"^{_N} only path (?:to|from) {_N} to (?:reach )?{_N}$", r"must \2 through \1 to reach \3"),
        (rf"^last {_N}$", r"\1 last"),
        (rf"^link earlier to {_N}$", r"\1 loop"),
        (rf"^(?:if )?(?:to|from|after) {_N} what within ([2-9])$", r"what within \2 \1"),
        (rf"^what within ([2-9]) (?:after|from) {_N}$", r"what within \1 \2"),
        (rf"^what (?:do )?{_N} (?:link )?(?:to )?(?:to|if|after) (@\d+)$", r"what \1 \2"),
        (rf"^what (?:to|if|after) (@\d+) (?:from |if )?{_N}$", r"what \2 \1"),
    )
]


def wordings(knowledge: Knowledge, question: str) -> Iterator[str]:
    """The question first. Each change is tried alone, and on top of those before it."""
    found = [question := " ".join(question.split()).replace("directly, or not", "directly")]
    for pattern, plainer in _IN_WORDS:
        found += [pattern.sub(plainer, each, 1) for each in dict.fromkeys((question, found[-1]))]
    for wording in dict.fromkeys(found):
        yield wording
        if (subject := _SUBJECT.search(wording)) and not knowledge.names.mentions([subject[1]]):
            yield wording.replace(subject[0], "it", 1)
    if knowledge.graph.kind == "class" and _IS_A.match(question):
        yield _IS_A.sub(r"does \1 inherit from \2", question)


def plain_terms(text: str) -> str:
    for pattern, plainer in _IN_TERMS:
        text = pattern.sub(plainer, text)
    return text
