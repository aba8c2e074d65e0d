"""The classifier's network: the mean of a few small ones, which depends less on the seed than one does."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from undiagram.training.export import export_onnx
from undiagram.training.feature_sets import FeatureSet
from undiagram.training.scorers.network import Standardising

_MEMBERS, _WIDTH = 4, 48
_BATCH, _EPOCHS = 128, 20
_NOISE, _DROPPED = 0.4, 0.1  # of the features; real pictures stray further than any that it learns from


class KindNetwork(Standardising):
    """Maps features of shape (N, F) to chances of shape (N, kinds)."""

    def __init__(self, sample: Tensor, kinds: int) -> None:
        super().__init__(sample)
        self.hidden = nn.Linear(sample.shape[1], _MEMBERS * _WIDTH)
        self.outputs = nn.ModuleList(nn.Linear(_WIDTH, kinds) for _ in range(_MEMBERS))

    def logits(self, inputs: Tensor) -> Tensor:
        """(N, kinds, members)"""
        parts = self.hidden(inputs).relu().split(_WIDTH, 1)
        return torch.stack([output(part) for output, part in zip(self.outputs, parts, strict=True)], 2)

    def forward(self, features: Tensor) -> Tensor:
        return self.logits(self.standardised(features)).softmax(1).mean(2)


def write_classifier(feature_set: FeatureSet, seed: int, folder: Path) -> None:
    """The targets are the numbers of the right outputs."""
    torch.manual_seed(seed)
    features, targets = torch.from_numpy(feature_set.features.values).float(), torch.from_numpy(feature_set.targets)
    network = KindNetwork(features, len(feature_set.outputs))
    inputs, steps = network.standardised(features), max(100, _EPOCHS * len(features) // _BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        rows = torch.randint(len(inputs), (_BATCH,))
        noisy = functional.dropout(inputs[rows] + _NOISE * torch.randn(_BATCH, inputs.shape[1]), _DROPPED)
        loss = functional.cross_entropy(network.logits(noisy), targets[rows, None].expand(-1, _MEMBERS))
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    export_onnx(network, features[:1], {0: "diagrams"}, feature_set.path_in(folder), feature_set.metadata)
