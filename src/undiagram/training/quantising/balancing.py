"""Evens out the ranges of a layer's channels, which share one scale in integers. The network's output is unchanged."""

import networkx as nx
import numpy as np
from onnx import NodeProto

from undiagram.geometry import Array
from undiagram.training.quantising.graph import Graph

_PROPORTIONAL = ("Relu", "MaxPool", "GlobalAveragePool", "Resize")  # twice the input gives twice the output
_STRENGTH = 0.7  # at 1 the values are even, and the weights take all of the unevenness
_LARGEST_FACTOR = 30


def _is_gate(graph: Graph, name: str) -> bool:
    node = graph.maker(name)
    return node.op_type == "HardSigmoid" or (node.op_type == "Add" and node.input[1] in graph.weights)


def _passed_on(graph: Graph, node: NodeProto) -> list[str]:
    """The inputs whose channels' factors reach the output."""
    if node.op_type in _PROPORTIONAL:
        return [node.input[0]]
    if node.op_type not in ("Add", "Mul") or any(name in graph.weights for name in node.input):
        return []
    others = [name for name in node.input if not _is_gate(graph, name)]
    return others if len(others) == (2 if node.op_type == "Add" else 1) else []


def _free_groups(graph: Graph) -> list[list[str]]:
    """Sets of tensors that must share their factors, and that only convolutions write and read."""
    joined: nx.Graph[str] = nx.Graph()
    fixed = set[str]()
    for node in graph.nodes:
        if passed := _passed_on(graph, node):
            joined.add_edges_from((name, node.output[0]) for name in passed)
        elif node.op_type == "Conv":
            joined.add_node(node.output[0])
        else:
            fixed.update(node.input, node.output)
    return [sorted(group) for group in nx.connected_components(joined) if not group & fixed]


def balance(graph: Graph, batches: list[Array]) -> None:
    groups, largest = _free_groups(graph), dict[str, Array]()
    for values in graph.values([name for group in groups for name in group], batches):
        for name, value in values.items():
            largest[name] = np.maximum(np.abs(value).max((0, 2, 3)), largest.get(name, 0))
    for group in groups:
        stored = [name for name in group if [user.op_type for user in graph.users(name)] != ["Relu"]]
        shares = np.max([largest[name] / (largest[name].max() + 1e-9) for name in stored], axis=0)
        factors = np.maximum(shares, 1 / _LARGEST_FACTOR) ** -_STRENGTH
        for node in graph.of_type("Conv"):
            weights = graph.weights[node.input[1]]
            if node.input[0] in group:
                weights /= factors.reshape((-1, 1, 1, 1) if weights.shape[1] == 1 else (1, -1, 1, 1))
            if node.output[0] in group:
                for name in node.input[1:]:
                    graph.weights[name].T[...] *= factors
