"""Links a picture's hierarchy by its nets.

Where a line forks and has no heads, nothing near an end tells the parent from a child, so the arrows that were traced
often join two children. In a hierarchy lines do not cross, so each net is one parent with its children.
"""

import math
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing import channels
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundText, Object
from undiagram.kinds.draft import Draft
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.tree.directions import branches_of, has_crossings, heads_at, parents_of, without_stray_text
from undiagram.kinds.tree.nets import Contact, Net, find_nets, ink_of
from undiagram.kinds.tree.nodes import buttons_among, names_of, place_of, split_at_underlines
from undiagram.relations.candidates import Candidate

_LIKELY, _USUALLY = 0.5, 0.55
_BACKDROP = 0.3  # of the page
_MOST_INK = 10  # pixels for each of a net's width and height
_GRAZING, _OWN_END = 3.5, 12  # pixels from where a net meets a node


def _is_a_line(net: Net, maps: Maps, em: float) -> bool:
    """And not a speck between two neighbours, artwork, or the frame of the page."""
    cells = maps.cells(net.points[::3])
    shaft, border = maps.widened(channels.SHAFT)[cells], maps.widened(channels.CONTAINER)[cells]
    if all(isinstance(contact.node, FoundText) for contact in net.contacts) and border.mean() > 2 * shaft.mean():
        return False
    extent, seen = np.ptp(net.points, axis=0).sum(), (shaft + border).mean()
    if len(net.points) > _MOST_INK * extent and seen < 0.6:
        return False
    return bool(shaft.max() > 0.3 or (extent > 3 * em and seen > 0.1))


def _nets_of(draft: Draft, maps: Maps, has_heads: bool) -> list[Net]:
    """Drops the buttons from the draft, since they are parts of lines."""
    nodes = list(names_of(draft))
    is_ink = ink_of(maps, [each.box for each in (*nodes, *draft.texts)])
    split_at_underlines(draft, nodes, is_ink)
    names, roles = names_of(draft), draft.roles
    buttons = buttons_among(names, draft.em) - (draft.linked if has_heads else set())
    draft.swap(dict.fromkeys([*buttons, *(sign for button in buttons for sign in names[button])]))
    places = [place_of(node, texts, is_ink, draft.em) for node, texts in names.items() if node not in buttons]
    nets = find_nets(is_ink, places, passable := [button.box for button in buttons])
    uses = Counter(contact.node for net in nets for contact in net.contacts)
    # Where the leaves stand on lines, a text on a line is a node, and not that line's label.
    are_nodes = not has_heads and sum(place.is_underlined and uses[place.node] == 1 for place in places) > 1
    described: set[Object] = {text for text, role in roles.items() if role.kind is Kind.DESCRIPTOR}
    if labels := {place for place in places if place.node in described and not (are_nodes and place.is_underlined)}:
        nets = find_nets(is_ink, [p for p in places if p not in labels], passable + [p.node.box for p in labels])
    return [without_stray_text(net) for net in nets if _is_a_line(net, maps, draft.em)]


def _without_grazing(nets: list[Net], links: list[Candidate]) -> list[Net]:
    """A line that was traced past a shape only grazes it, if the shape has a line of its own."""
    traced = [(link, link.connector) for link in links if link.connector and link.score > _LIKELY]
    index = BoxIndex([arrow.box for _, arrow in traced])
    linked = {end for link, _ in traced for end in link.members if not isinstance(end, FoundText)}

    def is_grazed(contact: Contact) -> bool:
        near = (traced[number] for number in index.near(geometry.spot(contact.point), _OWN_END))
        gaps = [
            (contact.node in link.members, geometry.lengths(arrow.path - contact.point).min()) for link, arrow in near
        ]
        passing, own = (min((gap for is_own, gap in gaps if is_own == side), default=np.inf) for side in (False, True))
        return contact.node in linked and passing < _GRAZING and own > _OWN_END

    nets = [replace(net, contacts=[contact for contact in net.contacts if not is_grazed(contact)]) for net in nets]
    return [net for net in nets if len(net.contacts) > 1]


def _spanning(nets: list[Net], links: list[Candidate]) -> tuple[list[Net], list[Candidate]]:
    """The nets that close no loop, and the links that join what those leave apart."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    ends = {end for link in links for end in (link.origin, link.destination)}
    joined, kept = DisjointSet(ends | {contact.node for net in nets for contact in net.contacts}), []
    for net in sorted(nets, key=lambda net: -len(net.points)):
        if len({joined[contact.node] for contact in net.contacts}) == len(net.contacts):
            kept.append(net)
            for contact in net.contacts:
                joined.merge(contact.node, net.contacts[0].node)
    return kept, [link for link in sorted(links, key=lambda c: -c.score) if joined.merge(link.origin, link.destination)]


def _agrees(traced: Candidate, branch: Candidate, net: Net) -> bool:
    assert traced.connector and branch.connector
    heads = traced.connector.head_count
    is_same = heads == branch.connector.head_count and (not heads or traced.origin is branch.origin)
    return is_same or heads == len(net.contacts) == 2


def _is_clear(link: Candidate) -> bool:
    return link.score > _LIKELY and link.connector is not None and link.connector.head_count == 1


def _chosen(branches: list[tuple[Net, Candidate]], traced: list[Candidate], has_heads: bool) -> set[Candidate]:
    """A traced link that agrees with its net is preferred, since it has its label and its style.

    Arrows are traced well, so where the lines have heads, a net only supplies those that are missing.
    """
    nets_at = defaultdict[object, set[Net]](set)
    for net, branch in branches:
        nets_at[branch.origin].add(net)
        nets_at[branch.destination].add(net)
    twins = {frozenset((link.origin, link.destination)): link for link in sorted(traced, key=lambda link: link.score)}
    clear = [link for link in traced if has_heads and _is_clear(link)]
    chosen = {c for c in traced if c.score > _LIKELY and nets_at[c.origin].isdisjoint(nets_at[c.destination])}
    reached = {link.destination for link in clear}
    for net, branch in branches:
        twin = twins.get(frozenset((branch.origin, branch.destination)))
        if twin and (_agrees(twin, branch, net) or twin in clear):
            chosen.add(twin)
        elif not has_heads or twin or (_is_clear(branch) and branch.destination not in reached):
            chosen.add(branch)
    return chosen.union(clear)


def _has_backdrop(drawing: Drawing) -> bool:
    """A scene behind the diagram is one picture, and every line would touch it."""
    areas = (geometry.area(blob.box) for blob in drawing.blobs if blob.kind == "picture")
    return max(areas, default=0) > _BACKDROP * math.prod(drawing.size)


def with_branches(evidence: Evidence) -> Evidence:
    if not (maps := evidence.drawing.maps) or _has_backdrop(evidence.drawing):
        return evidence
    draft = Draft(evidence)
    has_heads = sum(map(_is_clear, draft.links)) > _USUALLY * len(draft.links)
    nets = _without_grazing(_nets_of(draft, maps, has_heads), links := draft.links)
    heads = heads_at(nets, [link.connector for link in links if link.connector], maps)
    nets, bridges = _spanning([net for net in nets if not (has_heads and has_crossings(net, heads))], links)
    if not nets:
        return evidence
    parents = parents_of(nets, [(c.origin, c.destination) for c in bridges if c.destination], heads)
    chosen = _chosen(branches := list(branches_of(parents, heads)), links, has_heads).union(bridges)
    added = [branch for _, branch in branches if branch in chosen]
    draft.relink({link: None for link in links if link not in chosen})
    draft.free({end for link in added for end in link.members})
    draft.add_links(added)
    return draft.revised()
