"""Reads the marker at the end of a line from its pixels."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from undiagram.geometry import Array
from undiagram.kinds.schema.patches import OUTPUTS
from undiagram.runtime.models import Model

_BATCH = 256


class MarkerModel:
    """Loads on its first use, since most diagrams have no markers."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _model(self) -> Model:
        return Model(self._path, threads=1)

    def __call__(self, patches: Sequence[Array]) -> Array:
        """A row for each patch, and a column for each of ``OUTPUTS``."""
        wanted = self._model.signature.output_positions(OUTPUTS, self._path)
        batches = (np.array(patches[n : n + _BATCH], np.float32)[:, None] for n in range(0, len(patches), _BATCH))
        return np.vstack([np.empty((0, len(OUTPUTS))), *(self._model(batch)[:, wanted] for batch in batches)])
