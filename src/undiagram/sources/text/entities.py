"""A Mermaid erDiagram."""

import re

from undiagram.diagram.relationships import LinkEnd
from undiagram.sources.stated.graph import StatedLink, StatedNode
from undiagram.sources.text.mermaid_text import literal, plain, with_type_arguments, without_emphasis
from undiagram.sources.text.statements import GAP, STYLE, Reader

_CARDINALITIES = {
    r"\|o|o\||one or zero|zero or one": LinkEnd(marker="one", is_optional=True),
    r"\}o|o\{|zero or more|zero or many|many\(0\)|0\+|many\b(?!\()": LinkEnd(marker="many", is_optional=True),
    r"\}\||\|\{|one or more|one or many|many\(1\)|1\+": LinkEnd(marker="many"),
    r"\|\||only one|one\b|1\b": LinkEnd(marker="one"),
    "u": LinkEnd(marker="other"),
}
_CARDINALITY = "|".join(_CARDINALITIES)
_NAME = r'"[^"]*+"|(?:#\w++;|[^\s\x00-\x7f]|[\w*.-])++'
_WORD = r'`[^`]++`|(?:~[^~\n]*+~|[^\s"{}])++'
_KEY = r"[PFU]K\b"

_SUBGRAPH = re.compile(rf"subgraph[ \t]++({_NAME}){GAP}(?:\[([^\[\]\n]*+)\])?")
_END = re.compile(r"end(?![\w-])")
_ENTITY = re.compile(rf'(?P<name>{_NAME}){GAP}(?:\[(?P<alias>"[^"]*+"|[^\[\]\n]++)\])?{STYLE}')
_LINE = re.compile(rf"{GAP}({_CARDINALITY}){GAP}(--|\.\.|\.-|-\.|to\b|optionally to\b){GAP}({_CARDINALITY}){GAP}", re.I)
_ROLE = re.compile(rf'{GAP}:{GAP}("[^"]*+"|(?:(?!%%).)*+)')
_OPENING, _CLOSING = re.compile(r"\s*+\{"), re.compile(r"(?:\s|%%.*)*+\}")
_ATTRIBUTE = re.compile(
    rf'(?:\s|%%.*)*+({_WORD})\s++({_WORD})(?:\s++({_KEY}(?:\s*+,\s*+{_KEY})*+))?(?:\s*+"([^"]*+)")?', re.I
)
_ENTITY_END = re.compile(r"(?=\s|;|%%|\Z)|(?<=\s)")


def _end(written: str) -> LinkEnd:
    return next(end for pattern, end in _CARDINALITIES.items() if re.fullmatch(pattern, written, re.I))


def _words(written: str) -> str:
    return plain(without_emphasis(written.strip('"')))


class EntityReader(Reader):
    kind = "er"

    def _statement(self) -> None:
        if subgraph := self._take(_SUBGRAPH):
            self._enter(group := self._node(subgraph[1].strip('"')))
            group.label = _words(subgraph[2] or subgraph[1])
        elif self._open and self._take(_END):
            self._open.pop()
        elif not self._styling():
            entity = self._entity()
            if line := self._take(_LINE):
                target, label = self._entity(), _words(self._need(_ROLE)[1])
                ends, dashed = (_end(line[1]), _end(line[3])), line[2].lower() not in ("--", "to")
                self._add_link(
                    StatedLink(
                        source=entity, target=target, label=label, heads=(False, False), dashed=dashed, ends=ends
                    )
                )
            elif self._take(_OPENING):
                self._attributes(entity)
            else:
                self._need(_ENTITY_END)

    def _entity(self) -> StatedNode:
        written = self._need(_ENTITY)
        is_new = (id_ := written["name"].strip('"')) not in self._nodes
        node = self._placed(self._node(id_, written["style"]))
        if is_new or written["alias"]:
            node.label = _words(written["alias"] or id_)
        return node

    def _attributes(self, entity: StatedNode) -> None:
        """A row is what Mermaid shows: the type, the name, the keys and the comment."""
        while not self._take(_CLOSING):
            type_, name, keys, comment = self._need(_ATTRIBUTE).groups("")
            words = (with_type_arguments(word.strip("`")) for word in (type_, name))
            self._add_row(entity, literal(" ".join((*words, keys, comment))))
