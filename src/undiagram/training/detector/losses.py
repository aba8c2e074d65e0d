"""What the detector is trained to minimise."""

import torch
from torch import Tensor
from torch.nn import functional

from undiagram.drawing import channels
from undiagram.training.detector import targets
from undiagram.training.detector.network import side_distances

# In the order of the channels.
_AREA_WEIGHTS = (0.7, 0.7, 0.7, 0.5, 2.0, 0.4, 0.8, 0.5)
_POINT_WEIGHTS = (1.6, 1.3, 0.4, 0.2, 0.2, 0.2, 0.2)


def _areas(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy plus Dice loss, so that thin lines count as much as wide areas."""
    predicted = logits.sigmoid()
    entropy = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none").mean(0)
    dice = (predicted - truth).square().sum(0) / ((predicted.square() + truth.square()).sum(0) + 60)
    return ((3 * entropy + dice) * logits.new_tensor(_AREA_WEIGHTS)).sum()


def _points(logits: Tensor, truth: Tensor) -> Tensor:
    """Focal loss for soft targets, per peak."""
    entropy = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    focal = (entropy * (logits.sigmoid() - truth).square()).sum(0) / (truth.sum(0) + 30)
    return 3 * (focal * logits.new_tensor(_POINT_WEIGHTS)).sum()


def _box_overlap(logits: Tensor, truth: Tensor) -> Tensor:
    predicted, true = side_distances(logits), truth[:, channels.SIDES]

    def area(sides: Tensor) -> Tensor:
        return (sides[:, :2] + sides[:, 2:]).prod(1)

    shared = area(torch.minimum(predicted, true))
    return -torch.log(shared / (area(predicted) + area(true) - shared))


def detector_losses(logits: Tensor, truth: Tensor) -> dict[str, Tensor]:
    """Named terms for logits (B, C, H, W) against painted targets (B, H, W, C + weights)."""
    logits, truth = logits.permute(0, 2, 3, 1).flatten(0, 2), truth.flatten(0, 2)
    areas, points, _ = torch.split(
        logits,
        [channels.AREAS.stop, channels.POINTS.stop - channels.POINTS.start, channels.COUNT - channels.POINTS.stop],
        1,
    )
    losses = {
        "areas": _areas(areas.contiguous(), truth[:, channels.AREAS].contiguous()),
        "points": _points(points.contiguous(), truth[:, channels.POINTS].contiguous()),
    }

    def cells(weight_channel: int) -> tuple[Tensor, Tensor, Tensor]:
        """The cells where a group of channels is defined, with weights that sum to at most one."""
        index = truth[:, weight_channel].nonzero()[:, 0]
        weights = truth[index, weight_channel]
        return logits.index_select(0, index), truth[index], weights / (weights.sum() + 20)

    def entropy(group: slice | int) -> Tensor:
        return functional.binary_cross_entropy_with_logits(found[:, group], true[:, group], reduction="none")

    def distance(group: slice) -> Tensor:
        return functional.smooth_l1_loss(found[:, group], true[:, group], reduction="none", beta=0.3).sum(1)

    def choice(group: slice) -> Tensor:
        return functional.cross_entropy(found[:, group], true[:, group], reduction="none")

    found, true, weights = cells(targets.SHAFT_WEIGHT)
    on_shaft = (
        2.5 * entropy(channels.ORIENTATIONS).mean(1) + 0.6 * entropy(channels.LEADER) + 0.2 * entropy(channels.DASHED)
    )
    losses["shaft"] = weights @ (on_shaft + 0.5 * distance(channels.FLOW))
    found, true, weights = cells(targets.END_WEIGHT)
    losses["ends"] = 0.4 * weights @ distance(channels.OUTWARD)
    found, true, weights = cells(targets.BOX_WEIGHT)
    losses["boxes"] = weights @ (2 * _box_overlap(found, true) + entropy(channels.CENTRE))
    found, true, weights = cells(targets.SHAPE_WEIGHT)
    losses["shapes"] = 0.2 * weights @ choice(channels.SHAPES)
    found, true, weights = cells(targets.ROLE_WEIGHT)
    losses["roles"] = 0.6 * weights @ choice(channels.ROLES)
    return losses
