"""Runs the ONNX models."""

import ctypes
import os
import sys
import weakref
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from undiagram.errors import InputError
from undiagram.geometry import Array
from undiagram.runtime.cores import cores
from undiagram.runtime.features import FeatureMatrix, Names
from undiagram.runtime.signatures import Positions, Signature
from undiagram.weight_folders import Device

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime as onnxruntime  # noqa: E402
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument  # noqa: E402

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


def providers_for(device: Device) -> list[Any]:
    if device == "cpu":
        return [_CPU]
    if _CUDA not in onnxruntime.get_available_providers():
        raise InputError("device cuda: this ONNX Runtime has no GPU provider; replace onnxruntime with onnxruntime-gpu")
    # By default cuDNN times every algorithm for each new size, and every picture has its own.
    return [(_CUDA, {"cudnn_conv_algo_search": "HEURISTIC"}), _CPU]


class Model:
    """A network, called for its first output. ``threads`` of 0 uses every core."""

    def __init__(self, path: Path, threads: int = 0, device: Device = "cpu") -> None:
        self.path, self._threads, self._device = path, threads, device
        self._input_name = self._session.get_inputs()[0].name

    @cached_property
    def _session(self) -> Any:
        path, device, options = self.path, self._device, onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads or cores()
        options.log_severity_level = 3
        # Models take turns, so one's idle threads must not spin while the next one runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Every picture has its own size, so a memory plan made for one fits no other.
        options.enable_mem_pattern = False
        providers = providers_for(device)
        try:
            session = onnxruntime.InferenceSession(path, options, providers)
        except Exception as error:  # its many kinds share no narrower base
            raise InputError(f"{path}: not an ONNX model, or a damaged one") from error
        if device == "cuda" and _CUDA not in session.get_providers():  # the runtime falls back by itself
            raise InputError("device cuda: ONNX Runtime found no usable GPU, or lacks CUDA's libraries")
        if options.intra_op_num_threads > 1:
            _with_threads.add(self)
            weakref.finalize(self, _release, session, os.getpid())
        return session

    @property
    def metadata(self) -> dict[str, str]:
        return dict(self._session.get_modelmeta().custom_metadata_map)

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self.path.stem, self.metadata)

    def __call__(self, batch: Array) -> Array:
        return self.run(**{self._input_name: np.ascontiguousarray(batch, np.float32)})

    def run(self, **inputs: Array) -> Array:
        return self.outputs(**inputs)[0]

    def outputs(self, **inputs: Array) -> list[Array]:
        try:
            outputs: list[Array] = self._session.run(None, inputs)
        except InvalidArgument as error:
            raise InputError(f"{self.path}: the model was not trained for this job, or by this release") from error
        return outputs


_with_threads = weakref.WeakSet[Model]()


def _release(session: Any, owner: int) -> None:
    """After a fork, freeing it would wait for its threads for ever. Garbage may be collected before our hook runs."""
    if os.getpid() != owner:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


def _abandon_sessions() -> None:
    """After a fork their threads are missing, so they load again."""
    for model in _with_threads:
        vars(model).pop("_session", None)
    _with_threads.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_abandon_sessions)


class Models:
    """The scorer that runs the ONNX models in some folders. The first folder that has a model wins."""

    def __init__(self, *folders: Path) -> None:
        self._paths = {path.stem: path for folder in reversed(folders) for path in folder.glob("[!.]*.onnx")}
        self._loaded: dict[tuple[str, Names, Names], tuple[Model, Positions, Positions]] = {}

    def _load(self, model_name: str, features: Names, outputs: Names) -> tuple[Model, Positions, Positions]:
        model = Model(path := self._paths[model_name], threads=1)
        wanted = model.signature.output_positions(outputs or (str(model_name),), path)
        return model, model.signature.feature_positions(features, path), wanted

    def __call__(
        self, model_name: str, features: FeatureMatrix, subjects: Sequence[Any] = (), outputs: Names = ()
    ) -> Array:
        if not (loaded := self._loaded.get(key := (model_name, features.names, outputs))):
            loaded = self._loaded[key] = self._load(*key)
        model, taken, wanted = loaded
        return model(features.values[:, taken])[:, wanted]

    def __contains__(self, model_name: str) -> bool:
        return model_name in self._paths
