"""A Mermaid sequenceDiagram."""

import re
from typing import Literal

from PIL import ImageColor

from undiagram.diagram.relationships import LinkEnd
from undiagram.sources.stated.graph import (
    MOST_DEPTH,
    MOST_GROUPS,
    MOST_NODES,
    StatedFrame,
    StatedLink,
    StatedNode,
    StatedRemark,
    Step,
    check_limit,
)
from undiagram.sources.text.mermaid_text import literal, settings
from undiagram.sources.text.statements import GAP, Reader

_TEXT = rf"{GAP}(?::?(?:no)?wrap:)?(?P<text>(?:#\w++;|[^#\n;])*+)"
_WORD_END = r"(?![^\s;#])"
_NAME = r"(?:#\w++;|[^<>:\n,;])"
_FORWARD, _BACKWARD = r"--?(?:>>|[>x)]|\|[\\/]|\\\\|//)", r"(?:[\\/]\||//|\\\\)--?"
_SIDES: dict[str, Literal[-1, 0, 1]] = {"left": -1, "over": 0, "right": 1}

_IGNORED = re.compile(
    rf"autonumber{_WORD_END}[^\n;]*+|(?:(?:de)?activate|destroy)[ \t][^\n;]*+"
    r"|(?:links?|properties|details)[ \t]++[^\n:<>]++:.*",
    re.I,
)
_TITLE = re.compile(rf"title:?[ \t]{_TEXT}", re.I)
_PARTICIPANT = re.compile(
    r"(?:create[ \t]++)?(?:participant|actor)[ \t]++(?P<id>(?:#\w++;|(?![ \t]as[ \t])[^@#\n;])++)"
    rf"(?:@\{{(?P<settings>[^}}]*+)\}})?(?:{GAP}as[ \t]{_TEXT})?",
    re.I,
)
_BOX = re.compile(rf"box{_WORD_END}{GAP}(?P<colour>(?:rgb|hsl)a?{GAP}\([^()\n]*+\))?{_TEXT}", re.I)
_FRAME = re.compile(rf"(?P<word>loop|alt|opt|par(?:_over)?|critical|break|rect){_WORD_END}{_TEXT}", re.I)
_BRANCH = re.compile(rf"(?P<word>else|and|option){_WORD_END}{_TEXT}", re.I)
_END = re.compile(r"end(?![^\s;#%])", re.I)
_NOTE = re.compile(rf"note[ \t]++(?P<side>left|right|over)(?: of)?[ \t](?P<names>[^:\n;]++):{_TEXT}", re.I)
_MESSAGE = re.compile(
    rf"(?P<source>{_NAME}{{1,300}}?)(?:\(\))?(?P<arrow><<--?>>|{_FORWARD}|{_BACKWARD})(?:\(\))?{GAP}[+-]?"
    rf"(?P<target>{_NAME}{{1,300}}+):{_TEXT}"
)


class SequenceReader(Reader):
    kind = "sequence"
    blank = re.compile(r"(?:[\s;]|[#%].*)*+")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._frames: list[list[StatedFrame]] = []  # each open frame, then its present branch if that is a later one
        self._counts = {"frames": 0, "notes": 0}

    def _statement(self) -> None:
        if title := self._take(_TITLE):
            self._graph.title = literal(title["text"])
        elif participant := self._take(_PARTICIPANT):
            node = self._placed(self._participant(participant["id"]))
            stated = settings(f"{{{participant['settings'] or ''}}}", "the @{...} of a participant")
            node.label = literal(participant["text"] or stated.get("alias", "")) or node.label
            node.shape = "cylinder" if stated.get("type") == "database" else node.shape
        elif box := self._take(_BOX):
            self._open_box(box)
        elif frame := self._take(_FRAME):
            self._open_frame(frame)
        elif self._frames and (branch := self._take(_BRANCH)):
            del self._frames[-1][1:]
            self._frames[-1].append(self._new_frame(branch))
        elif (self._open or self._frames) and self._take(_END):
            self._end()
        elif note := self._take(_NOTE):
            about = [self._participant(name) for name in note["names"].split(",")]
            self._count("notes", MOST_NODES)
            if text := literal(note["text"]):
                self._steps.append(StatedRemark(text=text, about=about, side=_SIDES[note["side"].lower()]))
        elif not self._take(_IGNORED):
            self._message(self._need(_MESSAGE))

    @property
    def _steps(self) -> list[Step]:
        return self._frames[-1][-1].steps if self._frames else self._graph.steps

    def _count(self, what: str, limit: int) -> None:
        self._counts[what] += 1
        check_limit(self._counts[what], limit, what)

    def _participant(self, name: str) -> StatedNode:
        if (name := name.strip()) not in self._nodes:
            self._node(name).label = literal(name)
        return self._nodes[name]

    def _open_box(self, box: re.Match[str]) -> None:
        first, _, rest = box["text"].partition(" ")
        is_a_colour = not box["colour"] and first.lower() in ("transparent", *ImageColor.colormap)
        self._open.append(self._added(StatedNode(label=literal(rest if is_a_colour else box["text"]), is_group=True)))

    def _new_frame(self, opening: re.Match[str]) -> StatedFrame:
        word, condition = opening["word"].lower().removesuffix("_over"), literal(opening["text"])
        self._count("frames", MOST_GROUPS)
        self._steps.append(frame := StatedFrame(label=f"{word} [{condition}]" if condition else word))
        return frame

    def _open_frame(self, opening: re.Match[str]) -> None:
        is_only_a_colour = opening["word"].lower() == "rect"
        self._frames.append(
            [StatedFrame(label="", steps=self._steps) if is_only_a_colour else self._new_frame(opening)]
        )
        check_limit(len(self._frames), MOST_DEPTH, "levels of nesting")

    def _end(self) -> None:
        (self._open or self._frames).pop()

    def _message(self, message: re.Match[str]) -> None:
        arrow, ends = message["arrow"], [self._participant(message[end]) for end in ("source", "target")]
        source, target = ends[::-1] if arrow.endswith("-") else ends
        link = StatedLink(
            source=source,
            target=target,
            label=literal(message["text"]),
            heads=(arrow.startswith("<<"), arrow not in ("->", "-->")),
            dashed="--" in arrow,
            ends=(LinkEnd(), LinkEnd(marker="other")) if arrow.endswith("x") else None,
        )
        self._steps.append(self._add_link(link))

    def _finish(self) -> None:
        if self._open or self._frames:
            raise ValueError("a box or a frame has no end")
        filled = {node.parent for node in self._graph.nodes}
        self._graph.nodes = [node for node in self._graph.nodes if node in filled or not node.is_group]
