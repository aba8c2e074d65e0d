"""The kind of a source that states its links, but not what they mean."""

from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds.classifier.choice import choose
from undiagram.kinds.classifier.features import features_without_rules
from undiagram.kinds.classifier.networks import WITHOUT_RULES, chances_from
from undiagram.kinds.classifier.summary import summary_of_graph
from undiagram.kinds.tree.roots import is_a_tree
from undiagram.weight_folders import Weights


def _possible(graph: ParseGraph) -> list[Kind]:
    """The graph is exact, so a kind must have what defines it."""
    nameless = any(node.shape in ("ellipse", "diamond") and not node.label for node in graph.nodes)
    has_rows = sum(bool(node.rows) for node in graph.nodes) > 1
    is_a_hierarchy = is_a_tree([(edge.source, edge.target, edge.directed) for edge in graph.edges])
    signs: dict[Kind, bool] = {
        "tree": is_a_hierarchy, "state": nameless, "process": nameless, "class": has_rows, "er": has_rows,
    }  # fmt: skip
    return [kind for kind, is_there in signs.items() if is_there]


def kind_of_source(graph: ParseGraph, weights: Weights) -> Kind:
    if graph.kind != "flow" or not graph.edges or not (possible := _possible(graph)):
        return graph.kind
    chances = chances_from(features_without_rules(summary_of_graph(graph)), WITHOUT_RULES, weights)
    rest = sum(chance for kind, chance in chances.items() if kind not in possible)
    return choose({"flow": rest, **{kind: chances[kind] for kind in possible}}).kind
