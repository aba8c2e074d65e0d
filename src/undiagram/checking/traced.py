"""Checks a graph that was read from pixels. Forests tell how likely it is to be wrong at each suspect."""

from undiagram.checking.leftovers import leftover_ends, leftover_patches
from undiagram.checking.links import chosen_links, rejected_links
from undiagram.checking.nodes import doubtful_nodes, left_out, nameless
from undiagram.checking.outline import Outline
from undiagram.checking.survey import Survey
from undiagram.checking.suspects import LEAST_RISK, OWN_CHECKS, Rated, with_warnings
from undiagram.checking.texts import misread_texts, unread_texts
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds.evidence import Evidence
from undiagram.relations.proposal import Proposal
from undiagram.runtime.features import FeatureMatrix
from undiagram.runtime.scorer import Scorer

MODEL_NAMES = ("doubt_link", "doubt_rejected", "doubt_patch", "doubt_end", "doubt_node")


def scored_suspects(survey: Survey, proposal: Proposal, scorer: Scorer) -> list[Rated]:
    searches = (
        chosen_links(survey),
        rejected_links(survey, proposal),
        leftover_patches(survey),
        leftover_ends(survey),
        doubtful_nodes(survey),
    )
    rated: list[Rated] = []
    for model_name, search in zip(MODEL_NAMES, searches, strict=True):
        if described := list(search):
            suspects = [suspect for suspect, _ in described]
            features = FeatureMatrix.from_rows([row | survey.context for _, row in described])
            rated += zip(suspects, scorer(model_name, features, suspects)[:, 0].tolist(), strict=True)
    return rated


def checked(graph: ParseGraph, evidence: Evidence, scorer: Scorer) -> ParseGraph:
    if graph.kind == "none":
        return graph
    pixels, maps, proposal = evidence.pixels, evidence.drawing.maps, evidence.proposal
    assert pixels and maps and proposal
    survey = Survey(Outline(graph), maps, lambda points: pixels.frame.from_picture(points * pixels.picture.reduction))
    rated = [*misread_texts(graph), *unread_texts(survey, evidence.drawing.texts)]
    if graph.kind not in OWN_CHECKS:
        rated += scored_suspects(survey, proposal, scorer)
        rated += [(suspect, LEAST_RISK) for suspect in left_out(survey.outline) + nameless(survey.outline)]
    return with_warnings(graph, rated)
