"""A Mermaid classDiagram."""

import re

from undiagram.diagram.relationships import LinkEnd, Marker
from undiagram.sources.markers import heads_for
from undiagram.sources.stated.graph import StatedLink, StatedNode
from undiagram.sources.text.mermaid_text import checked, literal, plain, with_type_arguments
from undiagram.sources.text.statements import END, GAP, STYLE, Reader

_MARKERS: dict[str, Marker] = {
    "<|": "triangle", "|>": "triangle", "<": "arrow", ">": "arrow", "*": "filled-diamond",
    "o": "diamond", "()": "other",
}  # fmt: skip
_NAME = r"(?:`[^`]++`|(?:\w|-(?!-)|\.(?!\.))++)(?:~[^\n~]*+~(?:[^\s~]*+~)*+)?"
_MARKER = r"(<\||\|>|[<>*]|o\b|\(\))?"
_STRING = r'"([^"]*+)"'
_STEREOTYPE = r"<<(?P<stereotype>[^<>\n]*+)>>"

_IGNORED = re.compile(r'(?:click|link|callback)[ \t]++[^\s"]++[ \t]++(?:"|href|call).*|cssClass[ \t]++".*')
_NAMESPACE = re.compile(rf"namespace[ \t]++({_NAME}){GAP}(?:\[{_STRING}\])?\s*+\{{")
_CLOSING = re.compile(r"\}")
_CLASS = re.compile(
    rf'class[ \t]++(?P<name>{_NAME}){GAP}(?:\["(?P<label>[^"]*+)"\])?{GAP}{STYLE}{GAP}(?:{_STEREOTYPE})?'
    rf"(?:\s*+\{{(?P<members>[^{{}}]*+)\}}|{END})"
)
_ANNOTATION = re.compile(rf"{_STEREOTYPE}{GAP}(?P<name>{_NAME})")
_NOTE = re.compile(rf"note(?:[ \t]++for[ \t]++({_NAME}))?{GAP}{_STRING}")
_RELATION = re.compile(
    rf"({_NAME}){GAP}(?:{_STRING})?{GAP}{_MARKER}{GAP}(--|\.\.){GAP}{_MARKER}{GAP}(?:{_STRING})?{GAP}({_NAME})"
    rf"(?:{GAP}:(.*)|{END})"
)
_MEMBER = re.compile(rf"({_NAME})(?:{GAP}:(.*)|{END})")


def _is_a_method(member: str) -> bool:
    return member.find(")") > 0


def _as_shown(member: str) -> str:
    """Mermaid shows static and abstract members by their font, and puts a colon before what a method returns."""
    head, bracket, result = member.rpartition(")")
    if not _is_a_method(member):
        head, bracket, result = "", "", member[:-1] if member.endswith(("$", "*")) else member
    elif result := result.strip(" \t$*"):
        result = result if result.startswith(":") else f" : {result}"
    return literal(with_type_arguments(head + bracket) + with_type_arguments(result))


class ClassReader(Reader):
    kind = "class"

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._stereotypes: dict[StatedNode, str] = {}
        self._namespaces: dict[tuple[StatedNode | None, str], StatedNode] = {}

    def _statement(self) -> None:
        if namespace := self._take(_NAMESPACE):
            self._enter_namespace(namespace[1], namespace[2])
        elif self._open and self._take(_CLOSING):
            self._open.pop()
        elif declared := self._take(_CLASS):
            node = self._placed(self._class(declared["name"], declared["style"]))
            node.label = node.label if declared["label"] is None else plain(declared["label"])
            self._add_member(node, f"<<{declared['stereotype']}>>" if declared["stereotype"] else "")
            for member in (declared["members"] or "").split("\n"):
                self._add_member(node, member)
        elif annotation := self._take(_ANNOTATION):
            self._add_member(self._class(annotation["name"]), f"<<{annotation['stereotype']}>>")
        elif note := self._take(_NOTE):
            self._add_note(plain(note[2]), self._nodes.get((note[1] or "").strip("`")))
        elif relation := self._take(_RELATION):
            self._add_relation(*relation.groups(""))
        elif not (self._take(_IGNORED) or self._styling()) and (member := self._need(_MEMBER))[2]:
            self._add_member(self._class(member[1]), member[2])

    def _enter_namespace(self, name: str, label: str | None) -> None:
        """``A.B`` is B inside A."""
        group = self._open[-1] if self._open else None
        for part in [name[1:-1]] if name[0] == "`" else name.split("."):
            if (group, part) not in self._namespaces:
                self._namespaces[group, part] = self._added(StatedNode(label=plain(part), parent=group, is_group=True))
            group = self._namespaces[group, part]
        assert group
        group.label = plain(label) if label else group.label
        self._open.append(group)

    def _class(self, name: str, style: str | None = None) -> StatedNode:
        """Its type arguments are no part of its id."""
        id_, arguments = (
            name[1:].split("`", 1) if name[0] == "`" else (bare := name.partition("~")[0], name[len(bare) :])
        )
        is_new, node = id_ not in self._nodes, self._node(id_, style)
        if is_new or (arguments and node.label == literal(id_)):
            node.label = literal(id_ + with_type_arguments(f"_{arguments}")[1:])  # its id may hold a tilde too
        return node

    def _add_member(self, node: StatedNode, member: str) -> None:
        member = checked(member).strip()
        if member.startswith("<<") and member.endswith(">>"):
            self._stereotypes.setdefault(node, literal(member[2:-2]))
        elif member and not member.startswith("%%"):
            self._add_row(node, member)

    def _add_relation(self, *parts: str) -> None:
        source, of_source, at_source, line, at_target, of_target, target, label = parts
        ends = (
            LinkEnd(marker=_MARKERS.get(at_source, "none"), multiplicity=literal(of_source)),
            LinkEnd(marker=_MARKERS.get(at_target, "none"), multiplicity=literal(of_target)),
        )
        self._add_link(
            StatedLink(
                source=self._class(source),
                target=self._class(target),
                label=plain(label),
                heads=heads_for(ends),
                dashed=line == "..",
                ends=ends,
            )
        )

    def _finish(self) -> None:
        super()._finish()
        for node in self._graph.nodes:
            node.rows = list(filter(None, map(_as_shown, sorted(node.rows, key=_is_a_method))))
        for node, stereotype in self._stereotypes.items():
            node.rows.insert(0, f"«{stereotype}»")
