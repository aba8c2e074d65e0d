"""Questions that combine graph operations, and questions that must not get an answer."""

import json

import networkx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import drawn

from undiagram.answering.questions.accounting import OPERATION_WORDS
from undiagram.training.answerers.operation_words import operation_words

SHOP = drawn(
    "Phone > Proxy; Proxy > Search; Proxy > Billing Service; Search > Store; Billing Service >writes> Store;"
    "Billing Service > Printer"
)
LOAN = drawn(
    "Apply > Complete?; Complete? >no> Amend; Amend > Apply; Complete? >yes> Credit OK?; Credit OK? >yes> Sign;"
    "Credit OK? >no> Decline; Sign > Pay"
)
LADDER = drawn(";".join(f"N{n} > N{n + step}" for n in range(12) for step in (1, 2)))
DOOR = drawn("Closed >knock> Open; Closed >timeout> Locked; Open > Closed")
POND = drawn(
    "Sun > Algae; Algae > Snail; Algae > Tadpole; Snail > Duck; Tadpole > Duck; Tadpole > Perch; Perch > Heron"
)


@pytest.mark.parametrize(
    ("diagram", "question", "expected"),
    [
        (SHOP, "What relies directly on Store?", "Search and Billing Service"),
        (SHOP, "What depends on Printer, directly or not?", "Billing Service, Proxy and Phone"),
        (SHOP, "What depends on Printer only indirectly?", "Proxy and Phone"),
        (SHOP, "Does Phone depend on Store?", "Yes"),
        (SHOP, "Does Phone depend directly on Store?", "No"),
        (SHOP, "If Search crashes, what stops working?", "Proxy and Phone"),
        (SHOP, "What still works if Printer is down?", "Search and Store"),
        (SHOP, "Search went offline. What is affected?", "Proxy and Phone"),
        (SHOP, "What does Search need to work?", "Store"),
        (SHOP, "Are there any circular dependencies?", "No"),
        (POND, "Which prey do ducks and perch share?", "Tadpole"),
        (POND, "Which predator eats tadpoles?", "Duck and Perch"),
        (SHOP, "Would losing Printer affect Proxy?", "Yes"),
        (SHOP, "Is there a path from Phone to Store that does not use Proxy?", "No"),
        (SHOP, "Which of Search and Proxy calls Store?", "Search"),
        (LOAN, "Can a contract be signed without being amended?", "Yes"),
        (LOAN, "What happens to a form that is not complete?", "Amend"),
        (SHOP, "Is Search affected by a Printer outage?", "No"),
        (SHOP, "What happens to Proxy if Printer fails?", "Proxy would be affected"),
        (SHOP, "Can Phone get to Printer without billing?", "No"),
        (SHOP, "Is Store reachable from Phone if Search is down?", "Yes"),
        (SHOP, "Does every path from Phone to Store go through Proxy?", "Yes"),
        (SHOP, "Must Phone go through Search to reach Store?", "No"),
        (SHOP, "How does Phone reach Store without Search?", "Phone → Proxy → Billing Service → Store"),
        (SHOP, "Which dependency do Search and Billing Service share?", "Store"),
        (SHOP, "What calls Store but not Printer?", "Search"),
        (SHOP, "What writes to Store?", "Billing Service"),
        (SHOP, "Which service is called by the most services?", "Store"),
        (SHOP, "Which services have no dependencies?", "Store and Printer"),
        (SHOP, "Does anything call Phone?", "No"),
        (SHOP, "How many services are called by Proxy?", "2"),
        (SHOP, "How many paths are there from Phone to Store?", "2"),
        (LOAN, "What do I do if the form is incomplete?", "Amend"),
        (LOAN, "When it is complete, what comes next?", "Credit OK?"),
        (LOAN, "What happens if the credit check fails?", "Decline"),
        (LOAN, "What comes after the step after Amend?", "Complete?"),
        (LOAN, "Can I reach Pay without signing?", "No"),
        (LOAN, "Can it be signed without being amended?", "Yes"),
        (LOAN, "Does Pay depend on Sign?", "Yes"),
        (LOAN, "Is Sign part of a loop?", "No"),
        (drawn("Begin > Run; Run > End"), "What does Begin lead to in the end?", "Run and End"),
        (LADDER, "How many paths are there from N0 to N12?", "100 or more"),
        (SHOP, "Who are the clients of Proxy?", "Phone"),
        (SHOP, "Would a Printer outage take down Search?", "No"),
        (SHOP, "Which services call more than one service?", "Proxy and Billing Service"),
        (LOAN, "Under what condition do we sign?", "Credit OK? is yes"),
        (LOAN, "If the credit is OK, do we decline?", "No"),
        (LOAN, "Is Amend optional?", "Yes"),
        (LOAN, "I just signed. What is next?", "Pay"),
        (SHOP, "Which services have an arrow going into Printer?", "Billing Service"),
        (SHOP, "What does Billing Service call that Search doesn't?", "Printer"),
        (SHOP, "What is used only by Billing Service?", "Printer"),
        (SHOP, "Does Search only call Store?", "Yes"),
        (SHOP, "Does Proxy have more callers than Store?", "No"),
        (SHOP, "Is Search between Phone and Store?", "Yes"),
        (SHOP, "Is there a path from Phone to Store which avoids Search?", "Yes"),
        (SHOP, "What would fail if we switched Search off?", "Proxy and Phone"),
        (LOAN, "What is the next step following Sign?", "Pay"),
        (LOAN, "What happens if it is complete and the credit is not OK?", "Decline"),
        (LOAN, "What is the first decision?", "Complete?"),
        (LOAN, "Which step loops back?", "Amend"),
        (LOAN, "Can it be both signed and declined?", "No"),
        (POND, "Which animals does the duck ultimately depend on?", "Snail and Tadpole"),
        (DOOR, "What happens if there is a timeout?", "Locked"),
        (POND, "Could the heron survive without tadpoles?", "No"),
        (POND, "Can ducks survive without snails?", "Yes"),
        (POND, "Would the heron have any food left if tadpoles disappeared?", "No"),
        (POND, "What would starve if the tadpoles died out?", "Perch and Heron"),
        (POND, "Does the heron depend on algae?", "Yes"),
        (POND, "How many trophic levels are there?", "4"),
        (POND, "How many animals are there?", "5"),
        (drawn("Quux > Zorb"), "Would the zorb starve without quux?", "Yes"),
    ],
)
def test_combined_questions(diagram, question, expected):
    answer = diagram.ask(question)
    assert (answer.text, answer.status) == (expected, "answered")
    assert answer.evidence and answer.reason.startswith("Understood as: ")


@pytest.mark.parametrize(
    ("diagram", "question"),
    [
        (SHOP, "Which service is the cheapest?"),
        (SHOP, "Is Store encrypted?"),
        (SHOP, "Who owns Search?"),
        (SHOP, "What is Proxy called?"),
        (SHOP, "What does Proxy call at night?"),
        (SHOP, "Does Proxy call Search before Printer?"),
        (SHOP, "Does Proxy call Search first?"),
        (SHOP, "How many calls does Search make to Store per second?"),
        (POND, "How much does the duck eat?"),
        (LOAN, "Is it complete?"),
        (LOAN, "If it is complete, do we pay?"),
        (LOAN, "How long does Amend take?"),
        (LOAN, "Who does Sign?"),
        (LOAN, "What happens if it is overdue?"),
        (POND, "How many snails does a duck eat?"),
        (POND, "How many reptiles are there?"),
        (POND, "Is the duck heavier than the perch?"),
    ],
)
def test_a_word_that_nothing_accounts_for_leaves_no_answer(diagram, question):
    answer = diagram.ask(question)
    assert (answer.status, answer.evidence) == ("unknown", ())
    assert answer.text in ("The diagram does not say.", "I did not understand the question.")
    assert "You can ask" in answer.reason


def test_choices_are_read_the_same_way_and_keep_their_guess():
    answer = SHOP.ask("Can Phone reach Printer without Billing Service?", ["yes", "no"])
    assert (answer.text, answer.status) == ("no", "answered")
    answer = POND.ask("What eats snails in winter?", ["heron", "duck"])
    assert (answer.text, answer.status) == ("duck", "guess") and "“winter”" in answer.reason


def test_a_line_without_a_head_gives_a_guess():
    assert drawn("Phone -- Proxy; Proxy > Store").ask("What breaks if Store fails?").status == "guess"


def test_the_listed_words_are_those_of_the_wordings():
    assert json.loads(OPERATION_WORDS.read_bytes()) == operation_words()


names = st.sampled_from(["Alpha", "Bravo", "Delta", "Kilo", "Tango"])


@given(st.lists(st.tuples(names, names), min_size=2, max_size=8), st.data())
def test_failures_and_detours_agree_with_the_graph(links, data):
    diagram, graph = drawn(";".join(f"{a} > {b}" for a, b in links)), networkx.DiGraph(links)
    assume(len(graph) > 2)
    a, b, c, *_ = data.draw(st.permutations(list(graph)))
    broken = diagram.ask(f"What breaks if {a} fails?").text
    assert {name for name in graph if name in broken} == networkx.ancestors(graph, a)
    graph.remove_node(c)
    assert diagram.ask(f"Can {a} reach {b} without {c}?").text == ("Yes" if networkx.has_path(graph, a, b) else "No")
