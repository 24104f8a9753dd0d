"""Which measures go with an outcome: a random forest and a logistic regression, judged on data held out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from geo.stats.inference import SIGNIFICANCE, discoveries

FOLDS = 4
MINIMUM_GROUPS = 8

_SHUFFLES = 5


@dataclass(frozen=True)
class Trials:
    """Units (cells, or days) with their measures and how often the outcome came about, in one period or several."""

    measures: np.ndarray  # (units, measures)
    successes: np.ndarray  # (periods, units)
    trials: np.ndarray  # (periods, units)
    group: np.ndarray  # neighbouring units resemble each other, so they are held out together


@dataclass(frozen=True)
class Factors:
    importance: np.ndarray  # how far the forest's held-out AUC falls when a measure is shuffled
    odds_ratio: np.ndarray  # for one unit more of a measure, the others held equal
    low: np.ndarray
    high: np.ndarray
    clear: np.ndarray  # the odds ratio differs from 1, with false discoveries controlled
    odds_ratio_alone: np.ndarray
    forest_auc: float
    logistic_auc: float


def fit_factors(data: Trials, *, seed: int = 0) -> Factors:
    successes, trials = data.successes.sum(axis=0), data.trials.sum(axis=0)
    slopes = _logistic(data.measures, successes, trials)[1:]
    # Textbook errors assume independent units. Leaving out one group at a time does not.
    groups = np.unique(data.group)
    kept = (data.group != group for group in groups)
    replicates = np.array([_logistic(data.measures[each], successes[each], trials[each])[1:] for each in kept])
    error = np.sqrt((len(groups) - 1) * replicates.var(axis=0)).clip(1e-9)
    margin = special.stdtrit(len(groups) - 1, 1 - SIGNIFICANCE / 2) * error
    clear = discoveries(2 * special.stdtr(len(groups) - 1, -np.abs(slopes) / error))
    alone = [_logistic(column[:, None], successes, trials)[1] for column in data.measures.T]
    forest_auc, logistic_auc, *shuffled = _held_out_scores(data, np.random.default_rng(seed))
    odds_ratio, low, high = np.exp(np.clip([slopes, slopes - margin, slopes + margin], -20, 20))
    importance = forest_auc - np.reshape(shuffled, (-1, _SHUFFLES)).mean(axis=1)
    return Factors(importance, odds_ratio, low, high, clear, np.exp(alone), float(forest_auc), float(logistic_auc))


def _logistic(measures: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """The intercept, then the slopes. The default light penalty keeps them finite when outcomes are few."""
    from sklearn.linear_model import LogisticRegression

    outcome = np.repeat([1, 0], len(measures))
    weights = np.concatenate([successes, trials - successes]) + 1e-9
    model = LogisticRegression(solver="newton-cholesky").fit(np.vstack([measures, measures]), outcome, weights)
    return np.append(model.intercept_, model.coef_)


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
        linear = held_out @ _logistic(data.measures[train], successes, trials)[1:]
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
