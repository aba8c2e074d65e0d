"""An ONNX model that is easy to edit and to look into."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
from onnx import NodeProto, helper, numpy_helper

from undiagram.geometry import Array
from undiagram.runtime.models import onnxruntime

_LEAST_OPSET = 12  # PP-OCR's is 11, which differs only in having no pooling of integers


def _folded(path: Path) -> onnx.ModelProto:
    """With biases and normalisations folded into their convolutions."""
    with TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


class Graph:
    def __init__(self, path: Path) -> None:
        self._model = _folded(path)
        self.nodes = list(self._model.graph.node)
        self.weights = {each.name: numpy_helper.to_array(each).copy() for each in self._model.graph.initializer}

    def of_type(self, *types: str) -> list[NodeProto]:
        return [node for node in self.nodes if node.op_type in types]

    def maker(self, name: str) -> NodeProto:
        maker: NodeProto = next(node for node in self.nodes if name in node.output)
        return maker

    def users(self, name: str) -> list[NodeProto]:
        return [node for node in self.nodes if name in node.input]

    def after(self, node: NodeProto) -> NodeProto:
        (only,) = self.users(node.output[0])
        return only

    def replace(self, old: list[NodeProto], *steps: tuple[str, list[str | Array], dict[str, Any]]) -> None:
        """By a chain of (operation, further inputs, attributes), from the first input to the last output."""
        new, source, result = [], old[0].input[0], old[-1].output[0]
        for number, (operation, others, attributes) in enumerate(steps, 1):
            name = f"{result}.{operation}{number}"
            names = [each if isinstance(each, str) else f"{name}.{place}" for place, each in enumerate(others)]
            self.weights |= {key: each for key, each in zip(names, others, strict=True) if not isinstance(each, str)}
            output = result if number == len(steps) else name
            new.append(helper.make_node(operation, [source, *names], [output], name, **attributes))
            source = output
        successors = {id(node): list[NodeProto]() for node in old} | {id(old[-1]): new}
        self.nodes = [each for node in self.nodes for each in successors.get(id(node), [node])]

    def model(self) -> onnx.ModelProto:
        """Its input may have any height and width."""
        model, used = onnx.ModelProto(), {name for node in self.nodes for name in node.input}
        model.CopyFrom(self._model)
        source = helper.make_tensor_value_info(model.graph.input[0].name, onnx.TensorProto.FLOAT, [1, 3, None, None])
        result = helper.make_tensor_value_info(model.graph.output[0].name, onnx.TensorProto.FLOAT, None)
        weights = [numpy_helper.from_array(values, name) for name, values in self.weights.items() if name in used]
        model.graph.CopyFrom(helper.make_graph(self.nodes, model.graph.name, [source], [result], weights))
        version = max(_LEAST_OPSET, *(each.version for each in model.opset_import if not each.domain))
        del model.opset_import[:]
        model.opset_import.append(helper.make_opsetid("", version))
        return model

    def values(self, names: list[str], batches: list[Array]) -> Iterator[dict[str, Array]]:
        model = self.model()
        model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
        session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
        for batch in batches:
            yield dict(zip(names, session.run(names, {model.graph.input[0].name: batch}), strict=True))
