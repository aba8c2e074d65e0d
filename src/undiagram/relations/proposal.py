"""The order in which candidates are scored, each kind knowing the scores of those before it."""

from undiagram.detection.found import Detection
from undiagram.detection.runtime import Judge
from undiagram.relations.candidates import Candidate
from undiagram.relations.descriptors import descriptor_candidates
from undiagram.relations.ends import attach_ends
from undiagram.relations.labels import Names, label_candidates
from undiagram.relations.links import link_candidates
from undiagram.relations.standalone import standalone_candidates


def propose(detection: Detection, judge: Judge) -> list[Candidate]:
    """Candidates of every kind but R5: an arrow's heads are found with it."""
    candidates = label_candidates(detection, judge)
    names = Names(candidates)
    attachments = attach_ends(detection, names, judge)
    candidates += link_candidates(detection, attachments, names, judge)
    candidates += descriptor_candidates(detection, attachments, names, judge)
    return candidates + standalone_candidates(detection, candidates, judge)
