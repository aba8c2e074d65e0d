"""Trains the detector on generated scenes or annotated pictures, from nothing or from exported weights."""

import json
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import cv2
import safetensors.torch
import torch
from torch import distributed
from torch.utils.data import DataLoader
from tqdm import tqdm

from undiagram.errors import InputError
from undiagram.runtime.cores import cores
from undiagram.sources.images import read_picture
from undiagram.training.detector.crops import Crops, TrainingData
from undiagram.training.detector.losses import detector_losses
from undiagram.training.detector.muon import muon_update
from undiagram.training.detector.network import Detector
from undiagram.training.export import export_detector, import_detector
from undiagram.weight_folders import DETECTOR, Weights

CHECKPOINT_NAME = "detector.safetensors"
_MUON_RATE = 0.012
_ADAM_RATE = 0.004
# Shares of those rates, for a network that is already trained. A few annotated pictures must not undo that.
_FINE_TUNING_FACTOR, _FURTHER_TRAINING_FACTOR = 0.15, 0.5
_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.8
_FIXED_STATISTICS_SHARE = 0.15  # of the steps, at the end
_STEPS_PER_CHECKPOINT = 100


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    crop: int
    seed: int


class _TrainingState:
    """The network and the state of its optimisers, which an interrupted run needs."""

    def __init__(self, seed: int, device: str) -> None:
        torch.manual_seed(seed)
        self.network = Detector().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.step, self.is_fine_tuning = 0, False
        self._precision = torch.bfloat16 if _has_bfloat16(device) else torch.float32
        named = dict(self.network.named_parameters())
        self._convolutions = {name: p for name, p in named.items() if p.ndim == 4 and not name.startswith("head")}
        self._velocities = {f"velocity.{name}": torch.zeros_like(p) for name, p in self._convolutions.items()}
        self._adam = torch.optim.Adam(
            [p for name, p in named.items() if name not in self._convolutions], betas=(0.9, 0.98)
        )

    def update(self, rate_factor: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 10.0)
        for weight, velocity in zip(self._convolutions.values(), self._velocities.values(), strict=True):
            muon_update(weight, weight.grad, velocity, _MUON_RATE * rate_factor, self._precision)
        self._adam.param_groups[0]["lr"] = _ADAM_RATE * rate_factor
        self._adam.step()
        self.network.zero_grad()
        self.step += 1

    def save(self, path: Path, schedule: Schedule, data: TrainingData) -> None:
        tensors = {f"network.{name}": tensor for name, tensor in self.network.state_dict().items()} | self._velocities
        for index, moments in self._adam.state_dict()["state"].items():
            tensors |= {f"adam.{index}.{name}": moment for name, moment in moments.items()}
        tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()} | {
            "step": torch.tensor(self.step),
            "is_fine_tuning": torch.tensor(self.is_fine_tuning),
        }
        partial = path.with_suffix(".partial")
        safetensors.torch.save_file(
            tensors, partial, {"schedule": json.dumps(asdict(schedule)), "samples": data.fingerprint}
        )
        partial.replace(path)

    def restore(self, path: Path, data: TrainingData) -> None:
        tensors = safetensors.torch.load_file(path)
        self.step = int(tensors["step"])
        self.is_fine_tuning = bool(tensors.get("is_fine_tuning", data.samples))
        self.network.load_state_dict({name: tensors[f"network.{name}"] for name in self.network.state_dict()})
        for name, velocity in self._velocities.items():
            velocity.copy_(tensors[name])
        adam = self._adam.state_dict()
        for key, moment in tensors.items():
            if key.startswith("adam."):
                _, index, name = key.split(".")
                adam["state"].setdefault(int(index), {})[name] = moment
        self._adam.load_state_dict(adam)


def _learning_rate_factor(step: int, steps: int) -> float:
    return min(1.0, (step + 1) / _WARM_UP_STEPS, (steps - step) / (steps * _DECAY_SHARE))


def _initial_weights(data: TrainingData, folder: Path) -> Path | None:
    """The folder's own detector if it has one, else the shipped one for annotated pictures, else none."""
    return Weights(folder).detector if data.samples or (folder / DETECTOR).exists() else None


def _has_bfloat16(device: str) -> bool:
    """Where the hardware has it, a step takes two thirds of the time. Elsewhere it is emulated, and slower."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _average_gradients(network: Detector, processes: int) -> None:
    gradients = [parameter.grad for parameter in network.parameters() if parameter.grad is not None]
    flat = torch.cat([gradient.flatten() for gradient in gradients]) / processes
    distributed.all_reduce(flat)
    for gradient, mean in zip(gradients, torch.split(flat, [gradient.numel() for gradient in gradients]), strict=True):
        gradient.copy_(mean.view(gradient.shape))


def _fix_statistics(network: Detector, processes: int) -> None:
    """A few crops give noisy statistics, so the last steps normalise by the stored ones, as a parse will."""
    network.eval()
    for statistic in network.buffers() if processes > 1 else ():
        distributed.broadcast(statistic, 0)


def _train_share(
    rank: int, processes: int, rendezvous: str, data: TrainingData, folder: Path, schedule: Schedule, device: str
) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(max(1, cores() // processes))
    if processes > 1:
        distributed.init_process_group("gloo", init_method=rendezvous, rank=rank, world_size=processes)
    state, checkpoint = _TrainingState(schedule.seed, device), folder / CHECKPOINT_NAME
    if checkpoint.exists():
        state.restore(checkpoint, data)
    elif start := _initial_weights(data, folder):
        import_detector(start, state.network)
        state.is_fine_tuning = True
    shares = [
        range(step * schedule.batch + rank, (step + 1) * schedule.batch, processes)
        for step in range(state.step, schedule.steps)
    ]
    crops = Crops(data, schedule.crop, schedule.seed)
    batches = DataLoader(crops, batch_sampler=shares, num_workers=0 if device == "cpu" else cores() - 1)  # type: ignore[arg-type]
    progress = tqdm(batches, initial=state.step, total=schedule.steps, disable=rank > 0, unit="step", mininterval=2)
    recent: dict[str, float] = {}
    share = 1 if not state.is_fine_tuning else _FINE_TUNING_FACTOR if data.samples else _FURTHER_TRAINING_FACTOR
    for pixels, truth in progress:
        if state.network.training and state.step >= (1 - _FIXED_STATISTICS_SHARE) * schedule.steps:
            _fix_statistics(state.network, processes)
        with torch.autocast(device, torch.bfloat16, enabled=_has_bfloat16(device)):
            logits = state.network(pixels.to(device).permute(0, 3, 1, 2).float())
        losses = detector_losses(logits.float(), truth.to(device))
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        if processes > 1:
            _average_gradients(state.network, processes)
        state.update(share * _learning_rate_factor(state.step, schedule.steps))
        recent = {name: 0.99 * recent.get(name, loss.item()) + 0.01 * loss.item() for name, loss in losses.items()}
        progress.set_postfix(recent, refresh=False)
        if rank == 0 and (state.step % _STEPS_PER_CHECKPOINT == 0 or state.step == schedule.steps):
            state.save(checkpoint, schedule, data)
    if rank == 0:
        export_detector(state.network.cpu(), folder)
    if processes > 1:
        distributed.destroy_process_group()


def _check(data: TrainingData, folder: Path) -> None:
    """Whatever is wrong stops the run now, and not hours in."""
    if (checkpoint := folder / CHECKPOINT_NAME).exists():
        with safetensors.safe_open(checkpoint, "pt") as stored:
            if stored.metadata().get("samples", "") != data.fingerprint:
                raise InputError(f"{folder}: its checkpoint learned from other diagrams; choose a new folder with -o")
    elif start := _initial_weights(data, folder):
        import_detector(start, Detector())
    for sample in tqdm(data.samples, "checking", unit="diagram", disable=None):
        assert sample.image
        sample.graph(read_picture(sample.image).size)


def train_detector(data: TrainingData, folder: Path, schedule: Schedule, device: str | None, processes: int) -> None:
    """Train, or go on from the checkpoint in ``folder``, and write ``detector.onnx`` there.

    On a CPU one process per core beats threads, since drawing scenes is single-threaded.
    """
    _check(data, folder)
    folder.mkdir(parents=True, exist_ok=True)
    device = device or ("cuda" if torch.cuda.is_available() else "cpu")
    processes = min(processes, schedule.batch) if device == "cpu" else 1
    with tempfile.TemporaryDirectory() as scratch:
        arguments = (processes, Path(scratch, "store").as_uri(), data, folder, schedule, device)
        if processes == 1:
            _train_share(0, *arguments)
        else:
            torch.multiprocessing.spawn(_train_share, arguments, processes)  # type: ignore[attr-defined,no-untyped-call]
