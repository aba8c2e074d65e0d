"""All the features of a summary."""

from dataclasses import replace

from undiagram import geometry
from undiagram.kinds.classifier.links import link_features
from undiagram.kinds.classifier.shapes import shape_features
from undiagram.kinds.classifier.summary import Summary
from undiagram.kinds.classifier.wording import wording_features
from undiagram.runtime.features import Features

_MOST = 400  # of each sort of part, since some features compare every pair


def bounded(summary: Summary) -> Summary:
    """The top of a large diagram tells as much as the whole."""
    return replace(
        summary,
        words=sorted(summary.words, key=lambda words: words.box[1])[:_MOST],
        things=sorted(summary.things, key=lambda thing: thing.box[1])[:_MOST],
        links=[],
        rules=sorted(summary.rules, key=lambda rule: -max(geometry.size(rule.box)))[: 2 * _MOST],
    )


def features_without_rules(summary: Summary) -> Features:
    part = bounded(summary)
    return wording_features(part) | shape_features(part) | link_features(summary)
