"""The ask command, and the models behind it."""

import base64
import io
import json
import socket
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from chat_server import completion, failure
from PIL import Image
from samples import drawn

import undiagram
from undiagram import InputError
from undiagram.answering.vlm import endpoint
from undiagram.answering.vlm.vision_language import chosen
from undiagram.apps.cli import main

EXAMPLE = str(Path(__file__).parents[1] / "examples/food-web.png")
SMALL_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
BEYOND = "Why do foxes have bushy tails?"


@pytest.fixture(scope="module")
def web():
    return undiagram.parse(EXAMPLE)


def test_the_command_prints_the_answer_and_highlights_its_evidence(tmp_path, capsys):
    question, evidence = "What happens to the foxes if the rabbits die out?", tmp_path / "new/out.svg"
    assert main(["ask", EXAMPLE, question, "--evidence", str(evidence)]) == 0
    answer, how, *grounds = capsys.readouterr().out.splitlines()
    assert (answer, grounds[-1]) == ("Fox would decrease", "  edge: Rabbit -> Fox")
    assert how.startswith("Answered by the graph reasoner.")
    page = ElementTree.parse(evidence).getroot()
    assert page.find("{*}image") is not None
    assert [mark[0].text.rpartition(": ")[2] for mark in page.find("*[@id='evidence']")] == [
        "Rabbit",
        "Fox",
        "Rabbit to Fox",
    ]


def test_a_saved_diagram_with_choices_as_json(web, tmp_path, capsys):
    web.save(tmp_path / "web.dpg.json")
    assert (
        main(["ask", str(tmp_path / "web.dpg.json"), "What eats rabbits?", "--choices", "grass", "fox", "--json"]) == 0
    )
    answer = json.loads(capsys.readouterr().out)
    assert (answer["choice"], answer["status"]) == (1, "answered")
    assert [each["type"] for each in answer["evidence"]] == ["node", "node", "edge"]


@pytest.mark.parametrize(
    "arguments",
    [[""], ["Why?", "--evidence", "out.png"], ["Why?", "--endpoint", "localhost:8080"], ["Why?", "--timeout", "0"]],
)
def test_a_wrong_command_is_one_line(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["ask", EXAMPLE, *arguments])
    assert capsys.readouterr().err.count("\n") == 1


def test_a_missing_picture_is_one_line(capsys):
    assert main(["ask", "absent.png", "What eats rabbits?"]) == 1
    assert capsys.readouterr().err == "undiagram: absent.png: no such file or directory\n"


def test_the_reasoner_needs_no_network_and_no_extra(web, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    for module in ("torch", "transformers", "huggingface_hub"):
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, "undiagram.answering.vlm.local_model", raising=False)
    assert web.ask(BEYOND).status == "unknown"
    with pytest.raises(InputError, match=r"undiagram\[vlm\]"):
        web.ask(BEYOND, model=SMALL_MODEL)


def test_what_the_graph_answers_is_not_sent(web, server):
    assert web.ask("What eats rabbits?", endpoint=server.url).answerer == "reasoner"
    assert server.requests == []


@pytest.mark.parametrize("route", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_rest_goes_to_the_server_with_the_picture_and_the_parse(web, server, route, monkeypatch):
    monkeypatch.setenv("UNDIAGRAM_API_KEY", "secret\n")
    answer = web.ask(BEYOND, ["to fly", "to keep warm"], endpoint=server.url + route, model="llava")
    assert (answer.choice, answer.answerer, [node.label for node in answer.evidence]) == (1, "model", ["Fox"])
    (request,) = server.requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "llava")
    assert request.headers["Authorization"] == "Bearer secret"
    parse, picture, text = request.body["messages"][0]["content"]
    assert (
        Image.open(io.BytesIO(base64.b64decode(picture["image_url"]["url"].split(",")[1]))).size
        == Image.open(EXAMPLE).size
    )
    assert undiagram.parse(EXAMPLE).export("text").strip() in parse["text"] and "B. to keep warm" in text["text"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404, "body": b'{"error":\n"no such model"}'}, "404 Not Found: .*no such model"),
        ({"status": 307}, "307"),
        ({"body": b"<html>\x1b[2J"}, "no chat completion: <html> .2J"),
        ({"body": b'{"choices": []}'}, "no chat completion"),
        ({"body": b"[1]"}, "no chat completion"),
        ({"body": completion(None)}, "no text"),
        ({"body": completion(" \n")}, "no text"),
        ({"body": b'{"choices": [{"message": null}]}'}, "no chat completion"),
        ({"body": completion("Foxes hunt because", "length")}, "cut off"),
        ({"body": completion("Foxes hunt because", "abort")}, "gave up"),
        ({"body": completion("Foxes", "content_filter")}, "content filter"),
        ({"body": completion(None, refusal="Not this.")}, "refused: Not this"),
        ({"body": completion("I'm sorry, but I can't help with that.")}, "refused"),
        ({"body": completion("", "length", reasoning="Perhaps B")}, "only reasoning, cut off"),
        ({"body": completion(None, reasoning_content="Perhaps B")}, "only reasoning"),
        ({"body": completion("<think>The answer is B")}, "only reasoning"),
        ({"body": completion("<think>B</think>\n")}, "only reasoning"),
        ({"failures": [failure(429, type="insufficient_quota")]}, "429 .*insufficient_quota"),
        ({"failures": [failure(503, {"Retry-After": "3600"})]}, "503"),
        ({"failures": [failure(429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})]}, "429"),
        ({"delay": 2}, r"no reply within 0\.5 s"),
    ],
)
def test_a_bad_reply_is_one_line(web, server, fault, cause):
    vars(server).update(fault)
    with pytest.raises(InputError, match=rf"\A{server.url}/v1/chat/completions: .*{cause}.*\Z"):
        web.ask(BEYOND, endpoint=server.url.replace("//", "//me:password@"), timeout=0.5 if server.delay else 30)
    assert len(server.requests) == 1


@pytest.mark.parametrize("content", ["<think>Answer: A</think>\n\nB", "Answer: A, or not?</think>B"])
def test_reasoning_is_no_part_of_the_answer(web, server, content):
    server.body = completion(content, refusal=None)
    assert web.ask(BEYOND, ["to fly", "to keep warm"], endpoint=server.url).choice == 1


def test_a_busy_server_is_tried_again_after_longer_and_longer_waits(web, server, monkeypatch):
    waits = []
    monkeypatch.setattr(endpoint, "time", SimpleNamespace(sleep=waits.append, monotonic=lambda: sum(waits)))
    server.failures = [failure(503), failure(500, {"Retry-After": "soon"}), failure(429, {"Retry-After": "7"})]
    assert web.ask(BEYOND, endpoint=server.url).text == "B"
    assert 0 < waits[0] < waits[1] < waits[2] == 7
    for timeout, tries in ((120, 5), (1.9, 3)):
        vars(server).update(status=502, requests=[])
        with pytest.raises(InputError, match="502"):
            web.ask(BEYOND, endpoint=server.url, timeout=timeout)
        assert len(server.requests) == tries


def test_settings_that_a_reasoning_model_refuses_are_changed(web, server):
    server.failures = [
        failure(400, param="max_tokens", code="unsupported_parameter"),
        failure(400, param="temperature", code="unsupported_value"),
    ]
    assert web.ask(BEYOND, endpoint=server.url).text == "B"
    assert server.requests[-1].body.keys() == {"messages", "max_completion_tokens"}


def test_a_server_that_is_not_running(web):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"connection failed \(Connection refused\)"):
            web.ask(BEYOND, endpoint=f"http://127.0.0.1:{reserved.getsockname()[1]}")


def test_a_reply_that_names_no_choice_leaves_a_marked_guess(web, server):
    server.body = completion("Bananas.")
    answer = web.ask(BEYOND, ["to fly", "to keep warm"], endpoint=server.url)
    assert (answer.status, answer.answerer) == ("guess", "reasoner") and "Bananas" in answer.reason


@pytest.mark.parametrize(
    ("reply", "choice"),
    [("B", 1), ("Answer: C", 2), ("(b)", 1), ("**C.** an owl", 2), ("The answer is B.", 1), ("A fox", 1),
     ("The answer is A fox", 1), ("I think it is the owl", 2), ("owls", 2), ("Z", None)],
)  # fmt: skip
def test_which_choice_a_reply_names(reply, choice):
    assert chosen(reply, ["grass", "fox", "owl"]) == choice


def test_a_local_model_answers_from_the_picture(web):
    answer = web.ask("What colour is the grass?", ["purple", "green"], model=SMALL_MODEL)
    assert (answer.text, answer.answerer) == ("green", "model")


def test_a_label_is_no_control_token_for_a_local_model():
    answer = drawn("<image> > Sky").ask("What colour is the sky on a clear day?", model=SMALL_MODEL)
    assert answer.answerer == "model"


def test_a_folder_that_holds_no_model(web, tmp_path):
    with pytest.raises(InputError, match=r"\A.*could not be loaded.*\Z"):
        web.ask(BEYOND, model=str(tmp_path))
