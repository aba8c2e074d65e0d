"""The text format tells each kind of diagram in its own way."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kind_samples import SAMPLES, flow, warned
from samples import drawn

TOLD = {
    "flow": """A flowchart with 6 steps, 1 decision and 7 links.
It starts at “Start”, and ends at “Orders”.
The main path: “Start”, “Take order”, “In stock?”, “Ship”, “Orders”.
“Start” leads to “Take order”.
“Take order” leads to “In stock?”.
“In stock?” is a decision with 2 branches:
- If “yes”, to “Ship”, then to “Orders”.
- If “no”, to “Reorder”, then to “Wait”, then back to “Take order” (dashed; a loop).
""",
    "tree": """A tree with 5 items on 3 levels.
- Level 1: “CEO”
  - Level 2: “CTO”
    - Level 3: “Dev”
    - Level 3: “Ops”
  - Level 2: “CFO”
""",
    "sequence": """A sequence diagram with 2 participants and 4 messages.
From the left: “User” and “Shop”.
1. “User” sends “log in” to “Shop”.
Note right of “Shop”: “takes 2 s”.
2. “Shop” sends “check” to itself.
Start of the alternatives, if “known”:
  3. “Shop” replies to “User” with “welcome”.
Otherwise, if “new”:
  4. “Shop” sends “sign up” to “User”.
End of the alternatives.
""",
    "class": """A class diagram with 3 classes and 2 relationships.
“Dog” inherits from “Animal”.
“Tail” is a component of “Dog” (labelled “wags”; “0..1” at “Tail”; “1” at “Dog”).
“Animal” lists “+name: str”, “#legs: List<Leg>” and “+speak(): void”.
""",
    "er": """An entity-relationship diagram with 2 entities and 1 relationship.
Each “Customer” has any number of “Order”, and each “Order” has exactly one “Customer” \
(labelled “places”; on row “int buyer FK” of “Order”).
“Customer” lists “int id PK”.
“Order” lists “int buyer FK”.
""",
    "state": """A state diagram with 3 states and 4 transitions.
The start leads to “Idle”, then to state “Busy” (labelled “go”), then to the end (labelled “done”).
The start of “Busy” leads to “Load”.
Inside state “Busy”: the start of “Busy” and “Load”.
""",
    "process": """A process with 5 steps, 1 decision and 6 links.
The main path: the start, “Enter order”, “Large?”, “Approve”, the end.
The start (in lane “Clerk”) leads to “Enter order”, then to “Large?”.
“Large?” (in lane “Clerk”) is a decision with 2 branches:
- If “yes”, to “Approve” (in lane “Manager”).
- If “no”, to the end.
“Approve” (in lane “Manager”) leads to the end (in lane “Clerk”) and to “Bank” (dashed; labelled “pay”).
Inside pool “Shop”: lane “Clerk” and lane “Manager”.
Inside lane “Clerk”: the start, “Enter order”, “Large?” and the end.
Inside lane “Manager”: “Approve”.
""",
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_each_kind_is_told_in_its_own_way(kind):
    assert SAMPLES[kind]().export("text") == TOLD[kind]


def test_the_main_path_avoids_a_longer_way_that_starts_with_no():
    text = drawn("Go > Ok?; Ok? >no> Fix; Fix > Test; Test > Done; Ok? >yes> Done").export("text")
    assert "The main path: “Go”, “Ok?”, “Done”." in text


def test_a_cycle_is_told_once_around():
    assert drawn("Egg > Larva; Larva > Moth; Moth > Egg").export("text").splitlines()[1:] == [
        "“Egg” leads to “Larva”, then to “Moth”, then back to “Egg” (a loop)."
    ]


@pytest.mark.parametrize("kind", ["flow", "tree", "process", "class", "sequence"])
@given(st.lists(st.tuples(*[st.sampled_from("ABCDEFGH")] * 2), min_size=1, max_size=12))
def test_every_link_is_told_once(kind, pairs):
    diagram = drawn(";".join(f"{source} >link {n}> {target}" for n, (source, target) in enumerate(pairs)))
    text = replace(diagram, kind=kind).export("text")
    assert [text.count(f"“link {n}”") for n in range(len(pairs))] == [1] * len(pairs)


def test_a_long_chain_takes_room_by_its_length():
    chain = drawn(";".join(f"N{n} > N{n + 1}" for n in range(1200)))
    assert all(len(replace(chain, kind=kind).export("text")) < 60 * 1200 for kind in ("flow", "tree"))


def test_warnings_come_before_the_description():
    assert warned(flow(), "A line ends nowhere.").export("text").splitlines()[1] == "Warning: A line ends nowhere."
