"""A state diagram: its starts and ends are nameless ellipses, and a state that holds others is a container."""

from dataclasses import replace

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.kinds.captions import caption
from undiagram.kinds.draft import Draft, with_lines
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.symbols import settle_symbols
from undiagram.relations.candidates import Candidate

_TITLE = 2.5  # ems from the top of a state that holds others


def _nest(draft: Draft) -> None:
    """The title bar of such a state may have been found as a state of its own."""
    blobs, linked, em = draft.blobs, draft.linked, draft.em
    index, changes = BoxIndex([blob.box for blob in blobs]), dict[FoundBlob, FoundBlob]()
    for outer in sorted(blobs, key=lambda blob: -geometry.area(blob.box)):
        near = (blobs[number] for number in index.near(outer.box, 0) if blobs[number] is not outer)
        inner = [blob for blob in near if geometry.share_inside(blob.box, outer.box) > 0.85]
        x0, y0, x1, _ = outer.box
        bars = [b for b in inner if max(b.box[0] - x0, b.box[1] - y0, x1 - b.box[2]) < 0.6 * em]
        if outer not in changes and any(blob in linked and blob not in bars for blob in inner):
            changes |= dict.fromkeys([outer, *bars], replace(outer, kind="container"))
    draft.swap(changes)


def _title(draft: Draft) -> None:
    roles, linked, texts = draft.roles, draft.linked, draft.texts
    named = {role.destination for role in roles.values() if role.kind is Kind.LABEL}
    index, titles = BoxIndex([text.box for text in texts]), {}
    for blob in (blob for blob in draft.blobs if blob.kind == "container" and blob not in named):
        bar = *blob.box[:3], blob.box[1] + _TITLE * draft.em
        for text in (texts[number] for number in index.near(bar, 0)):
            is_free = text not in linked and not (text in roles and roles[text].kind in (Kind.LABEL, Kind.DESCRIPTOR))
            if is_free and geometry.share_inside(text.box, bar) > 0.9:
                titles[text] = Candidate(Kind.LABEL, text, blob, text.score)
    draft.set_roles(list(titles.values()))


def _split_rows(draft: Draft) -> None:
    """What stands below a state's dividing line describes it."""
    em, rules = draft.em, [line.box for line in draft.evidence.straight_lines.horizontal]
    index, names, rows = BoxIndex(rules), dict[FoundText, FoundText | None](), []
    labels = {text: role.destination for text, role in draft.roles.items() if role.kind is Kind.LABEL}
    tops = {state: text.box[1] for text, state in sorted(labels.items(), key=lambda each: -each[0].box[1])}
    for text, state in labels.items():
        if not isinstance(state, FoundBlob) or state.kind != "shape" or text.is_row:
            continue
        x0, _, x1, y1 = state.box
        across = (rules[n] for n in index.near(state.box, 0) if max(rules[n][0] - x0, x1 - rules[n][2]) < 0.6 * em)
        divider = min((rule[1] for rule in across if tops[state] + em / 2 < rule[1] < y1 - em / 2), default=y1)
        if below := [line for line in text.lines if divider < geometry.centre(line.box)[1] < y1]:
            above = [line for line in text.lines if line not in below]
            names[text] = with_lines(text, above) if above else None
            rows += [(replace(with_lines(text, [line]), is_row=True), state) for line in below]
    draft.swap(names)
    draft.add(row for row, _ in rows)
    draft.set_roles([Candidate(Kind.LABEL, row, state, row.score) for row, state in rows])


def read(evidence: Evidence) -> ParseGraph:
    draft = Draft(evidence)
    dots = {blob for blob, symbol in settle_symbols(draft).items() if symbol.is_solid and symbol.form == "ellipse"}
    _nest(draft)
    _title(draft)
    _split_rows(draft)
    caption(draft, (), [text for text, role in draft.roles.items() if role.destination in dots])
    return draft.graph()
