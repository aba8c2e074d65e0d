"""Trains the scorers on what the detector really reports for generated scenes.

Each scorer's input depends on the scorers before it. So scenes come in rounds: a round is parsed
with the scorers so far (with the truth, where one is missing), and then all of them are fitted again.
"""

import math
import multiprocessing
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from tqdm import tqdm

from undiagram.detection.constituents import find_constituents
from undiagram.detection.frame import on_light_paper
from undiagram.detection.geometry import Array
from undiagram.detection.maps import Maps
from undiagram.detection.runtime import Model, Scorers
from undiagram.relations.proposal import propose
from undiagram.training.examiner import Examiner, simulated_lines
from undiagram.training.export import export_onnx
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.dice import Dice
from undiagram.training.generator.rendering import generate
from undiagram.training.scorer_network import fit_scorer

_ROUND_ENDS = (0.02, 0.06, 0.2, 1.0)  # as shares of all scenes
_ROUNDS_REMEMBERED = 2
_MOST_PIXELS = 1_300_000  # larger scenes cost more than they teach
_MOST_ROWS_PER_SCENE = 200

_Lesson = tuple[str, Array, Array]  # question, features, right answers


class _RecordingJudge:
    def __init__(self, examiner: Examiner, scorers: Scorers, dice: Dice) -> None:
        self._examiner, self._scorers, self._dice = examiner, scorers, dice
        self.lessons: list[_Lesson] = []

    def __call__(self, question: str, features: Array, subjects: Sequence[Any]) -> Array:
        answers = self._examiner.answer(question, subjects)
        rows = self._dice.arrays().permutation(len(answers))[:_MOST_ROWS_PER_SCENE]
        self.lessons.append((question, features[rows].astype(np.float32), answers[rows]))
        return self._scorers(question, features, subjects) if question in self._scorers else answers


@cache
def _tools(pack: Path, folder: Path, round_number: int) -> tuple[Assets, Model, Scorers]:
    cv2.setNumThreads(1)
    return Assets(pack), Model(folder / "detector.onnx", threads=1), Scorers(folder / "scorers")


def _study(pack: Path, folder: Path, round_number: int, seed: str) -> list[_Lesson]:
    assets, detector, scorers = _tools(pack, folder, round_number)
    rendering, dice = generate(assets, seed), Dice(f"{seed} reading")
    if rendering.pixels[..., 0].size > _MOST_PIXELS:
        return []
    lines = simulated_lines(rendering.scene, dice)
    judge = _RecordingJudge(Examiner(rendering.scene, lines), scorers, dice)
    propose(find_constituents(Maps.detect(detector, on_light_paper(rendering.pixels)), list(lines), judge), judge)
    return judge.lessons


def _fit(folder: Path, seed: int, lesson: _Lesson) -> None:
    torch.set_num_threads(1)
    question, features, answers = lesson
    network = fit_scorer(torch.from_numpy(features), torch.from_numpy(answers), seed)
    export_onnx(network, torch.from_numpy(features[:1]), {0: "subjects"}, folder / "scorers" / f"{question}.onnx")


def _by_question(lessons: list[_Lesson]) -> list[_Lesson]:
    groups = defaultdict(list)
    for question, features, answers in lessons:
        groups[question].append((features, answers))
    return [
        (question, np.vstack([f for f, _ in group]), np.vstack([a for _, a in group]))
        for question, group in groups.items()
    ]


def train_scorers(pack: Path, folder: Path, scenes: int, seed: int, processes: int) -> None:
    """Fit scorers to ``folder/detector.onnx`` and write them to ``folder/scorers``, starting from any there."""
    (folder / "scorers").mkdir(exist_ok=True)
    remembered: deque[list[_Lesson]] = deque(maxlen=_ROUNDS_REMEMBERED)
    stops = [math.ceil(share * scenes) for share in _ROUND_ENDS]
    with (
        ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool,
        tqdm(total=scenes, unit="scene", mininterval=2) as progress,
    ):
        for round_number, (start, stop) in enumerate(zip([0, *stops], stops, strict=False)):
            seeds = [f"scorers {seed} {number}" for number in range(start, stop)]
            remembered.append([])
            for lessons in pool.map(partial(_study, pack, folder, round_number), seeds):
                remembered[-1] += lessons
                progress.update()
            list(
                pool.map(
                    partial(_fit, folder, seed), _by_question([lesson for lessons in remembered for lesson in lessons])
                )
            )
