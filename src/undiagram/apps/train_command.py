"""``undiagram train``."""

import argparse
import sys
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from undiagram.apps import options, qa_commands
from undiagram.apps.options import positive
from undiagram.runtime.cores import cores
from undiagram.weight_folders import CLASSIFIER, DETECTOR, MARKERS, PARSER, SCORERS, WARNINGS, Weights

if TYPE_CHECKING:
    from undiagram.training.scenes import Scenes

_DEFAULT_PACK = "runs/assets.zip"
_DETECTOR_STEPS, _FINE_TUNING_STEPS = 17_000, 1000
_PARSER_SCENES = 6500
_LSTM_WIDTHS = {"small": 64, "paper": 512}
_FEWEST_DIAGRAMS = 2  # one for the relationship models and one for the selectors


def _crop(text: str) -> int:
    if positive(text) % 32 or int(text) < 64:
        raise argparse.ArgumentTypeError(f"expected a multiple of 32, from 64 up, not {text!r}")
    return int(text)


def _pack(arguments: argparse.Namespace) -> Path:
    pack = Path(arguments.assets or _DEFAULT_PACK)
    if not zipfile.is_zipfile(pack):
        raise argparse.ArgumentTypeError(f"{pack} is no asset pack; make one with undiagram train assets")
    return pack


def _scenes(arguments: argparse.Namespace, is_needed: bool) -> "Scenes | None":
    """Those that the options name, or else those of the default pack if some are needed."""
    folder = getattr(arguments, "rendered", None)
    pack = _pack(arguments) if arguments.assets or (is_needed and not folder) else None
    from undiagram.training.rendered.folder import samples_in
    from undiagram.training.scenes import Scenes

    if folder:
        samples_in(folder)
    return Scenes(pack, folder) if pack or folder else None


def _assets(arguments: argparse.Namespace) -> None:
    from undiagram.apps.keeping.named import write_named
    from undiagram.training.generator.packing import pack_assets

    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=arguments.output.parent) as scratch:
        pack_assets(pack := Path(scratch, "assets.zip"), arguments.share, arguments.node_modules, arguments.layouts)
        write_named(arguments.output, ".zip", pack.read_bytes(), options.say)


def _diagrams(arguments: argparse.Namespace) -> None:
    pack = _pack(arguments)
    from undiagram.training.generator.dataset import write_dataset

    write_dataset(pack, arguments.output, arguments.count, arguments.seed)


def _rendered(arguments: argparse.Namespace) -> None:
    from undiagram.training.rendered.dataset import Plan, render_folder
    from undiagram.training.rendered.folder import report

    plan = Plan(
        arguments.count, arguments.seed, arguments.node_modules, arguments.layouts, arguments.sketches,
        tuple(arguments.only),
    )  # fmt: skip
    render_folder(arguments.output, plan, cores(), options.say)
    print(report(arguments.output))


def _detector(arguments: argparse.Namespace) -> None:
    scenes = _scenes(arguments, not arguments.data)
    from undiagram.evaluation.dataset import annotated_samples
    from undiagram.training.detector.crops import TrainingData
    from undiagram.training.detector.trainer import CHECKPOINT_NAME, Schedule, train_detector

    samples = annotated_samples(arguments.data, "train", needs_images=True) if arguments.data else []
    data = TrainingData(scenes, tuple(sample for sample in samples if sample.image))
    steps = arguments.steps or (_FINE_TUNING_STEPS if samples else _DETECTOR_STEPS)
    schedule = Schedule(steps, arguments.batch, arguments.crop, arguments.seed)
    with options.fixed_files(arguments.output, arguments).rewritten(DETECTOR, CHECKPOINT_NAME, "detector.partial"):
        train_detector(data, arguments.output, schedule, arguments.device, cores())


def _scorers(arguments: argparse.Namespace) -> None:
    scenes = _scenes(arguments, True)
    assert scenes
    from undiagram.training.scorers.trainer import train_scorers

    if not (arguments.output / DETECTOR).is_file():
        raise argparse.ArgumentTypeError(f"{arguments.output} holds no {DETECTOR}; train the detector first")
    with options.fixed_files(arguments.output / SCORERS, arguments).rewritten("*.onnx"):
        train_scorers(scenes, arguments.output, arguments.scenes, arguments.seed, cores())


def _markers(arguments: argparse.Namespace) -> None:
    from undiagram.training.markers.trainer import train_markers
    from undiagram.training.rendered.folder import samples_in

    rendered = samples_in(arguments.rendered) if arguments.rendered else ()
    with options.fixed_files(arguments.output, arguments).rewritten(MARKERS):
        train_markers(rendered, arguments.output, arguments.count, arguments.seed)


def _tell_untrained(untrained: list[str]) -> None:
    if untrained:
        print(f"undiagram: too few examples, so the shipped models stay for: {', '.join(untrained)}", file=sys.stderr)


def _parser(arguments: argparse.Namespace) -> None:
    from undiagram.evaluation.dataset import annotated_samples
    from undiagram.training.parser.examples import annotated_examples, scene_examples
    from undiagram.training.parser.trainer import Plan, Source, train_parser

    weights, seed, use_pixels = Weights(arguments.output), f"parser {arguments.seed}", arguments.proposals == "pixels"
    sources: list[Source] = []
    if arguments.data:
        samples = annotated_samples(arguments.data, "train")
        sources += [partial(annotated_examples, weights, seed, use_pixels, sample) for sample in samples]
    if scenes := _scenes(arguments, bool(arguments.scenes or not arguments.data)):
        numbers = range(arguments.scenes or _PARSER_SCENES)
        sources += [partial(scene_examples, scenes, weights, f"{seed} {number}") for number in numbers]
    if len(sources) < _FEWEST_DIAGRAMS:
        raise argparse.ArgumentTypeError(f"training needs at least {_FEWEST_DIAGRAMS} diagrams")
    plan = Plan(_LSTM_WIDTHS[arguments.preset], arguments.sequences, arguments.seed)
    with options.fixed_files(arguments.output / PARSER, arguments).rewritten("*.onnx"):
        untrained = train_parser(sources, arguments.output, plan, cores())
    _tell_untrained(untrained)


def _warnings(arguments: argparse.Namespace) -> None:
    scenes = _scenes(arguments, True)
    assert scenes
    from undiagram.training.doubts.trainer import train_doubts

    with options.fixed_files(arguments.output / WARNINGS, arguments).rewritten("*.onnx"):
        untrained = train_doubts(scenes, arguments.output, arguments.scenes, arguments.seed, cores())
    _tell_untrained(untrained)


def _kinds(arguments: argparse.Namespace) -> None:
    pack = _pack(arguments)
    from undiagram.training.kinds.trainer import train_kinds
    from undiagram.training.rendered.folder import samples_in

    samples = samples_in(arguments.rendered)
    with options.fixed_files(arguments.output / CLASSIFIER, arguments).rewritten("*.onnx"):
        train_kinds(samples, pack, arguments.output, arguments.pictures, arguments.seed, cores())


def _writing(arguments: argparse.Namespace) -> None:
    from undiagram.detection.writing.hand_recogniser import HAND_RECOGNISER
    from undiagram.detection.writing.model import WRITING_MODEL
    from undiagram.detection.writing.word_list import WORD_LIST
    from undiagram.training.writing.printed_lines import Fonts
    from undiagram.training.writing.recogniser import train_handwriting
    from undiagram.training.writing.scripts import train_writing_model
    from undiagram.training.writing.word_list import write_word_list

    fonts, folder = Fonts(arguments.fonts), arguments.output
    folder.mkdir(parents=True, exist_ok=True)
    with options.fixed_files(folder, arguments).rewritten(HAND_RECOGNISER.name, WRITING_MODEL.name, WORD_LIST.name):
        train_handwriting(arguments.sketches, fonts, folder / HAND_RECOGNISER.name)
        train_writing_model(arguments.sketches, fonts, folder / WRITING_MODEL.name)
        write_word_list(folder / WORD_LIST.name)


def add_arguments(train: argparse.ArgumentParser) -> None:
    steps = train.add_subparsers(required=True, metavar="WHAT")

    def add_step(
        name: str, step: Callable[[argparse.Namespace], None], output: str, help: str
    ) -> argparse.ArgumentParser:
        parser = steps.add_parser(name, help=help, allow_abbrev=False)
        metavar = "FILE" if Path(output).suffix else "FOLDER"
        parser.add_argument("-o", "--output", type=Path, default=output, metavar=metavar, help="default: %(default)s")
        parser.set_defaults(run=options.guarded(step, "training", "train"))
        return parser

    assets = add_step("assets", _assets, _DEFAULT_PACK, "pack the fonts and pictures that the generator draws with")
    diagrams = add_step("diagrams", _diagrams, "runs/diagrams", "draw annotated diagrams, in AI2D's layout")
    rendered = add_step("rendered", _rendered, "runs/rendered", "draw diagrams with real renderers, or resume")
    detector = add_step("detector", _detector, "runs/weights", "train the detector, or resume")
    scorers = add_step("scorers", _scorers, "runs/weights", "fit the scorers of constituents to a trained detector")
    parser = add_step("parser", _parser, "runs/weights", "train the relationship models and the selectors")
    markers = add_step("markers", _markers, "runs/weights", "train the network that reads class and ER markers")
    kinds = add_step("kinds", _kinds, "runs/weights", "train the classifier that tells a diagram's kind")
    warnings = add_step("warnings", _warnings, "runs/weights", "fit the models that decide when to warn")
    writing = add_step("writing", _writing, "runs/writing", "train the models of handwriting and other scripts")
    writing.add_argument("sketches", type=Path, metavar="SKETCHES", help="a folder of annotated hand drawings")
    writing.add_argument("--fonts", type=Path, nargs="+", required=True, metavar="FOLDER", help="for every script")
    qa_commands.add_training(
        add_step("qa", qa_commands.train_qa, "runs/weights", "train DQA-Net, or one of its baselines"),
        add_step("vqa", qa_commands.train_vqa, "runs/weights", "train the baseline that learns from the VQA data set"),
        add_step("reader", qa_commands.train_interpreter, "runs/weights", "train the reasoner's question interpreter"),
    )

    assets.add_argument(
        "--share", type=Path, default="/usr/share", metavar="FOLDER", help="holds Debian's fonts, words and clip art"
    )
    assets.add_argument(
        "--node-modules", type=Path, default="node_modules", metavar="FOLDER", help="holds the icon sets and mxgraph"
    )
    assets.add_argument("--layouts", type=Path, metavar="FILE", help="draw.io pages, as gzipped JSON lines")
    rendered.add_argument(
        "--count", type=positive, default=1000,
        help="seeded sources for each renderer, and the most real ones (default: %(default)s)",
    )  # fmt: skip
    rendered.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    rendered.add_argument("--layouts", type=Path, metavar="FOLDER", help="holds real sources and draw.io pages")
    rendered.add_argument("--sketches", type=Path, metavar="FOLDER", help="holds annotated hand drawings")
    rendered.add_argument(
        "--node-modules", type=Path, default="runs/node_modules", metavar="FOLDER",
        help="holds the renderers from npm (default: %(default)s)",
    )  # fmt: skip
    rendered.add_argument("--only", nargs="+", default=(), metavar="RENDERER", help="default: all that are installed")
    for each in (diagrams, detector, scorers, parser, kinds, warnings):
        each.add_argument("--assets", metavar="FILE", help=f"to generate diagrams with (default: {_DEFAULT_PACK})")
        each.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    for each in (detector, parser):
        each.add_argument(
            "data", nargs="?", type=Path, metavar="DATA",
            help="a folder in AI2D's layout, to learn from instead of generated diagrams (with --assets, as well as)",
        )  # fmt: skip
    diagrams.add_argument("--count", type=positive, default=300, help="default: %(default)s")
    detector.add_argument(
        "--steps", type=positive, help=f"in all (default: {_DETECTOR_STEPS}, or {_FINE_TUNING_STEPS} with DATA)"
    )
    for each in (detector, scorers, parser, warnings):
        # Left unset, so that a command without it still resumes its own earlier files.
        each.add_argument(
            "--rendered", type=Path, default=argparse.SUPPRESS, metavar="FOLDER",
            help="from undiagram train rendered, to learn from instead of generated ones (with --assets, as well as)",
        )  # fmt: skip
    detector.add_argument("--batch", type=positive, default=6, help="crops per step (default: %(default)s)")
    detector.add_argument("--crop", type=_crop, default=384, help="side in pixels (default: %(default)s)")
    detector.add_argument("--device", choices=("cpu", "cuda"), help="default: cuda where PyTorch finds it")
    markers.add_argument("--count", type=positive, default=50_000, help="line ends to draw (default: %(default)s)")
    markers.add_argument(
        "--rendered", type=Path, metavar="FOLDER", help="from undiagram train rendered, to learn from too"
    )
    markers.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    kinds.add_argument(
        "--rendered", type=Path, default="runs/rendered", metavar="FOLDER",
        help="from undiagram train rendered (default: %(default)s)",
    )  # fmt: skip
    kinds.add_argument("--pictures", type=positive, default=600, help="how many to parse (default: %(default)s)")
    scorers.add_argument("--scenes", type=positive, default=6000, help="default: %(default)s")
    warnings.add_argument("--scenes", type=positive, default=600, help="default: %(default)s")
    parser.add_argument("--scenes", type=positive, help=f"how many to generate (default: {_PARSER_SCENES})")
    parser.add_argument(
        "--proposals", choices=options.PROPOSAL_SOURCES, default="pixels",
        help="detect DATA's constituents where it has the picture, or always simulate them (default: %(default)s)",
    )  # fmt: skip
    parser.add_argument(
        "--preset", choices=_LSTM_WIDTHS, default="small", help="DSDP-Net's size (default: %(default)s)"
    )
    parser.add_argument("--sequences", type=positive, default=100, help="sampled per diagram (default: %(default)s)")
