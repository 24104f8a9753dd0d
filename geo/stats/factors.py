"""Which measures go with an outcome: a random forest and a logistic regression, judged on data held out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from geo.stats.odds import Odds, Trials, logistic, odds_ratios

FOLDS = 4
MINIMUM_GROUPS = 8

_SHUFFLES = 5


@dataclass(frozen=True)
class Factors:
    importance: np.ndarray  # how far the forest's held-out AUC falls when a measure is shuffled
    odds: Odds
    odds_alone: Odds
    forest_auc: float
    logistic_auc: float


def fit_factors(data: Trials, *, seed: int = 0) -> Factors:
    forest_auc, logistic_auc, *shuffled = _held_out_scores(data, np.random.default_rng(seed))
    importance = forest_auc - np.reshape(shuffled, (-1, _SHUFFLES)).mean(axis=1)
    return Factors(importance, odds_ratios(data), odds_ratios(data, alone=True), float(forest_auc), float(logistic_auc))


def _held_out_scores(data: Trials, random: np.random.Generator) -> np.ndarray:
    """The AUC of the forest, of the regression, and of the forest after each shuffle of each measure."""
    from sklearn.ensemble import RandomForestRegressor

    scores, weights = [], []
    for train, train_periods, test, test_periods in _splits(data):
        successes, trials = (each[train_periods][:, train].sum(axis=0) for each in (data.successes, data.trials))
        hits, tries = (each[test_periods][:, test].sum(axis=0) for each in (data.successes, data.trials))
        if not 0 < hits.sum() < tries.sum():
            continue
        forest = RandomForestRegressor(50, min_samples_leaf=10, max_features=0.5, max_samples=0.6, random_state=0)
        forest.fit(data.measures[train], successes / trials)
        held_out = data.measures[test]
        variants = np.repeat(held_out[None], 1 + held_out.shape[1] * _SHUFFLES, axis=0)
        for number, variant in enumerate(variants[1:]):
            random.shuffle(variant[:, number // _SHUFFLES])
        plain, *shuffled = forest.predict(variants.reshape(-1, held_out.shape[1])).reshape(len(variants), -1)
        linear = held_out @ logistic(data.measures[train], successes, trials)[1:]
        scores.append([area_under_curve(each, hits, tries) for each in (plain, linear, *shuffled)])
        weights.append(hits.sum())
    if not scores:
        return np.full(2 + data.measures.shape[1] * _SHUFFLES, 0.5)
    return np.average(scores, axis=0, weights=weights)


def _splits(data: Trials) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Units and periods to train on, then to test on. They share no group and, given several, no period."""
    fold = np.unique(data.group, return_inverse=True)[1] % FOLDS
    periods = np.eye(len(data.successes), dtype=bool)
    for number in range(FOLDS):
        for period in periods:
            yield fold != number, period if len(periods) == 1 else ~period, fold == number, period


def area_under_curve(scores: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> float:
    """The chance that a success scores above a failure, counted on grouped outcomes."""
    rank = np.unique(scores, return_inverse=True)[1]
    hits, misses = np.bincount(rank, successes), np.bincount(rank, trials - successes)
    return float(hits @ (np.cumsum(misses) - misses / 2) / (hits.sum() * misses.sum()))
