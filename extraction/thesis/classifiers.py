"""The thesis's two classifiers: a linear-chain CRF, and XGBoost on each word alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from extraction.addresses.spans import TAGS
from extraction.errors import ExtractionError
from extraction.model_files import open_arrays
from extraction.thesis.word_features import COLUMNS, VALUES, Sentence

_ATTRIBUTES = np.array([str(number) for number in range(COLUMNS * VALUES)], dtype=object).reshape(COLUMNS, VALUES)
_ITERATIONS = 60
_NEVER = -50.0


@dataclass(frozen=True)
class Chain:
    weights: np.ndarray  # by column, value and tag
    transitions: np.ndarray

    @classmethod
    def load(cls, path: Path) -> "Chain":
        with open_arrays(path) as arrays:
            weights = arrays["weights"].astype(float).reshape(COLUMNS, VALUES, len(TAGS))
            return cls(weights, arrays["transitions"].astype(float).reshape(len(TAGS), len(TAGS)))

    def arrays(self) -> Mapping[str, np.ndarray]:
        return {"weights": self.weights, "transitions": self.transitions}

    def probabilities(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """Marginals by the forward-backward algorithm, all the sentences advancing together."""
        columns = np.vstack([sentence.features for sentence in sentences]).T
        scores = sum(weights.take(column, axis=0) for weights, column in zip(self.weights, columns, strict=True))
        odds, moves = np.exp(scores - np.max(scores, axis=1, keepdims=True)), np.exp(self.transitions)
        lengths = np.array([len(sentence.tokens) for sentence in sentences])
        starts = np.cumsum(lengths) - lengths
        steps = [starts[lengths > step] + step for step in range(1, lengths.max())]
        forward, backward = odds.copy(), np.ones_like(odds)
        for here in steps:
            forward[here] = _shares(forward[here - 1] @ moves * odds[here])
        for here in reversed(steps):
            backward[here - 1] = _shares(backward[here] * odds[here] @ moves.T)
        return _shares(forward * backward)


def crfsuite_items(sentence: Sentence) -> list[list[str]]:
    """The sentence as sklearn-crfsuite takes it: the name of each feature that is not zero."""
    names = _ATTRIBUTES[np.arange(COLUMNS), sentence.features]
    return [row[present].tolist() for row, present in zip(names, sentence.features > 0, strict=True)]


def fit_crfsuite(sentences: Sequence[Sentence], *, l1: float = 0.1, l2: float = 0.1) -> Any:
    from sklearn_crfsuite import CRF

    crf = CRF(algorithm="lbfgs", c1=l1, c2=l2, max_iterations=_ITERATIONS, all_possible_transitions=True)
    return crf.fit(map(crfsuite_items, sentences), [sentence.tags for sentence in sentences])


def fit_chain(sentences: Sequence[Sentence], *, l1: float = 0.1, l2: float = 0.1) -> Chain:
    crf = fit_crfsuite(sentences, l1=l1, l2=l2)
    weights = np.zeros((COLUMNS, VALUES, len(TAGS)))
    weights[0, :, [tag not in crf.classes_ for tag in TAGS]] = _NEVER
    for (attribute, tag), weight in crf.state_features_.items():
        weights[*divmod(int(attribute), VALUES), TAGS.index(tag)] = weight
    transitions = [[crf.transition_features_.get((before, after), 0.0) for after in TAGS] for before in TAGS]
    return Chain(weights, np.array(transitions))


def _shares(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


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
        raise ExtractionError(
            "This tagger needs XGBoost, which is not installed. Install the `xgboost` extra (in the project's "
            "folder: pip install '.[xgboost]'), or choose another tagger."
        ) from error
    return xgboost


def _matrix(sentences: Sequence[Sentence]) -> np.ndarray:
    return np.vstack([sentence.features for sentence in sentences]).astype(np.float32)
