"""Questions about order, rows, markers and lanes, and answers that rest on a warning."""

import json
from dataclasses import replace
from functools import cache

import pytest
from dialects import DIALECTS, LANES, ORG_CHART, read
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import drawn

from undiagram.answering.rows import read_row
from undiagram.apps.cli import main
from undiagram.diagram.warning import ParseWarning

SOURCES = DIALECTS | {"process": LANES, "tree": ORG_CHART}


@cache
def of_kind(kind):
    return read(SOURCES[kind], kind)


@pytest.mark.parametrize(
    ("kind", "question", "expected"),
    [
        ("sequence", "What is sent after login?", "check password"),
        ("sequence", "What is the first message?", "login"),
        ("sequence", "What comes after find user?", "token, denied and List<Reason>"),
        ("sequence", "What follows welcome?", "page %% shown"),
        ("sequence", "What does Auth send if the password is wrong?", "denied"),
        ("sequence", "What is the reply to login?", "page %% shown"),
        ("sequence", "Who receives the token?", "Web App"),
        ("sequence", "How many messages does Web App send to User?", "2"),
        ("sequence", "Is the token sent before login?", "No"),
        ("sequence", "Which message is repeated?", "rotate keys"),
        ("sequence", "Is the token sent before or after login?", "After"),
        ("class", "Do Dog and Cat have the same parent?", "Yes"),
        ("tree", "Who is the common manager of the tester and the architect?", "CTO"),
        ("class", "What inherits from Animal?", "Dog, Cat and Puppy"),
        ("class", "What inherits directly from Animal?", "Dog and Cat"),
        ("class", "Is a keeper an animal?", "No"),
        ("class", "What is Animal part of?", "Pen<T>"),
        ("class", "Which attributes of Animal are public?", "name"),
        ("class", "Does Puppy have a speak method?", "Yes"),
        ("class", "What does fetch return?", "bool"),
        ("class", "How is Cat related to Animal?", "Cat inherits from Animal"),
        ("er", "What is the primary key of ORDER?", "id"),
        ("er", "Which table has an email column?", "CUSTOMER"),
        ("er", "How many orders can a customer place?", "Zero or more"),
        ("er", "Can an order have several customers?", "No"),
        ("er", "Which tables refer to CUSTOMER?", "ORDER"),
        ("state", "What is the initial state?", "Idle"),
        ("state", "What comes after Idle?", "At work and Out of order"),
        ("process", "Who approves the order?", "Manager"),
        ("process", "What does the warehouse do?", "Pack goods and Ship goods"),
        ("process", "Does Sales pack the goods?", "No"),
        ("process", "Who starts the process?", "Sales"),
        ("process", "What happens after the stock is checked?", "Approve order and Reject order"),
        ("process", "When is the order rejected?", "sold out"),
        ("process", "Can Approve order be skipped?", "Yes"),
        ("tree", "Who reports to the CTO?", "Architect and QA Lead"),
        ("tree", "To whom does the tester report?", "QA Lead"),
        ("tree", "How many people are under the CTO?", "3"),
    ],
)
def test_each_kind_answers_its_own_questions(kind, question, expected):
    answer = of_kind(kind).ask(question)
    assert (answer.text, answer.status) == (expected, "answered") and answer.evidence


@pytest.mark.parametrize(
    ("kind", "question"),
    [
        ("sequence", "What is sent after logout?"),
        ("sequence", "Is the token encrypted?"),
        ("sequence", "What happens if Database fails?"),
        ("class", "Which class is the oldest?"),
        ("er", "How many rows does ORDER have?"),
        ("er", "How many customers are there?"),
        ("process", "Who cancels the order?"),
        ("process", "Who is the manager?"),
        ("tree", "Who hired the tester?"),
    ],
)
def test_what_a_kind_does_not_show_is_not_answered(kind, question):
    assert of_kind(kind).ask(question).status != "answered"


def test_a_group_outside_a_process_gives_a_guess_at_who_acts():
    answer = read(LANES, "flow").ask("Who approves the order?")
    assert (answer.text, answer.status) == ("Manager", "guess")


def test_arrows_that_gather_point_at_the_manager():
    assert drawn("Clerk > Chief; Typist > Chief").ask("Who reports to the chief?").text == "Clerk and Typist"


def test_a_message_is_picked_among_choices():
    answer = of_kind("sequence").ask("What is sent before check password?", ["token", "login"])
    assert (answer.choice, answer.status) == (1, "answered")


@settings(max_examples=15)
@given(st.permutations(["ping", "query", "commit", "abort"]), st.integers(0, 2))
def test_answers_follow_the_order_of_the_messages(labels, place):
    diagram = read("sequenceDiagram\n" + "\n".join(f"Client->>Host: {label}" for label in labels))
    assert diagram.ask(f"What is sent after {labels[place]}?").text == labels[place + 1]
    assert diagram.ask(f"Is {labels[place]} sent after {labels[-1]}?").text == "No"


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("+speak(loud: bool): void", "class", ("speak", "void", "method public row")),
        ("-int count()", "class", ("count", "int", "method private row")),
        ("#String owner", "class", ("owner", "String", "attribute protected row")),
        ("PK order_id int NOT NULL", "er", ("order_id", "int", "PK attribute row")),
        ("varchar(20) date FK", "er", ("date", "varchar(20)", "FK attribute row")),
        ("* id : number «PK»", "er", ("id", "number", "PK attribute row")),
        ("«interface»", "class", ("interface", "", "stereotype")),
    ],
)
def test_a_row_is_read_whichever_way_round_it_is_written(text, kind, expected):
    row = read_row(text, kind)
    assert (row.name, row.type, " ".join(sorted(row.sorts))) == expected


def test_an_answer_tells_of_the_warnings_at_its_evidence(tmp_path, capsys):
    diagram = drawn("Egg > Larva; Pupa > Moth")
    x, y = diagram.nodes[1].box[2:]
    beside_larva = ParseWarning(code="loose-end", message="A line ends at nothing.", box=(x + 5, y, x + 40, y + 9))
    (diagram := replace(diagram, warnings=(beside_larva,))).save(path := tmp_path / "cycle.dpg.json")
    near, far, unknown = map(diagram.ask, ("What follows Larva?", "What follows Pupa?", "What follows Nymph?"))
    assert (near.warnings, far.warnings, unknown.warnings) == ((beside_larva,), (), (beside_larva,))
    assert "A line ends at nothing" in near.reason and "Warning" not in far.reason
    assert main(["ask", str(path), "What follows Egg?", "--json"]) == 0
    assert [warning["code"] for warning in json.loads(capsys.readouterr().out)["warnings"]] == ["loose-end"]
