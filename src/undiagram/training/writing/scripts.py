"""Trains the model that tells print, handwriting and unknown scripts apart."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from undiagram import geometry
from undiagram.detection.ocr import Ocr
from undiagram.detection.writing.model import sampled, step_features
from undiagram.geometry import Array
from undiagram.training.writing.handwritten_lines import lettered_pages, pixels_of
from undiagram.training.writing.printed_lines import KNOWN, UNKNOWN, Fonts, phrase, symbols

_LINES, _HANDWRITTEN, _STEPS_PER_LINE = 5000, 1400, 12
_STATE_SIZE = 120  # of the recogniser; the features have no more dimensions than that

_PRINTED, _BY_HAND, _UNKNOWN_SCRIPT = range(3)  # in the order of Chances
Sample = tuple[Array, Array, int]  # pixels, the quad of a line, and one of those


def _in_print(random: Random, fonts: Fonts) -> Iterator[Sample]:
    for _ in range(_LINES):
        language = random.choice(UNKNOWN if (is_unknown := random.random() < 0.48) else KNOWN)
        text, is_turned = phrase(random, language), not is_unknown and random.random() < 0.08
        if not is_unknown and random.random() < 0.3:
            text = symbols(random)
        if line := fonts.line(random, text):
            yield line[0], np.roll(line[1], 2 * is_turned, axis=0), _UNKNOWN_SCRIPT if is_unknown else _PRINTED


def _by_hand(random: Random, sketches: Path) -> Iterator[Sample]:
    """Words, and shapes and arrows that the text finder might take for words."""
    pages = lettered_pages(sketches)
    for page in random.sample(pages, min(len(pages), _HANDWRITTEN // 20)):
        pixels = pixels_of(sketches, page)
        boxes = [word["box"] for word in random.choices(page["words"], k=18)]
        boxes += [shape["box"] for shape in random.choices(page["shapes"], k=2)]
        for box in boxes:
            longer = (box[0], box[1], box[2] + random.choice((0, 0, 60)), box[3])
            yield pixels, geometry.corners(geometry.grown(longer, random.uniform(0, 6))), _BY_HAND


def _examples(sketches: Path, fonts: Fonts) -> tuple[Array, Array]:
    """The features of some steps of each line, and its label."""
    ocr, random = Ocr(), Random(0)
    features, labels = [], []
    for samples in (_by_hand(random, sketches), _in_print(random, fonts)):
        for pixels, quad, label in samples:
            steps = step_features(sampled(ocr.probabilities(pixels, quad)))
            features.append(steps[np.linspace(0, len(steps) - 1, _STEPS_PER_LINE).round().astype(int)])
            labels.append(label)
    return np.array(features), np.array(labels)


def _fitted(features: Array, labels: Array) -> dict[str, Array]:
    steps = features.reshape(-1, features.shape[2])
    whitening = PCA(_STATE_SIZE, whiten=True, random_state=0).fit(steps)
    network = MLPClassifier((64,), alpha=0.05, batch_size=512, learning_rate_init=0.003, max_iter=15, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is stopped early on purpose
        network.fit(whitening.transform(steps), labels.repeat(_STEPS_PER_LINE))
    hidden = whitening.components_.T / np.sqrt(whitening.explained_variance_) @ network.coefs_[0]
    return {
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - whitening.mean_ @ hidden,
        "output": network.coefs_[1],
        "output_bias": network.intercepts_[1],
    }


def train_writing_model(sketches: Path, fonts: Fonts, path: Path) -> None:
    layers = {name: values.astype(np.float32) for name, values in _fitted(*_examples(sketches, fonts)).items()}
    np.savez(path, allow_pickle=False, **layers)
