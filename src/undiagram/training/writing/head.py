"""The layers of PP-OCR's recogniser that follow its convolutions, in PyTorch so that they can be trained."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from undiagram.geometry import Array

CLASSIFIER = "linear_8.w_0", "linear_8.b_0"
_HEADS = 8
_DROPOUT = 0.1


def _convolution_names(number: int) -> tuple[str, str]:
    return f"ConvBnFusion_W_conv2d_{number}.w_0", f"ConvBnFusion_BN_B_batch_norm2d_{number - 10}.b_0"


_NAMES = [
    *(name for number in (65, 66, 67) for name in _convolution_names(number)),
    *(f"linear_{number}.{part}_0" for number in range(9) for part in "wb"),
    *(f"helper.reshape.{number}" for number in range(10)),
]


class Head(nn.Module):
    """Its weights keep the names and shapes that they have in the ONNX graph."""

    def __init__(self, weights: dict[str, Array]) -> None:
        super().__init__()
        self.weights = {name: nn.Parameter(torch.tensor(weights[name])) for name in _NAMES}
        self._registered = nn.ParameterList(self.weights.values())

    def _pointwise(self, steps: Tensor, number: int) -> Tensor:
        kernel, bias = (self.weights[name] for name in _convolution_names(number))
        return functional.silu(functional.linear(steps, kernel.flatten(1), bias))

    def _along(self, steps: Tensor) -> Tensor:
        kernel, bias = (self.weights[name] for name in _convolution_names(66))
        mixed = functional.conv2d(steps.mT[:, :, None], kernel, bias, padding=(0, 3), groups=len(bias))
        return functional.silu(mixed[:, :, 0].mT)

    def _linear(self, steps: Tensor, number: int) -> Tensor:
        return functional.linear(steps, self.weights[f"linear_{number}.w_0"].T, self.weights[f"linear_{number}.b_0"])

    def _normalised(self, steps: Tensor, number: int) -> Tensor:
        scale, bias = (self.weights[f"helper.reshape.{2 * number + part}"] for part in (0, 1))
        return functional.layer_norm(steps, scale.shape, scale, bias)

    def _block(self, steps: Tensor, number: int) -> Tensor:
        projected = self._linear(self._normalised(steps, 2 * number), 4 * number)
        query, key, value = projected.unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)  # type: ignore[no-untyped-call]
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        steps = steps + self._linear(attended, 4 * number + 1)
        hidden = functional.silu(self._linear(self._normalised(steps, 2 * number + 1), 4 * number + 2))
        return steps + self._linear(hidden, 4 * number + 3)

    def forward(self, features: Tensor) -> Tensor:
        """From (lines, steps, channels) to the scores of the characters."""
        features = functional.dropout1d(features.mT, _DROPOUT, self.training).mT
        steps = self._pointwise(features, 65)
        steps = self._block(self._block(steps + self._along(steps), 0), 1)
        return self._linear(self._normalised(steps, 4) + self._pointwise(features, 67), 8)
