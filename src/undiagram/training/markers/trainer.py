"""A small convolutional network, and its training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from undiagram.kinds.schema.patches import CLASSES, COLUMNS, OUTPUTS, ROWS
from undiagram.runtime.signatures import Signature
from undiagram.training.export import export_onnx
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.markers.examples import Example, drawn_examples, rendered_examples
from undiagram.weight_folders import MARKERS

_BATCH = 64
_PASSES = 7
_LEARNING_RATE = 0.008


def _layer(inputs: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
    padding = (kernel - 1) // 2
    return [nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]


class MarkerNet(nn.Module):
    """Patches of shape (N, 1, rows, columns), from 0 to 255, to a probability for each of ``OUTPUTS``."""

    def __init__(self) -> None:
        super().__init__()
        self.logits = nn.Sequential(
            *_layer(1, 16, 6, 2), *_layer(16, 32, 3, 2), *_layer(32, 32, 3, 1), *_layer(32, 32, 3, 2),
            *_layer(32, 32, 3, 2), nn.Flatten(), nn.Linear(32 * (ROWS // 16) * (COLUMNS // 16), len(OUTPUTS)),
        )  # fmt: skip

    def forward(self, patches: Tensor) -> Tensor:
        logits = self.logits(patches)
        return torch.cat([logits[:, : len(CLASSES)].softmax(1), logits[:, len(CLASSES) :].sigmoid()], 1)


def fit(examples: Sequence[Example]) -> MarkerNet:
    patches, classes, rings = (torch.from_numpy(np.array(column)) for column in zip(*examples, strict=True))
    network = MarkerNet().to(memory_format=torch.channels_last)
    batches = [batch for _ in range(_PASSES) for batch in torch.split(torch.randperm(len(patches)), _BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(batches), pct_start=0.15)
    for number, batch in enumerate(batches):
        inputs, ring = patches[batch, None].float(), rings[batch].float()
        logits = network.logits(inputs.flip(2) if number % 2 else inputs)
        ring_losses = functional.binary_cross_entropy_with_logits(logits[:, -1], ring.nan_to_num(), reduction="none")
        loss = functional.cross_entropy(logits[:, :-1], classes[batch], label_smoothing=0.02)
        optimiser.zero_grad()
        (loss + 0.5 * (ring_losses * ring.isfinite()).mean()).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    trained: MarkerNet = network
    return trained


def train_markers(rendered: Sequence[Path], folder: Path, count: int, seed: int) -> None:
    """Learns from ``count`` drawn ends, and from those in the rendered samples."""
    torch.manual_seed(seed)
    rng = RandomGenerator(f"markers {seed}")
    network = fit([*drawn_examples(rng, count), *rendered_examples(rng, rendered)])
    folder.mkdir(parents=True, exist_ok=True)
    example = torch.zeros(1, 1, ROWS, COLUMNS)
    export_onnx(network, example, {0: "ends"}, folder / MARKERS, Signature((), OUTPUTS).metadata)
