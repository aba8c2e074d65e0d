"""Runs the ONNX models."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from undiagram.detection.geometry import Array

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime  # noqa: E402

Features = list[Any]  # one subject's numbers, Python's or NumPy's

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights"


class Model:
    """A network with one input and one output. ``threads`` of 0 uses every core."""

    def __init__(self, path: Path, threads: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Models take turns, so one's idle threads must not spin while the next one runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Every picture has its own size, so a memory plan made for one fits no other.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._input_name = self._session.get_inputs()[0].name

    @property
    def metadata(self) -> dict[str, str]:
        return dict(self._session.get_modelmeta().custom_metadata_map)

    def __call__(self, batch: Array) -> Array:
        output: Array = self._session.run(None, {self._input_name: np.ascontiguousarray(batch, np.float32)})[0]
        return output


class Judge(Protocol):
    """Answers a named question about each of some subjects, from one row of features each.

    The answer has a row of probabilities per subject. Training supplies a judge that also
    looks the subjects up in a scene's truth, so the features come from one piece of code.
    """

    def __call__(self, question: str, features: Array, subjects: Sequence[Any]) -> Array: ...


class Scorers:
    """The judge that asks the small networks in a folder, one per question."""

    def __init__(self, folder: Path) -> None:
        self._models = {path.stem: Model(path, threads=1) for path in folder.glob("*.onnx")}

    def __call__(self, question: str, features: Array, subjects: Sequence[Any]) -> Array:
        return self._models[question](features)

    def __contains__(self, question: str) -> bool:
        return question in self._models
