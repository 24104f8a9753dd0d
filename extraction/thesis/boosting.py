"""The thesis's XGBoost, which tags each word alone, on its features or on their principal components."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from extraction.model_files import open_arrays
from extraction.retrieval import TAGS
from extraction.thesis.features import COLUMNS, Sentence
from geo.errors import InputError


@dataclass(frozen=True)
class Boosted:
    booster: Any
    mean: np.ndarray
    components: np.ndarray  # without PCA, the identity

    @classmethod
    def load(cls, path: Path) -> "Boosted":
        xgboost = import_xgboost()
        with open_arrays(path) as arrays:
            booster = xgboost.Booster(model_file=bytearray(arrays["trees"].tobytes()))
            components = arrays["components"].reshape(COLUMNS, booster.num_features())
            return cls(booster, arrays["mean"].reshape(COLUMNS), components)

    def arrays(self) -> Mapping[str, np.ndarray]:
        trees = np.frombuffer(self.booster.save_raw("ubj"), dtype=np.uint8)
        return {"trees": trees, "mean": self.mean, "components": self.components}

    def probabilities(self, sentences: Sequence[Sentence]) -> np.ndarray:
        return self.booster.inplace_predict((_matrix(sentences) - self.mean) @ self.components)


def fit_boosted(
    sentences: Sequence[Sentence], *, depth: int = 6, eta: float = 0.1, rounds: int = 250, components: int = 0
) -> Boosted:
    """With `components`, PCA comes first."""
    xgboost, matrix = import_xgboost(), _matrix(sentences)
    mean, axes = np.zeros(COLUMNS, dtype=np.float32), np.eye(COLUMNS, dtype=np.float32)
    if components:
        from sklearn.decomposition import PCA

        pca = PCA(min(components, len(matrix)), svd_solver="full").fit(matrix)
        mean, axes = pca.mean_, pca.components_.T
    tags = [TAGS.index(tag) for sentence in sentences for tag in sentence.tags]
    settings = {"objective": "multi:softprob", "num_class": len(TAGS), "max_depth": depth, "eta": eta, "max_bin": 64}
    return Boosted(xgboost.train(settings, xgboost.DMatrix((matrix - mean) @ axes, tags), rounds), mean, axes)


def import_xgboost() -> ModuleType:
    try:
        import xgboost
    except ImportError as error:
        raise InputError(
            "This tagger needs XGBoost, which is not installed. Install the `xgboost` extra (in the project's "
            "folder: pip install '.[xgboost]'), or choose another tagger."
        ) from error
    return xgboost


def _matrix(sentences: Sequence[Sentence]) -> np.ndarray:
    return np.vstack([sentence.features for sentence in sentences]).astype(np.float32)
