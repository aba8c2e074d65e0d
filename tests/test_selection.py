from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from undiagram import RelationshipKind as Kind
from undiagram.detection import geometry
from undiagram.detection.blocks import joined
from undiagram.detection.found import End, FoundArrow, FoundBlob, FoundText
from undiagram.relations.candidates import Candidate
from undiagram.selection.greedy import select_greedily


def arrow():
    path = np.array([(0.0, 0.0), (9.0, 0.0)])
    return FoundArrow(path, tuple(End(point, np.zeros(2), bool(point[0]), 1) for point in path))


BOX = (0, 0, 9, 9)
TEXTS = [FoundText([], "word", (0, 20, 9, 29), 1, np.zeros(8)) for _ in range(3)]
BLOBS = [FoundBlob(BOX, geometry.corners(BOX), "picture", "other", 1, (0, 1)) for _ in range(2)]
ARROWS = [arrow() for _ in range(3)]
texts, blobs, arrows, objects = map(st.sampled_from, (TEXTS, BLOBS, ARROWS, TEXTS + BLOBS))
scores = st.floats(0, 1)
candidates = st.one_of(
    st.builds(Candidate, st.sampled_from([Kind.LABEL, Kind.REGION_LABEL]), texts, blobs, scores, st.none()),
    st.builds(Candidate, st.sampled_from([Kind.LINK, Kind.POINTER]), objects, objects, scores, arrows),
    st.builds(Candidate, st.just(Kind.DESCRIPTOR), texts, arrows, scores, st.none()),
    st.builds(Candidate, st.sampled_from([Kind.TITLE, Kind.MISC]), texts, st.none(), scores, st.none()),
)


@given(st.lists(candidates, min_size=10, max_size=40))
def test_a_selection_never_contradicts_itself(proposed):
    chosen = select_greedily(proposed)
    uses = Counter(c.connector for c in chosen if c.connector)
    uses.update(c.destination for c in chosen if c.kind is Kind.LABEL)
    uses.update(c.origin for c in chosen if c.kind not in (Kind.LINK, Kind.POINTER))
    uses.update(c.kind for c in chosen if c.kind is Kind.TITLE)
    assert max(uses.values(), default=1) == 1
    linked = {end for c in chosen if c.kind is Kind.LINK for end in (c.origin, c.destination)}
    assert not linked & {c.origin for c in chosen if c.kind in (Kind.LABEL, Kind.DESCRIPTOR, Kind.TITLE, Kind.MISC)}


def test_a_link_to_a_caption_goes_to_its_picture():
    label = Candidate(Kind.LABEL, TEXTS[0], BLOBS[0], 0.6)
    link, rival = (
        Candidate(Kind.LINK, TEXTS[1], text, score, ARROWS[0]) for text, score in ((TEXTS[0], 0.9), (TEXTS[2], 0.8))
    )
    assert select_greedily([rival, label, link]) == [Candidate(Kind.LINK, TEXTS[1], BLOBS[0], 0.9, ARROWS[0]), label]


def test_only_a_linked_picture_takes_a_doubtful_name():
    label, remark = Candidate(Kind.LABEL, TEXTS[0], BLOBS[0], 0.05), Candidate(Kind.MISC, TEXTS[0], None, 0.7)
    link = Candidate(Kind.LINK, *BLOBS, 0.9, ARROWS[0])
    assert select_greedily([label, remark]) == [remark]
    assert select_greedily([label, remark, link]) == [link, label]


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
    assert joined(lines) == text
