"""Rewrites the many orders of a question's terms into the few that the grammar reads."""

import re
from collections.abc import Callable

from undiagram.answering.exact.phrases import NAMES, NOUN, VERB
from undiagram.answering.exact.relations import ROW_SORT
from undiagram.answering.exact.selections import AMOUNT

_N = r"(#\d+)"
_CLAUSE = rf"{VERB}(?: to)?(?: by)? #\d+"
_COUNTED = "predecessor|successor|dependency|dependent|prey|predator|subordinate|subclass"


def _exactly(found: re.Match[str]) -> str:
    return re.sub(r" (?=\d)", " only ", found[0])


_IN_TERMS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(rf"(?<!\S){pattern}(?!\S)"), plainer)
    for pattern, plainer in (
        # any relation
        (rf"^(except {NAMES}) ((?:what|count) .+)", r"\2 \1"),
        (r"^not (?=#\d+ )(#\d+)", r"\1"),  # "Isn't Auth called by Gateway?"
        (rf"^{_N} (?:has )?count {NOUN}$", r"count \2 \1"),
        (rf"^what {_CLAUSE} (?:not )?{_CLAUSE}$", lambda m: re.sub(r"(?<=#\d) ", " and ", m[0], count=1)),
        (r"^what fan(in|out)(?: to)? (#\d+)$", r"count fan\1 \2"),
        ("fanin", "predecessor"),
        ("fanout", "successor"),
        (r"^(#\d+ .+) (what|count)$", r"\2 \1"),
        (r"(?<=#\d )what(?: do)? (not|without)", r"\1"),
        ("by through", "through"),
        (rf"({VERB} (to|by|from)) {_N} and \3 {_N}", r"\1 \4 and \1 \5"),
        (rf"^(what|count) (?:do )?(none|most|fewest) (?!report){VERB}(?: to)?$", r"\1 \3 by \2"),
        (rf"^(what|count) (?:do )?{_N} {VERB}(?: to)? (?:but )?{_N} not(?: \3(?: to)?)?$", r"\1 \3 by \2 but not \4"),
        (rf"^(what|count) (?:do )?{_N} {VERB}(?: to)? {_N} \3(?: to)?$", r"\1 \3 by \2 and \3 by \4"),
        (rf"^(what|count|#\d+) (\d (?:{_COUNTED})|(?:link|eat)(?: to)?(?: by)? \d)$", _exactly),
        (rf"^{_N} (?:has )?({NOUN} except .+)", r"\1 any \2"),
        (rf"^(#\d+ and #\d+) (?:has )?({_COUNTED}|superclass|ancestor_class|manager)$", r"any \2 \1"),
        (rf"^{_N} (?:link|joined)(?: to)? {_N} reverse$", r"\1 joined \2"),
        (r"(fail|break) if (#\d+)$", r"\1 if \2 fail"),  # "Does Auth fail if Database does?"
        # classes and tables
        (r"extend (\$\d+)", r"has \1"),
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
        ("(none|most|fewest) report to$", r"\1 subordinate"),
        ("to samelevel", "samelevel"),
        ("^what manage$", "what root"),
        (rf"^{_N} and {_N} (sibling|samelevel)$", r"\1 \3 \2"),
        ("^to (what .* report)$", r"\1 to"),
        ("report(?! to)", "subordinate"),
        (rf"^what to {_N} subordinate$", r"what subordinate \1"),
        # lanes
        (r"^(#\d+ and #\d+) (?:perform )?by lane$|^lane (#\d+ and #\d+)$", r"any lane \1\2"),
        ("^who(?: through)?$", "what lane"),
        (rf"^what (?:do )?{_N} (?:perform )?(1|last)(?: task| perform)?$", r"what \2 task \1"),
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
        (rf"^(?:work )?(?:to )?fail {_N} without (?:any (?:break|fail)|(?:break|fail) any)$", r"\1 depend by none"),
        (rf"^{_N} depend {_N} to work$", r"\1 depend \2"),
        (rf"^(what|count) (?:fail )?break {_N}$", r"\1 \2 depend"),
        (rf"^(what|count) (?:do )?{_N} break(?: to)?$", r"\1 break if \2 fail"),
        (rf"^(what|count) (?:only reach|reach only) through {_N}$", r"\1 unreachable without \2"),
        (rf"^{_N} (?:only reach|reach only) through {_N}$", r"must through \2 to reach \1"),
        (rf"^what {_N} fail to$", r"what break if \1 fail"),
        (rf"^(?:work )?(?:to )?fail {_N} without (?:break|fail) {_N}$", r"\2 work if \1 fail"),
        (rf"^{_N} (?:depend|must) to {_N} to work$", r"\2 depend \1"),
        (rf"^{_N} bottleneck to {_N}$", r"\2 depend \1"),
        (rf"^{_N} survive to {_N} only$|^{_N} survive to only {_N}$", r"\1\3 eat \2\4"),
        ("(?<=what )(?:not eat any|eat none)$", "plant"),
        ("^what any", "what"),
        (rf"^any (except {_N}) (.+)", r"any \3 \1"),
        (rf"^{_N} bottleneck (?:between|from) {_N} (?:and|to) {_N}$", r"must \2 through \1 to reach \3"),
        (rf"^what between ({NOUN} .+)", r"what \1"),
        (rf"^(?:any )?dependency (?:from )?{_N} to {_N}$", r"\1 depend \2"),
        (rf"^{_N} {_N} only {NOUN}$", r"\1 only \3 \2"),
        (rf"if ({NAMES}) (?:unreachable(?! from)|not reach(?! #| to| from))", r"if \1 fail"),
        (rf"^(?:fail {_N}|{_N} fail)(?: to)? (?:fail|break)(?: to)? {_N}$", r"\3 break if \1\2 fail"),
        (rf"survive (?:{_N} fail|fail (?:to )?{_N})$", r"survive if \1\2 fail"),
        (rf"^work to {_N}", r"\1 work"),
        # routes and steps
        (rf"^{_N} reach {_N} (?:link )?([1-9])$", r"\2 \3 from \1"),
        (rf"^must through {_N} before {_N}$", r"must through \1 to reach \2"),
        (rf"(?<!^){_N} decision", r"\1"),
        (rf"^{_N} depend before", r"\1 must before"),
        (rf"(before|after) decision {_N}$", r"\1 \2"),
        (rf"^((?:any )?path .+) except {_N}$", r"\1 without \2"),
        (rf"^{_N} only path (?:to )?(?:reach )?{_N}$", r"must through \1 to reach \2"),
        (rf"^{_N} to (?:any )?path (?:from|between) {_N} (?:to|and) {_N}$", r"\1 between \2 and \3"),
        (rf"^{_N} (?:must|depend) (?:to )?from {_N} to {_N}$", r"must \2 through \1 to reach \3"),
        (rf"^must to {_N} through", r"must reach \1 through"),
        (rf"^(must {_N}) 1", r"\1"),
        ("^what must (before|after)", r"what \1"),
        (rf"^what (?:do )?(?:link|loop) earlier (?:to )?(?:after|from) {_N}$", r"what after \1"),
        ("^what (?:link|lead|loop) earlier(?: to)?", "what return"),
        (rf"^{_N} (?:link|lead|loop) earlier to {_N}$", r"\1 reach \2"),
        (rf"^(?:loop earlier to|link earlier after) {_N}$", r"\1 loop"),
        (rf"^last (?:after|to) {_N}$", r"\1 last"),
        ("^what decision (1|last)$", r"what \1 decision"),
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


def plain_terms(text: str) -> str:
    for pattern, plainer in _IN_TERMS:
        text = pattern.sub(plainer, text)
    return text
