"""Which end of each net is the parent, and which of its branches have heads."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundText
from undiagram.geometry import Array
from undiagram.kinds.tree.nets import Contact, Net
from undiagram.kinds.tree.roots import depths_from, neighbours_in, root_of
from undiagram.linking.constituents import End, Found, FoundArrow
from undiagram.linking.joining.nearby import components
from undiagram.relations.candidates import Candidate

_SCORE = 0.85  # of a link that only its net shows
_TRACED_HEAD, _HEAD_REACH = 0.25, 12  # is added where a traced arrow has a head within so many pixels
_HEAD, _CLEAR_HEAD = 0.5, 0.8  # a head at a parent must be clear, since a fork or a button looks like one

Heads = dict[Contact, float]


def heads_at(nets: list[Net], arrows: list[FoundArrow], maps: Maps) -> Heads:
    tips = [end for arrow in arrows for end in arrow.ends if end.is_head]
    index, heads = BoxIndex([geometry.spot(tip.point) for tip in tips]), {}
    for contact in (contact for net in nets for contact in net.contacts):
        seen = maps.widened(channels.HEAD)[maps.cells(contact.point + np.outer((-3, 0, 3), contact.inward))].max()
        traced = [tips[number].score for number in index.near(geometry.spot(contact.point), _HEAD_REACH)]
        heads[contact] = max([float(seen), *traced]) + _TRACED_HEAD * bool(traced)
    return heads


def _facing_apart(net: Net) -> list[Contact]:
    """Those that face another way than most."""
    inwards = np.array([contact.inward for contact in net.contacts])
    return list(compress(net.contacts, inwards @ geometry.unit(np.median(inwards, 0)) < 0.5))


def without_stray_text(net: Net) -> Net:
    """Such as a watermark, on a net that has a parent and children without it."""
    texts, apart = [contact for contact in net.contacts if isinstance(contact.node, FoundText)], _facing_apart(net)
    is_stray = len(net.contacts) > 4 and len(texts) == 1 and len(apart) == 2 and texts[0] in apart
    return replace(net, contacts=[contact for contact in net.contacts if contact not in texts]) if is_stray else net


def _evident_parent(net: Net, heads: Heads) -> Contact | None:
    """The one end that faces another way than all the others, or else the one without a head."""
    has_head = np.array([heads[contact] > _CLEAR_HEAD for contact in net.contacts])
    if len(has_head) > 2 and len(apart := _facing_apart(net)) == 1:
        return apart[0]
    return net.contacts[int(has_head.argmin())] if len(has_head) in (2, has_head.sum() + 1) else None


def has_crossings(net: Net, heads: Heads) -> bool:
    """It has several heads and several tails."""
    count = sum(heads[contact] > _CLEAR_HEAD for contact in net.contacts)
    return min(count, len(net.contacts) - count) > 1 and _evident_parent(net, heads) is None


def parents_of(nets: list[Net], bridges: list[tuple[Found, Found]], heads: Heads) -> dict[Net, Contact]:
    """Where a net does not show its parent, that is the node nearest to the root. ``bridges`` are other links."""
    parents, pairs = {net: parent for net in nets if (parent := _evident_parent(net, heads))}, list(bridges)
    for net in nets:
        nodes, hub = [contact.node for contact in net.contacts], parents[net].node if net in parents else None
        pairs += [(hub, node) for node in nodes if node is not hub] if hub else combinations(nodes, 2)
    neighbours, depths = neighbours_in(pairs), dict[Found, int]()
    boxes = {node: node.box for node in neighbours}
    for members in components(neighbours, pairs):
        depths |= depths_from(root_of(members, neighbours, boxes)[0], neighbours)
    nearest = {net: min(net.contacts, key=lambda contact: depths[contact.node]) for net in nets}
    return nearest | {net: parent for net, parent in parents.items() if len(net.contacts) > 2}


def _link(start: Contact, stop: Contact, path: Array, has_head: bool) -> Candidate:
    ends = End(path[0], start.inward, False, _SCORE), End(path[-1], stop.inward, has_head, _SCORE)
    return Candidate(Kind.LINK, start.node, stop.node, _SCORE, FoundArrow(path, ends, _SCORE, width=1.5))


def branches_of(parents: dict[Net, Contact], heads: Heads) -> Iterator[tuple[Net, Candidate]]:
    """A doubtful head follows the other heads of the diagram."""
    forks = [(net, parent, child) for net, parent in parents.items() for child in net.contacts if child is not parent]
    down = np.quantile([heads[child] for _, _, child in forks], 0.35)
    up = np.quantile([heads[parent] for parent in parents.values()], 0.35)
    paths = {net: net.paths_from(parent) for net, parent in parents.items()}
    for net, parent, child in forks:
        at_child, at_parent, path = (heads[child] + down) / 2, (heads[parent] + up) / 2, paths[net][child.node]
        if at_parent > max(at_child, _CLEAR_HEAD):
            yield net, _link(child, parent, path[::-1], True)
        else:
            yield net, _link(parent, child, path, at_child > _HEAD)
