"""``undiagram train``."""

import argparse
import os
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)


def _crop(text: str) -> int:
    if _positive(text) % 32 or int(text) < 64:
        raise argparse.ArgumentTypeError(f"expected a multiple of 32, from 64 up, not {text!r}")
    return int(text)


def _pack(text: str) -> Path:
    if not zipfile.is_zipfile(text):
        raise argparse.ArgumentTypeError(f"{text} is no asset pack; make one with undiagram train assets")
    return Path(text)


def _assets(arguments: argparse.Namespace) -> None:
    from undiagram.training.generator.packing import pack_assets

    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    pack_assets(arguments.output, arguments.share, arguments.node_modules, arguments.layouts)


def _detector(arguments: argparse.Namespace) -> None:
    from undiagram.training.detector_trainer import Schedule, train_detector

    schedule = Schedule(arguments.steps, arguments.batch, arguments.crop, arguments.seed)
    train_detector(arguments.assets, arguments.output, schedule, arguments.device, os.cpu_count() or 1)


def _scorers(arguments: argparse.Namespace) -> None:
    from undiagram.training.scorer_trainer import train_scorers

    if not (arguments.output / "detector.onnx").is_file():
        raise argparse.ArgumentTypeError(f"{arguments.output} holds no detector.onnx; train the detector first")
    train_scorers(arguments.assets, arguments.output, arguments.scenes, arguments.seed, os.cpu_count() or 1)


def _guarded(step: Callable[[argparse.Namespace], None]) -> Callable[[argparse.Namespace], int]:
    def run(arguments: argparse.Namespace) -> int:
        try:
            step(arguments)
        except ImportError as error:
            raise argparse.ArgumentTypeError(f"training needs pip install 'undiagram[train]' ({error})") from error
        except (OSError, subprocess.CalledProcessError) as error:
            raise argparse.ArgumentTypeError(str(error)) from error
        return 0

    return run


def add_arguments(train: argparse.ArgumentParser) -> None:
    steps = train.add_subparsers(required=True, metavar="WHAT")
    assets = steps.add_parser(
        "assets", help="pack the fonts and pictures that the generator draws with", allow_abbrev=False
    )
    assets.add_argument(
        "-o", "--output", type=Path, default="runs/assets.zip", metavar="FILE", help="default: %(default)s"
    )
    assets.add_argument(
        "--share", type=Path, default="/usr/share", metavar="FOLDER", help="holds Debian's fonts, words and clip art"
    )
    assets.add_argument(
        "--node-modules", type=Path, default="node_modules", metavar="FOLDER", help="holds the icon sets and mxgraph"
    )
    assets.add_argument("--layouts", type=Path, metavar="FILE", help="draw.io pages, as gzipped JSON lines")
    assets.set_defaults(run=_guarded(_assets))

    detector = steps.add_parser(
        "detector", help="train the detector on generated diagrams, or resume", allow_abbrev=False
    )
    scorers = steps.add_parser("scorers", help="fit the scorers to a trained detector", allow_abbrev=False)
    for parser, step in ((detector, _detector), (scorers, _scorers)):
        parser.add_argument(
            "--assets", type=_pack, default="runs/assets.zip", metavar="FILE", help="default: %(default)s"
        )
        parser.add_argument(
            "-o", "--output", type=Path, default="runs/weights", metavar="FOLDER", help="default: %(default)s"
        )
        parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
        parser.set_defaults(run=_guarded(step))
    detector.add_argument("--steps", type=_positive, default=7400, help="in all (default: %(default)s)")
    detector.add_argument("--batch", type=_positive, default=6, help="crops per step (default: %(default)s)")
    detector.add_argument("--crop", type=_crop, default=384, help="side in pixels (default: %(default)s)")
    detector.add_argument("--device", choices=("cpu", "cuda"), help="default: cuda where PyTorch finds it")
    scorers.add_argument("--scenes", type=_positive, default=7500, help="default: %(default)s")
