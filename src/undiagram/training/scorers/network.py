"""The small network that scores one kind of subject, and how it is fitted."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from undiagram.training.export import export_onnx
from undiagram.training.feature_sets import FeatureSet

_WIDTH = 128
_BATCH = 512
_EPOCHS = 30
_STEP_RANGE = (300, 12_000)
_FEATURE_NOISE = 0.15  # in standard deviations; real pictures stray further than generated ones


def _compressed(features: Tensor) -> Tensor:
    """Lengths in pixels and probabilities on one scale."""
    return features.sign() * (features.abs() + 1).log()


class Standardising(nn.Module):
    """Knows the mean and the spread of each feature."""

    mean: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", _compressed(sample).mean(0))
        self.register_buffer("spread", _compressed(sample).std(0, correction=0) + 0.05)

    def standardised(self, features: Tensor) -> Tensor:
        return ((_compressed(features) - self.mean) / self.spread).clamp(-6, 6)


class ScorerNetwork(Standardising):
    """Maps features of shape (N, F) to probabilities of shape (N, outputs)."""

    def __init__(self, sample: Tensor, outputs: int) -> None:
        super().__init__(sample)
        self.layers = nn.Sequential(
            nn.Linear(sample.shape[1], _WIDTH),
            nn.SiLU(),
            nn.Linear(_WIDTH, _WIDTH),
            nn.SiLU(),
            nn.Linear(_WIDTH, outputs),
        )

    def forward(self, features: Tensor) -> Tensor:
        probabilities: Tensor = self.layers(self.standardised(features)).sigmoid()
        return probabilities


class _Ensemble(nn.Module):
    """Networks that agree on generated scenes differ on real pictures, where their mean is better than most."""

    def __init__(self, members: list[ScorerNetwork]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, features: Tensor) -> Tensor:
        return torch.stack([member(features) for member in self.members]).mean(0)


def _fit(features: Tensor, targets: Tensor, seed: int) -> ScorerNetwork:
    torch.manual_seed(seed)
    network = ScorerNetwork(features, targets.shape[1])
    inputs = network.standardised(features)
    steps = min(max(_EPOCHS * len(inputs) // _BATCH, _STEP_RANGE[0]), _STEP_RANGE[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        rows = torch.randint(len(inputs), (_BATCH,))
        noisy = inputs[rows] + _FEATURE_NOISE * torch.randn(_BATCH, inputs.shape[1])
        loss = functional.binary_cross_entropy_with_logits(network.layers(noisy), targets[rows])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return network


def write_scorer(feature_set: FeatureSet, seed: int, folder: Path, members: int = 1) -> None:
    features = torch.from_numpy(feature_set.features.values)
    network = _Ensemble([_fit(features, torch.from_numpy(feature_set.targets), seed + n) for n in range(members)])
    export_onnx(network, features[:1], {0: "subjects"}, feature_set.path_in(folder), feature_set.metadata)
