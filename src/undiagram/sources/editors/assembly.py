"""A sheet as a parse graph."""

import math
from collections.abc import Iterator, Sequence

from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import Relationship
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.sources.editors.sheet import End, Line, Placing, Sheet


def _head(id_: str, line: Line, side: int, placing: Placing) -> ArrowHead:
    (x0, y0), (x, y) = line.path[:: 1 if side else -1][-2:]
    angle, reach = math.atan2(y - y0, x - x0), 3 + abs(line.width)
    x, y = x - reach * math.cos(angle), y - reach * math.sin(angle)
    box = placing.box((x - reach, y - reach, x + reach, y + reach))
    return ArrowHead(id=id_, box=box, angle=round(math.degrees(angle)) % 360)


def _constituents(sheet: Sheet, placing: Placing, ids: dict[End, str]) -> Iterator[Constituent]:
    for each in sheet.outlines:
        yield Blob(
            id=ids[each],
            box=placing.box(each.box),
            polygon=placing.points(each.polygon),
            shape=each.shape,
            is_container=each.is_container,
            color=each.color,
        )
    for label in sheet.labels:
        yield Text(id=ids[label], box=placing.box(label.box), text=label.text, is_row=label.is_row)
    for line in sheet.lines:
        yield Arrow(
            id=ids[line],
            path=placing.points(line.path[:: -1 if line.heads == (True, False) else 1]),
            width=max(0.1, round(line.width * placing.zoom, 1)),
            color=line.color,
            dashed=line.dashed,
        )


def _links(line: Line, ids: dict[End, str]) -> Iterator[Relationship]:
    """A line with two heads is two links, unless it has marks."""
    (source, target), (at_start, at_end) = line.ends, line.heads
    if source and target and line.is_pointer:
        yield Relationship(kind=Kind.POINTER, origin=ids[source], destination=ids[target], connector=ids[line])
    elif source and target and line.marks:
        (start, first), (stop, last) = list(zip((source, target), line.marks, strict=True))[:: -1 if at_start else 1]
        yield Relationship(
            kind=Kind.LINK, origin=ids[start], destination=ids[stop], connector=ids[line], directed=any(line.heads),
            ends=(first, last),
        )  # fmt: skip
    elif source and target:
        for start, stop in [(source, target)] * (at_end or not at_start) + [(target, source)] * at_start:
            yield Relationship(
                kind=Kind.LINK, origin=ids[start], destination=ids[stop], connector=ids[line], directed=any(line.heads)
            )


def graph_of(sheet: Sheet, placing: Placing | None = None) -> ParseGraph:
    """Lines end on outlines and labels by now."""
    placing = placing or sheet.on_its_own()
    ids: dict[End, str] = {}
    lettered: dict[str, Sequence[End]] = {"B": sheet.outlines, "T": sheet.labels, "A": sheet.lines}
    for letter, parts in lettered.items():
        ids |= {part: f"{letter}{number}" for number, part in enumerate(parts)}
    headed = [(line, side) for line in sheet.lines for side in (0, 1) if line.heads[side]]
    heads = [(ids[line], _head(f"H{number}", line, side, placing)) for number, (line, side) in enumerate(headed)]
    of_texts = [
        Relationship(kind=kind, origin=ids[label], destination=ids[to] if to else None)
        for label in sheet.labels
        for kind, to in dict.fromkeys(label.relations)
    ]
    return ParseGraph(
        canvas=Canvas(width=placing.size[0], height=placing.size[1], color=sheet.background),
        constituents=(*_constituents(sheet, placing, ids), *(head for _, head in heads)),
        relationships=(
            *(each for each in of_texts if each.kind is not Kind.DESCRIPTOR),
            *(link for line in sheet.lines for link in _links(line, ids)),
            *(Relationship(kind=Kind.HEAD, origin=arrow, destination=head.id) for arrow, head in heads),
            *(each for each in of_texts if each.kind is Kind.DESCRIPTOR),
        ),
        kind=sheet.kind,
    )
