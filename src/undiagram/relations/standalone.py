"""Texts that speak of the whole picture: its title, section titles, caption and the rest (R7 to R10)."""

from collections import defaultdict

import numpy as np

from undiagram.detection import geometry
from undiagram.detection.found import Detection
from undiagram.detection.runtime import Judge
from undiagram.diagram.relationships import ABOUT_THE_PICTURE, RelationshipKind
from undiagram.relations.candidates import LEAST_SCORE, Candidate, object_features


def standalone_candidates(detection: Detection, others: list[Candidate], judge: Judge) -> list[Candidate]:
    if not (texts := detection.texts):
        return []
    claims: dict[object, dict[RelationshipKind, float]] = defaultdict(dict)
    for candidate in sorted(others, key=lambda candidate: candidate.score):
        claims[candidate.origin][candidate.kind] = claims[candidate.destination][candidate.kind] = candidate.score
    boxes = np.array([text.box for text in texts] + [blob.box for blob in detection.blobs])
    page = geometry.bounds(boxes.reshape(-1, 2))
    heights = np.array([text.line_height for text in texts])
    usual_height = np.median(heights)
    rows = []
    for text in texts:
        x, y = (geometry.centre(text.box) - page[:2]) / geometry.size(page)
        rows.append([
            *object_features(text)[5:], len(text.lines), len(text.text), text.line_height / usual_height,
            text.line_height / heights.max(), abs(x - 0.5), y, *np.subtract(text.box, page),
            (boxes[:, 3] < text.box[3]).sum(), (boxes[:, 1] > text.box[1]).sum(),
            len(detection.blobs), len(detection.arrows),
            *(claims[text].get(kind, 0) for kind in RelationshipKind if kind not in ABOUT_THE_PICTURE),
        ])  # fmt: skip
    return [
        Candidate(ABOUT_THE_PICTURE[int(scores.argmax())], text, None, min(1.0, float(scores.sum())))
        for text, scores in zip(texts, judge("standalone", np.array(rows), texts), strict=True)
        if scores.sum() > LEAST_SCORE
    ]
