"""A bare "Yes" or "No" is the condition of a branch, however it is placed, and never a node."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.kinds.draft import Draft
from undiagram.linking.constituents import FoundArrow
from undiagram.relations.candidates import Candidate
from undiagram.words import yes_or_no_label

_REACH = 5  # ems
_SCORE = 0.7


def _is_a_condition(text: FoundText) -> bool:
    return bool(yes_or_no_label(text.text))


def _is_one_way(link: Candidate) -> bool:
    return link.connector is not None and link.connector.head_count == 1


def join_across_conditions(draft: Draft) -> None:
    """One arrow leads to the word and the next leads on from it. A lone letter may well be a node, so it stays."""
    into, out_of = defaultdict[object, list[Candidate]](list), defaultdict[object, list[Candidate]](list)
    for link in draft.links:
        into[link.destination].append(link)
        out_of[link.origin].append(link)
    halves, wholes = dict[Candidate, None](), dict[FoundText, Candidate]()
    for text in (text for text in draft.texts if len(text.text) > 1 and _is_a_condition(text)):
        if len(into[text]) != 1 or len(out_of[text]) != 1:
            continue
        first, second = into[text][0], out_of[text][0]
        if first.connector and second.connector and _is_one_way(second) and not halves.keys() & {first, second}:
            path = np.vstack([first.connector.path, second.connector.path])
            tail = replace(first.connector.ends[0], is_head=False)
            arrow = replace(second.connector, path=path, ends=(tail, second.connector.ends[1]))
            halves |= {first: None, second: None}
            wholes[text] = replace(second, origin=first.origin, connector=arrow, score=min(first.score, second.score))
    draft.relink(halves)
    draft.add_links(list(wholes.values()))
    draft.set_roles([Candidate(Kind.DESCRIPTOR, text, link.connector, _SCORE) for text, link in wholes.items()])


def _unlabelled_branches(draft: Draft) -> list[FoundArrow]:
    labelled = {role.destination for role in draft.roles.values()}
    return [
        link.connector
        for link in draft.links
        if isinstance(link.origin, FoundBlob) and link.origin.shape == "diamond"
        if link.connector and link.connector not in labelled and _is_one_way(link)
    ]


def label_branches(draft: Draft) -> None:
    """Authors often put the word by the decision, well away from its arrow."""
    taken = draft.linked | {text for text, role in draft.roles.items() if role.destination}
    branches = _unlabelled_branches(draft)
    nearby, reach = BoxIndex([arrow.box for arrow in branches]), _REACH * draft.em
    options = [
        (float(geometry.box_distances(branches[number].path, text.box).min()), text, branches[number])
        for text in draft.texts
        if text not in taken and _is_a_condition(text)
        for number in nearby.near(text.box, reach)
    ]
    roles = []
    for gap, text, arrow in sorted(options, key=lambda option: option[0]):
        if gap < reach and not taken & {text, arrow}:
            taken |= {text, arrow}
            roles.append(Candidate(Kind.DESCRIPTOR, text, arrow, _SCORE))
    draft.set_roles(roles)
