"""The Muon optimiser for convolutions.

PyTorch's own takes matrices only, and always works in bfloat16, which most CPUs emulate slowly.
"""

import torch
from torch import Tensor

_QUINTIC = (3.4445, -4.775, 2.0315)
_MOMENTUM = 0.92
_WEIGHT_DECAY = 0.02


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Pushes every singular value towards one, by Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = _QUINTIC[0] * matrix + (_QUINTIC[1] * gram + _QUINTIC[2] * gram @ gram) @ matrix
    return matrix


@torch.no_grad()
def muon_update(weight: Tensor, gradient: Tensor, velocity: Tensor, rate: float, precision: torch.dtype) -> None:
    """Update one convolution's weight and velocity in place."""
    velocity.lerp_(gradient, 1 - _MOMENTUM)
    direction = _orthogonalised(gradient.lerp(velocity, _MOMENTUM).flatten(1).to(precision))
    weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction.view(weight.shape), alpha=rate)
