"""Models say what they take and give, so that trained weights outlast changes to the features."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pictures import FLOWCHART, FLOWCHART_LINKS, image, png
from samples import drawn, links

import undiagram
from undiagram import InputError
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.questions import interpreter, tokens
from undiagram.detection.detector import predict_maps
from undiagram.drawing import channels
from undiagram.runtime.features import FeatureMatrix, named
from undiagram.runtime.models import Model, Models
from undiagram.runtime.signatures import Signature
from undiagram.selection import SELECTOR_NAMES
from undiagram.training.detector.network import Detector
from undiagram.training.export import import_detector, save_onnx
from undiagram.weight_folders import DETECTOR, PARSER, SCORERS, SHIPPED

SAVED = Path(__file__).parent / "saved"
SCORING_MODELS = sorted([*SHIPPED.glob(f"{SCORERS}/*.onnx"), *SHIPPED.glob(f"{PARSER}/*.onnx")])


def copy_with(source, folder, metadata):
    (path := folder / source.relative_to(SHIPPED)).parent.mkdir(exist_ok=True)
    save_onnx(onnx.load(source), path, metadata)
    return path


@pytest.mark.parametrize("version", [1, 2])
def test_saved_weights_parse_the_same_after_features_are_inserted_and_reordered(version, tmp_path, monkeypatch):
    zipfile.ZipFile(SAVED / f"weights-version-{version}.zip").extractall(tmp_path)

    def parses():
        return [undiagram.parse(png(FLOWCHART), weights=tmp_path, selector=selector) for selector in SELECTOR_NAMES]

    before, score, changed = parses(), Models.__call__, set()

    def with_other_features(self, model_name, features, *rest):
        changed.add(model_name)
        inserted = FeatureMatrix(("inserted",), np.full((len(features), 1), 1e6))
        return score(self, model_name, inserted | FeatureMatrix(features.names[::-1], features.values[:, ::-1]), *rest)

    monkeypatch.setattr(Models, "__call__", with_other_features)
    assert parses() == before
    assert all(links(diagram) == FLOWCHART_LINKS for diagram in before)
    assert changed >= {"blob", "route", "arrow", "end", "link", "dsdp", "exit", "ranking"}


@pytest.mark.parametrize("path", SCORING_MODELS, ids=lambda path: path.stem)
def test_a_shipped_model_records_a_name_for_each_column(path):
    model = Model(path)
    assert model.metadata == model.signature.metadata
    assert model(np.zeros((3, len(model.signature.features)))).shape == (3, len(model.signature.outputs))


def test_version_1_has_a_name_for_each_column_of_its_saved_models(tmp_path):
    zipfile.ZipFile(SAVED / "weights-version-1.zip").extractall(tmp_path)
    assert len(models := list(map(Model, tmp_path.rglob("*.onnx")))) == 19
    for model in models:
        assert not model.metadata
        assert model(np.zeros((3, len(model.signature.features)))).shape == (3, len(model.signature.outputs))


def test_a_feature_that_is_no_longer_computed_is_named_with_its_file(tmp_path):
    source = SHIPPED / PARSER / "link.onnx"
    signature = Model(source).signature
    path = copy_with(source, tmp_path, Signature(("retired", *signature.features[1:]), signature.outputs).metadata)
    with pytest.raises(InputError) as raised:
        undiagram.parse(png(FLOWCHART), weights=tmp_path)
    (message,) = str(raised.value).splitlines()
    assert message.startswith(f"{path}: the model takes the feature 'retired'")


def test_a_model_of_another_job_with_the_same_features_is_refused(tmp_path):
    (tmp_path / PARSER).mkdir()
    shutil.copy(SHIPPED / PARSER / "pointer.onnx", tmp_path / PARSER / "link.onnx")
    with pytest.raises(InputError, match=r"link\.onnx: the model has no output 'link'"):
        undiagram.parse(png(FLOWCHART), weights=tmp_path)


@given(st.permutations(channels.SHAPE_NAMES))
def test_outputs_come_in_the_order_that_they_are_asked_for(order):
    names = Signature.of("shape", {}).features
    features, models = FeatureMatrix(names, np.linspace(0, 1, len(names))[None]), Models(SHIPPED / SCORERS)
    expected = named("{}", channels.SHAPE_NAMES, models("shape", features, (), channels.SHAPE_NAMES)[0])
    assert named("{}", tuple(order), models("shape", features, (), tuple(order))[0]) == expected


@pytest.mark.parametrize("metadata", [{}, Signature((), channels.NAMES).metadata], ids=["version 1", "version 2"])
def test_a_detectors_channels_are_picked_by_name(metadata, tmp_path, monkeypatch):
    assert Model(SHIPPED / DETECTOR).metadata["outputs"].split() == list(channels.NAMES)
    path, pixels = copy_with(SHIPPED / DETECTOR, tmp_path, metadata), np.asarray(image("a -> b"))
    monkeypatch.setattr("undiagram.detection.detector.with_long_lines", lambda maps: maps)  # it needs the true order
    before = predict_maps(Model(path), pixels).values
    monkeypatch.setattr(channels, "NAMES", channels.NAMES[::-1])
    assert np.array_equal(predict_maps(Model(path), pixels).values, before[::-1])
    monkeypatch.setattr(channels, "NAMES", ("inserted", *channels.NAMES))
    with pytest.raises(InputError, match=r"detector\.onnx: the model has no output 'inserted'"):
        predict_maps(Model(path), pixels)


def test_a_detector_with_a_new_channel_starts_from_the_weights_of_the_others(monkeypatch):
    import_detector(SHIPPED / DETECTOR, shipped := Detector())
    monkeypatch.setattr(channels, "NAMES", ("inserted", *channels.NAMES))
    monkeypatch.setattr(channels, "COUNT", channels.COUNT + 1)
    import_detector(SHIPPED / DETECTOR, larger := Detector())
    assert torch.equal(larger.head.weight[1:], shipped.head.weight)


@pytest.mark.parametrize("saved", ["answering-version-1.zip", None], ids=["version 1", "shipped"])
def test_an_interpreter_keeps_working_after_a_flag_is_inserted(saved, tmp_path, monkeypatch):
    if saved:
        zipfile.ZipFile(SAVED / saved).extractall(tmp_path)
    path = (tmp_path if saved else SHIPPED) / "answering/reader.onnx"
    names = Knowledge(drawn("Grass > Rabbit; Rabbit > Fox")).names
    before, encoded = (
        interpreter.Interpreter(path).interpret("What comes after Rabbit?", names),
        tokens.Vocabulary.encoded,
    )
    monkeypatch.setattr(interpreter, "TOKEN_FEATURES", ("inserted", *tokens.TOKEN_FEATURES))
    monkeypatch.setattr(tokens.Vocabulary, "encoded", lambda *arguments: np.insert(encoded(*arguments), 0, 1, axis=1))
    assert interpreter.Interpreter(path).interpret("What comes after Rabbit?", names) == before
    assert (before[0].operation, before[0].a) == ("next", ("Rabbit",))
    monkeypatch.setattr(interpreter, "TOKEN_FEATURES", tokens.TOKEN_FEATURES[:-1])
    with pytest.raises(InputError, match=r"reader\.onnx: the model takes the feature 'is_capitalised'"):
        interpreter.Interpreter(path)


def test_an_interpreter_that_gives_an_unknown_attribute_is_refused(tmp_path):
    metadata = Model(source := SHIPPED / "answering/reader.onnx").metadata
    path = copy_with(source, tmp_path, metadata | {"heads": metadata["heads"].replace('"negated"', '"mood"')})
    with pytest.raises(InputError, match=r"reader\.onnx: the model gives the attribute 'mood'"):
        interpreter.Interpreter(path)


def test_rows_line_up_by_name():
    assert FeatureMatrix.from_rows([{"a": 1, "b": 2}, {"b": 4, "a": 3}]).values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("names", [("a", "a"), ("a b",), ("",)])
def test_training_refuses_names_that_could_not_be_told_apart(names):
    with pytest.raises(ValueError, match="distinct words"):
        _ = Signature(names, ("score",)).metadata
