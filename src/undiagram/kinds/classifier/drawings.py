"""The chance of each kind, for a picture or a vector file."""

from dataclasses import replace

from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import RelationshipKind
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.drawing.straight import StraightLines
from undiagram.kinds.classifier.choice import SAME_LINKS
from undiagram.kinds.classifier.features import bounded, features_without_rules
from undiagram.kinds.classifier.markers import MarkerNetwork, markers_of
from undiagram.kinds.classifier.networks import WITH_RULES, WITHOUT_RULES, chances_from
from undiagram.kinds.classifier.rules import rule_features
from undiagram.kinds.classifier.summary import Link, Rule, Summary, Thing, Words
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.symbols import find_symbols
from undiagram.weight_folders import Weights

_SURE = 0.9


def rules_of(lines: StraightLines) -> list[Rule]:
    return [Rule(line.box, line.dashed) for line in (*lines.horizontal, *lines.vertical)]


def summary_of(evidence: Evidence, network: MarkerNetwork | None) -> Summary:
    """Without its rules, which take longer to find than all the rest."""
    links = [each for each in evidence.chosen if each.kind is RelationshipKind.LINK]
    markers = markers_of(links, maps.pixels, network) if network and (maps := evidence.drawing.maps) else {}
    roles = {each.origin: str(each.kind) for each in evidence.chosen if each.kind is not RelationshipKind.LINK}
    labelled = {each.destination for each in evidence.chosen if each.kind is RelationshipKind.DESCRIPTOR}
    symbols = {
        blob: "dot" if symbol.is_solid and symbol.form == "ellipse" else symbol.form
        for blob, symbol in find_symbols(evidence).items()
    }
    things: dict[object, Thing] = {
        blob: Thing(blob.box, blob.kind if blob.kind in ("picture", "container") else blob.shape, symbols.get(blob, ""))
        for blob in evidence.found
        if isinstance(blob, FoundBlob)
    }
    things |= {end: Thing(end.box, "text") for each in links for end in each.members if isinstance(end, FoundText)}
    numbers = {thing: number for number, thing in enumerate(things)}
    texts = (each for each in evidence.found if isinstance(each, FoundText))
    return Summary(
        evidence.line_height,
        [Words(line.box, line.text, roles.get(text, "")) for text in texts for line in text.lines],
        list(things.values()),
        [
            Link(
                numbers[each.origin], numbers[each.destination], arrow.head_count, arrow.dashed > 0.5,
                arrow in labelled, each.score, markers.get(each, ""),
            )
            for each in links
            if (arrow := each.connector)
        ],
    )  # fmt: skip


def chances_of(evidence: Evidence, weights: Weights) -> dict[Kind, float]:
    """The straight lines are looked for only where they could change how the links are read."""
    summary = summary_of(evidence, evidence.pixels.markers if evidence.pixels else None)
    chances = chances_from(features := features_without_rules(summary), WITHOUT_RULES, weights)
    if sum(chances[kind] for kind in SAME_LINKS) < _SURE:
        ruled = bounded(replace(summary, rules=rules_of(evidence.straight_lines)))
        chances = chances_from(features | rule_features(ruled), WITH_RULES, weights)
    if any(all(stroke.anchors) for stroke in evidence.drawing.strokes):  # nobody glues the lines of a chart
        del chances["none"]
    return chances
