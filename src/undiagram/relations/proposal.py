"""The order in which candidates are scored, each kind knowing the scores of those before it."""

from dataclasses import dataclass

from undiagram.detection.found import Detection, Found
from undiagram.detection.runtime import Judge
from undiagram.relations.candidates import Candidate
from undiagram.relations.descriptors import descriptor_candidates
from undiagram.relations.ends import attach_ends
from undiagram.relations.heads import head_candidates, turned_by_heads
from undiagram.relations.labels import Names, label_candidates
from undiagram.relations.links import link_candidates
from undiagram.relations.standalone import standalone_candidates


@dataclass(frozen=True)
class Proposal:
    size: tuple[int, int]
    constituents: list[Found]
    candidates: list[Candidate]  # best first


def propose(detection: Detection, judge: Judge) -> Proposal:
    detection, heads = turned_by_heads(detection, head_candidates(detection, judge))
    candidates = label_candidates(detection, judge)
    names = Names(candidates)
    attachments = attach_ends(detection, names, judge)
    candidates += link_candidates(detection, attachments, names, judge)
    candidates += descriptor_candidates(detection, attachments, names, judge)
    candidates += standalone_candidates(detection, candidates, judge) + heads
    return Proposal(detection.size, detection.constituents, sorted(candidates, key=lambda candidate: -candidate.score))
