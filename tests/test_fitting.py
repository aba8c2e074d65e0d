"""Training on a folder in AI2D's layout, and parsing with the result."""

import shutil

import numpy as np
import onnx
import pytest
import safetensors.torch
import torch
from pictures import FLOWCHART, FLOWCHART_LINKS, png
from samples import links

import undiagram
from undiagram import InputError, RelationshipKind
from undiagram.apps.cli import main
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.evaluation.agreement import compare
from undiagram.evaluation.dataset import read_samples
from undiagram.runtime.features import FeatureMatrix
from undiagram.runtime.models import Model
from undiagram.training.detector.crops import annotated_picture, cropped
from undiagram.training.export import export_onnx
from undiagram.training.feature_sets import FeatureSet
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.rendering import compose
from undiagram.training.ground_truth.graphs import as_graph
from undiagram.training.parser.densities import write_densities
from undiagram.training.parser.dsdp_net import DsdpNet
from undiagram.weight_folders import PARSER, SHIPPED


def run(command, *paths):
    return main(command.format(*paths).split())


@pytest.fixture(scope="module")
def data(pack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    assert run("train diagrams --count 20 --assets {} -o {}", pack, folder) == 0
    return folder


def test_the_generator_draws_every_kind_of_relationship(pack):
    assets = Assets(pack)
    graphs = [as_graph(compose(assets, RandomGenerator(seed))[0], 1, 1) for seed in range(120)]
    assert {r.kind for graph in graphs for r in graph.relationships} == set(RelationshipKind)


def test_a_parser_trained_on_a_folder_parses_a_new_picture(data, tmp_path, capsys):
    folder, weights = shutil.copytree(data, tmp_path / "data"), tmp_path / "weights"
    (folder / "annotations/0.png.json").write_text("the test split is never opened")
    (folder / "ai2d_test_ids.csv").write_text("0\n")
    for number in (1, 2):
        (folder / f"images/{number}.png").unlink()
    assert run("train parser {} -o {}", folder, weights) == 0
    untrained = capsys.readouterr().err.split("the shipped models stay for:")[1]
    assert "label_alone" in untrained and "descriptor_alone" in untrained
    assert [path.name for path in weights.iterdir()] == [PARSER]
    assert {"link", "head", "dsdp", "exit", "ranking"} <= {path.stem for path in (weights / PARSER).iterdir()}
    for selector in ("dsdp", "greedy", "astar"):
        diagram = undiagram.parse(png(FLOWCHART), weights=weights, selector=selector)
        shipped = undiagram.parse(png(FLOWCHART), selector=selector)
        assert compare(diagram, shipped)[1].f1("R4 link") > 0.6
        assert diagram != shipped


def test_a_bad_annotation_stops_training_with_one_line_and_keeps_old_weights(data, tmp_path, capsys):
    folder, old = shutil.copytree(data, tmp_path / "data"), shutil.copytree(SHIPPED / PARSER, tmp_path / "w" / PARSER)
    (folder / "annotations/0.png.json").write_text("{")
    with pytest.raises(SystemExit, match="2"):
        run("train parser {} --proposals simulated -o {}", folder, old.parent)
    (message,) = capsys.readouterr().err.splitlines()
    assert "0.png.json: not JSON" in message
    assert (old / "link.onnx").read_bytes() == (SHIPPED / PARSER / "link.onnx").read_bytes()


def test_a_detector_trained_on_a_folder_starts_from_the_shipped_one(data, tmp_path):
    assert run("train detector {} --steps 3 --batch 1 --crop 128 -o {}", data, tmp_path) == 0
    diagram = undiagram.parse(png(FLOWCHART), weights=tmp_path)
    assert links(diagram) == FLOWCHART_LINKS
    assert diagram != undiagram.parse(png(FLOWCHART))


def test_training_on_generated_diagrams_goes_on_from_a_copy_of_the_shipped_detector(pack, tmp_path):
    shutil.copy(SHIPPED / "detector.onnx", tmp_path)
    for steps in (1, 2):  # the second run resumes the first
        assert run("train detector --assets {} --steps {} --batch 1 --crop 128 -o {}", pack, steps, tmp_path) == 0
        assert safetensors.torch.load_file(tmp_path / "detector.safetensors")["is_fine_tuning"]
    diagram = undiagram.parse(png(FLOWCHART), weights=tmp_path)
    assert links(diagram) == FLOWCHART_LINKS
    assert diagram != undiagram.parse(png(FLOWCHART))


def test_a_checkpoint_from_other_diagrams_is_left_alone(data, pack, tmp_path, capsys):
    assert run("train detector --assets {} --steps 1 --batch 1 --crop 64 -o {}", pack, tmp_path) == 0
    content = (checkpoint := tmp_path / "detector.safetensors").read_bytes()
    files = sorted(tmp_path.iterdir())
    with pytest.raises(SystemExit, match="2"):
        run("train detector {} -o {}", data, tmp_path)
    assert "learned from other diagrams" in capsys.readouterr().err
    assert checkpoint.read_bytes() == content
    assert sorted(tmp_path.iterdir()) == files


def test_a_crop_and_its_truth_line_up(tmp_path):
    for part in ("images", "annotations"):
        (tmp_path / part).mkdir()
    (tmp_path / "images/flow.png").write_bytes(png(FLOWCHART, dpi=200))
    undiagram.parse(tmp_path / "images/flow.png").save(tmp_path / "annotations/flow.ai2d.json")
    for rng in map(RandomGenerator, range(8)):  # some are mirrored
        pixels, targets = cropped(*annotated_picture(read_samples(tmp_path)[0], rng), rng, 256)
        on_shafts = Maps(pixels, targets.transpose(2, 0, 1)).darkest[targets[..., channels.SHAFT] > 0.8]
        assert np.quantile(on_shafts, 0.8) < 0.8


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "damaged"), ((SHIPPED / PARSER / "end.onnx").read_bytes(), "not trained for this job")],
    ids=["empty", "another"],
)
def test_an_unusable_model_is_named(tmp_path, content, cause):
    (tmp_path / PARSER).mkdir()
    (tmp_path / PARSER / "link.onnx").write_bytes(content)
    with pytest.raises(InputError, match=rf"\A.*link\.onnx: .*{cause}.*\Z"):
        undiagram.parse(png(FLOWCHART), weights=tmp_path)


@pytest.mark.parametrize("name", [*list(RelationshipKind)[:6], "exit", "ranking"])
def test_each_shipped_forest_has_100_trees(name):
    (forest,) = onnx.load(SHIPPED / PARSER / f"{name}.onnx").graph.node
    assert len({tree for a in forest.attribute if a.name == "nodes_treeids" for tree in a.ints}) == 100


def test_densities_learn_position_and_ignore_a_useless_feature(tmp_path):
    features = np.random.default_rng(0).random((400, 2), np.float32)
    targets = np.column_stack([features[:, 0] < 0.2, features[:, 0] > 0.8]).astype(np.float32)
    write_densities(FeatureSet("kde", FeatureMatrix(("x", "noise"), features), targets, ("low", "high")), 0, tmp_path)
    probabilities = Model(tmp_path / "kde.onnx")(np.array([[0.05, 0.5], [0.5, 0.5], [0.95, 0.5], [0.05, 1.5]]))
    assert np.allclose(probabilities, [[1, 0], [0, 0], [0, 1], [1, 0]], atol=0.1)


@pytest.mark.parametrize("steps", [1, 40])
def test_the_papers_network_exports_for_any_length(tmp_path, steps):
    torch.manual_seed(0)
    network, sequence = DsdpNet(100, 512), torch.rand(steps, 100)
    export_onnx(network, torch.zeros(5, 100), {0: "steps"}, tmp_path / "dsdp.onnx")
    assert np.allclose(Model(tmp_path / "dsdp.onnx")(sequence.numpy()), network(sequence).detach(), atol=1e-5)
