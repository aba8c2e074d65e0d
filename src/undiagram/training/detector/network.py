"""The detector: a small U-Net whose output channels are listed in ``drawing.channels``."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from undiagram.drawing import channels


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = (size - stride + 1) // 2 * dilation
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs, momentum=0.03),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(width, width), _conv(width, width, dilation=dilation))

    def forward(self, features: Tensor) -> Tensor:
        refined: Tensor = self.body(features)
        return features + refined


class _Merge(nn.Module):
    """Adds coarse features to finer ones."""

    def __init__(self, coarse: int, fine: int, outputs: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(coarse, fine, 1, bias=False)
        self.mix = _conv(fine, outputs)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        mixed: Tensor = self.mix(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))
        return mixed


class Detector(nn.Module):
    """Maps RGB in 0..255 of shape (B, 3, H, W) to logits of shape (B, channels.COUNT, H/4, W/4)."""

    def __init__(self) -> None:
        super().__init__()
        self.down4 = nn.Sequential(_conv(3, 16, 4, 2), _conv(16, 32, 3, 2), _Residual(32))
        self.down8 = nn.Sequential(_conv(32, 64, 3, 2), _Residual(64))
        self.down16 = nn.Sequential(_conv(64, 96, 3, 2), _Residual(96, 2))
        self.down32 = nn.Sequential(_conv(96, 128, 3, 2), _Residual(128, 2), _Residual(128, 3))
        self.up16 = _Merge(128, 96, 96)
        self.up8 = _Merge(96, 64, 64)
        self.up4 = _Merge(64, 32, 64)
        self.head = nn.Conv2d(64, channels.COUNT, 1)
        bias = torch.zeros(channels.COUNT)
        bias[channels.AREAS], bias[channels.POINTS], bias[channels.SIDES] = -2.5, -5.0, 0.5
        self.head.bias = nn.Parameter(bias)

    def forward(self, pixels: Tensor) -> Tensor:
        # White becomes zero, so the convolutions' zero padding looks like more background.
        at4 = self.down4((255.0 - pixels) / 128.0)
        at8 = self.down8(at4)
        at16 = self.down16(at8)
        features = self.up4(self.up8(self.up16(self.down32(at16), at16), at8), at4)
        logits: Tensor = self.head(features)
        return logits


class DeployedDetector(nn.Module):
    """The detector with its activations applied, as it ships."""

    def __init__(self, detector: Detector) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, pixels: Tensor) -> Tensor:
        logits = self.detector(pixels)
        parts = [
            logits[:, channels.PROBABILITIES].sigmoid(),
            logits[:, channels.FLOW],
            logits[:, channels.OUTWARD],
            side_distances(logits),
            _softmax(logits[:, channels.SHAPES]),
            _softmax(logits[:, channels.ROLES]),
        ]
        return torch.cat(parts, 1)


def _softmax(logits: Tensor) -> Tensor:
    """ONNX Runtime's own is slow across channels."""
    odds = logits.clamp(-40, 40).exp()
    return odds / odds.sum(1, keepdim=True)


def side_distances(logits: Tensor) -> Tensor:
    """Pixels from each cell to the four sides of its blob."""
    return logits[:, channels.SIDES].clamp(-4.0, 4.5).exp() * channels.BOX_UNIT
