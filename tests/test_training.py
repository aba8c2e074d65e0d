import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st
from pictures import FLOWCHART, png

import undiagram
from undiagram.apps.cli import main
from undiagram.detection.detector import predict_maps
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.linking.tracing.routes import find_ends
from undiagram.runtime.models import Model
from undiagram.training.detector import trainer
from undiagram.training.detector.crops import TrainingData, cropped
from undiagram.training.detector.targets import paint_targets
from undiagram.training.detector.trainer import CHECKPOINT_NAME, Schedule, train_detector
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.rendering import generate
from undiagram.training.scenes import Scenes
from undiagram.weight_folders import SHIPPED


@given(seed=st.integers())
def test_a_seed_always_draws_the_same_scene(pack, seed):
    first, second = (generate(Assets(pack), str(seed)) for _ in range(2))
    assert np.array_equal(first.pixels, second.pixels)
    targets = paint_targets(first.scene, 128, 128)
    assert np.isfinite(targets).all()
    assert np.array_equal(targets, paint_targets(second.scene, 128, 128))


@given(seed=st.integers())
def test_cropping_leaves_the_truth_where_it_was(pack, seed):
    pixels, truth = Scenes(pack).draw(str(seed))
    boxes = [part.box for part in (*truth.blobs, *truth.texts)]
    cropped(pixels, truth, RandomGenerator(seed), 64)
    assert np.allclose([part.box for part in (*truth.blobs, *truth.texts)], boxes)


def test_painted_heads_decode_to_the_true_tips(pack):
    scenes = (generate(Assets(pack), str(seed)) for seed in range(20))
    rendering = next(each for each in scenes if sum(arrow.heads[1] for arrow in each.scene.arrows) > 3)
    targets = paint_targets(rendering.scene, *rendering.pixels.shape[:2])
    maps = Maps(rendering.pixels, np.ascontiguousarray(targets.transpose(2, 0, 1)[: channels.COUNT]))
    heads = np.array([end.point for end in find_ends(maps) if end.is_head])
    tips = np.array([arrow.path[-1] for arrow in rendering.scene.arrows if arrow.heads[1]])
    assert np.median(np.linalg.norm(tips[:, None] - heads, axis=-1).min(1)) < 1


def test_interrupted_training_resumes_to_the_same_weights(pack, tmp_path, monkeypatch):
    schedule, real_factor = Schedule(steps=4, batch=2, crop=64, seed=1), trainer._learning_rate_factor
    train_detector(TrainingData(Scenes(pack)), tmp_path / "whole", schedule, "cpu", 1)

    def interrupted_factor(step, steps):
        if step == 3:
            raise KeyboardInterrupt
        return real_factor(step, steps)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "_STEPS_PER_CHECKPOINT", 2)
        patch.setattr(trainer, "_learning_rate_factor", interrupted_factor)
        train_detector(TrainingData(Scenes(pack)), tmp_path / "resumed", schedule, "cpu", 1)
    assert safetensors.torch.load_file(tmp_path / "resumed" / CHECKPOINT_NAME)["step"] == 2
    train_detector(TrainingData(Scenes(pack)), tmp_path / "resumed", schedule, "cpu", 1)
    whole, resumed = (safetensors.torch.load_file(tmp_path / run / CHECKPOINT_NAME) for run in ("whole", "resumed"))
    torch.testing.assert_close(resumed, whole)


def test_the_command_writes_a_detector_for_any_size(pack, tmp_path):
    assert (
        main(
            [
                "train",
                "detector",
                "--assets",
                str(pack),
                "-o",
                str(tmp_path),
                "--steps",
                "2",
                "--batch",
                "2",
                "--crop",
                "64",
            ]
        )
        == 0
    )
    maps = predict_maps(Model(tmp_path / "detector.onnx"), np.zeros((90, 150, 3), np.uint8))
    assert maps.values.shape == (channels.COUNT, 24, 40)


def test_scorers_trained_from_nothing_find_links(pack, tmp_path):
    (tmp_path / "detector.onnx").write_bytes((SHIPPED / "detector.onnx").read_bytes())
    assert main(["train", "scorers", "--assets", str(pack), "-o", str(tmp_path), "--scenes", "60"]) == 0
    assert len(undiagram.parse(png(FLOWCHART), weights=tmp_path).edges) >= 4


def test_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.rglob("*.onnx")) < 36_000_000
