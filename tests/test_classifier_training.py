"""Refitting the classifier of kinds."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pictures import FLOWCHART, png
from PIL import Image
from test_classifier import CLASSES

import undiagram
from undiagram.apps.cli import main
from undiagram.kinds.classifier.features import bounded, features_without_rules
from undiagram.kinds.classifier.rules import rule_features
from undiagram.kinds.classifier.summary import Summary
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds import trainer
from undiagram.training.kinds.faults import with_faults
from undiagram.training.kinds.invented.mix import invented
from undiagram.training.rendered.sample import Origin, Sample


def features(summary):
    return features_without_rules(summary) | rule_features(bounded(summary))


@given(st.integers())
def test_any_summary_has_the_same_finite_features(seed):
    rng = RandomGenerator(seed)
    found, empty = features(with_faults(*invented(rng), rng)), features(Summary(1, [], [], []))
    assert list(found) == list(empty)
    assert np.isfinite([*found.values(), *empty.values()]).all()


def test_the_command_fits_a_classifier_that_parsing_uses(pack, tmp_path, monkeypatch):
    (folder := tmp_path / "rendered" / "others").mkdir(parents=True)
    blank = Sample(origin=Origin(renderer="others", name="blank", licence="Apache-2.0"), kind="none", size=(90, 60))
    (folder / "blank.json").write_text(blank.model_dump_json())
    Image.new("RGB", blank.size, "white").save(folder / "blank.png")
    monkeypatch.setattr(trainer, "_ROWS_PER_PICTURE", 150)
    monkeypatch.setattr("undiagram.apps.train_command.cores", lambda: 1)
    weights = tmp_path / "weights"
    places = ["--rendered", str(folder.parent), "--assets", str(pack), "-o", str(weights)]
    assert main(["train", "kinds", *places, "--pictures", "6"]) == 0
    assert sorted(path.name for path in weights.glob("kinds/*.onnx")) == ["kind.onnx", "kind_alone.onnx"]
    assert [undiagram.parse(png(each), weights=weights).kind for each in (FLOWCHART, CLASSES)] == ["flow", "class"]
