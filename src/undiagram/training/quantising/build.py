"""Builds copies of PP-OCR's networks, or of a detector, with nearly all their arithmetic in 8-bit integers.

Run ``python -m undiagram.training.quantising.build {ocr,detector} FOLDER``.
"""

import argparse
import logging
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnxruntime import quantization

from undiagram.detection import ocr
from undiagram.geometry import Array
from undiagram.training.quantising import rewrites, samples
from undiagram.training.quantising.balancing import balance
from undiagram.training.quantising.graph import Graph
from undiagram.weight_folders import DETECTOR, DETECTOR_IN_INTEGERS, FINDER, RECOGNISER, digest_of, original_ocr

_CREDIT = {"credit": "PP-OCRv6 small by the PaddlePaddle Authors (Apache-2.0), quantised to 8 bits for undiagram."}
_IN_INTEGERS = ["Conv", "Relu", "Clip", "MaxPool", "Concat", "Add", "Mul", "Sigmoid", "Resize", "GlobalAveragePool"]
_LARGEST_WEIGHT = 63  # processors without VNNI add products in 16 bits, which full bytes could overflow


class _Reader:
    def __init__(self, name: str, batches: list[Array]) -> None:
        self._inputs = ({name: batch} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._inputs, None)


def _gate_nodes(graph: Graph) -> list[str]:
    """They work on one number for each channel, so floats cost nothing."""
    names = []
    for node in graph.of_type("GlobalAveragePool"):
        while (node := graph.after(node)).op_type != "Mul":
            names.append(node.name)
    return names


def _write(graph: Graph, batches: list[Array], end: onnx.NodeProto, path: Path, metadata: dict[str, str]) -> None:
    """The nodes before ``end`` are quantised."""
    rewrites.gelu_as_sigmoid(graph)
    rewrites.means_as_pooling(graph)
    rewrites.gates_in_one_step(graph)
    balance(graph, batches)
    model = graph.model()
    onnx.helper.set_model_props(model, {each.key: each.value for each in model.metadata_props} | metadata)
    later = graph.nodes[graph.nodes.index(end) :]
    quantization.quantize_static(
        model,
        path,
        _Reader(model.graph.input[0].name, batches),
        quantization.QuantFormat.QOperator,
        _IN_INTEGERS,
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_exclude=_gate_nodes(graph) + [node.name for node in later],
    )


def build_finder(source: Path, path: Path) -> None:
    graph, rng = Graph(source), np.random.default_rng(0)
    rewrites.enlarge_last(graph)
    _write(graph, [ocr.as_input(samples.page(rng)) for _ in range(10)], graph.of_type("DepthToSpace")[0], path, _CREDIT)


def build_detector(source: Path, path: Path) -> None:
    """The last convolution stays in floats, since its channels have different units."""
    graph, rng = Graph(source), np.random.default_rng(0)
    batches = [samples.page(rng).transpose(2, 0, 1)[None].astype(np.float32) for _ in range(24)]
    _write(graph, batches, graph.of_type("Conv")[-1], path, {"source": digest_of(source)})


def _channel_scales(matrix: Array) -> list[dict[str, Any]]:
    scales = np.maximum(np.abs(matrix).max(0), 1e-12) / _LARGEST_WEIGHT
    return [{"axis": 1, "scale": np.array(scale), "zero_point": np.array(0, np.int8)} for scale in scales]


def build_recogniser(source: Path, path: Path) -> None:
    quantise_recogniser(Graph(source), path, _CREDIT)


def quantise_recogniser(graph: Graph, path: Path, metadata: dict[str, str]) -> None:
    rng = np.random.default_rng(0)
    rewrites.any_height(graph)
    batches = [ocr.as_input(samples.line(rng, height)) for height in (32, 48) * 24]
    _write(graph, batches, graph.maker(graph.of_type("AveragePool")[0].input[0]), path, metadata)
    # The attention layers' values vary more from line to line, so their ranges are measured as they run.
    products = [node for node in graph.of_type("MatMul") if node.input[1] in graph.weights]
    scales = {node.input[1]: _channel_scales(graph.weights[node.input[1]]) for node in products}
    quantization.quantize_dynamic(
        onnx.load(path),
        path,
        ["MatMul"],
        per_channel=True,
        nodes_to_quantize=[node.name for node in products],
        extra_options={"TensorQuantOverrides": scales},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Build 8-bit copies of the networks that look at pixels.")
    parser.add_argument("networks", choices=("ocr", "detector"))
    parser.add_argument("folder", type=Path, help="the shipped ones are in src/undiagram/weights")
    arguments = parser.parse_args()
    folder = arguments.folder
    logging.disable(logging.WARNING)  # the quantiser advises steps that are done here
    if not folder.is_dir():
        parser.error(f"{folder}: no such folder")
    if arguments.networks == "ocr":
        finder, recogniser = original_ocr() or parser.error("this needs RapidOCR 3.10, from the extra train")
        build_finder(finder, folder / FINDER.name)
        build_recogniser(recogniser, folder / RECOGNISER.name)
    elif (folder / DETECTOR).is_file():
        build_detector(folder / DETECTOR, folder / DETECTOR_IN_INTEGERS)
    else:
        parser.error(f"{folder}: it holds no {DETECTOR}")


if __name__ == "__main__":
    main()
