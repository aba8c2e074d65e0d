"""Random forests, fitted by scikit-learn and written as ONNX."""

from pathlib import Path
from typing import Any

from skl2onnx import to_onnx
from sklearn.ensemble import RandomForestRegressor

from undiagram.training.export import save_onnx
from undiagram.training.feature_sets import FeatureSet

_TREES = 100
_MOST_LEAVES = 128  # keeps a forest near 1 MB
_MOST_ROWS_PER_TREE = 40_000


def write_forest(feature_set: FeatureSet, seed: int, folder: Path) -> None:
    """On targets of 0 and 1, a regressor splits as a classifier does and predicts its probability."""
    forest = RandomForestRegressor(
        _TREES,
        max_features=0.2,
        min_samples_leaf=5,
        max_leaf_nodes=_MOST_LEAVES,
        max_samples=min(len(feature_set.features), _MOST_ROWS_PER_TREE),
        random_state=seed % 2**32,
    )
    fit_and_save(forest, feature_set, folder)


def fit_and_save(forest: Any, feature_set: FeatureSet, folder: Path) -> None:
    features = feature_set.features.values
    forest.fit(features, feature_set.targets[:, 0])
    model = to_onnx(forest, features[:1], feature_set.model_name, target_opset={"": 17, "ai.onnx.ml": 3})
    save_onnx(model, feature_set.path_in(folder), feature_set.metadata)
