"""A median for the small arrays of one line or shape, where NumPy spends most of its time on checks."""

import numpy as np

from undiagram.geometry import Array


def median(values: Array) -> Array:
    """Along the first axis, which must not be empty."""
    ordered = np.sort(values, axis=0)
    middle: Array = 0.5 * ordered[(len(values) - 1) // 2] + 0.5 * ordered[len(values) // 2]
    return middle
