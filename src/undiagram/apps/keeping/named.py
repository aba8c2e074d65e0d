"""Writes the one output file that a command names. There is no record of it, so its name and content must tell."""

import re
from pathlib import Path

from undiagram.apps.batch.places import Place, write
from undiagram.apps.keeping.rule import Report, Standing, is_link, make_room
from undiagram.files import is_descriptor

_OTHER_ENDINGS = {".mmd": (".mermaid",), ".dot": (".gv",), ".puml": (".plantuml",)}
# How our results begin.
_OPENINGS = {
    ".mmd": rb"(---\ntitle: .*\n---\n|%% Title: .*\n)?(flowchart |(sequence|class|er|state)Diagram)",
    ".dot": rb"digraph \{\n",
    ".graphml": rb"<\?xml .*\n<graphml ",
    ".graph.json": rb'\{\n "title": .*\n "(kind|nodes)": ',
    ".dpg.json": rb'\{\n "format_version": ',
    ".ai2d.json": rb'\{\n "arrowHeads": ',
    ".txt": rb"An? ([\w-]+ )?(diagram|flowchart|process|tree|drawing) with (\d|no )|No diagram was found",
    ".svg": rb"<svg ",
    ".drawio": rb"<mxfile ",
    ".excalidraw": rb'\{\n "type": "excalidraw"',
    ".puml": rb"@startuml\n",
    ".bpmn": rb"<\?xml .*\n<definitions ",
}


def write_named(place: Place, suffix: str, content: bytes, report: Report) -> None:
    """``suffix`` is that of the content's format. A file whose name ends in it is replaced."""

    def judge(_: Place, held: bytes) -> Standing:
        if not held:  # as from mktemp
            return "ours"
        if suffix not in _OPENINGS or not re.match(_OPENINGS[suffix], held):
            return "unknown"
        # A plain .json that holds this format is of the format's own type as well.
        return "ours" if suffix.endswith(".json") and place.suffix.lower() == ".json" else "earlier"

    if isinstance(place, Path):
        if is_descriptor(place) or not place.is_file():  # a pipe or a device holds nothing to lose
            return write(place, content)
        place = place.resolve() if is_link(place) else place
    if not place.name.lower().endswith((suffix, *_OTHER_ENDINGS.get(suffix, ()))):
        place = make_room(place, suffix, content, judge, report)
    write(place, content)
