from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from undiagram import RelationshipKind as Kind
from undiagram import geometry
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.linking.constituents import End, FoundArrow, FoundHead
from undiagram.relations.candidates import Candidate
from undiagram.relations.proposal import Proposal
from undiagram.runtime.models import Models
from undiagram.selection import SELECTOR_NAMES, astar, dsdp, greedy
from undiagram.selection.duplicates import Duplicates
from undiagram.selection.finishing import finish
from undiagram.selection.selectors import select
from undiagram.selection.table import CandidateTable
from undiagram.training.ground_truth.parts import GroundTruth, TrueBlob, TrueText
from undiagram.training.parser.sequences import LabelledTable
from undiagram.weight_folders import PARSER, SHIPPED
from undiagram.words import joined_lines


def arrow(*points):
    path = geometry.resampled(np.array(points, float), 4)
    return FoundArrow(path, (End(path[0], np.array([-1, 0]), False, 1), End(path[-1], np.array([1, 0]), True, 1)), 0.9)


def picture(box, score=0.9):
    return FoundBlob(box, geometry.corners(box), "picture", "other", score, (0, 1))


def words(box, score=0.9):
    return FoundText([], "word", box, score, np.zeros(8))


TEXTS = [words((x, 50, x + 30, 60)) for x in (0, 100, 200)]
BLOBS = [picture((x, 0, x + 40, 40)) for x in (0, 100)]
ARROWS = [arrow((40, y), (100, y)) for y in (0, 30, 60)]
HEADS = [FoundHead((92, y - 4, 100, y + 4), np.array([100, y]), np.array([1, 0]), 0.9) for y in (0, 30)]
MODELS = Models(SHIPPED / PARSER)
texts, blobs, arrows, heads, objects = map(st.sampled_from, (TEXTS, BLOBS, ARROWS, HEADS, TEXTS + BLOBS))
scores = st.floats(0.02, 1)
candidates = st.lists(
    st.one_of(
        st.builds(Candidate, st.sampled_from([Kind.LABEL, Kind.REGION_LABEL]), texts, blobs, scores, st.none()),
        st.builds(Candidate, st.just(Kind.LINK), objects, objects, scores, arrows),
        st.builds(Candidate, st.just(Kind.POINTER), texts, blobs, scores, arrows),
        st.builds(Candidate, st.just(Kind.HEAD), arrows, heads, scores, st.none()),
        st.builds(Candidate, st.just(Kind.DESCRIPTOR), texts, arrows, scores, st.none()),
        st.builds(Candidate, st.sampled_from([Kind.TITLE, Kind.MISC]), texts, st.none(), scores, st.none()),
    ),
    min_size=10,
    max_size=40,
)


def proposal(proposed, things=TEXTS + BLOBS + ARROWS + HEADS):
    return Proposal((300, 100), things, sorted(proposed, key=lambda candidate: -candidate.score))


def table(proposed):
    return CandidateTable(proposal(proposed), Duplicates(proposal(proposed).constituents))


@pytest.mark.parametrize("selector", SELECTOR_NAMES)
@given(proposed=candidates)
def test_a_selection_never_contradicts_itself(selector, proposed):
    found, chosen = select(proposal(proposed), selector, MODELS)
    assert {thing for c in chosen for thing in c.members if thing} <= set(found)
    uses = Counter(c.connector for c in chosen if c.connector)
    uses.update(c.destination for c in chosen if c.kind is Kind.LABEL)
    uses.update((c.origin, c.kind is Kind.HEAD) for c in chosen if c.kind not in (Kind.LINK, Kind.POINTER))
    uses.update(c.kind for c in chosen if c.kind is Kind.TITLE)
    assert max(uses.values(), default=1) == 1
    linked = {end for c in chosen if c.kind is Kind.LINK for end in (c.origin, c.destination)}
    assert not linked & {c.origin for c in chosen if c.kind in (Kind.LABEL, Kind.DESCRIPTOR, Kind.TITLE, Kind.MISC)}


@given(candidates, st.randoms())
def test_each_step_knows_what_earlier_steps_presented(proposed, random):
    arrays = table(proposed)
    order = np.array(random.sample(range(len(arrays)), len(arrays)))
    expected = [
        [
            max(
                (arrays.scores[earlier] for earlier in order[:step] if flag and flag in arrays.flags[earlier]),
                default=0,
            )
            for flag in arrays.sought[candidate]
        ]
        for step, candidate in enumerate(order)
    ]
    assert np.allclose(arrays.best_before(order, arrays.scores), expected)


LINKS = [Candidate(Kind.LINK, *BLOBS, score, each) for score, each in zip((0.9, 0.6, 0.3), ARROWS, strict=True)]


def test_the_feature_vector_has_its_documented_length():
    assert dsdp.sequence_features(table(LINKS), np.arange(3)).values.shape == (3, 100)


@pytest.mark.parametrize("size", [0, 1, 2, 3])
def test_greedy_search_stops_where_the_exit_model_says(size):
    assert (
        greedy.select(table(LINKS), lambda _, stages, __: abs(np.arange(len(stages)) - size)[:, None])
        == [0, 1, 2][:size]
    )


@pytest.mark.parametrize("selector", SELECTOR_NAMES)
def test_no_selector_loses_links_of_a_long_chain(selector, monkeypatch):
    monkeypatch.setattr(astar, "BUDGET", 200)  # a chain that outlasts the real one takes seconds
    boxes = [picture((x, 0, x + 40, 40)) for x in range(0, 30_000, 100)]
    names = [words((box.box[0], 50, box.box[2], 60)) for box in boxes]
    lines = [arrow((box.box[2], 20), (box.box[2] + 60, 20)) for box in boxes[:-1]]
    labels = [Candidate(Kind.LABEL, *pair, 0.98, None) for pair in zip(names, boxes, strict=True)]
    chain = [Candidate(Kind.LINK, *boxes[n : n + 2], 0.97, line) for n, line in enumerate(lines)]
    _, chosen = select(Proposal((30_000, 100), boxes + names + lines, labels + chain), selector, MODELS)
    assert sum(candidate.kind is Kind.LINK for candidate in chosen) == len(lines)


@pytest.mark.parametrize(("least_wanted", "expected"), [(0.1, [0, 1, 2]), (0.5, [0, 1])])
def test_a_star_skips_a_well_ranked_step_that_leads_away_from_the_goal(least_wanted, expected):
    def scorer(model_name, features, _):
        if model_name == "exit":
            return features.values[:, [features.names.index("score_min")]] < least_wanted
        return np.full((len(features), 1), 0.55)

    assert astar.select(table(LINKS), scorer) == expected


def test_a_star_keeps_its_budget_and_still_finishes(monkeypatch):
    calls = Counter()

    def scorer(model_name, features, _):
        calls[model_name] += 1
        return np.full((len(features), 1), 0.9)

    monkeypatch.setattr(astar, "BUDGET", 1)
    assert astar.select(table(LINKS), scorer) == [0, 1, 2]
    assert calls["exit"] == 2


def finished(chosen, others=()):
    everything = proposal([*chosen, *others])
    return finish(everything, Duplicates(everything.constituents), chosen)[1]


def test_a_link_to_a_caption_goes_to_its_picture():
    label, link = (
        Candidate(Kind.LABEL, TEXTS[0], BLOBS[0], 0.6),
        Candidate(Kind.LINK, TEXTS[1], TEXTS[0], 0.9, ARROWS[0]),
    )
    assert finished([link, label]) == [Candidate(Kind.LINK, TEXTS[1], BLOBS[0], 0.9, ARROWS[0]), label]


def test_a_link_brings_its_head():
    head = Candidate(Kind.HEAD, ARROWS[0], HEADS[0], 0.1)
    assert finished(LINKS[:1], [head]) == [LINKS[0], head]


def test_only_a_linked_picture_takes_a_weak_label():
    label, misc = Candidate(Kind.LABEL, TEXTS[0], BLOBS[0], 0.05), Candidate(Kind.MISC, TEXTS[0], None, 0.7)
    assert finished([misc], [label]) == [misc]
    assert finished([LINKS[0], misc], [label]) == [LINKS[0], label]


def test_crossing_arrows_are_no_duplicates_but_a_shifted_one_is():
    rising, falling, shifted = arrow((0, 0), (90, 90)), arrow((0, 90), (90, 0)), arrow((92, 91), (3, 0))
    assert Duplicates([rising, falling, shifted]).representative == {rising: rising, falling: falling, shifted: rising}


def test_of_overlapping_texts_only_a_repeat_is_dropped():
    first, repeat = words((0, 0, 50, 50)), words((2, 0, 52, 50), 0.8)
    slanted_beside = FoundText([], "other", (8, 0, 58, 50), 0.7, np.zeros(8))
    assert select(proposal([], [first, repeat, slanted_beside]), "astar", MODELS) == ([first, slanted_beside], [])


@pytest.fixture
def labelled():
    """Two proposals of one true label, and a false label."""
    duplicate = picture((2, 1, 42, 41), 0.5)
    owner = TrueBlob("picture", "other", BLOBS[0].outline)
    truth = GroundTruth(
        blobs=[owner], texts=[TrueText(["word"], geometry.corners(TEXTS[0].box)[None], "caption", owner)]
    )
    labels = [
        Candidate(Kind.LABEL, TEXTS[0], blob, score)
        for blob, score in ((BLOBS[0], 0.6), (duplicate, 0.3), (BLOBS[1], 0.1))
    ]
    return LabelledTable(proposal(labels, [*TEXTS, *BLOBS, duplicate]), truth)


@pytest.mark.parametrize(("order", "labels"), [([0, 1, 2], [1, 0, 0]), ([2, 1, 0], [0, 1, 0])])
def test_a_duplicate_of_a_chosen_relationship_is_a_negative(labelled, order, labels):
    assert labelled.labels(np.array(order)).tolist() == labels


def test_sequences_are_drawn_by_score_without_replacement(labelled):
    random = np.random.default_rng(0)
    orders = np.array([labelled.sample_order(random) for _ in range(4000)])
    assert (np.sort(orders) == [0, 1, 2]).all()
    assert np.bincount(orders[:, 0]) / 4000 == pytest.approx([0.6, 0.3, 0.1], abs=0.03)


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["red", "fox"], "red fox"),
        (["front-", "end"], "front-end"),
        (["a -", "b"], "a - b"),
        (["食物", "網"], "食物網"),
        (["먹이", "그물"], "먹이 그물"),
    ],
)
def test_wrapped_lines_join_as_their_script_expects(lines, text):
    assert joined_lines(lines) == text


@pytest.mark.parametrize(("as_section_title", "kinds"), [(0.2, [Kind.TITLE]), (0.05, [])])
def test_a_heading_whose_chances_are_split_is_the_title(as_section_title, kinds):
    offered = [
        Candidate(Kind.TITLE, TEXTS[0], None, 0.3),
        Candidate(Kind.SECTION_TITLE, TEXTS[0], None, as_section_title),
    ]
    _, chosen = finish(Proposal((240, 80), TEXTS, offered), Duplicates(TEXTS), [])
    assert [candidate.kind for candidate in chosen] == kinds
