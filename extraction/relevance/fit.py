"""Fit a linear SVM for each topic, and choose its cutoff by cross-validation."""

import zlib
from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.svm import LinearSVC

from extraction.article import Article
from extraction.relevance.features import hashed_features
from extraction.relevance.topics import NEUTRAL, TopicModel, central_margins, to_scores
from extraction.relevance.words import words_of

# The Glasgow list of 318 words, less one that is a crime here.
STOP_WORDS = frozenset(word.encode() for word in ENGLISH_STOP_WORDS - {"fire"})
FOLDS = 5

_COST = 0.1
_CUTOFFS = np.arange(50, 951, 10)
_NEAR_BEST = 0.02


class Judged(NamedTuple):
    """An article is a negative example for every topic that is not named here."""

    article: Article
    central: Set[str] = frozenset()
    relevant: Set[str] = frozenset()
    unknown: Set[str] = frozenset()
    reports: bool | None = None  # whether it is a news report of some incident
    weight: float = 1.0
    group: str = ""  # articles of one group stay on one side of a split


class Fitted(NamedTuple):
    model: TopicModel
    held_out_scores: np.ndarray  # for each article and topic, from SVMs that did not see the article


def fit_topics(judged: Sequence[Judged], names: Sequence[str], kept: Set[bytes], *, sharpen: bool = False) -> Fitted:
    """Only the words and entities in `kept` are learned.

    `sharpen` scales each feature by how far it leans to the topic, without which a few examples teach little.
    """
    features = hashed_features([words_of(item.article) for item in judged], STOP_WORDS, kept=kept)
    buckets, columns = np.unique(features.buckets, return_inverse=True)
    places = (features.articles.astype(np.int32), columns.astype(np.int32))
    matrix = sparse.csr_array((features.values, places), shape=(len(judged), len(buckets)))
    targets, weights = _targets(judged, names), np.array([item.weight for item in judged])

    def fit(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([_svm(matrix[rows], target[rows], weights[rows], sharpen) for target in targets])

    folds = _folds(judged)
    margins = np.zeros((len(judged), len(targets)))
    for fold in np.unique(folds):
        svms = fit(folds != fold)
        margins[folds == fold] = matrix[folds == fold] @ svms[:-1] + svms[-1]
    scores = to_scores(central_margins(margins, len(names)))
    cutoffs = np.array([_best_cutoff(scores[:, topic], targets[topic], weights) for topic in range(len(names))])
    svms = fit(folds >= 0)
    return Fitted(TopicModel(list(names), cutoffs, buckets, svms[:-1], svms[-1], STOP_WORDS), scores)


def frequent_terms(articles: Sequence[Article], at_least: int) -> set[bytes]:
    """The words and entities found in that many articles."""
    counts = Counter(term for words in map(words_of, articles) for term in words.whole | words.entities)
    return {term for term, count in counts.items() if count >= at_least}


def _targets(judged: Sequence[Judged], names: Sequence[str]) -> np.ndarray:
    """A row for each SVM: 1 for a positive example, -1 for a negative one, 0 where it is not known."""
    central = [[1 if name in item.central else -(name not in item.unknown) for item in judged] for name in names]
    relevant = [[name in item.relevant for item in judged] for name in names]
    reports = [0 if item.reports is None else 1 if item.reports else -1 for item in judged]
    return np.array([*central, *np.where(relevant, 1, central), *([reports] if any(reports) else [])])


def _folds(judged: Sequence[Judged]) -> np.ndarray:
    """Groups are dealt out in turn, like with like, so that even a few positives spread over the folds."""
    keys = [item.group or item.article.id for item in judged]
    kinds = {key: (item.weight, sorted(item.central)) for key, item in zip(keys, judged, strict=True)}
    ordered = sorted(kinds, key=lambda key: (kinds[key], zlib.crc32(key.encode())))
    fold_of = {key: position % FOLDS for position, key in enumerate(ordered)}
    return np.array([fold_of[key] for key in keys])


def _svm(matrix: sparse.csr_array, target: np.ndarray, weights: np.ndarray, sharpen: bool) -> np.ndarray:
    """The weights, with the bias last."""
    if not (target > 0).any() or not (target < 0).any():
        return np.append(np.zeros(matrix.shape[1]), 1.0 if (target > 0).any() else -1.0)
    scale = _leaning(matrix, target) if sharpen else np.ones(matrix.shape[1])
    known = target != 0
    svm = LinearSVC(C=_COST, class_weight="balanced", dual=False, tol=1e-3)
    svm.fit(matrix[known] @ sparse.diags_array(scale), target[known], sample_weight=weights[known])
    return np.append(svm.coef_[0] * scale, svm.intercept_)


def _leaning(matrix: sparse.csr_array, target: np.ndarray) -> np.ndarray:
    """The share of positives that have a feature, times the log of how much rarer it is among the negatives."""
    present = (matrix != 0).astype(float)
    positive = present[target > 0].mean(axis=0)
    negative = (present[target < 0].sum(axis=0) + 1) / ((target < 0).sum() + 2)
    return 1 + 4 * positive * np.log(np.maximum(positive / negative, 1))


def _best_cutoff(scores: np.ndarray, target: np.ndarray, weights: np.ndarray) -> int:
    """The middle one of the cutoffs that come close to the best F-score: the very best is partly luck."""
    found = (scores >= _CUTOFFS[:, None]) * weights
    f_scores = 2 * found @ (target > 0) / np.maximum(found @ (target != 0) + weights @ (target > 0), 1)
    return int(np.median(_CUTOFFS[f_scores >= f_scores.max() - _NEAR_BEST])) if f_scores.any() else NEUTRAL
