"""Logistic regression on grouped outcomes, with errors that allow for neighbours resembling each other."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from geo.stats.inference import SIGNIFICANCE, discoveries


@dataclass(frozen=True)
class Trials:
    """Units (cells, or days) with their measures and how often the outcome came about, in one period or several."""

    measures: np.ndarray  # (units, measures)
    successes: np.ndarray  # (periods, units)
    trials: np.ndarray  # (periods, units)
    group: np.ndarray  # neighbouring units resemble each other, so they are held out together
    decoys: np.ndarray | None = (
        None  # (measures, units, copies): each measure's pattern, moved to where it cannot matter
    )


@dataclass(frozen=True)
class Odds:
    ratio: np.ndarray  # for one unit more of each measure
    low: np.ndarray
    high: np.ndarray
    clear: np.ndarray  # the ratio differs from 1, with false discoveries controlled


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
    freedom = len(np.unique(data.group)) - 1 if data.decoys is None else data.decoys.shape[2]
    margin = special.stdtrit(freedom, 1 - SIGNIFICANCE / 2) * error
    ratio, low, high = np.exp(np.clip([slopes, slopes - margin, slopes + margin], -20, 20))
    return Odds(ratio, low, high, discoveries(2 * special.stdtr(freedom, -np.abs(slopes) / error.clip(1e-9))))


def _slopes_and_errors(data: Trials) -> np.ndarray:
    successes, trials = data.successes.sum(axis=0), data.trials.sum(axis=0)
    if data.decoys is None:
        error = _jackknife_error(data, successes, trials)
    else:
        error = _error_from_decoys(data.measures, data.decoys, successes, trials)
    return np.array([logistic(data.measures, successes, trials)[1:], error])


def logistic(measures: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """The intercept, then the slopes. The default light penalty keeps them finite when outcomes are few."""
    from sklearn.linear_model import LogisticRegression

    outcome = np.repeat([1, 0], len(measures))
    weights = np.concatenate([successes, trials - successes]) + 1e-9
    model = LogisticRegression(solver="newton-cholesky").fit(np.vstack([measures, measures]), outcome, weights)
    return np.append(model.intercept_, model.coef_)


def _jackknife_error(data: Trials, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    kept = [data.group != group for group in np.unique(data.group)]
    replicates = np.array([logistic(data.measures[each], successes[each], trials[each])[1:] for each in kept])
    return np.sqrt((len(kept) - 1) * replicates.var(axis=0))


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
