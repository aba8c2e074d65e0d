"""The mean of a detector and one that was trained on from it. On real pictures it is steadier than either.

Run ``python -m undiagram.training.detector.averaging FIRST SECOND -o FOLDER --assets FILE``.
"""

import argparse
from pathlib import Path

import torch
from torch.optim.swa_utils import AveragedModel, update_bn

from undiagram.training.detector.crops import Crops, TrainingData
from undiagram.training.detector.network import Detector
from undiagram.training.export import export_detector, import_detector
from undiagram.training.scenes import Scenes
from undiagram.weight_folders import DETECTOR

_BATCH, _SIDE, _SEED = 8, 384, 11


def averaged(paths: list[Path], scenes: Scenes, batches: int = 36) -> Detector:
    """The mean weights give other activations, so the normalisations are measured again."""
    mean = AveragedModel(member := Detector())
    for path in paths:
        import_detector(path, member)
        mean.update_parameters(member)
    crops = Crops(TrainingData(scenes), _SIDE, _SEED)
    pixels = (torch.stack([crops[batch * _BATCH + n][0] for n in range(_BATCH)]) for batch in range(batches))
    update_bn((each.permute(0, 3, 1, 2).float() for each in pixels), mean)
    assert isinstance(mean.module, Detector)
    return mean.module


def main() -> None:
    parser = argparse.ArgumentParser(description="Average two detectors into a third.")
    parser.add_argument("detectors", type=Path, nargs=2, metavar=DETECTOR)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder")
    parser.add_argument("--assets", type=Path, required=True, help="from undiagram train assets")
    parser.add_argument("--rendered", type=Path, help="from undiagram train rendered")
    arguments = parser.parse_args()
    if (arguments.output / DETECTOR).exists():
        parser.error(f"{arguments.output}: it already holds a {DETECTOR}")
    if missing := [path for path in (*arguments.detectors, arguments.assets) if not path.is_file()]:
        parser.error(f"{missing[0]}: no such file")
    arguments.output.mkdir(parents=True, exist_ok=True)
    export_detector(averaged(arguments.detectors, Scenes(arguments.assets, arguments.rendered)), arguments.output)


if __name__ == "__main__":
    main()
