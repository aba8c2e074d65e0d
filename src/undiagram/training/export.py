"""Writes trained networks as ONNX."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from undiagram.training.network import DeployedDetector, Detector


def export_onnx(network: nn.Module, example: Tensor, free_axes: dict[int, str], path: Path) -> None:
    # The tracing exporter, unlike the newer one, leaves no source paths in the file.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (example,),
            path,
            input_names=["input"],
            dynamic_axes={"input": free_axes},
            opset_version=17,
            dynamo=False,
        )


def export_detector(detector: Detector, folder: Path) -> None:
    export_onnx(
        DeployedDetector(detector), torch.zeros(1, 3, 64, 64), {2: "height", 3: "width"}, folder / "detector.onnx"
    )
