"""The parts of a row in a class or a table, whichever program wrote it."""

import re
from dataclasses import dataclass

from undiagram.diagram.kind import Kind

_STEREOTYPE = re.compile(r"(?:«|<<)([^<>«»]+)(?:»|>>)")
_KEY = re.compile(r"(?:«|<<|\(|\b)([PFU]K)\d?\b(?:»|>>|\)|,)?")
VISIBILITIES = {"+": "public", "-": "private", "#": "protected"}
_TYPE = re.compile(
    r"(?:(?:tiny|small|big)?(?:int|serial)(?:eger|\d+)?|n?(?:var)?char2?|string|str|text|bool(?:ean)?|float|double|real"
    r"|decimal|numeric|number|long|date(?:time)?|time(?:stamp(?:tz)?)?|uuid|blob|jsonb?|enum|money|void)(?:[(\[].*)?",
    re.IGNORECASE,
)
_METHOD = re.compile(r"(?:(?P<before>\S+) )?(?P<name>\w+) ?\((?P<parameters>.*)\)[ :>-]*(?P<after>.*)")
_LONGEST = 300  # characters that are looked into


@dataclass(frozen=True)
class Row:
    name: str
    type: str = ""  # of an attribute, or what a method returns
    sorts: frozenset[str] = frozenset()  # such as "method", "private" and "PK"
    parameters: str = ""

    @property
    def visibility(self) -> str:
        return "".join(self.sorts.intersection(VISIBILITIES.values()))


def _name_and_type(text: str) -> tuple[str, str]:
    name, colon, type_ = text.partition(":")
    if colon:
        return name.strip(), type_.partition("=")[0].strip()
    first, second, *_ = *text.split(), "", ""
    is_type_first = _TYPE.fullmatch(first) or (first[:1].isupper() and second[:1].islower())
    if second and is_type_first and not (_TYPE.fullmatch(second) and not _TYPE.fullmatch(first)):
        return second, first
    return (first, second) if _TYPE.fullmatch(second) else (text, "")


def read_row(text: str, kind: Kind) -> Row:
    if stereotype := _STEREOTYPE.fullmatch(text := text.strip()):
        return Row(stereotype[1], sorts=frozenset(["stereotype"]))
    if kind not in ("class", "er") or len(text) > _LONGEST:
        return Row(text, sorts=frozenset(["row", "attribute"]))
    sorts = {"row", *_KEY.findall(text), *filter(None, [VISIBILITIES.get(text[:1])])}
    bare = " ".join(_KEY.sub("", text).lstrip("+-#~*• ").split()) or text
    method = _METHOD.fullmatch(bare) if kind == "class" else None
    if method and not (method["before"] or "").endswith(":"):
        type_ = method["after"] or method["before"] or ""
        return Row(method["name"], type_, frozenset({*sorts, "method"}), method["parameters"].strip() or "None")
    return Row(*_name_and_type(bare), frozenset({*sorts, "attribute"}))
