"""Tracing, on the maps that a faultless detector would give, and on those with its usual fault."""

import random

import numpy as np
import pytest

from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.linking.tracing.net_features import net_features
from undiagram.linking.tracing.routes import find_routes
from undiagram.training.detector.targets import paint_targets
from undiagram.training.ground_truth.parts import GroundTruth, TrueArrow


def maps_of(paths, width=1280, height=320):
    arrows = [TrueArrow(np.array(path, float), (False, False), None, None, 2, (8, 8), False) for path in paths]
    values = paint_targets(GroundTruth(arrows=arrows), height, width)[..., : channels.COUNT]
    return Maps(np.full((height, width, 3), 255, np.uint8), np.ascontiguousarray(values.transpose(2, 0, 1)))


def joining(routes, a, b):
    ends = [route.arrow.path[[0, -1]] for route in routes]
    return [n for n, pair in enumerate(ends) if min(np.abs(pair - order).max() for order in ([a, b], [b, a])) < 6]


def bus(parent, children):
    return [[parent, (parent[0], 150), (child[0], 150), child] for child in children]


@pytest.mark.parametrize("seed", range(4))
def test_every_branch_of_a_trunk_reaches_the_parent(seed):
    rng = random.Random(seed)
    parent, children = (rng.randrange(95, 1150, 70), 60), [(60 + 70 * n, 220) for n in rng.sample(range(17), 14)]
    routes = find_routes(maps_of(bus(parent, children)))
    assert all(joining(routes, parent, child) for child in children)


def test_a_line_is_followed_where_its_middle_is_taken_for_a_container():
    maps = maps_of([path := [(40, 60), (40, 150), (1200, 150), (1200, 260)]])
    middle = np.s_[:, 60:250]
    maps.values[channels.CONTAINER][middle] = maps.values[channels.SHAFT][middle]
    maps.values[channels.SHAFT][middle] = 0
    assert joining(find_routes(maps), path[0], path[-1])


def test_a_branch_has_siblings_and_a_way_between_two_children_has_a_shared_parent():
    parent, children = (400, 60), [(100, 220), (300, 220), (500, 220), (700, 220)]
    routes = find_routes(maps_of(bus(parent, children)))
    branches = [joining(routes, parent, child)[0] for child in children]
    scores = np.array([1.0 if number in branches else 0.1 for number in range(len(routes))])
    features = net_features([route.arrow for route in routes], scores)
    column = dict(zip(features.names, features.values.T, strict=True))
    assert np.allclose(np.maximum(column["start_siblings_sum"], column["stop_siblings_sum"])[branches], 3)
    assert column["shared_partner_max"][joining(routes, *children[:2])[0]] == 1
    assert column["shared_partner_max"][branches].max() < 0.2
