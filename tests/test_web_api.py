"""``undiagram serve`` and its HTTP API."""

import asyncio
import base64
import http.client
import json
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from pictures import encoded
from PIL import Image
from samples import AWKWARD_LABELS, every_kind, labelled_everywhere
from starlette.responses import Response

import undiagram
from undiagram.apps.cli import main
from undiagram.apps.web import bodies, guard
from undiagram.formats import SUFFIXES

EXAMPLE = Path(__file__).parents[1] / "examples/food-web.png"
SAMPLE = json.loads(every_kind().export("dpg"))
TEXT = {"type": "text", "id": "X0", "box": [0, 0, 1, 1], "text": "a"}


@pytest.fixture(scope="module")
def send(address):
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        yield lambda path, method="POST", **fields: session.request(method, address + path, **fields)


@pytest.fixture(scope="module")
def parsed(send):
    return send("api/v1/parse", data=EXAMPLE.read_bytes()).json()


def assert_refused(reply, status, cause):
    (line,) = reply.json()["detail"].splitlines()
    assert (reply.status_code, cause in line) == (status, True), line


def holding(*constituents):
    return {"diagram": SAMPLE | {"constituents": constituents, "relationships": []}}


def jpeg(width, height):
    return base64.b64encode(encoded(Image.new("RGB", (width, height)), "JPEG")).decode()


def test_every_export_of_a_parse_is_the_librarys(send, parsed):
    diagram = undiagram.parse(EXAMPLE)
    for format in SUFFIXES:
        assert send("api/v1/export", json=parsed | {"format": format}).text == diagram.export(format), format


def test_an_answer_names_its_evidence(send, parsed):
    question = {"diagram": parsed["diagram"], "question": "What eats rabbits?", "choices": ["grass", "fox"]}
    answer = send("api/v1/ask", json=question).json()
    assert (answer["text"], answer["choice"], answer["status"]) == ("fox", 1, "answered")
    assert {each["label"] for each in answer["evidence"] if each["type"] == "node"} == {"Rabbit", "Fox"}


def test_diagram_text_is_never_served_as_markup(send):
    for label in AWKWARD_LABELS:
        diagram = labelled_everywhere(label)
        reply = send("api/v1/export", json={"diagram": json.loads(diagram.export("dpg")), "format": "svg"})
        assert reply.text == diagram.export("svg")
        assert reply.headers["content-type"] == "text/plain; charset=utf-8"
        assert reply.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    ("route", "changes", "cause"),
    [
        ("export", {"format": "png"}, "choose from mermaid"),
        ("export", {"diagram": "web.dpg.json"}, "diagram: Input should be a valid dictionary"),
        ("export", {"diagram": SAMPLE | {"format_version": 3}}, "needs a newer release"),
        ("export", {"diagram": SAMPLE | {"constituents": []}}, "which is no constituent"),
        ("export", holding(*[0] * (bodies.MOST_PARTS + 1)), "limit of 10,000"),
        ("export", holding(TEXT | {"text": "a" * (bodies.MOST_CHARACTERS + 1)}), "limit of 200,000"),
        ("export", holding(TEXT | {"box": [0, 0, 1, 1e300]}), "limit of 1,000,000"),
        ("export", holding(TEXT | {"text": "\ud800"}), "constituents.0.text.text"),
        ("export", {"picture": '"><script>'}, "not a JPEG"),
        ("export", {"picture": jpeg(600, 400)[:1000]}, "damaged"),
        ("export", {"picture": jpeg(400, 600)}, "proportions"),
        ("export", {"picture": jpeg(3000, 2000)}, "at most 2,000"),
        ("ask", {"question": " "}, "the question is empty"),
        ("ask", {"question": "a" * 2001}, "limit of 2,000"),
        ("ask", {"choices": "fox"}, "choices: Input should be a valid list"),
        *(("ask", {name: "x"}, f"{name}: Extra inputs") for name in ("model", "endpoint", "weights", "answerer")),
    ],
)
def test_bad_requests_get_one_line(send, route, changes, cause):
    body = {"diagram": SAMPLE} | ({"format": "drawio"} if route == "export" else {"question": "What is this?"})
    assert_refused(send(f"api/v1/{route}", json=body | changes), 400, cause)


@pytest.mark.parametrize(
    ("route", "content", "cause"),
    [
        ("parse", b"", "empty"),
        ("parse", bytes(EXAMPLE), "not a PNG"),
        ("parse", EXAMPLE.read_bytes()[:2000], "cut short"),
        ("ask", b"{", "expected a JSON object"),
        ("ask", b"[]", "expected a JSON object"),
        ("export", b"[" * 100_000, "error parsing the body"),
    ],
    ids=range(6),
)
def test_unreadable_bodies_get_one_line(send, route, content, cause):
    assert_refused(send(f"api/v1/{route}", data=content, headers={"content-type": "application/json"}), 400, cause)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"host": "[::1]:1"}, 200),
        ({"host": "other.test", "origin": "http://other.test"}, 403),
        ({"host": "127.0.0.1.other.test"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:2"}, 403),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(send, headers, status):
    assert send("", "GET", headers=headers).status_code == status
    assert send("api/v1/export", json={"diagram": SAMPLE, "format": "dot"}, headers=headers).status_code == status


def test_the_routes_are_few_and_described(address, send):
    assert urlsplit(address).hostname == "127.0.0.1"
    assert set(send("api/v1/openapi.json", "GET").json()["paths"]) == {
        f"/api/v1/{r}" for r in ("parse", "export", "ask")
    }
    for path in ("docs", "redoc", "page/..%2Fserver.py", "page/missing.js"):
        assert_refused(send(path, "GET"), 404, "Not Found")


def test_a_large_upload_is_refused_from_its_header_or_as_it_arrives(address, send):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("POST", "/api/v1/parse", headers={"content-length": guard.MOST_BYTES + 1})
    assert connection.getresponse().status == 413
    connection.close()
    assert_refused(send("api/v1/parse", data=iter([bytes(guard.MOST_BYTES), b"0"])), 413, "limit of 32 MB")


async def empty_body():
    return {"type": "http.request"}


async def status_from(guarded, receive):
    sent = []

    async def keep(message):
        sent.append(message)

    await guarded({"type": "http", "method": "POST", "headers": [(b"host", b"localhost")]}, receive, keep)
    return sent[0]["status"]


def test_work_takes_turns_and_a_full_queue_refuses():
    at_work, crowds = [], []

    async def app(scope, receive, send):
        at_work.append(scope)
        await asyncio.sleep(0)
        crowds.append(len(at_work))
        at_work.pop()
        await Response()(scope, receive, send)

    async def rush():
        guarded = guard.Guard(app, "localhost")
        statuses = await asyncio.gather(*(status_from(guarded, empty_body) for _ in range(guard.MOST_WAITING + 1)))
        return [*statuses, await status_from(guarded, empty_body)]

    assert asyncio.run(rush()) == [200] * guard.MOST_WAITING + [503, 200]
    assert set(crowds) == {1}


def test_others_take_their_turn_between_the_parts_of_a_long_reply():
    steps = []

    async def app(scope, receive, send):
        name, parts = ("short", 0) if steps else ("long", 2)
        await send({"type": "http.response.start", "status": 200, "headers": []})
        for more in [True] * parts + [False]:
            steps.append(name)
            await asyncio.sleep(0)
            await send({"type": "http.response.body", "more_body": more})

    async def rush():
        guarded = guard.Guard(app, "localhost")
        await asyncio.gather(status_from(guarded, empty_body), status_from(guarded, empty_body))

    asyncio.run(rush())
    assert steps == ["long", "short", "long", "long"]


def test_a_stalled_upload_is_given_up(monkeypatch):
    monkeypatch.setattr(guard, "UPLOAD_SECONDS", 0)
    assert asyncio.run(status_from(guard.Guard(Response(), "localhost"), asyncio.Event().wait)) == 408


def refusal_of(capsys, *arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_a_wrong_or_taken_port_gets_one_line(capsys):
    assert "from 0 to 65535" in refusal_of(capsys, "--port", "65536")
    assert "the host is empty" in refusal_of(capsys, "--host", "")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal_of(capsys, "--port", str(taken.getsockname()[1]))


def test_without_the_extra_the_command_names_it(capsys, monkeypatch):
    monkeypatch.delitem(sys.modules, "undiagram.apps.web.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install 'undiagram[web]'" in refusal_of(capsys)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "undiagram", "serve", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "undiagram.apps.serve_command" in imported
    assert not imported & {"fastapi", "uvicorn", "numpy", "pydantic"}
