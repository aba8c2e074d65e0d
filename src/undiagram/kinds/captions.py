"""Gives the texts that nothing has claimed to the flows and symbols beside them."""

from collections.abc import Collection, Iterator

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.kinds.draft import Draft, with_lines
from undiagram.linking.constituents import FoundArrow
from undiagram.relations.candidates import Candidate

_REACH = 2.8  # ems, as are the costs
_SCORE = 0.7
_OWNED = (Kind.LABEL, Kind.DESCRIPTOR)


def _is_a_question(text: FoundText) -> bool:
    return text.text.endswith(("?", "？"))


def _costs(
    texts: list[FoundText], owners: list[FoundBlob | FoundArrow], em: float
) -> Iterator[tuple[float, FoundText, FoundBlob | FoundArrow]]:
    index = BoxIndex([owner.box for owner in owners])
    for text in texts:
        for owner in (owners[number] for number in index.near(text.box, _REACH * em)):
            if isinstance(owner, FoundArrow):
                gap = geometry.box_distances(geometry.resampled(owner.path, em / 2), text.box).min() / em
                yield max(0, gap) + 0.3 + _is_a_question(text), text, owner
            else:
                off_centre = abs(geometry.centre(text.box) - geometry.centre(owner.box)).min() / em
                asks = _is_a_question(text) and owner.shape == "diamond"
                yield geometry.box_gap(text.box, owner.box) / em + 0.4 * off_centre - 1.5 * asks, text, owner


def caption(draft: Draft, symbols: Collection[FoundBlob], freed: Collection[FoundText] = ()) -> None:
    """``symbols`` may take a name. ``freed`` texts lose the roles that they have, and so does a question on a flow."""
    roles, linked = draft.roles, draft.linked
    owned = {
        text: role.destination
        for text, role in roles.items()
        if role.kind in _OWNED and text not in freed and not (role.kind is Kind.DESCRIPTOR and _is_a_question(text))
    }
    free = [text for text in draft.texts if text not in owned and text not in linked]
    taken: set[object] = set(owned.values())
    arrows = dict.fromkeys(link.connector for link in draft.links)
    owners = [each for each in (*symbols, *arrows) if each and each not in taken]
    given = {text: Candidate(Kind.MISC, text, None, _SCORE) for text in freed}
    for cost, text, owner in sorted(_costs(free, owners, draft.em), key=lambda each: each[0]):
        if cost < _REACH and text not in taken and owner not in taken:
            taken |= {text, owner}
            given[text] = Candidate(
                Kind.DESCRIPTOR if isinstance(owner, FoundArrow) else Kind.LABEL, text, owner, _SCORE
            )
    draft.set_roles(list(given.values()))


def rejoin(draft: Draft, symbols: Collection[FoundBlob]) -> None:
    """A flow that runs through a symbol's name parts it into two texts."""
    lines = [(line, text) for text in draft.texts for line in text.lines]
    index, roles, linked = BoxIndex([line.box for line, _ in lines]), draft.roles, draft.linked
    changes: dict[FoundText, FoundText | None] = {}
    for name, role in roles.items():
        if role.kind is not Kind.LABEL or role.destination not in symbols or len(name.lines) > 1:
            continue
        y = geometry.centre(name.box)[1]
        for line, other in (lines[n] for n in index.near((name.box[0], y, name.box[2], y), 0.4 * draft.em)):
            is_taken = other in linked or (other in roles and roles[other].kind is Kind.LABEL)
            if not is_taken and line.box[1] < y < line.box[3] and name not in changes and other not in changes:
                changes[name] = with_lines(name, sorted([*name.lines, line], key=lambda each: each.box[0]))
                rest = [each for each in other.lines if each is not line]
                changes[other] = with_lines(other, rest) if rest else None
    draft.swap(changes)
