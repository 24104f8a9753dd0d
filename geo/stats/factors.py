"""Which measures go with an outcome: a logistic regression with clustered errors, and a random forest beside it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from geo.stats.inference import SIGNIFICANCE

FOLDS = 4

_SHUFFLES = 5
_MOST_STEPS = 20


@dataclass(frozen=True)
class Trials:
    """Units (cells, or days) with their measures and how often the outcome came about, in one period or several."""

    measures: np.ndarray  # (units, measures)
    successes: np.ndarray  # (periods, units)
    trials: np.ndarray  # (periods, units)
    group: np.ndarray  # neighbouring units resemble each other, so they are held out together
    # (measures, units, copies): each measure's pattern, moved to where it cannot matter
    decoys: np.ndarray | None = None


def counts_as_trials(measures: np.ndarray, counts: np.ndarray, *, stratum: np.ndarray, group: np.ndarray) -> Trials:
    """Counts, each set against the average of its stratum, so that an odds ratio is a ratio of rates."""
    stratum = np.unique(stratum, return_inverse=True)[1]
    sums = np.column_stack([np.bincount(stratum, each) for each in (counts, *measures.T)])
    means = (sums / np.bincount(stratum)[:, None])[stratum]
    kept = means[:, 0] > 0
    # Where failures far outnumber successes, a logistic regression is a Poisson one.
    trials = counts + 1000 * means[:, 0]
    return Trials((measures - means[:, 1:])[kept], counts[None, kept], trials[None, kept], group[kept])


@dataclass(frozen=True)
class Odds:
    ratio: np.ndarray  # for one unit more of each measure
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray  # two-sided, before any correction for the number of measures


def odds_ratios(data: Trials, *, alone: bool = False) -> Odds:
    """With the other measures held equal, or for each measure `alone`."""
    models = [data]
    if alone:
        models = [
            replace(
                data, measures=data.measures[:, [each]], decoys=None if data.decoys is None else data.decoys[[each]]
            )
            for each in range(data.measures.shape[1])
        ]
    slopes, error = np.hstack([_slopes_and_errors(model) for model in models])
    freedom = max(1, len(np.unique(data.group)) - 1) if data.decoys is None else data.decoys.shape[2]
    margin = special.stdtrit(freedom, 1 - SIGNIFICANCE / 2) * error
    ratio, low, high = np.exp(np.clip([slopes, slopes - margin, slopes + margin], -20, 20))
    return Odds(ratio, low, high, 2 * special.stdtr(freedom, -np.abs(slopes) / error))


def _slopes_and_errors(data: Trials) -> np.ndarray:
    """Each error is the widest of three, because each of them fails somewhere.

    An error that is estimated from the data collapses where a rare condition has no success: every replicate agrees.
    The textbook error is too small for a rise if taken at the fit, and for a fall if taken at no effect.
    """
    successes, trials = data.successes.sum(axis=0), data.trials.sum(axis=0)
    design = np.column_stack([np.ones(len(trials)), data.measures])
    terms = logistic(data.measures, successes, trials)
    if data.decoys is None:
        error = _jackknife_error(design, terms, successes, trials, data.group)
    else:
        error = _error_from_decoys(data.measures, data.decoys, successes, trials)
    for chance in special.expit(design @ terms), successes.sum() / trials.sum():
        error = np.maximum(error, np.sqrt(np.linalg.inv(_information(design, trials, chance)).diagonal()[1:]))
    return np.array([terms[1:], error])


def logistic(measures: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """The intercept, then the slopes. The default light penalty keeps them finite when outcomes are few."""
    from sklearn.linear_model import LogisticRegression

    outcome = np.repeat([1, 0], len(measures))
    weights = np.concatenate([successes, trials - successes]) + 1e-9
    # The tolerance is for the mean loss, which is tiny where successes are rare.
    model = LogisticRegression(solver="newton-cholesky", tol=1e-4 * (1 + successes.sum()) / (1 + trials.sum()))
    model.fit(np.vstack([measures, measures]), outcome, weights)
    return np.append(model.intercept_, model.coef_)


def _penalty(design: np.ndarray) -> np.ndarray:
    """That of `logistic`, which spares the intercept."""
    return np.diag([1e-9, *np.ones(design.shape[1] - 1)])


def _information(design: np.ndarray, trials: np.ndarray, chance: np.ndarray | float) -> np.ndarray:
    return (design.T * (trials * chance * (1 - chance))) @ design + _penalty(design)


def _jackknife_error(
    design: np.ndarray, terms: np.ndarray, successes: np.ndarray, trials: np.ndarray, group: np.ndarray
) -> np.ndarray:
    kept = (group != each for each in np.unique(group))
    replicates = np.array([_refit(design, terms, successes * each, trials * each)[1:] for each in kept])
    return np.sqrt((len(replicates) - 1) * replicates.var(axis=0))


def _refit(design: np.ndarray, terms: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """Newton's steps from a fit to nearly the same data, which is many times quicker than a new fit."""
    for _ in range(_MOST_STEPS):
        chance = special.expit(design @ terms)
        slope = (successes - trials * chance) @ design - _penalty(design) @ terms
        step = np.linalg.solve(_information(design, trials, chance), slope)
        size = np.abs(design @ step).max()
        terms = terms + step / max(1, size)
        if size < 0.01:
            break
    return terms


def _error_from_decoys(
    measures: np.ndarray, decoys: np.ndarray, successes: np.ndarray, trials: np.ndarray
) -> np.ndarray:
    """Each slope's textbook error, widened by as much as its decoys seem to matter (a random-shift test).

    Two clumped patterns often line up by luck, over distances longer than any group that can be left out.
    """
    errors = []
    for number, copies in enumerate(decoys):
        others = np.delete(measures, number, axis=1)
        design = np.column_stack([np.ones(len(others)), others])
        chance = (
            special.expit(design @ logistic(others, successes, trials))
            if others.size
            else successes.sum() / trials.sum()
        )
        root = np.sqrt(trials * chance * (1 - chance))[:, None]
        columns = np.column_stack([measures[:, number], copies])
        unexplained = columns - design @ np.linalg.lstsq(root * design, root * columns)[0]
        information = ((root * unexplained) ** 2).sum(axis=0).clip(1e-9)
        scores = (successes - trials * chance) @ unexplained / np.sqrt(information)
        errors.append(np.sqrt(np.mean(scores[1:] ** 2) / information[0]))
    return np.array(errors)


@dataclass(frozen=True)
class HeldOutScores:
    importance: np.ndarray  # how far the forest's held-out AUC falls when a measure is shuffled
    forest_auc: float
    logistic_auc: float


def held_out_scores(data: Trials, *, seed: int = 0) -> HeldOutScores:
    forest_auc, logistic_auc, *shuffled = _scores(data, np.random.default_rng(seed))
    importance = forest_auc - np.reshape(shuffled, (-1, _SHUFFLES)).mean(axis=1)
    return HeldOutScores(importance, float(forest_auc), float(logistic_auc))


def _scores(data: Trials, random: np.random.Generator) -> np.ndarray:
    """The AUC of the forest, of the regression, and of the forest after each shuffle of each measure."""
    from sklearn.ensemble import RandomForestRegressor

    scores, weights = [], []
    for train, train_periods, test, test_periods in _splits(data):
        successes, trials = (each[train_periods][:, train].sum(axis=0) for each in (data.successes, data.trials))
        hits, tries = (each[test_periods][:, test].sum(axis=0) for each in (data.successes, data.trials))
        if not 0 < hits.sum() < tries.sum():
            continue
        forest = RandomForestRegressor(50, min_samples_leaf=10, max_features=0.5, max_samples=0.6, random_state=0)
        forest.fit(data.measures[train], successes / trials / max(1e-9, successes.sum() / trials.sum()))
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
