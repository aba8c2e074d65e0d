"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import pytest
from kind_samples import warned
from mcp import Client, StdioServerParameters
from office_files import photo, slides
from pictures import png
from samples import drawn

import undiagram
from undiagram.apps.cli import main
from undiagram.apps.mcp_server import tools
from undiagram.apps.mcp_server.folder import MOST_BYTES
from undiagram.search import store
from undiagram.weight_folders import Weights

CAUSE, EGG, SEED = "Cause -> Effect", "Egg -> Larva", "Seed -> Plant"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    (root / "cause.png").write_bytes(png(CAUSE))
    (root / "photo.png").write_bytes(photo())
    (root / "deck.pptx").write_bytes(slides([png(CAUSE)], [], [png(EGG), png(SEED)]))
    drawn("Egg > Larva; Larva > Pupa").save(root / "cycle.dpg.json")
    drawn("Egg > Larva; Pupa > Larva").save(root / "cycle.drawio")
    return root


def talk(server, conversation):
    async def connected():
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(connected())


def call(folder, tool, **arguments):
    return talk(tools.server(folder, Weights()), lambda client: client.call_tool(tool, arguments))


def reply(folder, tool, **arguments):
    result = call(folder, tool, **arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content  # for clients that read only text
    return result.structured_content


def refusal(folder, tool, **arguments):
    result = call(folder, tool, **arguments)
    assert result.is_error and "\n" not in result.content[0].text
    return result.content[0].text


def places(parsed):
    return [(each["page"], each["number"]) for each in parsed["diagrams"]], parsed["more"]


def test_the_tools_and_their_arguments_stay(folder):
    listed = talk(tools.server(folder, Weights()), lambda client: client.list_tools()).tools
    assert {tool.name: (tool.input_schema["required"], list(tool.input_schema["properties"])) for tool in listed} == {
        "parse": (["path"], ["path", "format", "pages", "skip", "kind"]),
        "ask": (["path", "question"], ["path", "question", "choices", "page", "number"]),
        "compare": (["first", "second"], ["first", "second"]),
        "neighbours": (["path", "node"], ["path", "node", "steps"]),
        "paths": (["path", "source", "target"], ["path", "source", "target"]),
        "search": (["index", "query"], ["index", "query", "limit"]),
    }
    assert all(field["description"] for tool in listed for field in tool.input_schema["properties"].values())
    assert all(tool.annotations.read_only_hint for tool in listed)
    assert f"at most {tools.MOST_DIAGRAMS} diagrams" in listed[0].description


@pytest.mark.parametrize("format", ["mermaid", "text", "graph", "dot"])
def test_parse_gives_what_the_library_does(folder, format):
    content = undiagram.load(folder / "cycle.dpg.json").export(format)
    diagram = {"page": None, "number": 1, "exact": False, "caption": "", "content": content, "warnings": []}
    parsed = reply(folder, "parse", path="cycle.dpg.json", format=format)
    assert parsed == {"diagrams": [diagram], "more": False, "damage": None}


def test_the_tools_pass_on_a_diagrams_first_warnings(tmp_path):
    warned(drawn("Egg > Larva"), *["It ends nowhere."] * 30).save(tmp_path / "a.dpg.json")
    expected = [{"code": "loose-end", "message": "It ends nowhere.", "box": [10, 20, 30, 40]}] * tools.MOST_WARNINGS
    assert reply(tmp_path, "parse", path="a.dpg.json")["diagrams"][0]["warnings"] == expected
    assert reply(tmp_path, "neighbours", path="a.dpg.json", node="Egg")["warnings"] == expected
    assert reply(tmp_path, "paths", path="a.dpg.json", source="Egg", target="Larva")["warnings"] == expected


def test_parse_tells_an_exact_reading_and_finds_nothing_in_a_photo(folder):
    (diagram,) = reply(folder, "parse", path=str(folder / "cycle.drawio"), format="text")["diagrams"]
    assert diagram["exact"] and diagram["content"] == undiagram.parse(folder / "cycle.drawio").export("text")
    assert reply(folder, "parse", path="photo.png") == {"diagrams": [], "more": False, "damage": None}


def test_a_long_document_comes_in_parts(folder, monkeypatch):
    monkeypatch.setattr(tools, "MOST_DIAGRAMS", 2)
    assert places(reply(folder, "parse", path="deck.pptx")) == ([(1, 1), (3, 1)], True)
    assert places(reply(folder, "parse", path="deck.pptx", pages="2-", skip=1)) == ([(3, 2)], False)


def test_a_reply_has_a_limit_on_characters(folder, monkeypatch):
    monkeypatch.setattr(tools, "MOST_CHARACTERS", 120)
    assert places(reply(folder, "parse", path="deck.pptx", pages="3")) == ([(3, 1)], True)
    assert "limit of 120 characters" in refusal(folder, "parse", path="cycle.dpg.json", format="graph")


def test_ask_answers_with_evidence(folder):
    answer = reply(
        folder, "ask", path="cycle.dpg.json", question="What comes after the larva?", choices=["egg", "pupa"]
    )
    assert (answer["text"], answer["choice"], answer["status"]) == ("pupa", 1, "answered")
    assert [(each["source"], each["target"]) for each in answer["evidence"] if each["type"] == "edge"] == [("B1", "B2")]


def test_ask_must_be_told_which_of_several_diagrams(folder):
    asked = {"path": "deck.pptx", "question": "What comes after Seed?"}
    assert "several diagrams on page 3" in refusal(folder, "ask", **asked, page=3)
    assert "no diagram was found on page 2" in refusal(folder, "ask", **asked, page=2)
    assert reply(folder, "ask", **asked, page=3, number=2)["text"] == "Plant"


def test_compare_checks_a_picture_against_a_typed_graph(folder):
    graph = {"nodes": [{"id": "Cause"}, {"id": "Effect"}], "edges": [{"source": "Effect", "target": "Cause"}]}
    (folder / "wanted.json").write_text(json.dumps(graph))
    found = reply(folder, "compare", first="wanted.json", second="cause.png")
    assert (found["node_f1"], found["link_f1"]) == (1, 0)
    (link,) = found["reversed"]
    assert link.items() >= {"source": "Effect", "target": "Cause", "label": "", "directed": True}.items()


def test_bad_input_gets_one_line(folder, tmp_path):
    (tmp_path / "empty.png").touch()
    os.mkfifo(tmp_path / "pipe.png")
    with (tmp_path / "large.pdf").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    causes = {
        "absent.png": "no such file", "empty.png": "empty", "pipe.png": "not a file", "": "not a file",
        "large.pdf": "limit of 200 MB", "a\0\nb": "null",
    }  # fmt: skip
    for name, cause in causes.items():
        assert cause in refusal(tmp_path, "parse", path=name)
    assert "pages: expected" in refusal(folder, "parse", path="deck.pptx", pages="last")
    assert "question is empty" in refusal(folder, "ask", path="cause.png", question=" ")


def test_nothing_outside_the_folder_is_read(folder, tmp_path):
    outside = folder / "cycle.dpg.json"
    (tmp_path / "link.dpg.json").symlink_to(outside)
    for name in (str(outside), os.path.relpath(outside, tmp_path), "link.dpg.json"):
        assert "only files below" in refusal(tmp_path, "parse", path=name)
        assert "only files below" in refusal(tmp_path, "ask", path=name, question="What comes first?")
        assert "only files below" in refusal(tmp_path, "compare", first=name, second=name)


def test_the_command_serves_over_standard_io(folder):
    async def conversation(client):
        return await asyncio.gather(*(client.call_tool("parse", {"path": name}) for name in ("no.png", "cause.png")))

    command = StdioServerParameters(command=sys.executable, args=["-m", "undiagram", "mcp", "--folder", str(folder)])
    refused, parsed = talk(command, conversation)
    assert refused.is_error
    assert parsed.structured_content["diagrams"][0]["content"] == undiagram.parse(png(CAUSE)).export()


def test_ctrl_c_stops_the_command_while_its_input_is_open():
    command = [sys.executable, "-m", "undiagram", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT


def test_the_command_names_a_missing_folder_or_extra(capsys, monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, tools.__name__)
    monkeypatch.setitem(sys.modules, "mcp.server", None)
    for place, cause in ((tmp_path / "absent", "no such folder"), (tmp_path, "pip install 'undiagram[mcp]'")):
        with pytest.raises(SystemExit, match="2"):
            main(["mcp", "--folder", str(place)])
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


@pytest.fixture
def services(tmp_path):
    arrows = "C# >reads> Cache; C# >writes> Cache; Cache > Store; C# > Store; C++ > C#; Store -- Backup; Store > C#"
    drawn(arrows).save(tmp_path / "a.dpg.json")
    (tmp_path / "twins.mmd").write_text("flowchart TD\na[Task] --> b[Task] --> End")
    return tmp_path


def spelled(steps):
    return ", ".join(f"{step['source']} {step['label']}> {step['target']}" for step in steps)


def test_neighbours_are_exact(services):
    found = reply(services, "neighbours", path="a.dpg.json", node="c#")
    assert spelled(found["incoming"]) == "C++ > C#, Store > C#"
    assert spelled(found["outgoing"]) == "C# reads> Cache, C# writes> Cache, C# > Store"
    found = reply(services, "neighbours", path="a.dpg.json", node="Backup", steps=2)
    assert spelled(found["outgoing"]) == "Backup > Store, Store > C#"
    assert "no node is named C" in refusal(services, "neighbours", path="a.dpg.json", node="C")
    assert "2 nodes are named Task; give one of the ids B0, B1" in refusal(
        services, "neighbours", path="twins.mmd", node="Task"
    )
    assert spelled(reply(services, "neighbours", path="twins.mmd", node="B1")["outgoing"]) == "Task > End"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [("C#", "Store", ["C# > Store", "C# reads> Cache, Cache > Store", "C# writes> Cache, Cache > Store"]),
     ("Backup", "C#", ["Backup > Store, Store > C#"]), ("Store", "C++", []), ("Backup", "Backup", []),
     ("Cache", "Cache", [f"Cache > Store, Store > C#, C# {label}> Cache" for label in ("reads", "writes")])],
)  # fmt: skip
def test_paths_come_shortest_first(services, source, target, expected):
    found = reply(services, "paths", path="a.dpg.json", source=source, target=target)
    assert (list(map(spelled, found["paths"])), found["more"]) == (expected, False)


def test_search_shows_only_what_is_below_the_folder(tmp_path):
    root = tmp_path.resolve() / "served"
    with store.opened(root / "undiagram.index", may_create=True) as stored:
        stored.put_diagrams(b"1", "", [store.Entry(drawn("Egg > Larva"))])
        for path in (tmp_path / "elsewhere.png", root / "cycle.png"):
            stored.put_file(str(path), "", b"1")
        stored.commit()
    (hit,) = reply(root, "search", index=".", query="egg -> larva", limit=1)["hits"]
    assert (hit["path"], hit["matched"]) == (str(root / "cycle.png"), ["Egg -> Larva"])
    assert "only files below" in refusal(root, "search", index="../other.index", query="egg")
    assert "empty" in refusal(root, "search", index=".", query=" ")
