"""Puts operations that are quick in integers in place of those that are not."""

import numpy as np

from undiagram.training.quantising.graph import Graph

_GELU_SLOPE = 1.67  # GELU is near x * sigmoid(slope * x); the usual 1.702 changes the finder's map more
_LEAST_INPUT = -6.5  # below it, a sigmoid in 8 bits is zero


def gelu_as_sigmoid(graph: Graph) -> None:
    for erf in graph.of_type("Erf"):
        division, addition = graph.maker(erf.input[0]), graph.after(erf)
        halving = graph.after(product := graph.after(addition))
        for name in graph.maker(division.input[0]).input[1:]:
            graph.weights[name] *= _GELU_SLOPE
        graph.weights[graph.after(halving).input[1]] /= _GELU_SLOPE
        graph.replace(
            [division, erf, addition, product, halving],
            ("Clip", [np.array(_LEAST_INPUT, np.float32)], {}),
            ("Sigmoid", [], {}),
            ("Mul", [f"{halving.output[0]}.Clip1"], {}),
        )


def means_as_pooling(graph: Graph) -> None:
    for mean in graph.of_type("ReduceMean"):
        if any(list(attribute.ints) == [2, 3] for attribute in mean.attribute):
            graph.replace([mean], ("GlobalAveragePool", [], {}))


def gates_in_one_step(graph: Graph) -> None:
    """x + x * gate becomes x * (gate + 1), since a gate is one number for each channel."""
    for gate in graph.of_type("HardSigmoid"):
        product = graph.after(gate)
        addition, *others = graph.users(product.output[0])
        if not others and addition.op_type == "Add" and product.input[0] in addition.input:
            source = product.input[0]
            product.input[0] = gate.output[0]
            graph.replace([product, addition], ("Add", [np.ones(1, np.float32)], {}), ("Mul", [source], {}))


def enlarge_last(graph: Graph) -> None:
    """The text finder doubles its map twice. Each cell's 16 pixels can as well be 16 channels until the end."""
    first, second = graph.of_type("ConvTranspose")
    old = graph.nodes[graph.nodes.index(first) : graph.nodes.index(second) + 2]
    (early, early_bias), (late, late_bias) = (
        (graph.weights[node.input[1]], graph.weights[graph.after(node).input[1]].ravel()) for node in (first, second)
    )
    spread = early.transpose(2, 3, 1, 0).reshape(-1, len(early), 1, 1)
    one = np.eye(2, dtype=np.float32)
    gathered = np.einsum("ckl,iy,jx->ikjlyxc", late[:, 0], one, one).reshape(16, -1, 1, 1)
    graph.replace(
        old,
        ("Conv", [spread, np.tile(early_bias, 4)], {}),
        ("Relu", [], {}),
        ("Conv", [gathered, np.tile(late_bias, 16)], {}),
        ("Clip", [np.array(limit, np.float32) for limit in (_LEAST_INPUT, -_LEAST_INPUT)], {}),
        ("DepthToSpace", [], {"blocksize": 4}),
    )


def any_height(graph: Graph) -> None:
    """Only the recogniser's last pooling ties it to lines of one height."""
    (pooling,) = graph.of_type("AveragePool")
    pairs = {"kernel_shape": (1, 2), "strides": (1, 2)}
    graph.replace([pooling], ("ReduceMean", [], {"axes": [2]}), ("AveragePool", [], pairs))
