"""Plainer ways to put a question."""

import re
from collections.abc import Iterator

from undiagram.answering.knowledge import Knowledge

_VERB = "is|are|was|were|do|does|did|can|could|will|would|should|must"
_SUPPOSING = "assuming|suppose|supposing|provided|given|^say|imagine|in the case|in the event|the case(?= where)"
_I_JUST = r"(?:I|we)(?:'ve| have)? (?:just |already )+(?:did |done |finished |completed )?"
_WITH_PARTICLE = r"(?:switch|turn|tak|took|bring|brought|knock|shut|cut|rip|leave|power)\w*"
_WHAT_NEXT = r"(?:what|where)(?:'s| is| happens| comes| (?:do|should|must|can) \w+ (?:do|go))*(?: next| then)?"
_LINK_VERB = r"(?:call|use|depend|rel[iy]|talk|eat|need|connect|point|feed|send)\w*(?: to| on| by)?"
# The grammar would misread these as they stand.
_ALWAYS = [
    (re.compile(pattern, re.IGNORECASE), plainer)
    for pattern, plainer in (
        ("directly, or not", "directly"),
        (r"^(wh.+|how many .+) (?:never|not) (called|used|needed|required|referenced)\W*$", r"\1 \2 by nothing"),
        (r"^((?:is|are) .+) (called|used|needed) (?:at all|anywhere)\W*$", r"\1 \2 by anything"),
        (r"\bgoing to (?=(?:be|break|fail|stop|happen|work|go|die|survive|starve)\b)", ""),
        (r"^(what|which \w+) (?:is|are) (.+) an? (?:client|caller|consumer|user) of\W*$", r"\1 does \2 call"),
        (r"^(what|which \w+) (?:is|are) (.+) an? (?:dependency|prerequisite) (?:of|for)\W*$", r"\1 needs \2"),
        (r"(\band (?:\w+ ){1,3})each (?!other)", r"\1both "),
        (rf"(?<!the )(?<!its )(?<!'s )(?<!their )\bonly ({_LINK_VERB}) ", r"\1 only "),
    )
]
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
        (rf"^(?!if |when |once |after )([^,]+), (?:so |and )?(?:now )?{_WHAT_NEXT}(?: now)?\W*$", r"what if \1"),
        (r"^what happens (?:on|upon) ", "what happens if "),
        (r"^how (?:is|are) (.+) identified\W*$", r"what is the primary key of \1"),
        (r"^is it possible for (.+?) to ", r"can \1 "),
        (r"(?<= do )with (?=\w+\W*$)", "if it is "),
        (r"\bha(?:s|ve) (.+) as an? (.*?)dependency", r"\2 depend on \1"),
        (r"^(to|from|on|in|under|with|for) ((?:whom|what|which) .+?)\W*$", r"\2 \1"),
        (rf"^when ({_VERB}) ", r"under what condition \1 "),
        (
            rf"^({_VERB}) (?:every|each|all) \w+ (?=get|be|go|end|pass|reach|have|need|paid|sent|\w+ed\b)",
            r"\1 it always ",
        ),
        (r"^(?:can|could) an? (\w+(?:ed|id|nt)) (\w+) (?:still |ever |later )?(?:be|get) ", r"is after \1 \2, "),
        (rf"\b({_WITH_PARTICLE}) ((?:\S+ ){{1,3}}?)(off|down|out|away|offline)\b", r"\1 \3 \2"),
        (r"^does (?:it|the \w+) (?:start|begin) (?:with|at) (.+?)\W*$", r"is \1 first"),
        (r"^does (?:it|the \w+) (?:end|finish|stop) (?:with|at) (.+?)\W*$", r"is \1 last"),
        (r"^can (.+) be both ", r"is \1 both "),
        (r"^can (.+) be (\w+(?:ed|id|nt))\W*$", r"can you reach \1 \2"),
        (r"^what can (.+) do\W*$", r"what methods \1"),
        (r"^(what .*\b(?:do|does) .+) do\W*$", r"\1 perform"),
    )
]
# What passes through a process need not be in its diagram: "Can a draft be archived without being published?"
_SUBJECT = re.compile(
    r"(?:\b(?:an?|the|my|our) |(?<=^[Cc]an ))(\w+)"
    r"(?= (?:ever |still |always )?(?:be |get |is |have to be )?(?:\w+(?:ed|id|nt)|start|begin|end|go|move|reach)\b)"
)
_IS_A = re.compile(r"^(?:is|are) (.+?) an? (?:kind of |type of |sort of )?(.+)", re.IGNORECASE)


def wordings(knowledge: Knowledge, question: str) -> Iterator[str]:
    """The question first. Each change is tried alone, and on top of those before it."""
    question = " ".join(question.split())
    for pattern, plainer in _ALWAYS:
        question = pattern.sub(plainer, question)
    found = [question]
    for pattern, plainer in _IN_WORDS:
        found += [pattern.sub(plainer, each, 1) for each in dict.fromkeys((question, found[-1]))]
    for wording in dict.fromkeys(found):
        yield wording
        if (subject := _SUBJECT.search(wording)) and not knowledge.names.mentions([subject[1]]):
            yield wording.replace(subject[0], "it", 1)
    if knowledge.graph.kind == "class" and _IS_A.match(question):
        yield _IS_A.sub(r"does \1 inherit from \2", question)
