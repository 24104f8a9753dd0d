"""Logistic regression in which several answers may be right: it maximises their summed probability."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from extraction.linear import Features, Linear

_MIN_ARTICLES = 3
_WORD = re.compile("[a-z]+")


class Case(NamedTuple):
    article: str
    rows: Sequence[Features]  # one for a classifier; one for each candidate of a choice
    right: Sequence[bool]  # for each class, or for each candidate
    weight: float = 1.0


def fit_linear(
    cases: Sequence[Case],
    classes: Sequence[str],
    *,
    rare: Set[str],
    penalty: float,
    scales: Mapping[str, float] | None = None,
) -> Linear:
    """A choice has the one class "score". A group with a scale under 1 is held closer to zero."""
    features = _frequent_features(cases, rare)
    matrix = _matrix(cases, features)
    scale = np.array([3.0, *((scales or {}).get(group, 1.0) for group, _ in features)])
    matrix = matrix @ sparse.diags_array(scale)
    transposed = matrix.T.tocsr()
    right = np.array([flag for case in cases for flag in case.right])
    sizes = np.array([len(case.right) for case in cases])
    starts = np.cumsum(sizes) - sizes
    weights = np.array([case.weight for case in cases])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = (matrix @ flat.reshape(-1, len(classes))).ravel()
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
        total, total_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds * (np.repeat(weights / total, sizes) - right * np.repeat(weights / total_right, sizes))
        gradient = (transposed @ slope.reshape(-1, len(classes))).ravel()
        return weights @ np.log(total / total_right) + penalty * flat @ flat / 2, gradient + penalty * flat

    start = np.zeros(len(scale) * len(classes))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
    return Linear.from_weights(classes, features, best.reshape(-1, len(classes)) * scale[:, None])


def _frequent_features(cases: Sequence[Case], rare: Set[str]) -> list[tuple[str, str]]:
    by_article: dict[str, set[tuple[str, str]]] = {}
    for case in cases:
        seen = by_article.setdefault(case.article, set())
        seen.update((group, word) for row in case.rows for group, words in row.items() for word in words)
    counts = Counter(feature for seen in by_article.values() for feature in seen)
    frequent = (feature for feature, count in counts.items() if count >= min(_MIN_ARTICLES, len(by_article)))
    return sorted(feature for feature in frequent if rare.isdisjoint(_WORD.findall(feature[1])))


def _matrix(cases: Sequence[Case], features: Collection[tuple[str, str]]) -> sparse.csr_array:
    column_of = {feature: column for column, feature in enumerate(features, 1)}
    columns, ends = [], [0]
    for case in cases:
        for row in case.rows:
            found = (column_of.get((group, word)) for group, words in row.items() for word in words)
            columns += [0, *sorted(filter(None, found))]
            ends.append(len(columns))
    return sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(features) + 1))
